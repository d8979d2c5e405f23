"""Structured skip-gram and CWindow (Ling et al., 2015): word2vec with an output vector for each
offset. Structured skip-gram judges each neighbour's v · u alone, and CWindow judges their sum.

The neighbours of a word share its negative samples. That leaves the expected loss as it is, and
a sample's output vectors lie together in memory.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from numpy.typing import NDArray

from wordorder.embeddings.settings import WindowSettings
from wordorder.embeddings.text import BlockText, sentence_numbers
from wordorder.embeddings.vectors import Matrix, small_random
from wordorder.lm.jit import arithmetic
from wordorder.text.numbered import Ids
from wordorder.text.progress import progress

NOISE_TABLE = 2**22


def train(text: BlockText, settings: WindowSettings, threads: int) -> Matrix:
    """Threads update the same vectors without locks, as in word2vec."""
    counts, generator = text.frequencies, np.random.default_rng(settings.seed)
    offsets = 1 if settings.plain else 2 * settings.window
    V = small_random(generator, len(counts), settings.dimension)
    U = np.zeros((len(counts), offsets, settings.dimension), np.float32)
    rarity = settings.threshold * counts.sum() / np.maximum(counts, 1)
    survival, shares = np.sqrt(rarity) + rarity, np.cumsum(counts**0.75)
    slots = np.diff(np.round(NOISE_TABLE * shares / shares[-1]), prepend=0).astype(np.int64)
    noise = np.repeat(np.arange(len(counts), dtype=np.int32), slots)
    total = settings.epochs * sum(text.sizes)

    def learn(epoch: int, block: int, done: int) -> int:
        ids, random = text.read(block), np.random.default_rng([settings.seed, epoch, block])
        kept = random.random(len(ids)) < survival[ids]
        words, sentence = ids[kept], sentence_numbers(ids)[kept]
        negatives = noise[random.integers(NOISE_TABLE, size=(len(words), settings.negatives))]
        rates = settings.rate * (1 - (done + np.flatnonzero(kept)) / total)
        summed = settings.kind == "cwindow"
        descend(V, U, words, sentence, negatives, rates, settings.window, summed)
        return len(ids)

    with ThreadPoolExecutor(threads) as pool, progress("Training", total, "words") as bar:
        for epoch in range(settings.epochs):
            blocks = generator.permutation(len(text.sizes))
            done = np.cumsum([epoch * sum(text.sizes), *(text.sizes[n] for n in blocks)])
            for size in pool.map(partial(learn, epoch), blocks, done):
                bar.update(size)
    return V


@arithmetic
def descend(
    V: Matrix,
    U: Matrix,
    words: Ids,
    sentence: NDArray[np.int64],
    negatives: Ids,
    rates: NDArray[np.float64],
    window: int,
    summed: bool,
) -> None:
    """For each word t, one step down −log σ(its score) − Σ log σ(−the score of a negative)."""
    dimension = V.shape[1]
    neighbour, offset = np.empty(2 * window, np.int64), np.empty(2 * window, np.int64)
    score, step = np.empty(2 * window, V.dtype), np.empty((2 * window, dimension), V.dtype)
    for t in range(len(words)):
        count = 0
        for place in range(max(0, t - window), min(len(words), t + window + 1)):
            if place != t and sentence[place] == sentence[t]:
                neighbour[count] = words[place]
                offset[count] = (place - t + window - (place > t)) % U.shape[1]
                count += 1
        step[:count] = 0
        for n in range(-1, negatives.shape[1]):
            centre = words[t] if n < 0 else negatives[t, n]
            if n >= 0 and centre == words[t]:
                continue
            for c in range(count):
                v, u, product = V[neighbour[c]], U[centre, offset[c]], np.float32(0)
                for i in range(dimension):
                    product += v[i] * u[i]
                score[c] = product
            if summed:
                score[:count] = score[:count].sum()
            for c in range(count):
                if c == 0 or not summed:
                    chance = 1 / (1 + math.exp(min(-score[c], np.float32(30))))
                    gain = np.float32(rates[t] * ((n < 0) - chance))
                v, u, pending = V[neighbour[c]], U[centre, offset[c]], step[c]
                for i in range(dimension):
                    pending[i] += gain * u[i]
                    u[i] += gain * v[i]
        for c in range(count):
            v, pending = V[neighbour[c]], step[c]
            for i in range(dimension):
                v[i] += pending[i]
