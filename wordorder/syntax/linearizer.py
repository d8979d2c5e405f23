"""The linearizer: it orders a bag by building a dependency tree over it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordorder.corpora.treebanks.trees import Tree
from wordorder.syntax import beam
from wordorder.syntax.feature_lm import FeatureLM, Text, held_out, no_lm
from wordorder.syntax.lexicon import Lexicon, TagCounts, tag_counts, word_counts
from wordorder.syntax.passes import Passes
from wordorder.syntax.perceptron import Example, Perceptron
from wordorder.syntax.scoring import Model
from wordorder.syntax.settings import SyntaxSettings
from wordorder.syntax.tasks import Entry, ordering_task, shifts_of
from wordorder.syntax.templates import LINEARIZING, numbered
from wordorder.syntax.transitions import FIRST_SHIFT, Task, heads_of, oracle
from wordorder.syntax.weights import from_arrays
from wordorder.text.bags import Item, words_of


class Derivation(NamedTuple):
    """An order, as indices into the bag's distinct entries, with its tree."""

    order: list[int]
    score: float
    heads: list[int]
    tags: list[str]


@dataclass
class Linearizer:
    settings: SyntaxSettings
    words: Mapping[str, int]  # with their training counts
    tagged: TagCounts
    weights: Mapping[str, NDArray[Any]]
    lm: FeatureLM | None = None

    @classmethod
    def train(
        cls,
        trees: Sequence[Tree],
        settings: SyntaxSettings,
        lm_text: Text = (),
        judge: Callable[["Linearizer"], float] | None = None,
        checkpoint: Path | None = None,
    ) -> tuple["Linearizer", Passes]:
        """From projective trees; a language model also reads `lm_text`. A `judge` chooses the
        pass to keep."""
        sentences = [words_of(tree.items) for tree in trees]
        lm = FeatureLM.of([*lm_text, *sentences]) if settings.lm else None
        blank = cls(settings, word_counts(trees), tag_counts(trees), {}, lm)
        models = held_out(sentences, lm_text) if settings.lm else [None] * len(trees)
        examples = list(map(blank.example, trees, models))
        passes = Passes(Perceptron(numbered(LINEARIZING), settings.beam))
        score = (lambda weights: judge(replace(blank, weights=weights))) if judge else None
        return replace(blank, weights=passes.run(examples, settings, score, checkpoint)), passes

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.words, self.tagged, self.settings.dictionary, self.settings.guesses)

    @cached_property
    def model(self) -> Model:
        trie = self.lm.trie if self.lm else no_lm()
        return Model(from_arrays(self.weights), numbered(LINEARIZING), trie)

    def entry(self, item: Item, lm: FeatureLM | None) -> Entry:
        lm_words = lm.encode(words_of([item])) if lm else ()
        return Entry(self.lexicon.words(item), self.lexicon.tags(item), lm_words)

    def task(self, bag: Sequence[Entry]) -> tuple[list[Entry], Task]:
        """The distinct entries are sorted, so nothing of the bag's own order reaches the search."""
        distinct, copies = zip(*sorted(Counter(bag).items()), strict=True)
        return list(distinct), ordering_task(distinct, copies, self.settings.shared)

    def example(self, tree: Tree, lm: FeatureLM | None) -> Example:
        bag, tags = [self.entry(item, lm) for item in tree.items], self.lexicon.tag_ids
        gold = [(entry, tags[tag]) for entry, tag in zip(bag, tree.tags, strict=True)]
        # A word's true tag must be open to it, and to its copies, however unlikely.
        for entry, tag in sorted({(e, tag) for e, tag in gold if tag not in e.tags}):
            bag = [e._replace(tags=(*e.tags, tag)) if e.words == entry.words else e for e in bag]
        distinct, task = self.task(bag)
        action_of = {
            (distinct[i], tag): a for a, (i, tag) in enumerate(shifts_of(distinct), FIRST_SHIFT)
        }
        shifts = [action_of[entry, tag] for entry, (_, tag) in zip(bag, gold, strict=True)]
        actions = [a if a < FIRST_SHIFT else shifts[a - FIRST_SHIFT] for a in oracle(tree.heads)]
        return Example(task, np.array(actions), lm.trie if lm else no_lm())

    def search(self, x: Task, width: int, n_best: int) -> list[Derivation]:
        """Up to `n_best` different orders, each with its best tree."""
        states, last_beam, scores, _ = beam.search(self.model, x, width, np.zeros(0, np.int64))
        found: dict[bytes, Derivation] = {}
        for state, score in zip(last_beam, scores.tolist(), strict=True):
            actions = beam.actions_to(states, state)
            shifts = [action for action in actions if action >= FIRST_SHIFT]
            order, tags = x.item[shifts], [self.lexicon.tag_names[t] for t in x.tag[shifts]]
            derivation = Derivation(order.tolist(), score, heads_of(actions), tags)
            found.setdefault(order.tobytes(), derivation)
            if len(found) == n_best:
                break
        return list(found.values())
