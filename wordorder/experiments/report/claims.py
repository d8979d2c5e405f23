"""A claim of either paper, the evidence that bears on it, and the rule that gives its verdict."""

from collections.abc import Sequence
from typing import NamedTuple

from wordorder.experiments.runs.scores import Score, published
from wordorder.experiments.runs.store import Result
from wordorder.metrics.intervals import Estimate

#: From the worst for a claim to the best.
FAILS, UNTESTED, INCONCLUSIVE, HOLDS = VERDICTS = "fails", "not tested", "inconclusive", "holds"
#: A timing has no interval, so it must differ by this factor.
CLEAR_RATIO = 2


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


class Claim(NamedTuple):
    """`asides` qualify it, and do not count toward its verdict."""

    id: str
    text: str
    chapter: str
    evidence: Sequence[Evidence]
    asides: Sequence[Evidence] = ()

    @property
    def weakest(self) -> Evidence:
        """The least favourable comparison, whose verdict is the claim's."""

        def favour(each: Evidence) -> tuple[int, float]:
            worst = each.ours if each.low is None else each.low
            return VERDICTS.index(each.verdict), worst or 0

        return min(self.evidence, key=favour)


def verdict_of(gap: Estimate) -> str:
    """On the claim that a difference is above zero."""
    return HOLDS if gap.low > 0 else FAILS if gap.high < 0 else INCONCLUSIVE


def above_zero(
    what: str, data: str, gap: Estimate | None, paper: float | None = None, unit: str = "BLEU"
) -> Evidence:
    if gap is None:
        return not_run(what, unit, paper)
    return Evidence(what, data, verdict_of(gap), unit, gap.value, gap.low, gap.high, paper)


def takes_longer(what: str, first: Result, second: Result) -> Evidence:
    if first.hardware != second.hardware:
        return Evidence(what, "The two ran on different hardware", UNTESTED, "times")
    ratio = first.seconds / second.seconds
    verdict = HOLDS if ratio >= CLEAR_RATIO else FAILS if ratio <= 1 / CLEAR_RATIO else INCONCLUSIVE
    return Evidence(what, f"One run each, on {first.hardware}", verdict, "times", ratio)


def at_least(what: str, data: str, count: int, paper: int) -> Evidence:
    return Evidence(what, data, HOLDS if count >= paper else FAILS, "types", count, paper=paper)


def not_run(what: str, unit: str, paper: float | None = None) -> Evidence:
    why = "This run lacks the trees, the extra text or the beam that it needs"
    return Evidence(what, why, UNTESTED, unit, paper=paper)


def papers_gap(
    table: str, first: str, second: str, task: str, split: str, metric: str
) -> float | None:
    """The difference between two cells of a paper's table, if it has both."""
    a, b = (
        published(Score(table, name, task, "", split, 0, metric, None)) for name in (first, second)
    )
    return None if a is None or b is None else round(a - b, 2)
