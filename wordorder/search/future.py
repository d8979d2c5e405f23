"""Future costs: g, an estimate of the score that a hypothesis has still to collect."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordorder.lm.ngram.trie import on_grid
from wordorder.lm.protocol import LanguageModel, Phrase
from wordorder.search.matching import potentials
from wordorder.search.pairs import pair_scores

#: Of the matching cost. As it falls, the potentials near the duals of the assignment problem.
TEMPERATURE = 0.5


class FutureCost(NamedTuple):
    """Two numbers a phrase: what it adds to g while it remains, and while it is last."""

    remaining: NDArray[np.float64]
    last: NDArray[np.float64]


def no_cost(model: LanguageModel, phrases: Sequence[Phrase], counts: Sequence[int]) -> FutureCost:
    return FutureCost(np.zeros(len(phrases)), np.zeros(len(phrases)))


def unigram_cost(
    model: LanguageModel, phrases: Sequence[Phrase], counts: Sequence[int]
) -> FutureCost:
    """The paper's: every word that remains costs its unigram log-probability."""
    remaining = [sum(map(model.unigram_log_prob, phrase)) for phrase in phrases]
    return FutureCost(on_grid(remaining), np.zeros(len(phrases)))


def _unigram_or_stand_in(
    model: LanguageModel, phrases: Sequence[Phrase], counts: Sequence[int]
) -> FutureCost:
    if hasattr(model, "log_probs_alone"):
        return FutureCost(on_grid(model.log_probs_alone(phrases)), np.zeros(len(phrases)))
    return unigram_cost(model, phrases, counts)


def matching_cost(
    model: LanguageModel, phrases: Sequence[Phrase], counts: Sequence[int], T: float = TEMPERATURE
) -> FutureCost:
    """A phrase that remains has yet to follow one, for v, and to be followed by one, for u."""
    if len(phrases) < 2:
        return no_cost(model, phrases, counts)
    A = pair_scores(model, phrases, counts)
    u, v = potentials(A, np.array([*counts, 1.0]), T)
    return FutureCost(remaining=on_grid(u + v)[:-1], last=on_grid(u)[:-1])


FUTURE_COSTS: dict[str, Callable[[LanguageModel, Sequence[Phrase], Sequence[int]], FutureCost]] = {
    "none": no_cost,
    "unigram": _unigram_or_stand_in,
    "matching": matching_cost,
}
