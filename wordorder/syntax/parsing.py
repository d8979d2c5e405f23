"""The parser, trained on the training split alone, and the trees that the linearizer learns."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from wordorder.corpora.corpus import Corpus
from wordorder.corpora.tagger import trained_tagger
from wordorder.corpora.treebanks.trees import Tree, collapsed, projective
from wordorder.errors import InputError
from wordorder.syntax import parser
from wordorder.syntax.parser import Parser
from wordorder.text.bags import words_of
from wordorder.text.cache import cached_folder
from wordorder.text.files import own_lines, write_lines
from wordorder.text.keys import Recipe, if_changed


@dataclass
class Parsing:
    corpus: Corpus
    tagger_passes: int = 5
    parser_passes: int = 15
    is_current: Callable[[Path], bool] = Path.exists  # whether what the cache holds will do

    def __post_init__(self) -> None:
        if self.corpus.syntax is None:
            raise InputError(f"{self.corpus.name} has no dependency trees")
        self.syntax = self.corpus.syntax

    @cached_property
    def recipe(self) -> Recipe:
        parameters = {"tagger": self.tagger_passes, "parser": self.parser_passes}
        parameters |= if_changed(beam=(parser.BEAM, 16))
        return Recipe("parser", 1, parameters, (self.corpus.digest, self.syntax.digest))

    @cached_property
    def parser(self) -> Parser:
        return Parser.load(cached_folder(f"models/{self.recipe.key}", self._train, self.is_current))

    @cached_property
    def gold(self) -> list[Tree]:
        """The trees of the first training sentences."""
        return self.syntax.trees("train")

    def training_trees(self, task: str) -> list[Tree]:
        """A tree for every training sentence: the gold one, or else the parser's."""
        sentences, trees = self.corpus.sentences("train", task), list(self.gold)
        if rest := self.corpus.sentences("train", "words")[len(trees) :]:
            name = f"corpora/trees-{self.recipe.key}"
            folder = cached_folder(name, self._parse_the_rest, self.is_current)
            parses = zip(rest, map(json.loads, own_lines(folder / "trees")), strict=True)
            trees += (Tree(words, tags, heads) for words, (tags, heads) in parses)
        return [collapsed(tree, items) for tree, items in zip(trees, sentences, strict=True)]

    def _train(self, folder: Path) -> None:
        words = map(words_of, self.corpus.sentences("train", "words"))
        tagged = zip(words, self.syntax.training_tags(), strict=True)
        tagger = trained_tagger(tagged, self.tagger_passes)
        trees = list(map(projective, self.gold))
        Parser.train(trees, tagger, self.parser_passes).save(folder)

    def _parse_the_rest(self, folder: Path) -> None:
        rest = self.corpus.sentences("train", "words")[len(self.gold) :]
        trees = map(self.parser.parse, map(words_of, rest))
        write_lines(folder / "trees", (json.dumps([tree.tags, tree.heads]) for tree in trees))
