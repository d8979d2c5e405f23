"""A chapter's answer in an author's words, shown only if the results bear them out."""

from dataclasses import dataclass
from textwrap import dedent
from typing import NamedTuple

from wordorder.experiments.report.captions import TINY
from wordorder.experiments.report.numbers import interval, rounded
from wordorder.experiments.runs.data import SPLIT_NAMES, TASK_NAMES
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.systems import System
from wordorder.metrics.intervals import Estimate
from wordorder.text.escaping import for_markdown

UNSUPPORTED = "The book's conclusion does not follow from this run, so here are the plain results."


class Fact(NamedTuple):
    """Something that a conclusion rests on, and what was measured, be it true or not."""

    is_true: bool
    plainly: str


@dataclass(frozen=True)
class Lead:
    """How far `first` is ahead of `second`. It prints as the size of the gap, with no sign."""

    first: str
    second: str
    where: str
    gap: Estimate | None  # None if it was not run
    unit: str = "BLEU"
    decimals: int = 1

    def __str__(self) -> str:
        return rounded(abs(self.value), self.decimals)

    @property
    def value(self) -> float:
        return self.gap.value if self.gap else 0.0

    @property
    def interval(self) -> str:
        return interval(self.gap.low, self.gap.high, self.decimals) if self.gap else ""

    @property
    def is_clear(self) -> Fact:
        return self.provided(bool(self.gap and self.gap.low > 0))

    @property
    def is_ahead(self) -> Fact:
        """By any amount, be it chance or not."""
        return self.provided(self.value > 0)

    @property
    def is_behind(self) -> Fact:
        return self.provided(bool(self.gap and self.gap.high < 0))

    @property
    def is_a_tie(self) -> Fact:
        return self.provided(bool(self.gap and self.gap.low <= 0 <= self.gap.high))

    def provided(self, is_true: bool) -> Fact:
        if not self.gap:
            return Fact(False, f"{self.first} against {self.second}, {self.where}: not run.")
        side = "ahead of" if self.value >= 0 else "behind"
        return Fact(
            is_true,
            f"{self.first} is {self} {self.unit} {side} {self.second}, {self.where}. The 95% "
            f"interval of its lead is {self.interval}.",
        )


class Results(NamedTuple):
    """One split's BLEU, ready to go into a sentence."""

    experiment: Experiment
    split: str

    def bleu(self, system: System, task: str = "words") -> str:
        if not self.experiment.runs(system):
            return "(not run)"
        return rounded(self.experiment.bleu(system, task, self.split).value)

    def lead(self, first: System, second: System, task: str = "words") -> Lead:
        where = f"for {TASK_NAMES[task]} on {SPLIT_NAMES.get(self.split, self.split)} sentences"
        gap = self.experiment.gap(first, second, task, self.split)
        return Lead(first.name, second.name, where, gap)

    def leads(self, first: System, second: System) -> list[Lead]:
        """On Words, then on Words+BNPs."""
        return [self.lead(first, second, task) for task in TASK_NAMES]


def conclude(experiment: Experiment, prose: str, *facts: Fact) -> None:
    """Show the `prose` if all the `facts` are true."""
    from IPython.display import display

    text = dedent(prose).strip()
    if experiment.profile.is_tiny or not all(fact.is_true for fact in facts):
        results = dict.fromkeys(f"- {for_markdown(fact.plainly)}" for fact in facts)
        text = "\n".join([TINY if experiment.profile.is_tiny else UNSUPPORTED, "", *results])
    display({"text/markdown": text, "text/plain": text}, raw=True)
