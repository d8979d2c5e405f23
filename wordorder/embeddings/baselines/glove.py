"""GloVe (Pennington et al., 2014): vectors whose products fit the logarithms of co-occurrences."""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordorder.embeddings.settings import GloveSettings
from wordorder.embeddings.text import BlockText, sentence_numbers
from wordorder.embeddings.vectors import Matrix, small_random
from wordorder.errors import require
from wordorder.lm.jit import arithmetic
from wordorder.text.numbered import Ids
from wordorder.text.progress import progress

#: GloVe's own AdaGrad, at a rate of 0.05, is the usual one at a rate of 1 from this accumulator.
FIRST_SQUARES = 400
PAIRS_IN_A_JOB = 2**18


def cooccurrences(text: BlockText, window: int) -> Any:
    """X, as a sparse matrix. Two words of a sentence at distance d add 1 / d."""
    require("scipy", "embeddings")
    from scipy.sparse import coo_array

    def count(ids: Ids) -> Any:
        sentence, distances = sentence_numbers(ids), range(1, window + 1)
        firsts = [np.flatnonzero(sentence[:-d] == sentence[d:]) for d in distances]
        first, distance = np.concatenate(firsts), np.repeat(distances, list(map(len, firsts)))
        pairs = ids[first], ids[first + distance]
        return coo_array((1 / distance, pairs), shape=(len(text.counts),) * 2).tocsr()

    def total(blocks: range) -> Any:
        """By halves, as adding each block to the whole would copy the whole each time."""
        if half := len(blocks) // 2:
            return total(blocks[:half]) + total(blocks[half:])
        return count(text.read(blocks[0]))

    forward = total(range(len(text.sizes)))
    return (forward + forward.T).astype(np.float32).tocoo()


def train(text: BlockText, settings: GloveSettings, threads: int) -> Matrix:
    """Threads update the same vectors without locks."""
    generator, X = np.random.default_rng(settings.seed), cooccurrences(text, settings.window)
    order = generator.permutation(X.nnz)
    parts = -(-X.nnz // PAIRS_IN_A_JOB)
    jobs = [np.array_split(array[order], parts) for array in (X.row, X.col, X.data)]
    # A word's row is its vector and then its bias.
    V, U = (small_random(generator, len(text.counts), settings.dimension + 1) for _ in range(2))
    squares = np.full((2, *V.shape), FIRST_SQUARES, np.float32)

    def learn(rows: Ids, columns: Ids, counts: NDArray[np.float32]) -> None:
        descend(V, U, squares, rows, columns, counts, float(settings.x_max))

    with (
        ThreadPoolExecutor(threads) as pool,
        progress("Training", settings.epochs, "epochs") as bar,
    ):
        for _ in range(settings.epochs):
            list(pool.map(learn, *jobs))
            bar.update()
    return (V + U)[:, :-1]


@arithmetic
def descend(
    V: Matrix,
    U: Matrix,
    squares: Matrix,
    rows: Ids,
    columns: Ids,
    counts: NDArray[np.float32],
    x_max: float,
) -> None:
    """For each pair, one AdaGrad step down ½ min(1, (X / x_max)^¾) (v · u + b + b' − ln X)²."""
    last = V.shape[1] - 1
    for n in range(len(counts)):
        v, v_squares = V[rows[n]], squares[0, rows[n]]
        u, u_squares = U[columns[n]], squares[1, columns[n]]
        error = v[last] + u[last] - np.float32(math.log(counts[n]))
        for i in range(last):
            error += v[i] * u[i]
        error *= np.float32(min(1.0, counts[n] / x_max) ** 0.75)
        for i in range(last + 1):
            by_v, by_u = (error * u[i], error * v[i]) if i < last else (error, error)
            v_squares[i] += by_v * by_v
            u_squares[i] += by_u * by_u
            v[i] -= by_v / np.sqrt(v_squares[i])
            u[i] -= by_u / np.sqrt(u_squares[i])
