"""For the compiled search: what each phrase of one bag gains after each n-gram state.

Thousands of hypotheses share a few hundred states, so a state's row is made once, when a
hypothesis first reaches it. Most of a row is the row of the state's suffix plus a back-off.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordorder.lm.jit import helper, kernel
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
    ranking: NDArray[np.uint16]  # the phrases by length, then by falling gain
    slot_state: NDArray[np.int32]  # an open hash table from states to rows
    slot_row: NDArray[np.int32]
    used: NDArray[np.int64]  # one number: the rows filled so far


@kernel
def new_successors(rows: int, phrases: int) -> Successors:
    """Room for `rows` states, a power of two."""
    shape = (rows, phrases)
    return Successors(
        np.empty(shape, np.float64),
        np.empty(shape, np.int32),
        np.empty(shape, np.bool_),
        np.empty(shape, np.uint16),
        np.full(2 * rows, ABSENT, np.int32),
        np.empty(2 * rows, np.int32),
        np.zeros(1, np.int64),
    )


@helper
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


@helper
def _slot(slot_state: NDArray[np.int32], state: int) -> int:
    mask = len(slot_state) - 1
    slot = (state * 2654435761 >> 16) & mask
    while slot_state[slot] != ABSENT and slot_state[slot] != state:
        slot = (slot + 1) & mask
    return slot


@helper
def _score(
    table: Successors, trie: Trie, phrases: Phrases, node: int, row: int, below: int
) -> None:
    words, bounds, backoff = phrases.words, phrases.bounds, trie.backoff[node]
    gains, states, listed = table.gain[row], table.state[row], table.listed[row]
    if node == ROOT:
        listed[:] = True
    else:
        for i in range(len(gains)):
            gains[i], states[i] = backoff + table.gain[below, i], table.state[below, i]
            listed[i] = table.listed[below, i]
    for i in range(len(gains)):
        if listed[i]:  # an n-gram can be listed only if its suffix is
            first = child(trie, node, words[bounds[i]])
            listed[i] = first != ABSENT
            if listed[i]:
                gain = trie.log_prob[first] - phrases.remaining_cost[i] + phrases.last_cost[i]
                state = trie.state[first]
                for position in range(bounds[i] + 1, bounds[i + 1]):
                    log_prob, state = step(trie, state, words[position])
                    gain += log_prob
                gains[i], states[i] = gain, state


@helper
def _rank(table: Successors, bounds: NDArray[np.int64], row: int, below: int) -> None:
    """An insertion sort, because the suffix's ranking is nearly right already."""
    gain, ranking = table.gain[row], table.ranking[row]
    length = group = 0
    for place in range(len(ranking)):
        if bounds[place + 1] - bounds[place] != length:
            length, group = bounds[place + 1] - bounds[place], place
        i = np.uint16(place) if below == ABSENT else table.ranking[below, place]
        while place > group:
            ahead = ranking[np.uint64(place - 1)]
            if (gain[ahead] > gain[i]) | ((gain[ahead] == gain[i]) & (ahead < i)):
                break
            ranking[np.uint64(place)] = ahead
            place -= 1
        ranking[np.uint64(place)] = i
