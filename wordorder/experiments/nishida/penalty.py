"""What the penalty and the encoder do to the vectors."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from wordorder.experiments.nishida.accuracy import accuracy, asked, outcomes
from wordorder.experiments.nishida.evidence import beat
from wordorder.experiments.nishida.methods import (
    LSTM_ENCODER,
    POINTER,
    SGNS,
    UNRETROFITTED,
    Method,
    with_penalty,
)
from wordorder.experiments.nishida.study import VectorStudy, needs_vectors
from wordorder.experiments.nishida.tables import (
    TEST_NAMES,
    describe_seeds,
    describe_vectors,
    vector_cell,
)
from wordorder.experiments.nishida.tuning import VALUES
from wordorder.experiments.report.claims import Claim
from wordorder.experiments.report.display import Table
from wordorder.experiments.report.figures import (
    Point,
    legend_above,
    look,
    new_figure,
    plot_with_band,
    show,
    tidy,
    with_interval,
)
from wordorder.experiments.report.tables import recorded
from wordorder.experiments.runs.scores import Score
from wordorder.systems.saved.vectors import Weights


@needs_vectors
def plot_penalty_sweep(study: VectorStudy) -> None:
    """Accuracy on both tests by the weight of the penalty."""
    weights, figure = study.profile.penalties, new_figure()
    places, points = range(len(weights)), list[Point]()
    sweep = list(map(with_penalty, weights))
    for panel, (test, name) in zip(figure.subplots(1, 2), TEST_NAMES.items(), strict=True):
        scores = {m: accuracy(study, m, test) for m in (*sweep, SGNS, UNRETROFITTED)}
        curve = [scores[method] for method in sweep]
        plot_with_band(panel, places, curve, label="Pointer, from SGNS", **look("Pointer"))
        for method, style, like in ((SGNS, "--", "SGNS"), (UNRETROFITTED, ":", "Pointer")):
            colour = look(like)["color"]
            panel.axhline(scores[method].value, ls=style, color=colour, label=method.name)
        points += (
            {"text": study.text.name, "method": m.name, "test": test}
            | with_interval("accuracy", score)
            for m, score in scores.items()
        )
        tidy(panel, title=name, xlabel="Weight of the penalty", ylabel="Accuracy (%)")
        panel.set_xticks(places, [f"{weight:g}" for weight in weights])
    legend_above(figure, 3)
    show(
        figure,
        "penalty-sweep",
        points,
        alt="Tagging and analogy accuracy against the weight of the penalty, with level lines for "
        "SGNS and for the network without retrofitting.",
        caption=f"{describe_vectors(study, [*TEST_NAMES])} {describe_seeds(study)}",
    )


def distance_moved(study: VectorStudy, method: Method) -> float:
    """How far the median word's vector is from its SGNS start, as a percentage of its length."""

    def moved(seed: int) -> float:
        def compute(weights: Weights) -> float:
            now, start = (
                study.vectors(w).matrix for w in (weights, study.open(SGNS, seed).subject)
            )
            shares = np.linalg.norm(now - start, axis=1) / np.linalg.norm(start, axis=1)
            return 100 * float(np.median(shares))

        return float(study.measure(method, seed, "moved", {}, compute))

    return float(np.mean(list(map(moved, study.seeds))))


def outcomes_changed(study: VectorStudy, method: Method) -> float:
    """The percentage of answerable analogies that only one of the method and SGNS gets right."""
    both = ([outcomes(study, m, seed) for m in (method, SGNS)] for seed in study.seeds)
    differ = [a[n] != b[n] for a, b in both for n in asked("test") if a[n] is not None]
    return 100 * sum(differ) / len(differ)


@needs_vectors
def movement_table(study: VectorStudy, methods: Sequence[Method]) -> Table:
    """How far vectors that started from SGNS's have left them."""

    def row(method: Method) -> list[Score]:
        cell = partial(vector_cell, study, "movement", method.name)
        return [
            cell("moved_percent", distance_moved(study, method)),
            cell("changed_percent", outcomes_changed(study, method)),
        ]

    return recorded(
        study.experiment,
        f"Against the SGNS vectors of the same seed. {describe_vectors(study)}",
        ["Method", "The median vector moved, % of its length", "Analogies with another outcome, %"],
        lambda: {(method.name,): row(method) for method in methods},
    )


@needs_vectors
def plot_movement(study: VectorStudy) -> None:
    """How far the vectors move under each form of the penalty, by its weight."""
    squared = VALUES[POINTER]["squared_penalty"]
    sweeps = {
        "Equation 10 as printed": {w: with_penalty(w) for w in study.profile.penalties if w},
        "The authors' code": {w: POINTER.but("", squared_penalty=w) for w in squared},
    }
    figure, points = new_figure(6), list[Point]()
    panel = figure.subplots()
    for (name, sweep), style in zip(sweeps.items(), ("--", "-"), strict=True):
        moved = {weight: distance_moved(study, method) for weight, method in sweep.items()}
        panel.plot([*moved], [*moved.values()], ls=style, label=name, **look("Pointer"))
        points += ({"penalty": name, "weight": w, "moved_percent": moved[w]} for w in moved)
    tidy(panel, xscale="log", xlabel="Weight of the penalty", ylabel="Distance moved (% of length)")
    panel.xaxis.set_major_formatter("{x:g}")
    panel.legend(frameon=False)
    show(
        figure,
        "movement",
        points,
        alt="How far the vectors move, by the weight of each form of the penalty.",
        caption=f"The median word's distance from its SGNS start. {describe_vectors(study)}",
    )


def claims(study: VectorStudy) -> list[Claim]:
    part = study.on_part(study.profile.smaller_text)
    pos, analogy = (beat(part, test, [UNRETROFITTED], [LSTM_ENCODER]) for test in TEST_NAMES)
    text, other = "An LSTM encoder harms the vectors", {"for analogies": analogy}
    return [Claim("N7", text, "penalty", pos, "for tagging", other)]
