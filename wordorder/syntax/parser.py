"""A dependency parser: the linearizer's transitions with the order fixed, after a tagger."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from wordorder.corpora.treebanks.trees import Tree
from wordorder.syntax import beam
from wordorder.syntax.feature_lm import no_lm
from wordorder.syntax.lexicon import word_counts
from wordorder.syntax.perceptron import Example, Perceptron
from wordorder.syntax.scoring import Model
from wordorder.syntax.tasks import Entry, parsing_task
from wordorder.syntax.templates import PARSING, numbered
from wordorder.syntax.transitions import BEGIN, Task, heads_of, oracle
from wordorder.syntax.weights import from_arrays
from wordorder.text.bags import words_of

BEAM = 16


class Parser:
    def __init__(self, tagger: Any, words: Iterable[str]) -> None:
        """A parser with no weights yet. `tagger` is NLTK's."""
        self.tagger = tagger
        self.word_ids = {word: n for n, word in enumerate(words, BEGIN + 1)}
        self.tag_ids = {tag: n for n, tag in enumerate(sorted(tagger.classes), BEGIN + 1)}

    @classmethod
    def train(cls, trees: Sequence[Tree], tagger: Any, passes: int) -> "Parser":
        """From projective trees over words."""
        parser = cls(tagger, word_counts(trees))
        examples = [
            Example(parser._task(words_of(t.items), t.tags), np.array(oracle(t.heads)), no_lm())
            for t in trees
        ]
        perceptron = Perceptron(numbered(PARSING), BEAM)
        list(perceptron.passes(examples, passes, seed=0))
        return parser._with(perceptron.averaged())

    def parse(self, words: Sequence[str]) -> Tree:
        tags = [tag for _, tag in self.tagger.tag(words)]
        found = beam.search(self.model, self._task(words, tags), BEAM, np.zeros(0, np.int64))
        return Tree(list(zip(words)), tags, heads_of(beam.actions_to(found.states, found.beam[0])))

    def save(self, folder: Path) -> None:
        save_file(dict(self.weights), folder / "parser.safetensors")
        described = [self.tagger.encode_json_obj(), list(self.word_ids)]
        (folder / "parser.json").write_text(json.dumps(described))

    @classmethod
    def load(cls, folder: Path) -> "Parser":
        from nltk.tag import PerceptronTagger

        tagger, words = json.loads((folder / "parser.json").read_text())
        parser = cls(PerceptronTagger.decode_json_obj(tagger), words)
        return parser._with(load_file(folder / "parser.safetensors"))

    def _with(self, weights: Mapping[str, NDArray[Any]]) -> "Parser":
        self.weights, self.model = weights, Model(from_arrays(weights), numbered(PARSING), no_lm())
        return self

    def _task(self, words: Sequence[str], tags: Sequence[str]) -> Task:
        pairs = zip(words, tags, strict=True)
        return parsing_task(
            [Entry((self.word_ids.get(w, 0),), (self.tag_ids[t],)) for w, t in pairs]
        )
