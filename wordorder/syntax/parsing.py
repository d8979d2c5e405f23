"""The parser, trained on the training split alone, and the trees that the linearizer learns."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from wordorder.corpora.corpus import Corpus, Syntax
from wordorder.corpora.tagger import trained_tagger
from wordorder.corpora.treebanks.trees import Tree, collapsed, projective
from wordorder.experiments.runs.profiles import Profile
from wordorder.experiments.runs.store import Recipe
from wordorder.syntax.parser import Parser
from wordorder.text.bags import words_of
from wordorder.text.files import cached_folder, read_lines, write_lines


@dataclass
class Parsing:
    corpus: Corpus
    syntax: Syntax
    profile: Profile

    @cached_property
    def recipe(self) -> Recipe:
        passes = {"tagger": self.profile.tagger_passes, "parser": self.profile.parser_passes}
        return Recipe("parser", 1, passes, (self.corpus.digest, self.syntax.digest))

    @cached_property
    def parser(self) -> Parser:
        return Parser.load(cached_folder(f"models/{self.recipe.key}", self._train))

    @cached_property
    def gold(self) -> list[Tree]:
        """The trees of the first training sentences."""
        return self.syntax.trees("train")

    def training_trees(self, task: str) -> list[Tree]:
        """A tree for every training sentence: the gold one, or else the parser's."""
        sentences, trees = self.corpus.sentences("train", task), list(self.gold)
        if rest := self.corpus.sentences("train", "words")[len(trees) :]:
            folder = cached_folder(f"corpora/trees-{self.recipe.key}", self._parse_the_rest)
            parses = zip(rest, map(json.loads, read_lines(folder / "trees")), strict=True)
            trees += (Tree(words, tags, heads) for words, (tags, heads) in parses)
        return [collapsed(tree, items) for tree, items in zip(trees, sentences, strict=True)]

    def _train(self, folder: Path) -> None:
        words = map(words_of, self.corpus.sentences("train", "words"))
        tagged = zip(words, self.syntax.training_tags(), strict=True)
        tagger = trained_tagger(tagged, self.profile.tagger_passes)
        trees = list(map(projective, self.gold))
        Parser.train(trees, tagger, self.profile.parser_passes).save(folder)

    def _parse_the_rest(self, folder: Path) -> None:
        rest = self.corpus.sentences("train", "words")[len(self.gold) :]
        trees = map(self.parser.parse, map(words_of, rest))
        write_lines(folder / "trees", (json.dumps([tree.tags, tree.heads]) for tree in trees))
