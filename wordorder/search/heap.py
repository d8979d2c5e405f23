"""A binary heap in two arrays, for compiled code: highest rank first, then lowest source."""

import numpy as np
from numba import njit
from numpy.typing import NDArray


@njit(cache=True, _nrt=False, forceinline=True)
def sift_down(ranks: NDArray[np.float64], sources: NDArray[np.int64], at: int, size: int) -> None:
    rank, source = ranks[at], sources[at]
    while 2 * at + 1 < size:
        child, other = 2 * at + 1, min(2 * at + 2, size - 1)
        # Which child wins is a coin toss, so `|` and `&` keep the choice free of branches.
        child += (ranks[other] > ranks[child]) | (
            (ranks[other] == ranks[child]) & (sources[other] < sources[child])
        )
        if rank > ranks[child] or (rank == ranks[child] and source < sources[child]):
            break
        ranks[at], sources[at] = ranks[child], sources[child]
        at = child
    ranks[at], sources[at] = rank, source
