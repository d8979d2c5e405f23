"""What every search is given, and what it returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import mul
from typing import NamedTuple

from wordorder.lm.protocol import Phrase
from wordorder.search.future import FutureCost


@dataclass(frozen=True)
class Problem:
    """A bag as a multiset: ``counts[i]`` copies of ``phrases[i]``.

    The phrases are distinct, and sorted by length and then by their words.
    """

    phrases: Sequence[Phrase]
    counts: tuple[int, ...]
    future: FutureCost

    @property
    def bag(self) -> list[Phrase]:
        return sorted(p for p, n in zip(self.phrases, self.counts, strict=True) for _ in range(n))

    @property
    def length(self) -> int:
        """M, the number of words in the finished sentence."""
        return sum(map(mul, map(len, self.phrases), self.counts))


@dataclass(frozen=True)
class Settings:
    beam: int
    end_of_sentence: bool
    recombine: bool
    n_best: int = 1


class Found(NamedTuple):
    """An order, as indices into the problem's phrases, and its natural log-probability."""

    order: Sequence[int]
    score: float
