"""The general English that the pretrained orderers learn from, less all that tests them."""

import random
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from wordorder.corpora.chunker import Chunker
from wordorder.corpora.corpus import Corpus
from wordorder.corpora.fiction import all_fiction
from wordorder.corpora.general.everyday import everyday, everyday_digest
from wordorder.corpora.general.sources import SOURCES, Tokens, quoted
from wordorder.corpora.nltk_data import PACKAGES
from wordorder.corpora.overlap import NEW, Seen
from wordorder.text.bags import line_of, words_of
from wordorder.text.cache import cached_folder
from wordorder.text.files import own_lines, write_lines
from wordorder.text.keys import Recipe, parameters_of
from wordorder.text.progress import announce

LENGTHS = range(4, 46)
#: The most tokens of an everyday sentence.
SHORT = 15
#: Addresses, markup, tables and cut-off sentences.
UNTIDY = re.compile(r"[_=|*@<>\\\[\]…“”]|& ?#|http|www\.|^[^\w`]|[,;:-]$")
CHUNKER_PASSES = 5


@dataclass(frozen=True)
class Mixture:
    #: For each source, the share of its sentences to take.
    shares: Mapping[str, float] = field(default_factory=dict)
    short_readings: int = 1  # how often a short sentence is read
    chunked: float = 0.5  # the share of sentences whose noun phrases are marked


ENGLISH_TEXT = Mixture(dict.fromkeys(SOURCES, 1.0) | {"europarl_raw": 0.5}, short_readings=3)
#: BART reads a fifth as fast, and knows everyday English already.
BART_TEXT = Mixture(
    {"abc": 0.5, "brown": 1, "framenet_v17": 0.2, "masc_tagged": 0.3, "reuters": 0.5}, chunked=1
)


@dataclass
class GeneralText:
    corpus: Corpus
    mixture: Mixture

    @cached_property
    def recipe(self) -> Recipe:
        sources = (PACKAGES[name].digest for name in sorted(self.mixture.shares))
        after = self.corpus.digest, everyday_digest("valid"), everyday_digest("test"), *sources
        return Recipe("general-text", 1, parameters_of(self.mixture), after)

    def own(self) -> list[str]:
        """The corpus's training split, less its copies and near copies of evaluation sentences."""
        sentences = self.corpus.sentences("train", "bnps")
        return [line_of(s) for s in sentences if self._tests.kind_of(_bare(words_of(s))) == NEW]

    def extra(self) -> list[str]:
        """In random order."""
        if not self.mixture.shares:
            return []

        def build(folder: Path) -> None:
            announce("Preparing the general English text", None)
            write_lines(folder / "sentences", self._mixed())

        return list(own_lines(cached_folder(f"corpora/{self.recipe.key}", build) / "sentences"))

    @cached_property
    def _tests(self) -> Seen:
        splits = ("valid", "test")
        tests = [s for split in splits for s in self.corpus.sentences(split, "words")]
        tests += [*all_fiction(), *(s for split in splits for s in everyday(split))]
        return Seen(_bare(words_of(sentence)) for sentence in tests)

    def _mixed(self) -> list[str]:
        generator, taken = random.Random(0), dict[str, None]()
        for name, share in sorted(self.mixture.shares.items()):
            lines = self._usable(SOURCES[name]())
            taken |= dict.fromkeys(generator.sample(lines, round(share * len(lines))))
        chunker = Chunker(self.corpus.sentences("train", "bnps"), CHUNKER_PASSES)
        mixed = []
        for line in taken:
            for _ in range(self.mixture.short_readings if len(line.split()) <= SHORT else 1):
                is_chunked = generator.random() < self.mixture.chunked
                mixed.append(line_of(chunker.chunk(line.split())) if is_chunked else line)
        generator.shuffle(mixed)
        return mixed

    def _usable(self, sentences: Iterable[Tokens]) -> list[str]:
        each = (s for sentence in sentences for s in (sentence, *quoted(sentence)))
        lines = dict.fromkeys(" ".join(s) for s in each if len(s) in LENGTHS)
        tidy = (line for line in lines if not UNTIDY.search(line) and line != line.upper())
        return [line for line in tidy if not self._tests.touches(_bare(line.split()))]


def _bare(tokens: Sequence[str]) -> list[str]:
    """So that a copy is found whatever its capitals, punctuation and tokenisation."""
    return re.findall(r"[^\W_]+", re.sub(r"-[lr][rcs]b-", "", " ".join(tokens).lower()))
