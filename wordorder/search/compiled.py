"""Algorithm 1 for n-gram models, compiled by numba. It returns what the reference returns.

The reference makes every candidate and keeps K. Here each hypothesis offers only its best
untried phrase, and a tournament takes the best offer K times, so most candidates are never made.
"""

import logging
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordorder.lm.jit import helper, is_ready, kernel
from wordorder.lm.ngram.model import NGramModel
from wordorder.lm.ngram.trie import GRID, Trie, step
from wordorder.search import tournament
from wordorder.search.pairs import flattened
from wordorder.search.problem import Found, Problem, Settings
from wordorder.search.successors import FULL, Phrases, Successors, new_successors, row_of
from wordorder.text.vocabulary import END_ID, START_ID

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
#: A bag's fingerprint is the sum of these over its phrases; two bags share one by a 2⁻⁶⁴ chance.
_RANDOM = np.random.default_rng(0).integers(-(2**63), 2**63 - 1, 2**12)
#: That the reference may make before we compile: two or three seconds' worth.
_candidates_left = 150_000


class Beams(NamedTuple):
    """Hypothesis k of beam m. The first two are indexed [m, k] and lead back to the order. The
    next four are needed only while a phrase can reach across, and live at h = (m % ring) K + k."""

    parent: NDArray[np.uint32]  # an h
    phrase: NDArray[np.uint16]
    promise: Floats  # the score so far, the future cost of what remains, and any shared back-off
    row: NDArray[np.uint32]  # the state's row among the successors
    fingerprint: Integers
    remaining: NDArray[np.int16]  # [h, phrase]
    size: Integers  # [m]
    ring: int


class Offers(NamedTuple):
    """An entrant is a hypothesis with its phrases of one length. Entrants are numbered as the
    reference would meet them."""

    tree: Integers
    hypothesis: NDArray[np.uint32]
    place: NDArray[np.uint32]  # how far down its ranking the entrant has gone
    end: NDArray[np.uint32]
    groups: Integers  # the phrases of length n have the places groups[n] up to groups[n + 1]
    seen: Integers  # an open hash table of the futures already in the beam being filled


def is_worth_it(problems: Sequence[Problem], settings: Settings) -> bool:
    """Until this search is compiled, a few short lines are sooner done by the reference."""
    global _candidates_left
    if is_ready(_beam_search):
        return True
    _candidates_left -= settings.beam * sum(len(x.phrases) * x.length for x in problems) // 2
    if _candidates_left < 0:
        logging.getLogger(__name__).info("Compiling the search, once. That takes under a minute.")
    return _candidates_left < 0


def search(model: NGramModel, problem: Problem, settings: Settings) -> list[Found]:
    words, bounds = flattened(problem.phrases)
    counts = np.array(problem.counts, np.int16)
    rows = 1024
    while True:
        orders, scores = _beam_search(
            model.arrays,
            (words, bounds, *problem.future),
            counts,
            _RANDOM,
            settings.beam,
            settings.end_of_sentence,
            settings.recombine,
            settings.n_best,
            rows,
        )
        if len(scores):
            return list(map(Found, orders.tolist(), scores.tolist()))
        rows *= 4


def bytes_needed(problem: Problem, settings: Settings) -> int:
    longest = len(problem.phrases[-1]) if problem.phrases else 0
    open_beams = (longest + 1) * (120 + 2 * len(problem.phrases))
    return settings.beam * (6 * (problem.length + 1) + open_beams)


@kernel
def _beam_search(
    trie_arrays: Any,
    phrase_arrays: Any,
    counts: NDArray[np.int16],
    random: Integers,
    K: int,
    end_of_sentence: bool,
    recombine: bool,
    n_best: int,
    rows: int,
) -> tuple[NDArray[np.uint16], Floats]:
    """The best orders and their scores; nothing if `rows` successor rows are too few."""
    trie, phrases = Trie(*trie_arrays), Phrases(*phrase_arrays)
    table = new_successors(rows, len(counts))
    beams, offers = _allocate(phrases, counts, K)
    M = len(beams.size) - 1
    start = trie.state[1 + START_ID]
    beams.row[0], backoff = row_of(table, trie, phrases, start)
    if M > 0:
        beams.promise[0] += backoff
    elif end_of_sentence:
        beams.promise[0] += step(trie, start, END_ID)[0]
    for j in range(1, M + 1):
        size = _collect_offers(j, beams, offers, table, trie, phrases, end_of_sentence)
        wanted = min(K, n_best) if j == M else K
        if not _fill(j, wanted, size, beams, offers, table, trie, phrases, random, recombine):
            return np.empty((0, 0), np.uint16), np.empty(0)
    best = M % beams.ring * K
    return _trace_back(beams, phrases, counts), beams.promise[best : best + beams.size[M]]


@kernel
def _allocate(phrases: Phrases, counts: NDArray[np.int16], K: int) -> tuple[Beams, Offers]:
    """Empty beams, but for the empty hypothesis in beam 0."""
    M, ring, promise = 0, 1, 0.0
    for i in range(len(counts)):
        length = phrases.bounds[i + 1] - phrases.bounds[i]
        M, ring = M + counts[i] * length, length + 1
        promise += counts[i] * phrases.remaining_cost[i]
    beams = Beams(
        np.empty((M + 1, K), np.uint32),
        np.empty((M + 1, K), np.uint16),
        np.empty(ring * K),
        np.empty(ring * K, np.uint32),
        np.empty(ring * K, np.int64),
        np.empty((ring * K, (len(counts) + 15) // 16 * 16), np.int16),  # whole vector registers
        np.zeros(M + 1, np.int64),
        ring,
    )
    beams.size[0], beams.promise[0], beams.fingerprint[0] = 1, promise, 0
    groups = np.zeros(ring + 1, np.int64)
    for i in range(len(counts)):
        beams.remaining[0, i] = counts[i]
        groups[phrases.bounds[i + 1] - phrases.bounds[i] + 1 :] = i + 1
    entrants = tournament.size_for((ring - 1) * K)
    return beams, Offers(
        np.empty(2 * entrants, np.int64),
        np.empty(entrants, np.uint32),
        np.empty(entrants, np.uint32),
        np.empty(entrants, np.uint32),
        groups,
        np.empty(tournament.size_for(4 * K), np.int64),
    )


@helper
def _collect_offers(
    j: int,
    beams: Beams,
    offers: Offers,
    table: Successors,
    trie: Trie,
    phrases: Phrases,
    end_of_sentence: bool,
) -> int:
    """Each hypothesis offers beam j its best phrase of the length that reaches j. Returns the
    size of the tournament."""
    K, count = beams.parent.shape[1], 0
    for length in range(min(j, beams.ring - 1), 0, -1):
        first, end = offers.groups[length], offers.groups[length + 1]
        start = (j - length) % beams.ring * K
        for h in range(start, start + beams.size[j - length] * (first < end)):
            offers.hypothesis[count], offers.place[count], offers.end[count] = h, first, end
            count += 1
    size, whole = tournament.size_for(count), j == len(beams.size) - 1
    offers.tree[size + count : 2 * size] = tournament.OUT
    for n in range(count):
        offers.tree[size + n] = _offer(n, size, beams, offers, table)
        if whole and offers.tree[size + n] != tournament.OUT:
            # A whole sentence has no future cost, and may pay for its end.
            h = offers.hypothesis[n]
            i = table.ranking[beams.row[h], offers.place[n]]
            if end_of_sentence:
                beams.promise[h] += step(trie, table.state[beams.row[h], i], END_ID)[0]
            rank = beams.promise[h] + table.gain[beams.row[h], i] - phrases.last_cost[i]
            offers.tree[size + n] = tournament.entry(rank, n, size)
    tournament.play_all(offers.tree, size)
    return size


@helper
def _offer(n: int, size: int, beams: Beams, offers: Offers, table: Successors) -> int:
    """Move entrant n on to a phrase that it still holds, and return its entry, by f + g."""
    h = offers.hypothesis[n]
    row = beams.row[h]
    for place in range(offers.place[n], offers.end[n]):
        i = table.ranking[row, place]
        if beams.remaining[h, i]:
            offers.place[n] = place
            return tournament.entry(beams.promise[h] + table.gain[row, i], n, size)
    return tournament.OUT


@helper
def _fill(
    j: int,
    wanted: int,
    size: int,
    beams: Beams,
    offers: Offers,
    table: Successors,
    trie: Trie,
    phrases: Phrases,
    random: Integers,
    recombine: bool,
) -> bool:
    """Take the best offers into beam j. False if the successors ran out of rows."""
    k, start = 0, j % beams.ring * beams.parent.shape[1]
    goes_on = j < len(beams.size) - 1
    if recombine:
        offers.seen[:] = 0
    while k < wanted and offers.tree[1] != tournament.OUT:
        n = tournament.winner(offers.tree, size)
        h = offers.hypothesis[n]
        row = beams.row[h]
        i = table.ranking[row, offers.place[n]]
        offers.place[n] += 1
        tournament.replay(offers.tree, size, n, _offer(n, size, beams, offers, table))

        state, fingerprint = table.state[row, i], beams.fingerprint[h] + random[i]
        if recombine:
            last_cost = int(phrases.last_cost[i] * GRID) * goes_on
            if not _is_new(offers.seen, fingerprint + state * random[-1] + last_cost * random[-2]):
                continue
        next_row, backoff = row_of(table, trie, phrases, state)
        if next_row == FULL:
            return False
        new = np.uint32(start + k)
        beams.parent[j, k], beams.phrase[j, k] = h, i
        gain = table.gain[row, i] - phrases.last_cost[i] + backoff * goes_on
        beams.promise[new] = beams.promise[h] + gain
        beams.row[new], beams.fingerprint[new] = next_row, fingerprint
        for block in range(0, beams.remaining.shape[1], 16):
            for other in range(16):
                beams.remaining[new, block + other] = beams.remaining[h, block + other]
        beams.remaining[new, i] -= 1
        k += 1
    beams.size[j] = k
    return True


@helper
def _is_new(seen: Integers, future: int) -> bool:
    slot = (future >> 32) & (len(seen) - 1)
    while seen[slot] != 0:
        if seen[slot] == future:
            return False
        slot = (slot + 1) & (len(seen) - 1)
    seen[slot] = future
    return True


@kernel
def _trace_back(beams: Beams, phrases: Phrases, counts: NDArray[np.int16]) -> NDArray[np.uint16]:
    orders = np.empty((beams.size[-1], counts.sum()), np.uint16)
    for best in range(len(orders)):
        m, k = len(beams.size) - 1, best
        for position in range(orders.shape[1] - 1, -1, -1):
            orders[best, position] = i = beams.phrase[m, k]
            k = beams.parent[m, k] % beams.parent.shape[1]
            m -= phrases.bounds[i + 1] - phrases.bounds[i]
    return orders
