"""Future costs: g, an estimate of the score that a hypothesis has still to collect."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordorder.lm.protocol import LanguageModel, Phrase
from wordorder.lm.trie import on_grid


class FutureCost(NamedTuple):
    """Two numbers a phrase: what it adds to g while it remains, and while it is last."""

    remaining: NDArray[np.float64]
    last: NDArray[np.float64]


def no_cost(model: LanguageModel, phrases: Sequence[Phrase]) -> FutureCost:
    return FutureCost(np.zeros(len(phrases)), np.zeros(len(phrases)))


def unigram_cost(model: LanguageModel, phrases: Sequence[Phrase]) -> FutureCost:
    """The paper's: every word that remains costs its unigram log-probability."""
    remaining = [sum(map(model.unigram_log_prob, phrase)) for phrase in phrases]
    return FutureCost(on_grid(remaining), np.zeros(len(phrases)))


FUTURE_COSTS: dict[str, Callable[[LanguageModel, Sequence[Phrase]], FutureCost]] = {
    "none": no_cost,
    "unigram": unigram_cost,
}
