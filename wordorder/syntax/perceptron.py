"""The averaged perceptron with early update (Collins and Roark, 2004)."""

import logging
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordorder.lm.jit import helper, kernel
from wordorder.lm.ngram.trie import Trie, step
from wordorder.syntax.beam import search
from wordorder.syntax.features import ATOM_COUNT, LM_BINS, combine, lm_feature, read_atoms
from wordorder.syntax.scoring import Model
from wordorder.syntax.transitions import FIRST_SHIFT, States, Task
from wordorder.syntax.weights import add, averaged, no_weights, with_room
from wordorder.text.progress import progress

logger = logging.getLogger(__name__)
Integers = NDArray[np.int64]


class Example(NamedTuple):
    task: Task
    gold_actions: Integers
    lm: Trie


class Perceptron:
    def __init__(self, templates: NDArray[np.uint64], beam: int) -> None:
        self.templates, self.beam = templates, beam
        self.weights, self.steps = no_weights(), 0

    def passes(self, examples: Sequence[Example], count: int, seed: int) -> Iterator[float]:
        """Make those that remain, yielding each one's share of sentences that needed no update."""
        generator, done = np.random.default_rng(seed), self.steps // max(1, len(examples))
        for number in range(1, count + 1):
            order, right = generator.permutation(len(examples)), 0
            if number <= done:
                continue
            with progress(f"Pass {number}", len(examples), "sentences") as bar:
                for n in order:
                    right += self.learn(examples[n])
                    bar.update()
            share = right / len(examples)
            logger.info("Pass %d of %d: %.1f%% exactly right", number, count, 100 * share)
            yield share

    def learn(self, example: Example) -> bool:
        x, gold_actions, lm = example
        features = 2 * len(gold_actions) * (len(self.templates) + len(LM_BINS))
        self.weights = with_room(self.weights, features * x.columns.shape[1])
        model = Model(self.weights, self.templates, lm)
        states, beam, _, gold = search(model, x, self.beam, gold_actions)
        if beam[0] != gold:
            update(model, x, states, gold, beam[0], self.steps)
        self.steps += 1
        return bool(beam[0] == gold)

    def averaged(self) -> dict[str, NDArray[Any]]:
        return averaged(self.weights, self.steps)


@kernel
def update(model: Model, x: Task, states: States, gold: int, best: int, now: int) -> None:
    """Reward the gold actions and punish the best ones, back to where they parted."""
    most = len(model.templates) + len(LM_BINS)
    atoms, features = np.empty(ATOM_COUNT, np.int64), np.empty(most, np.int64)
    while gold != best:
        for state, change in ((gold, 1), (best, -1)):
            for feature in features[: _features_into(model, x, states, state, atoms, features)]:
                for column in x.columns[states[state].action]:
                    add(model.weights, feature, x.keys[column], change, now)
        gold, best = states[gold].previous, states[best].previous


@helper
def _features_into(
    model: Model, x: Task, states: States, state: int, atoms: Integers, features: Integers
) -> int:
    """Write the features that scored the step into this state, and return how many."""
    before, action = states[state].previous, states[state].action
    read_atoms(states, before, x, atoms)
    count = combine(atoms, model.templates, features)
    if action < FIRST_SHIFT or not x.lm_words.size:
        return count
    log_prob, _ = step(model.lm, states[before].context, x.lm_words[x.item[action], 0])
    for n in range(len(LM_BINS)):
        features[count + n] = lm_feature(log_prob, n)
    return count + len(LM_BINS)
