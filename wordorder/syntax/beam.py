"""Beam search over transitions. N items always take 2N − 1 actions, so one beam serves."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordorder.lm.jit import helper, kernel
from wordorder.lm.ngram.trie import GRID, step
from wordorder.search import tournament
from wordorder.syntax.scoring import ROWS, Model, look_at, new_scorer, score
from wordorder.syntax.transitions import FIRST_SHIFT, NONE, STATE, States, Task, apply, start
from wordorder.text.vocabulary import START_ID

Integers = NDArray[np.int64]


class Searched(NamedTuple):
    states: States
    beam: Integers  # the states of the last beam, best first
    scores: NDArray[np.float64]
    gold: int  # the state that the gold actions had reached by then


@kernel
def search(model: Model, x: Task, K: int, gold_actions: Integers) -> Searched:
    """With gold actions, the search stops early, as soon as they fall out of the beam."""
    steps, most = 2 * x.copies.sum() - 1, K * len(x.item)
    states, scorer = np.empty(steps * K + 2, STATE), new_scorer(model, x)
    states[:1] = np.zeros(1, STATE)
    start(states[0])
    states[0].context = model.lm.state[1 + START_ID]
    parent, action, rank = np.empty(most, np.int32), np.empty(most, np.int32), np.empty(most)
    tree = np.empty(2 * tournament.size_for(most), np.int64)

    first, scores, unused, gold = 0, np.zeros(1), x.copies.reshape(1, -1).copy(), 0
    for t in range(steps):
        count = 0
        for k in range(len(scores)):
            look_at(scorer, model, x, states, first + k)
            s = states[first + k]
            for a in range(len(x.item)):
                if _allowed(x, a, s.depth, s.placed, unused[k]):
                    parent[count], action[count] = k, a
                    rank[count] = scores[k] + score(scorer, model, x, s.context, a)
                    count += 1

        best = _top(rank[:count], K, tree)
        old, first, next_gold = first, first + len(scores), NONE
        scores, unused = rank[best], unused[parent[best]]
        for k, c in enumerate(best):
            _extend(model, x, states, old + parent[c], action[c], first + k)
            if action[c] >= FIRST_SHIFT:
                unused[k, x.item[action[c]]] -= 1
            if len(gold_actions) and old + parent[c] == gold and action[c] == gold_actions[t]:
                next_gold = first + k
        if len(gold_actions) and next_gold == NONE:
            _extend(model, x, states, gold, gold_actions[t], len(states) - 1)
            gold = len(states) - 1
            break
        gold = next_gold
    return Searched(states, first + np.arange(len(scores)), scores, gold)


@helper
def _allowed(x: Task, action: int, depth: int, placed: int, unused: NDArray[np.int16]) -> bool:
    if action < FIRST_SHIFT:
        return depth > 1
    return bool(x.item[action] == placed if x.fixed else unused[x.item[action]] > 0)


@helper
def _extend(model: Model, x: Task, states: States, old: int, action: int, new: int) -> None:
    apply(states, old, action, new, x)
    if action >= FIRST_SHIFT and x.lm_words.size:
        for word in x.lm_words[x.item[action], : x.length[x.item[action]]]:
            _, states[new].context = step(model.lm, states[new].context, word)


@kernel
def _top(rank: NDArray[np.float64], K: int, tree: Integers) -> Integers:
    """The places of the K highest ranks, best first. Of equals, the earliest wins."""
    size, best = tournament.size_for(len(rank)), np.empty(min(K, len(rank)), np.int64)
    tree[size : 2 * size] = tournament.OUT
    for c in range(len(rank)):
        tree[size + c] = tournament.entry(np.rint((rank[c] - rank[0]) * GRID) / GRID, c, size)
    tournament.play_all(tree, size)
    for k in range(len(best)):
        best[k] = tournament.winner(tree, size)
        tournament.replay(tree, size, best[k], tournament.OUT)
    return best


def actions_to(states: States, state: int) -> list[int]:
    """The derivation that ends in this state."""
    previous, action, actions = states["previous"], states["action"], []
    while state:
        actions.append(int(action[state]))
        state = previous[state]
    return actions[::-1]


def bytes_needed(items: int, shifts: int, K: int) -> int:
    """Roughly: the states, one step's candidates, and the scorer's rows."""
    return K * (2 * items * STATE.itemsize + 52 * (shifts + FIRST_SHIFT)) + 8 * ROWS * shifts
