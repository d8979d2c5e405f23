"""A tournament tree for compiled code: the highest rank wins, and then the earliest entrant.

Entrant n of `size` is node ``size + n``, and the winner is node 1. A node packs a rank and an
entrant into one integer, so that a match is one `max` with no branch to mispredict.
"""

import numpy as np
from numpy.typing import NDArray

from wordorder.lm.jit import helper
from wordorder.lm.ngram.trie import GRID

OUT = -(2**63)


@helper
def size_for(entrants: int) -> int:
    size = 1
    while size < entrants:
        size *= 2
    return size


@helper
def entry(rank: float, entrant: int, size: int) -> int:
    # The bound is beyond any real sentence: 2³⁸ / size in natural logs.
    return int(min(max(rank * GRID * size, -(2.0**62)), 2.0**62)) + size - 1 - entrant


@helper
def play_all(tree: NDArray[np.int64], size: int) -> None:
    for node in range(size - 1, 0, -1):
        tree[node] = max(tree[2 * node], tree[2 * node + 1])


@helper
def winner(tree: NDArray[np.int64], size: int) -> int:
    return int(~tree[1] & (size - 1))


@helper
def replay(tree: NDArray[np.int64], size: int, entrant: int, new_entry: int) -> None:
    one = np.uint64(1)  # unsigned indices skip numba's test for negative ones
    node = np.uint64(size + entrant)
    tree[node] = new_entry
    while node > one:
        new_entry = max(new_entry, tree[node ^ one])
        node >>= one
        tree[node] = new_entry
