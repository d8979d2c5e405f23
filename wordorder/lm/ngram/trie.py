"""A back-off n-gram model as a finite-state machine in flat arrays, with compiled look-ups."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordorder.errors import ModelError
from wordorder.lm.jit import helper, kernel
from wordorder.lm.ngram.arpa import Arpa, NGrams

ROOT, ABSENT = 0, -1
GRID = 2.0**24


class Trie(NamedTuple):
    """Node 0 is the empty context, node 1 + w is word w, and longer n-grams follow, sorted."""

    word: NDArray[np.int32]  # the n-gram's last word
    children: NDArray[np.int32]  # node n's are children[n] up to children[n + 1]
    suffix: NDArray[np.int32]  # the n-gram without its first word
    state: NDArray[np.int32]  # its longest suffix that can affect the next word
    log_prob: NDArray[np.float64]  # natural logs
    backoff: NDArray[np.float64]


def on_grid(log_probs: ArrayLike) -> NDArray[np.float64]:
    """Round to multiples of 2⁻²⁴, which float64 adds without error.

    A sum then does not depend on the order of its terms, so every search meets the same ties.
    """
    return np.asarray(np.rint(np.multiply(log_probs, GRID)) / GRID)


@helper
def child(trie: Trie, node: int, word: int) -> int:
    """The node of the n-gram `node` followed by `word`, or ABSENT."""
    if node == ROOT:
        return 1 + word
    low, size = trie.children[node], trie.children[node + 1] - trie.children[node]
    if size == 0:
        return ABSENT
    while size > 1:
        half = size >> 1
        low += half * (trie.word[np.uint64(low + half)] <= word)
        size -= half
    return low if trie.word[low] == word else ABSENT


@helper
def step(trie: Trie, state: int, word: int) -> tuple[float, int]:
    """log q(word, state) and δ(word, state)."""
    log_prob, node = 0.0, child(trie, state, word)
    while node == ABSENT:
        log_prob += trie.backoff[state]
        state = trie.suffix[state]
        node = child(trie, state, word)
    return log_prob + trie.log_prob[node], trie.state[node]


@kernel
def transition(trie_arrays: Any, state: int, word: int) -> tuple[float, int]:
    """`step` for callers in Python, from where a plain tuple passes in faster than a named one."""
    return step(Trie(*trie_arrays), state, word)


def build_trie(model: Arpa) -> Trie:
    levels = _sorted_levels(model)
    parent, word, suffix, log_prob, backoff = map(np.concatenate, zip(*levels, strict=True))
    log_prob, backoff = on_grid(log_prob * np.log(10)), on_grid(backoff * np.log(10))
    bounds = np.cumsum([len(level.word) for level in levels])
    backoff[bounds[-2] :] = 0  # nothing extends the top order
    children = np.searchsorted(parent, np.arange(len(parent) + 1))
    matters = (np.diff(children) > 0) | (backoff != 0)
    state = np.arange(len(parent), dtype=np.int32)
    for nodes in map(slice, bounds, bounds[1:]):
        backed_off = backoff[parent[nodes]] + log_prob[suffix[nodes]]
        log_prob[nodes] = np.where(np.isnan(log_prob[nodes]), backed_off, log_prob[nodes])
        state[nodes] = np.where(matters[nodes], state[nodes], state[suffix[nodes]])
    return Trie(word, children.astype(np.int32), suffix.astype(np.int32), state, log_prob, backoff)


class _Level(NamedTuple):
    parent: NDArray[np.int64]
    word: NDArray[np.int32]
    suffix: NDArray[np.int64]
    log_prob: NDArray[np.float64]
    backoff: NDArray[np.float64]


def _sorted_levels(model: Arpa) -> list[_Level]:
    """The root, then each order's nodes sorted by parent and word.

    A pruned model may list an n-gram without its prefix or suffix. The look-ups rely on both,
    so they are added, with NaN for a probability that backing off will supply.
    """
    orders, size = list(model.orders), len(model.words)
    root = _Level(np.array([ABSENT]), np.zeros(1, np.int32), np.array([ROOT]), *np.zeros((2, 1)))
    levels = [root]
    while (n := len(levels)) <= len(orders):
        grams = orders[n - 1]
        prefixes, suffixes = grams.words[:, :-1], grams.words[:, 1:]
        parent, suffix = _find(levels, prefixes, size), _find(levels, suffixes, size)
        missing = np.concatenate([prefixes[parent == ABSENT], suffixes[suffix == ABSENT]])
        if len(missing):
            orders[n - 2] = _with_blanks(orders[n - 2], np.unique(missing, axis=0))
            levels.pop()
            continue
        keys = parent * size + grams.words[:, -1]
        rows = np.argsort(keys, kind="stable")
        if len(repeats := rows[1:][np.diff(keys[rows]) == 0]):
            text = " ".join(model.words[word] for word in grams.words[repeats[0]])
            raise ModelError(f"the {n}-gram {text!r} is listed twice")
        level = _Level(parent, grams.words[:, -1], suffix, grams.log_prob, grams.backoff)
        levels.append(_Level._make(column[rows] for column in level))
    return levels


def _find(levels: list[_Level], grams: NDArray[np.int32], size: int) -> NDArray[np.int64]:
    nodes, first = np.full(len(grams), ROOT), 1
    for level, words in zip(levels[1:], grams.T, strict=True):
        keys = np.append(level.parent * size + level.word, np.iinfo(np.int64).max)
        wanted = nodes * size + words
        rows = np.searchsorted(keys, wanted)
        nodes = np.where(keys[rows] == wanted, first + rows, ABSENT)
        first += len(level.word)
    return nodes


def _with_blanks(grams: NGrams, words: NDArray[np.int32]) -> NGrams:
    return NGrams(
        np.concatenate([grams.words, words]),
        np.append(grams.log_prob, np.full(len(words), np.nan)),
        np.append(grams.backoff, np.zeros(len(words))),
    )
