"""The pointer network on a pretrained encoder: on everyday sentences, and its probabilities."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordorder.experiments.report.captions import if_tiny, stand_ins
from wordorder.experiments.report.conclusions import Lead
from wordorder.experiments.report.display import Listing, Table
from wordorder.experiments.report.figures import GREY, Point, look, new_figure, show, tidy
from wordorder.experiments.report.tables import bleu_cell, recorded
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import GPT2, LSTM, English, NGram
from wordorder.experiments.runs.scores import Score
from wordorder.experiments.runs.systems import System, default_search
from wordorder.metrics.alignment import exact_matches
from wordorder.metrics.intervals import Estimate, Statistics, difference, estimate, percentage
from wordorder.text.everyday import Notation

ENGLISH = System(English(), 8, paper=False)
TREEBANK_ONLY = replace(ENGLISH, model=English(general_text=False))
UNTAUGHT = replace(ENGLISH, model=English(general_text=False, pretrained=False))
SEEING_USED = replace(ENGLISH, model=English(general_text=False, sees_used=True))
WIDE = replace(ENGLISH, beam=64)
#: Each change, with the system that has it and the system that lacks it.
CHANGES = {
    "Pretraining": (TREEBANK_ONLY, UNTAUGHT),
    "Hiding the used items": (TREEBANK_ONLY, SEEING_USED),
    "More text": (ENGLISH, TREEBANK_ONLY),
    f"Beam {WIDE.beam} in place of {ENGLISH.beam}": (WIDE, ENGLISH),
}
EVERYDAY = [default_search(NGram()), System(LSTM(extra=True)), default_search(GPT2, 8), ENGLISH]
VALID, TEST = "everyday-valid", "everyday-test"
#: The two kinds of validation sentence, and how each is drawn.
KINDS = {
    VALID: ("Everyday", look(ENGLISH.model.name())),
    "valid": ("Newspaper", look("") | {"marker": "o"}),
}
BINS = 5


def _matches(experiment: Experiment, system: System, split: str) -> Statistics:
    outputs = experiment.outputs(system, "words", split)
    return exact_matches(outputs, experiment.sentences(split, "words"))


def exact(experiment: Experiment, system: System, split: str = TEST) -> Estimate | None:
    """The percentage of sentences that come out just as they were written."""
    if not experiment.runs(system):
        return None
    return estimate(percentage, _matches(experiment, system, split))


def exact_lead(experiment: Experiment, first: System, second: System, split: str = TEST) -> Lead:
    gap = None
    if experiment.runs(first) and experiment.runs(second):
        both = _matches(experiment, first, split), _matches(experiment, second, split)
        gap = difference(percentage, *both)
    where = f"in exact matches on {experiment.describe(split)}"
    return Lead(first.name, second.name, where, gap, "points")


def exact_cell(experiment: Experiment, system: System, split: str = TEST) -> Score:
    value = exact(experiment, system, split)
    return experiment.score("everyday", system.name, "words", split, "exact_percent", value)


def everyday_table(experiment: Experiment, systems: Sequence[System], split: str = TEST) -> Table:
    """How many everyday sentences each system gets exactly right, and its BLEU on them."""

    def cells(system: System) -> list[Score]:
        right = exact_cell(experiment, system, split)
        return [right, bleu_cell(experiment, "everyday", system, "words", split)]

    return recorded(
        experiment,
        f"On {experiment.describe(split)}, with 95% intervals. {stand_ins(experiment, systems)}",
        ["Model", "Exactly right, %", "BLEU"],
        lambda: {(system.name,): cells(system) for system in systems},
    )


class Guesses(NamedTuple):
    """For each sentence, the probability of the model's best order, and whether that is right."""

    probability: NDArray[np.float64]
    is_right: NDArray[np.bool_]

    @classmethod
    def of(cls, experiment: Experiment, split: str) -> "Guesses":
        if not experiment.runs(ENGLISH):
            return cls(np.zeros(0), np.zeros(0, bool))
        scores = experiment.decoding(ENGLISH, "words", split).value["scores"]
        return cls(np.exp(scores), _matches(experiment, ENGLISH, split)[:, 0] == 1)

    @property
    def expected(self) -> float:
        """The percentage that would be right if the probabilities were true."""
        return float(100 * self.probability.sum() / max(1, len(self.probability)))

    @property
    def found(self) -> float:
        return float(100 * self.is_right.sum() / max(1, len(self.is_right)))

    def binned(self) -> Iterator["Guesses"]:
        bins = np.minimum(self.probability * BINS, BINS - 1).astype(int)
        return (Guesses(*(each[bins == n] for each in self)) for n in np.unique(bins))


def mistake_table(experiment: Experiment, count: int = 6) -> Listing:
    """The first everyday validation sentences that the model gets wrong."""
    guesses, prose = Guesses.of(experiment, VALID), Notation(tokenize=True).sentence
    true, wrong = experiment.sentences(VALID, "words"), np.flatnonzero(~guesses.is_right).tolist()
    found = experiment.outputs(ENGLISH, "words", VALID) if wrong else []

    def row(n: int) -> list[str]:
        return [prose(true[n]), f"{prose(found[n])} ({guesses.probability[n]:.0%})"]

    return Listing(
        f"{if_tiny(experiment)}The first mistakes of {ENGLISH.name} among "
        f"{experiment.describe(VALID)}.",
        ["As written", "The model's order, and its probability"],
        list(map(row, wrong[:count])),
    )


def _point(kind: str, guesses: Guesses) -> Point:
    from scipy.stats import binomtest

    count, right = len(guesses.is_right), int(guesses.is_right.sum())
    low, high = binomtest(right, count).proportion_ci(method="wilson")
    shares = {"probability": guesses.expected, "right": guesses.found}
    return {"kind": kind, "sentences": count, **shares, "low": 100 * low, "high": 100 * high}


def plot_calibration(experiment: Experiment) -> None:
    """How often the best order is right, against the probability that the model gave it."""
    figure, points = new_figure(4.3, 4), list[Point]()
    panel = figure.subplots()
    panel.plot([0, 100], [0, 100], color=GREY, lw=1, ls=":", label="A perfect match")
    for split, (kind, line) in KINDS.items():
        found = [_point(kind, each) for each in Guesses.of(experiment, split).binned()]
        x, y, low, high = ([p[n] for p in found] for n in ("probability", "right", "low", "high"))
        panel.plot(x, y, label=kind, **line)
        panel.vlines(x, low, high, line["color"], lw=1, alpha=0.5)
        points += found
    tidy(panel, xlabel="Probability of the best order, %", ylabel="Exactly right, %")
    panel.legend(frameon=False, loc="upper left")
    show(
        figure,
        "calibration",
        points,
        alt="How often the model's best order is right, against the probability that it gave it.",
        caption=f"{if_tiny(experiment)}{ENGLISH.name} on {experiment.describe(VALID)}, and on "
        f"{experiment.describe('valid')}. Sentences are put in {BINS} groups by probability, and "
        "each point is one group, with a 95% interval.",
    )
