"""Algorithm 1 for n-gram models, compiled by numba. It returns what the reference returns.

The reference makes every candidate and keeps K. Here each hypothesis offers only its best
untried phrase, and a heap takes the best offer K times, so most candidates are never made.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from wordorder.lm.ngram import NGramModel
from wordorder.lm.trie import Trie, step
from wordorder.search.heap import sift_down
from wordorder.search.problem import Found, Problem, Settings
from wordorder.search.successors import FULL, Phrases, Successors, new_successors, row_of
from wordorder.text.vocabulary import END_ID, START_ID

Integers, Floats = NDArray[np.int64], NDArray[np.float64]
#: A bag's fingerprint is the sum of these over its phrases; two bags share one by a 2⁻⁶⁴ chance.
_RANDOM = np.random.default_rng(0).integers(-(2**63), 2**63 - 1, 2**12)


class Beams(NamedTuple):
    """Hypothesis k of beam m. The first two are indexed [m, k] and lead back to the order.
    The others are needed only while a phrase can reach across, and are indexed [m % ring, k]."""

    parent: NDArray[np.int32]
    phrase: NDArray[np.int16]
    promise: Floats  # the score so far plus the future cost of what remains
    row: Integers  # the state's row among the successors
    fingerprint: Integers
    remaining: NDArray[np.int16]  # [m % ring, k, phrase]
    size: Integers  # [m]


class Offers(NamedTuple):
    """A heap of (rank, source). A source is a hypothesis and a phrase length, numbered as the
    reference would meet them; `place` is how far down its ranking the source has gone."""

    rank: Floats
    source: Integers
    place: Integers
    groups: Integers  # the phrases of length n have the places groups[n] up to groups[n + 1]
    seen: Integers  # an open hash table of the futures already in the beam being filled


def search_all(
    model: NGramModel, problems: Sequence[Problem], settings: Settings, jobs: int | None
) -> Iterator[list[Found]]:
    """Search on `jobs` threads, by default one a core. The compiled code releases the GIL."""
    if jobs == 1 or len(problems) <= 1:
        return (search(model, problem, settings) for problem in problems)
    from joblib import Parallel, delayed

    def search_block(start: int) -> list[list[Found]]:
        return [search(model, problem, settings) for problem in problems[start : start + block]]

    block = max(1, min(2**12 // settings.beam, len(problems) // 16))
    threads = Parallel(jobs or -1, backend="threading", return_as="generator")
    return chain.from_iterable(threads(map(delayed(search_block), range(0, len(problems), block))))


def search(model: NGramModel, problem: Problem, settings: Settings) -> list[Found]:
    words = np.fromiter(chain.from_iterable(problem.phrases), np.int64)
    bounds = np.fromiter(accumulate(map(len, problem.phrases), initial=0), np.int64)
    counts = np.array(problem.counts, np.int16)
    rows = 1024
    while True:
        orders, scores = _beam_search(
            tuple(model.trie),  # plain tuples pass into compiled code faster than named ones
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


@njit(cache=True, nogil=True)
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
) -> tuple[NDArray[np.int16], Floats]:
    """The best orders and their scores; nothing if `rows` successor rows are too few."""
    trie, phrases = Trie(*trie_arrays), Phrases(*phrase_arrays)
    table = new_successors(rows, len(counts))
    beams, offers = _allocate(phrases, counts, K)
    M = len(beams.size) - 1
    start = trie.state[1 + START_ID]
    beams.row[0, 0] = row_of(table, trie, phrases, start)
    if M == 0 and end_of_sentence:
        beams.promise[0, 0] += step(trie, start, END_ID)[0]
    for j in range(1, M + 1):
        count = _collect_offers(j, beams, offers, table)
        if j == M:
            _finish_offers(count, beams, offers, table, trie, phrases, end_of_sentence)
        wanted = min(K, n_best) if j == M else K
        if not _fill(j, wanted, count, beams, offers, table, trie, phrases, random, recombine):
            return np.empty((0, 0), np.int16), np.empty(0)
    return _trace_back(beams, phrases, counts), beams.promise[M % len(beams.row), : beams.size[M]]


@njit(cache=True)
def _allocate(phrases: Phrases, counts: NDArray[np.int16], K: int) -> tuple[Beams, Offers]:
    """Empty beams, but for the empty hypothesis in beam 0."""
    M, ring, promise = 0, 1, 0.0
    for i in range(len(counts)):
        length = phrases.bounds[i + 1] - phrases.bounds[i]
        M, ring = M + counts[i] * length, length + 1
        promise += counts[i] * phrases.remaining_cost[i]
    beams = Beams(
        np.empty((M + 1, K), np.int32),
        np.empty((M + 1, K), np.int16),
        np.empty((ring, K)),
        np.empty((ring, K), np.int64),
        np.empty((ring, K), np.int64),
        np.empty((ring, K, len(counts)), np.int16),
        np.zeros(M + 1, np.int64),
    )
    beams.size[0], beams.promise[0, 0], beams.fingerprint[0, 0] = 1, promise, 0
    groups = np.zeros(ring + 1, np.int64)
    for i in range(len(counts)):
        beams.remaining[0, 0, i] = counts[i]
        groups[phrases.bounds[i + 1] - phrases.bounds[i] + 1 :] = i + 1
    slots, sources = 4, ring * K
    while slots < 4 * K:
        slots *= 2
    source, place = np.empty(sources, np.int64), np.empty(sources, np.int64)
    return beams, Offers(np.empty(sources), source, place, groups, np.empty(slots, np.int64))


@njit(cache=True, _nrt=False, forceinline=True)
def _next_place(beams: Beams, table: Successors, m: int, k: int, place: int, end: int) -> int:
    """The first place from `place` on whose phrase the hypothesis still holds, or `end`."""
    while place < end and not beams.remaining[m, k, table.ranking[beams.row[m, k], place]]:
        place += 1
    return place


@njit(cache=True, _nrt=False, forceinline=True)
def _rank(beams: Beams, table: Successors, m: int, k: int, place: int) -> float:
    """f + g of the hypothesis extended by the phrase at `place`."""
    row = beams.row[m, k]
    return float(beams.promise[m, k] + table.gain[row, table.ranking[row, place]])


@njit(cache=True, _nrt=False)
def _collect_offers(j: int, beams: Beams, offers: Offers, table: Successors) -> int:
    """Each hypothesis offers beam j its best phrase of the length that reaches j."""
    ring, K = beams.row.shape
    count = 0
    for length in range(min(j, ring - 1), 0, -1):
        m, first, end = (j - length) % ring, offers.groups[length], offers.groups[length + 1]
        for k in range(beams.size[j - length] if first < end else 0):
            place = _next_place(beams, table, m, k, first, end)
            if place < end:
                source = (ring - length) * 2**32 + k
                offers.rank[count], offers.source[count] = _rank(beams, table, m, k, place), source
                offers.place[length * K + k] = place
                count += 1
    return count


@njit(cache=True, _nrt=False, forceinline=True)
def _offered(j: int, source: int, beams: Beams, offers: Offers) -> tuple[int, int, int, int]:
    """The source's phrase length, its beam in the ring, its hypothesis and its place."""
    ring, K = beams.row.shape
    length, k = ring - (source >> 32), source & (2**32 - 1)
    return length, (j - length) % ring, k, offers.place[length * K + k]


@njit(cache=True, _nrt=False)
def _finish_offers(
    count: int,
    beams: Beams,
    offers: Offers,
    table: Successors,
    trie: Trie,
    phrases: Phrases,
    end_of_sentence: bool,
) -> None:
    """A whole sentence has no future cost, and may pay for its end."""
    for n in range(count):
        _, m, k, place = _offered(len(beams.size) - 1, offers.source[n], beams, offers)
        i = table.ranking[beams.row[m, k], place]
        offers.rank[n] -= phrases.last_cost[i]
        if end_of_sentence:
            offers.rank[n] += step(trie, table.state[beams.row[m, k], i], END_ID)[0]


@njit(cache=True, _nrt=False)
def _fill(
    j: int,
    wanted: int,
    count: int,
    beams: Beams,
    offers: Offers,
    table: Successors,
    trie: Trie,
    phrases: Phrases,
    random: Integers,
    recombine: bool,
) -> bool:
    """Take the best offers into beam j. False if the successors ran out of rows."""
    ring, K = beams.row.shape
    into, size, whole = j % ring, 0, j == len(beams.size) - 1
    if recombine:
        offers.seen[:] = 0
    for n in range(count // 2 - 1, -1, -1):
        sift_down(offers.rank, offers.source, n, count)
    while count and size < wanted:
        length, m, k, place = _offered(j, offers.source[0], beams, offers)
        i = table.ranking[beams.row[m, k], place]
        state, fingerprint = table.state[beams.row[m, k], i], beams.fingerprint[m, k] + random[i]
        last_cost = 0.0 if whole else phrases.last_cost[i]
        future = fingerprint + state * random[-1] + int(last_cost * 2**24) * random[-2]
        if not recombine or _is_new(offers.seen, future):
            beams.parent[j, size], beams.phrase[j, size] = k, i
            beams.promise[into, size] = offers.rank[0] - last_cost
            beams.fingerprint[into, size] = fingerprint
            beams.row[into, size] = row_of(table, trie, phrases, state)
            if beams.row[into, size] == FULL:
                return False
            before, after = beams.remaining[m, k], beams.remaining[into, size]
            for other in range(len(after)):
                after[other] = before[other] - (other == i)
            size += 1

        end = offers.groups[length + 1]
        offers.place[length * K + k] = place = _next_place(beams, table, m, k, place + 1, end)
        if place < end:
            offers.rank[0] = _rank(beams, table, m, k, place)
        else:
            count -= 1
            offers.rank[0], offers.source[0] = offers.rank[count], offers.source[count]
        sift_down(offers.rank, offers.source, 0, count)
    beams.size[j] = size
    return True


@njit(cache=True, _nrt=False, forceinline=True)
def _is_new(seen: Integers, future: int) -> bool:
    slot = (future >> 32) & (len(seen) - 1)
    while seen[slot] != 0:
        if seen[slot] == future:
            return False
        slot = (slot + 1) & (len(seen) - 1)
    seen[slot] = future
    return True


@njit(cache=True)
def _trace_back(beams: Beams, phrases: Phrases, counts: NDArray[np.int16]) -> NDArray[np.int16]:
    orders = np.empty((beams.size[-1], counts.sum()), np.int16)
    for best in range(len(orders)):
        m, k = len(beams.size) - 1, best
        for position in range(orders.shape[1] - 1, -1, -1):
            orders[best, position] = i = beams.phrase[m, k]
            m, k = m - (phrases.bounds[i + 1] - phrases.bounds[i]), beams.parent[m, k]
    return orders
