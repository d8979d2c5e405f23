"""Giving every method the same chance: its settings are chosen on development data alone."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

from wordorder.experiments.nishida.accuracy import statistics
from wordorder.experiments.nishida.methods import (
    GLOVE,
    POINTER,
    TRAINED,
    UNPENALISED,
    Method,
    epochs_of,
)
from wordorder.experiments.nishida.study import VectorStudy, needs_vectors
from wordorder.experiments.nishida.tables import TEST_NAMES, describe_vectors
from wordorder.experiments.report.claims import MARGINS
from wordorder.experiments.report.display import Listing
from wordorder.experiments.report.figures import legend_above, look, new_figure, show, tidy
from wordorder.metrics.intervals import percentage

TUNED = [*TRAINED, UNPENALISED]
#: What else is tried, at the first number of epochs.
VALUES: dict[Method, dict[str, Sequence[float]]] = {
    GLOVE: {"x_max": (1, 3, 10, 30, 100)},
    POINTER: {"squared_penalty": (0.01, 0.03, 0.1, 0.3, 1)},
}


class Trial(NamedTuple):
    changes: dict[str, Any]
    accuracy: dict[str, float]  # by test

    @property
    def score(self) -> float:
        """The two accuracies, each counted in the smallest gains that we call useful."""
        return sum(self.accuracy[test] / MARGINS[test] for test in TEST_NAMES)


class Tuning(NamedTuple):
    first: list[Trial]  # of the other setting
    curve: list[Trial]  # with ever more epochs

    @property
    def choice(self) -> Trial:
        """The fewest epochs that come within one useful gain of the best."""
        best = max(trial.score for trial in self.curve)
        return next(trial for trial in self.curve if trial.score > best - 1)

    @property
    def has_levelled_off(self) -> bool:
        return self.choice is not self.curve[-1]


def tune(study: VectorStudy, method: Method) -> Tuning:
    """Epochs are doubled twice, and then for as long as that pays and the profile allows."""

    def trial(**changes: Any) -> Trial:
        tried = method.but(method.name, **changes)
        totals = {t: statistics(study, tried, t, "valid").sum(axis=(0, 1)) for t in TEST_NAMES}
        return Trial(changes, {test: float(percentage(each)) for test, each in totals.items()})

    epochs, others = epochs_of(method.settings(study.profile.methods, 0)), VALUES.get(method, {})
    first = [trial(epochs=epochs, **{name: v}) for name, values in others.items() for v in values]
    start = max(first or [trial(epochs=epochs)], key=lambda each: each.score)
    tuning = Tuning(first, [start])
    for n in range(1, study.profile.doublings + 1):
        if n <= 2 or not tuning.has_levelled_off:
            tuning.curve.append(trial(**start.changes | {"epochs": epochs * 2**n}))
    return tuning


def _in_words(trial: Trial) -> str:
    return ", ".join(
        f"{name.replace('_p', ' p')} {value:g}" for name, value in trial.changes.items()
    )


@needs_vectors
def trial_table(study: VectorStudy, methods: Sequence[Method] = TUNED) -> Listing:
    """Every setting that was tried."""

    def rows(method: Method) -> list[list[str]]:
        choice = (tuning := tune(study, method)).choice
        remark = "chosen" + "; still rising" * (not tuning.has_levelled_off)
        trials = {_in_words(trial): trial for trial in (*tuning.first, *tuning.curve)}
        return [
            [method.name, text, *map("{:.2f}".format, t.accuracy.values()), remark * (t is choice)]
            for text, t in trials.items()
        ]

    return Listing(
        f"Accuracy (%) on the development data. {describe_vectors(study)}",
        ["Method", "Settings", *TEST_NAMES.values(), ""],
        list(chain.from_iterable(map(rows, methods))),
    )


@needs_vectors
def plot_development(study: VectorStudy, methods: Sequence[Method] = TUNED) -> None:
    """Each method's accuracy on the development data, by its epochs."""
    tunings, figure = {method: tune(study, method) for method in methods}, new_figure(8, 4)
    for panel, (test, name) in zip(figure.subplots(1, 2), TEST_NAMES.items(), strict=True):
        for method, tuning in tunings.items():
            curve, line = (
                {t.changes["epochs"]: t.accuracy[test] for t in tuning.curve},
                look(method.name),
            )
            panel.plot([*curve], [*curve.values()], label=method.name, **line)
            chosen = tuning.choice.changes["epochs"]
            panel.scatter(chosen, curve[chosen], 130, "none", edgecolors=line["color"])
        tidy(panel, title=name, xlabel="Epochs", ylabel="Accuracy (%)", xscale="log")
        panel.xaxis.set_major_formatter("{x:g}")
        panel.locator_params("x", subs=(1, 2, 5))
    legend_above(figure, 4)
    show(
        figure,
        "development",
        [{"method": m.name, **t.changes, **t.accuracy} for m in methods for t in tunings[m].curve],
        alt="For each method, curves of tagging and analogy accuracy against the number of epochs.",
        caption=f"On the development data. Rings mark the choices. {describe_vectors(study)}",
    )
