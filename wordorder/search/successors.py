"""For the compiled search: what each phrase of one bag gains after each n-gram state.

Thousands of hypotheses share a few hundred states, so a state's row is made once, when a
hypothesis first reaches it. Most of a row is the row of the state's suffix plus a back-off.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from wordorder.lm.trie import ABSENT, ROOT, Trie, child, step

FULL = -1


class Phrases(NamedTuple):
    """Phrase i is ``words[bounds[i]:bounds[i + 1]]``. Shorter phrases come first."""

    words: NDArray[np.int64]
    bounds: NDArray[np.int64]
    remaining_cost: NDArray[np.float64]
    last_cost: NDArray[np.float64]


class Successors(NamedTuple):
    """The first four are indexed by [row, phrase]."""

    gain: NDArray[np.float64]  # the phrase's score, less its cost remaining, plus its cost as last
    state: NDArray[np.int32]  # the state after it
    listed: NDArray[np.bool_]  # whether the model lists the state followed by its first word
    ranking: NDArray[np.int16]  # the phrases by length, then by falling gain
    slot_state: NDArray[np.int32]  # an open hash table from states to rows
    slot_row: NDArray[np.int32]
    used: NDArray[np.int64]  # one number: the rows filled so far


@njit(cache=True)
def new_successors(rows: int, phrases: int) -> Successors:
    """Room for `rows` states, a power of two."""
    shape = (rows, phrases)
    return Successors(
        np.empty(shape, np.float64),
        np.empty(shape, np.int32),
        np.empty(shape, np.bool_),
        np.empty(shape, np.int16),
        np.full(2 * rows, ABSENT, np.int32),
        np.empty(2 * rows, np.int32),
        np.zeros(1, np.int64),
    )


@njit(cache=True, _nrt=False, forceinline=True)
def row_of(table: Successors, trie: Trie, phrases: Phrases, state: int) -> int:
    """The state's row, made now if need be, or FULL."""
    slot = _slot(table.slot_state, state)
    while table.slot_state[slot] == ABSENT:
        if table.used[0] == len(table.gain):
            return FULL
        node, below = state, ABSENT  # the shortest suffix without a row, and its suffix's row
        while node != ROOT and below == ABSENT:
            slot = _slot(table.slot_state, trie.suffix[node])
            if table.slot_state[slot] == ABSENT:
                node = trie.suffix[node]
            else:
                below = table.slot_row[slot]
        slot, row = _slot(table.slot_state, node), table.used[0]
        table.slot_state[slot], table.slot_row[slot], table.used[0] = node, row, row + 1
        _score(table, trie, phrases, node, row, below)
        _rank(table, phrases.bounds, row, below)
        slot = _slot(table.slot_state, state)
    return int(table.slot_row[slot])


@njit(cache=True, _nrt=False, forceinline=True)
def _slot(slot_state: NDArray[np.int32], state: int) -> int:
    mask = len(slot_state) - 1
    slot = (state * 2654435761 >> 16) & mask
    while slot_state[slot] != ABSENT and slot_state[slot] != state:
        slot = (slot + 1) & mask
    return slot


@njit(cache=True, _nrt=False, forceinline=True)
def _score(
    table: Successors, trie: Trie, phrases: Phrases, node: int, row: int, below: int
) -> None:
    words, bounds = phrases.words, phrases.bounds
    for i in range(len(bounds) - 1):
        possible = node == ROOT or table.listed[below, i]
        first = child(trie, node, words[bounds[i]]) if possible else ABSENT
        if first == ABSENT:
            gain, state = trie.backoff[node] + table.gain[below, i], table.state[below, i]
        else:
            gain = trie.log_prob[first] - phrases.remaining_cost[i] + phrases.last_cost[i]
            state = trie.state[first]
            for position in range(bounds[i] + 1, bounds[i + 1]):
                log_prob, state = step(trie, state, words[position])
                gain += log_prob
        table.gain[row, i], table.state[row, i], table.listed[row, i] = gain, state, first != ABSENT


@njit(cache=True, _nrt=False, forceinline=True)
def _rank(table: Successors, bounds: NDArray[np.int64], row: int, below: int) -> None:
    """An insertion sort, because the suffix's ranking is nearly right already."""
    gain, ranking = table.gain[row], table.ranking[row]
    length = group = 0
    for place in range(len(ranking)):
        if bounds[place + 1] - bounds[place] != length:
            length, group = bounds[place + 1] - bounds[place], place
        i = place if below == ABSENT else table.ranking[below, place]
        while place > group:
            ahead = ranking[place - 1]
            if gain[ahead] > gain[i] or (gain[ahead] == gain[i] and ahead < i):
                break
            ranking[place] = ahead
            place -= 1
        ranking[place] = i
