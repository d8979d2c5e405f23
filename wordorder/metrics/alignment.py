"""Which word of the true sentence each word of an output is, and how far it has moved."""

import random
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wordorder.text.bags import Bag, Item, words_of

DISTORTION_BINS = 10


def align(output: Bag, gold: Bag, generator: random.Random) -> list[int]:
    """The true position of each output word. Copies of an item are matched at random."""
    spans: dict[Item, list[range]] = defaultdict(list)
    position = 0
    for item in gold:
        spans[item].append(range(position, position := position + len(words_of([item]))))
    for copies in spans.values():
        generator.shuffle(copies)
    return [position for item in output for position in spans[item].pop()]


def distortion_counts(alignment: Sequence[int]) -> NDArray[np.int64]:
    """How many words moved by under a tenth of the sentence's length, by under two, and so on."""
    moves = np.abs(np.array(alignment, np.int64) - np.arange(len(alignment)))
    bins = DISTORTION_BINS * moves // max(1, len(alignment))
    return np.bincount(bins, minlength=DISTORTION_BINS)


def share_in(bins: slice, totals: NDArray[np.int64]) -> NDArray[np.float64]:
    """The percentage of the words that fall in these bins, from summed `distortion_counts`."""
    return np.asarray(100 * totals[..., bins].sum(axis=-1) / totals.sum(axis=-1))
