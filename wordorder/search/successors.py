"""For the compiled search: what each phrase of one bag gains after each n-gram state.

Thousands of hypotheses share a few hundred states, so a state's row is made once, when a
hypothesis first reaches it. Most of a row is the row of the state's suffix plus a back-off.
Where all of it would be, the state shares that row, and only the back-off is kept.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordorder.lm.jit import helper, kernel
from wordorder.lm.ngram.trie import ABSENT, ROOT, Trie, child, step
from wordorder.lm.prefetch import prefetch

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
    listed: NDArray[np.uint16]  # the phrases whose first word the model lists after the state
    ranking: NDArray[np.uint16]  # the phrases by length, then by falling gain
    slot_state: NDArray[np.int32]  # an open hash table from states to rows
    slot_row: NDArray[np.int32]
    slot_listed: NDArray[np.uint16]  # how many
    slot_backoff: NDArray[np.float64]  # to be added to every gain of a shared row
    first: NDArray[np.int32]  # the listed n-grams of the row being made
    used: NDArray[np.int64]  # the states met so far, and the rows filled


@kernel
def new_successors(rows: int, phrases: int) -> Successors:
    """Room for `rows` states, a power of two."""
    shape = (rows, phrases)
    return Successors(
        np.empty(shape, np.float64),
        np.empty(shape, np.int32),
        np.empty(shape, np.uint16),
        np.empty(shape, np.uint16),
        np.full(2 * rows, ABSENT, np.int32),
        np.empty(2 * rows, np.int32),
        np.empty(2 * rows, np.uint16),
        np.empty(2 * rows, np.float64),
        np.empty(phrases, np.int32),
        np.zeros(2, np.int64),
    )


@helper
def row_of(table: Successors, trie: Trie, phrases: Phrases, state: int) -> tuple[int, float]:
    """The state's row, made now if need be, or FULL; and what to add to its gains."""
    slot = _slot(table.slot_state, state)
    while table.slot_state[slot] == ABSENT:
        if table.used[0] == len(table.gain):
            return FULL, 0.0
        node, below = state, ABSENT  # the shortest suffix that is new, and its suffix's slot
        while node != ROOT and below == ABSENT:
            shorter = _slot(table.slot_state, trie.suffix[node])
            if table.slot_state[shorter] == ABSENT:
                node = trie.suffix[node]
            else:
                below = shorter
        _add(table, trie, phrases, node, below)
        slot = _slot(table.slot_state, state)
    return int(table.slot_row[slot]), table.slot_backoff[slot]


@helper
def _slot(slot_state: NDArray[np.int32], state: int) -> int:
    mask = len(slot_state) - 1
    slot = (state * 2654435761 >> 16) & mask
    while slot_state[slot] != ABSENT and slot_state[slot] != state:
        slot = (slot + 1) & mask
    return slot


@helper
def _add(table: Successors, trie: Trie, phrases: Phrases, node: int, below: int) -> None:
    slot, row, size = _slot(table.slot_state, node), table.used[1], table.gain.shape[1]
    lower, backoff, candidates = ABSENT, 0.0, size
    if node != ROOT:
        lower, candidates = table.slot_row[below], table.slot_listed[below]
        backoff = trie.backoff[node] + table.slot_backoff[below]
    listed = 0
    for place in range(candidates):  # an n-gram can be listed only if its suffix is
        i = np.uint16(place) if node == ROOT else table.listed[lower, place]
        first = child(trie, node, phrases.words[phrases.bounds[i]])
        table.listed[row, listed], table.first[listed] = i, first
        listed += first != ABSENT
    table.slot_state[slot], table.slot_listed[slot] = node, listed
    table.used[0] += 1
    if node != ROOT and not listed:
        table.slot_row[slot], table.slot_backoff[slot] = lower, backoff
        return
    table.slot_row[slot], table.slot_backoff[slot], table.used[1] = row, 0.0, row + 1
    if node != ROOT:
        for i in range(size):
            table.gain[row, i] = backoff + table.gain[lower, i]
            table.state[row, i] = table.state[lower, i]
    _score_listed(table, trie, phrases, row, listed)
    _rank(table, phrases.bounds, row, lower)


@helper
def _score_listed(table: Successors, trie: Trie, phrases: Phrases, row: int, listed: int) -> None:
    for place in range(listed):
        i, first = table.listed[row, place], table.first[place]
        gain = trie.log_prob[first] - phrases.remaining_cost[i] + phrases.last_cost[i]
        state = trie.state[first]
        for position in range(phrases.bounds[i] + 1, phrases.bounds[i + 1]):
            log_prob, state = step(trie, state, phrases.words[position])
            gain += log_prob
        table.gain[row, i], table.state[row, i] = gain, state
        prefetch(trie.suffix, state)  # for its row, should a hypothesis reach it
        prefetch(trie.backoff, state)
        prefetch(trie.children, state)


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
