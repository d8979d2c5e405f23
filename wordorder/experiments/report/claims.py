"""A claim of either paper, the evidence that bears on it, and the rule that gives its verdict."""

from collections.abc import Mapping, Sequence
from statistics import median
from types import MappingProxyType
from typing import NamedTuple

from wordorder.experiments.runs.scores import Score, published
from wordorder.experiments.runs.store import Result
from wordorder.metrics.intervals import Estimate

#: From the worst for a claim to the best.
VERDICTS = "fails", "no useful gain", "not tested", "inconclusive", "holds"
FAILS, NO_GAIN, UNTESTED, INCONCLUSIVE, HOLDS = VERDICTS
#: The smallest gain that we call useful, by what is measured. Those for the vectors are about the
#: leads that the second paper reports.
MARGINS = {"bleu": 1, "uas": 1, "distortion": 1, "pos": 0.1, "analogy": 0.5}
#: One timing must be this many times another, in every repeat.
CLEAR_RATIO = 2
LACKS_DATA = "This run lacks the trees, the extra text or the beam that it needs"


class Evidence(NamedTuple):
    """One comparison. `data` says what it was measured on, or why it was not."""

    what: str
    data: str
    verdict: str
    unit: str
    ours: float | None = None
    low: float | None = None
    high: float | None = None
    paper: float | None = None
    spread: float | None = None


class Basis(NamedTuple):
    """What a comparison was measured on, and any standard deviation of seeds that it borrowed."""

    data: str
    spread: float | None = None


class Claim(NamedTuple):
    """`evidence` is for the `reading` of the paper that gives the verdict. If it can be read in
    `other` ways too, each has evidence and a verdict of its own."""

    id: str
    text: str
    chapter: str
    evidence: Sequence[Evidence]
    reading: str = ""
    other: Mapping[str, Sequence[Evidence]] = MappingProxyType({})
    is_headline: bool = False

    @property
    def weakest(self) -> Evidence:
        return least_favourable(self.evidence)

    @property
    def readings(self) -> dict[str, Sequence[Evidence]]:
        return {self.reading: self.evidence, **self.other}

    @property
    def dissent(self) -> dict[str, str]:
        """The readings that have another verdict, with that verdict."""
        verdicts = {name: least_favourable(each).verdict for name, each in self.other.items()}
        return {name: found for name, found in verdicts.items() if found != self.weakest.verdict}


def least_favourable(evidence: Sequence[Evidence]) -> Evidence:
    """The comparison whose verdict is that of them all."""

    def favour(each: Evidence) -> tuple[int, float]:
        worst = each.ours if each.low is None else each.low
        return VERDICTS.index(each.verdict), worst or 0

    return min(evidence, key=favour)


def verdict_of(gap: Estimate, margin: float = 0) -> str:
    """On the claim that a difference is above zero."""
    if gap.low > 0:
        return HOLDS
    if gap.high < 0:
        return FAILS
    return NO_GAIN if gap.high < margin else INCONCLUSIVE


def above_zero(
    what: str,
    basis: str | Basis,
    gap: Estimate | None,
    paper: float | None = None,
    metric: str = "bleu",
) -> Evidence:
    unit = metric.upper() if metric in ("bleu", "uas") else "points"
    if gap is None:
        return not_run(what, unit, paper)
    data, spread = Basis(basis) if isinstance(basis, str) else basis
    verdict = verdict_of(gap, MARGINS[metric])
    return Evidence(what, data, verdict, unit, gap.value, gap.low, gap.high, paper, spread)


def as_good(what: str, data: str, gap: Estimate) -> Evidence:
    """On the claim that one system falls short of another by less than the margin."""
    allowed = Estimate(*(n + MARGINS["bleu"] for n in (gap.value, gap.low, gap.high)))
    return Evidence(what, data, verdict_of(allowed), "BLEU", gap.value, gap.low, gap.high)


class Timing(NamedTuple):
    seconds: Sequence[float]  # of each repeat
    hardware: str

    @classmethod
    def of(cls, runs: Sequence[Result]) -> "Timing":
        hardware = "; ".join(sorted({run.hardware for run in runs}))
        return cls([run.seconds for run in runs], hardware)


def takes_longer(what: str, first: Timing, second: Timing) -> Evidence:
    """The range is from the closest pair of repeats to the farthest."""
    if first.hardware != second.hardware:
        return Evidence(what, "The two ran on different hardware", UNTESTED, "times")
    a, b = first.seconds, second.seconds
    low, ratio, high = min(a) / max(b), median(a) / median(b), max(a) / min(b)
    verdict = HOLDS if low >= CLEAR_RATIO else FAILS if high <= 1 / CLEAR_RATIO else INCONCLUSIVE
    if len(a) == 1:
        return Evidence(what, f"One run each, on {first.hardware}", verdict, "times", ratio)
    data = f"{len(a)} warm runs each, on {first.hardware}"
    return Evidence(what, data, verdict, "times", ratio, low, high)


def at_least(what: str, data: str, count: int, paper: int) -> Evidence:
    return Evidence(what, data, HOLDS if count >= paper else FAILS, "types", count, paper=paper)


def not_run(what: str, unit: str, paper: float | None = None, why: str = LACKS_DATA) -> Evidence:
    return Evidence(what, why, UNTESTED, unit, paper=paper)


def papers_gap(
    table: str, first: str, second: str, task: str, split: str, metric: str
) -> float | None:
    """The difference between two cells of a paper's table, if it has both."""
    a, b = (
        published(Score(table, name, task, "", split, 0, metric, None)) for name in (first, second)
    )
    return None if a is None or b is None else round(a - b, 2)
