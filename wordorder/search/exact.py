"""The best of all orders under an n-gram model, by dynamic programming over what remains.

Only the best way to reach each pair of a state and a remaining bag matters (Held and Karp, 1962),
and only if a bound on the rest of the sentence says that it could beat an order already known.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordorder.errors import InputError
from wordorder.lm.protocol import read_phrase
from wordorder.search.matching import Floats
from wordorder.search.problem import Found, Problem, Settings

#: Time and memory can double with each item. At this size they are seconds and under a gigabyte.
MAX_EXACT_ITEMS = 18
#: A first, narrow pass finds a good order to beat, whatever the beam was.
FIRST_WIDTH = 2_000
MOST_WAYS = 10_000_000
Integers = NDArray[np.int64]


class Machine(NamedTuple):
    """The model as one bag can drive it, by [state, phrase]. State 0 is the start."""

    gain: Floats  # with one more column, for the end
    state: Integers


def search(model: Any, x: Problem, settings: Settings, known: Found) -> Found:
    """`known` is any order with its score. The better it is, the less there is to search."""
    if len(x.phrases) < 2:
        return known
    machine, counts = _machine(model, x, settings.end_of_sentence), np.array(x.counts)
    # A remaining bag is one number, in which phrase i has the digit of this place value.
    places = np.cumprod([1, *(counts[:-1] + 1)])
    bounds = _bounds(machine, counts, places)
    for width in (FIRST_WIDTH, None):
        known = _better(machine, counts, places, bounds, known, width)
    return known


def _better(
    machine: Machine,
    counts: Integers,
    places: Integers,
    bounds: Floats,
    known: Found,
    width: int | None,
) -> Found:
    """The best order that beats the `known` one, following at most `width` ways at a time."""
    gain, following = machine
    bag, state, score, trail = np.array([counts @ places]), np.array([0]), np.zeros(1), []
    for _ in range(counts.sum()):
        ways = []
        for phrase, (place, count) in enumerate(zip(places, counts, strict=True)):
            (parent,) = np.nonzero(bag // place % (count + 1))
            hope = score[parent] + gain[state[parent], phrase] + bounds[bag[parent] - place, phrase]
            ways.append((parent[hope > known.score], hope[hope > known.score]))
            if sum(len(parent) for parent, _ in ways) > MOST_WAYS:
                raise InputError("exact search would need over 1 GiB for a line; try a wide beam")
        i = np.repeat(np.arange(len(counts)), [len(parent) for parent, _ in ways])
        parent, hope = map(np.concatenate, zip(*ways, strict=True))
        score = score[parent] + gain[state[parent], i]
        bag, state = bag[parent] - places[i], following[state[parent], i]
        best = _best_of_each(bag * len(gain) + state, score)
        best = best[np.argsort(-hope[best], kind="stable")[:width]] if width else best
        bag, state, score = bag[best], state[best], score[best]
        trail.append((parent[best], i[best]))
    scores = score + gain[state, -1]
    if scores.max(initial=-np.inf) <= known.score:
        return known
    k = scores.argmax()
    order: list[int] = []
    for parent, i in reversed(trail):
        k, order = parent[k], [int(i[k]), *order]
    return Found(order, float(scores.max()))


def _best_of_each(keys: Integers, scores: Floats) -> Integers:
    """For each key, the first place that has its highest score. Sorting the scores is slower."""
    distinct, group = np.unique(keys, return_inverse=True)
    highest, first = np.full(len(distinct), -np.inf), np.full(len(distinct), len(keys))
    np.maximum.at(highest, group, scores)
    (places,) = np.nonzero(scores == highest[group])
    np.minimum.at(first, group[places], places)
    return first


def _machine(model: Any, x: Problem, end_of_sentence: bool) -> Machine:
    states = [model.start([x.bag])]
    numbers, gain, following = {model.keys(states[0])[0]: 0}, [], []
    for h in states:  # which grows as new ones are reached
        scores, after = zip(*(read_phrase(model, h, phrase) for phrase in x.phrases), strict=True)
        gain.append([*scores, model.log_probs(h, [[model.end]])[0][0] if end_of_sentence else 0])
        for new in after:
            if numbers.setdefault(model.keys(new)[0], len(states)) == len(states):
                states.append(new)
        following.append([numbers[model.keys(new)[0]] for new in after])
    return Machine(np.array(gain), np.array(following))


def _bounds(machine: Machine, counts: Integers, places: Integers) -> Floats:
    """By [remaining bag, last phrase], the most that the rest of the sentence can gain: the same
    recursion, as if each phrase always led to the state that suits the next one best."""
    pairs = np.array([machine.gain[np.unique(states)].max(axis=0) for states in machine.state.T])
    bags = np.arange(int(counts @ places) + 1)
    sizes = sum(bags // place % (count + 1) for place, count in zip(places, counts, strict=True))
    bounds = np.full((len(bags), len(counts)), -np.inf)
    bounds[0] = pairs[:, -1]
    for size in range(1, counts.sum()):
        alike = bags[sizes == size]
        for i, (place, count) in enumerate(zip(places, counts, strict=True)):
            bag = alike[alike // place % (count + 1) > 0]
            bounds[bag] = np.maximum(bounds[bag], bounds[bag - place, i, None] + pairs[:, i])
    return bounds
