"""From lists of n-grams to a trie, with little more memory than the trie itself takes."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordorder.errors import ModelError
from wordorder.lm.jit import kernel
from wordorder.lm.ngram.arpa import Arpa, NGrams
from wordorder.lm.ngram.trie import ABSENT, ROOT, Trie, on_grid, place_of

Rows = NDArray[np.int32]
Floats = NDArray[np.float64]
NODES_AT_ONCE = 2**20


class _Level(NamedTuple):
    """The n-grams of one order, sorted by context and last word."""

    children: Rows  # those of row r of the order below are children[r] up to children[r + 1]
    word: Rows
    suffix: Rows  # a row of the order below


def build_trie(model: Arpa) -> Trie:
    """It takes the n-grams out of `model` as it goes."""
    levels = _linked(model)
    ends = np.cumsum([1, *(len(level.word) for level in levels)]).tolist()
    starts = [ROOT, *ends]
    trie = Trie(
        *(np.zeros(ends[-1] + extra, np.int32) for extra in (0, 1, 0, 0)),
        *(np.zeros(ends[-1]) for _ in range(2)),
    )
    trie.children[ends[-2] :] = ends[-1]
    for n in range(len(levels), 0, -1):  # the largest first, so that it is soonest freed
        level, nodes = levels.pop(), slice(starts[n], ends[n])
        trie.word[nodes], trie.suffix[nodes] = level.word, level.suffix + starts[n - 1]
        trie.children[starts[n - 1] : starts[n]] = level.children[:-1] + starts[n]
        log_prob, backoff = model.orders[-1].log_prob, model.orders.pop().backoff
        _to_natural(log_prob, trie.log_prob[nodes])
        if nodes.stop < ends[-1]:  # nothing extends the top order
            _to_natural(backoff, trie.backoff[nodes])
    for start, end in zip(starts[1:], ends[1:], strict=False):
        for first in range(start, end, NODES_AT_ONCE):
            _finish(trie, np.arange(first, min(first + NODES_AT_ONCE, end), dtype=np.int32))
    return trie


def _to_natural(log10: Floats, out: Floats) -> None:
    for first in range(0, len(out), NODES_AT_ONCE):
        some = slice(first, first + NODES_AT_ONCE)
        out[some] = on_grid(log10[some] * np.log(10))


def _finish(trie: Trie, nodes: Rows) -> None:
    """Give these their states, and blanks their probabilities. Shorter n-grams have theirs."""
    blanks = nodes[np.isnan(trie.log_prob[nodes])]
    parents = np.searchsorted(trie.children, blanks, side="right") - 1
    trie.log_prob[blanks] = trie.backoff[parents] + trie.log_prob[trie.suffix[blanks]]
    matters = (trie.children[nodes + 1] > trie.children[nodes]) | (trie.backoff[nodes] != 0)
    trie.state[nodes] = np.where(matters, nodes, trie.state[trie.suffix[nodes]])


def _linked(model: Arpa) -> list[_Level]:
    """Sorts each order of the model, and returns its links to the order below.

    A pruned model may list an n-gram without its context or suffix. The look-ups rely on both,
    so they are added as blanks, with NaN for a probability that backing off will supply.
    """
    orders, levels = model.orders, list[_Level]()
    while (n := len(levels)) < len(orders):
        context, suffix = orders[n].links or _links(levels, orders[n].words)
        if (lacks_context := context == ABSENT).any() or (suffix == ABSENT).any():
            words = orders[n].words
            missing = words[lacks_context, :-1] if lacks_context.any() else words[suffix < 0, 1:]
            orders[n - 1] = _with_blanks(orders[n - 1], np.unique(missing, axis=0))
            levels.pop()
            continue
        if not orders[n].links:
            suffix = suffix[_sort(orders[n], context, model.words)]
        counts = np.bincount(context, minlength=len(levels[-1].word) if levels else 1)
        children = np.concatenate([[0], counts.cumsum(dtype=np.int32)], dtype=np.int32)
        levels.append(_Level(children, orders[n].words[:, -1].copy(), suffix))
    orders[:] = [NGrams(np.empty(0, np.int32), each.log_prob, each.backoff) for each in orders]
    return levels


def _sort(grams: NGrams, context: Rows, spelt: list[str]) -> Any:
    """In place. Returns where each row was."""
    keys = context * np.int64(len(spelt)) + grams.words[:, -1]
    rows = keys.argsort()
    keys.sort()
    if len(repeats := rows[1:][keys[1:] == keys[:-1]]):
        words = [spelt[word] for word in grams.words[repeats[0]]]
        raise ModelError(f"the {len(words)}-gram {' '.join(words)!r} is listed twice")
    del keys
    for column in (*grams.words.T, grams.log_prob, grams.backoff):
        if column.any():  # zeros that were never written take no memory
            column[:] = column[rows]
    return rows


def _links(levels: list[_Level], words: Rows) -> tuple[Rows, Rows]:
    """The rows of each n-gram's context and suffix in the order below, or ABSENT."""
    context = np.zeros(len(words), np.int32)
    if not levels:
        return context, context.copy()
    context[:] = words[:, 0]  # the 1-grams are all the words, in order
    for level, column in zip(levels[1:], words.T[1:], strict=False):
        _follow(context, column, level.children, level.word)
    suffix = np.where(context == ABSENT, ABSENT, levels[-1].suffix[context])
    _follow(suffix, words.T[-1], levels[-1].children, levels[-1].word)
    return context, suffix


@kernel
def _follow(rows: Rows, words: Rows, children: Rows, word: Rows) -> None:
    """Replace each row by its child for the word beside it."""
    for n in range(len(rows)):
        row = rows[n]
        if row != ABSENT:
            rows[n] = place_of(words[n], word, children[row], children[row + 1])


def _with_blanks(grams: NGrams, words: Rows) -> NGrams:
    return NGrams(
        np.concatenate([grams.words, words]),
        np.append(grams.log_prob, np.full(len(words), np.nan)),
        np.append(grams.backoff, np.zeros(len(words))),
    )
