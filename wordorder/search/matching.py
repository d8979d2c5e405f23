"""In any order, each item is followed once and preceded once. This prices both."""

import numpy as np
from numpy.typing import NDArray

from wordorder.lm.jit import arithmetic

Floats = NDArray[np.float64]
ROUNDS = 50
#: Scores are cut off this far below 0, and weights at e to minus this, so that all stays finite.
WORST_SCORE, WORST_EXPONENT = 1e4, 100.0


def potentials(A: Floats, counts: Floats, T: float) -> tuple[Floats, Floats]:
    """u and v such that exp((A[i, j] − u[i] − v[j]) / T) is a soft matching, by Sinkhorn's method.

    A[i, j] scores item j after item i. The last row is the start, and the last column the end.
    """
    A = np.fmax(A, -WORST_SCORE)
    v = A.max(axis=0)
    u = (A - v).max(axis=1)
    K = np.exp(np.maximum((A - u[:, None] - v) / T, -WORST_EXPONENT))
    K.flat[:: len(K) + 1] *= (counts - 1) / counts  # an item follows only another copy of itself
    rows, columns = np.ones((2, len(K)))
    _balance(K, K.T.copy(), counts, rows, columns)
    return u - T * np.log(rows / counts), v - T * np.log(columns / counts)


@arithmetic
def _balance(K: Floats, transposed: Floats, counts: Floats, rows: Floats, columns: Floats) -> None:
    """Find scales for the `rows` and `columns` of K, under which each sums to its count."""
    for _ in range(ROUNDS):
        for scales, weights, others in ((rows, K, columns), (columns, transposed, rows)):
            for i in range(len(K)):
                total = 0.0
                for j in range(len(K)):
                    total += weights[i, j] * others[j]
                scales[i] = counts[i] / total
