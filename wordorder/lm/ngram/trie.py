"""A back-off n-gram model as a finite-state machine in flat arrays, with compiled look-ups."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordorder.lm.jit import helper, kernel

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
    return place_of(word, trie.word, trie.children[node], trie.children[node + 1])


@helper
def place_of(word: int, words: NDArray[np.int32], low: int, high: int) -> int:
    """Among the sorted ``words[low:high]``, or ABSENT."""
    size = high - low
    if size == 0:
        return ABSENT
    while size > 1:
        half = size >> 1
        low += half * (words[np.uint64(low + half)] <= word)
        size -= half
    return low if words[low] == word else ABSENT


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
