"""Which word of the true sentence each word of an output is, and how far it has moved."""

import random
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from wordorder.text.bags import Bag, Item, composed, generator_for, plain_lines, words_of

DISTORTION_BINS = 10


def align(output: Bag, gold: Bag, generator: random.Random | None) -> list[int]:
    """The true position of each output word. Copies of an item are matched at random, as in the
    paper, or with no `generator` from left to right."""
    spans: dict[Item, list[range]] = defaultdict(list)
    position = 0
    for item in gold:
        spans[item].append(range(position, position := position + len(words_of([item]))))
    for copies in spans.values():
        generator.shuffle(copies) if generator else copies.reverse()
    return [position for item in output for position in spans[item].pop()]


def distortion_counts(alignment: Sequence[int]) -> NDArray[np.int64]:
    """How many words moved by under a tenth of the sentence's length, by under two, and so on."""
    moves = np.abs(np.array(alignment, np.int64) - np.arange(len(alignment)))
    bins = DISTORTION_BINS * moves // max(1, len(alignment))
    return np.bincount(bins, minlength=DISTORTION_BINS)


def distortion_of(output: Bag, gold: Bag, at_random: bool = True) -> NDArray[np.int64]:
    """`distortion_counts` of any output. One that is no permutation counts for nothing."""
    output, gold = ([tuple(map(composed, item)) for item in bag] for bag in (output, gold))
    if sorted(output) != sorted(gold):  # perhaps only one of them marks its phrases
        output, gold = list(zip(words_of(output))), list(zip(words_of(gold)))
    generator = generator_for(gold, seed=0) if at_random else None
    return distortion_counts(
        align(output, gold, generator) if sorted(output) == sorted(gold) else []
    )


def share_in(bins: slice, totals: NDArray[np.int64]) -> NDArray[np.float64]:
    """The percentage of the words that fall in these bins, from summed `distortion_counts`."""
    return np.asarray(100 * totals[..., bins].sum(axis=-1) / np.maximum(1, totals.sum(axis=-1)))


#: A long-range distortion, to us, is a move of half the sentence or more.
long_range = partial(share_in, slice(DISTORTION_BINS // 2, None))


def exact_matches(outputs: Sequence[Bag], references: Sequence[Bag]) -> NDArray[np.int64]:
    """For each sentence that has words, whether all are in their places, and a 1."""
    pairs = zip(plain_lines(outputs), plain_lines(references), strict=True)
    return np.array([(a == b, 1) for a, b in pairs if b] or [(False, 1)], np.int64)
