"""The best of all orders under an n-gram model, by dynamic programming over what remains.

Only the best way to reach each pair of a state and a remaining bag matters (Held and Karp, 1962),
and only if a bound on the rest of the sentence says that it could beat an order already known.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordorder.lm.ngram.trie import on_grid
from wordorder.lm.protocol import read_phrase
from wordorder.search.matching import Floats, potentials
from wordorder.search.problem import Found, Problem, Settings

#: Time and memory can double with each item. At this size they are seconds and under a gigabyte.
MAX_EXACT_ITEMS = 18


class Machine(NamedTuple):
    """The model as one bag can drive it, by [state, phrase]. State 0 is the start."""

    gain: Floats  # with one more column, for the end
    state: NDArray[np.int64]


def search(model: Any, x: Problem, settings: Settings, known: Found) -> Found:
    """`known` is any order with its score. The better it is, the less there is to search."""
    if len(x.phrases) < 2:
        return known
    gain, following = machine = _machine(model, x, settings.end_of_sentence)
    counts = np.array(x.counts)
    state_bound, phrase_bound = _bounds(machine, counts)
    # A remaining bag is one number, in which phrase i has the digit of this place value.
    places = np.cumprod([1, *(counts[:-1] + 1)])
    bag, state, trail = np.array([counts @ places]), np.array([0]), []
    promise = np.array([counts @ phrase_bound])  # the score so far, plus what the bag could add
    steps = gain[:, :-1] - phrase_bound
    for _ in range(counts.sum()):
        holds = bag[:, None] // places % (counts + 1) > 0
        hope = promise[:, None] + (steps + state_bound[following])[state]
        parent, i = np.nonzero(holds & (hope > known.score))
        promise = promise[parent] + steps[state[parent], i]
        bag, state = bag[parent] - places[i], following[state[parent], i]
        ranked = np.argsort(-promise, kind="stable")
        best = ranked[np.unique((bag * len(gain) + state)[ranked], return_index=True)[1]]
        bag, state, promise = bag[best], state[best], promise[best]
        trail.append((parent[best], i[best]))
    scores = promise + gain[state, -1]
    if scores.max(initial=-np.inf) <= known.score:
        return known
    k = scores.argmax()
    order: list[int] = []
    for parent, i in reversed(trail):
        k, order = parent[k], [int(i[k]), *order]
    return Found(order, float(scores.max()))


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


def _bounds(machine: Machine, counts: NDArray[np.int64]) -> tuple[Floats, Floats]:
    """No ending gains more than its first state's bound plus those of its phrases.

    That holds for any v, as every gain is at most u[state] + v[phrase]. A matching makes it tight.
    """
    reached = [np.unique(states) for states in machine.state.T]
    best_pairs = np.array(
        [machine.gain[states].max(axis=0) for states in (*reached, np.array([0]))]
    )
    v = on_grid(potentials(best_pairs, np.append(counts, 1.0), 0.1)[1])
    u = (machine.gain - v).max(axis=1)
    return u + v[-1], v[:-1] + [u[states].max() for states in reached]
