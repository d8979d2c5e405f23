"""The +GW setting: extra text before the treebank's, and a vocabulary topped up from it."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from wordorder.corpora.chunker import Chunker
from wordorder.corpora.corpus import Corpus, evenly_spaced
from wordorder.corpora.nltk_data import PACKAGES
from wordorder.corpora.open_wsj import OPEN_WSJ
from wordorder.corpora.reuters import read_reuters
from wordorder.errors import InputError, located
from wordorder.text.bags import (
    MARKERS,
    OPEN,
    Bag,
    line_of,
    parse_all,
    split_tokens,
    tokens_of,
    words_of,
)
from wordorder.text.cache import cached_folder
from wordorder.text.files import file_digest, own_lines, read_lines, write_lines
from wordorder.text.keys import Recipe, parameters_of
from wordorder.text.numbered import NumberedText
from wordorder.text.training_text import with_extra_text
from wordorder.text.vocabulary import PLACEHOLDERS, Vocabulary, frequent_words, topped_up

#: The size of the vocabulary, once it is topped up.
TYPES = 12_000


@dataclass(frozen=True)
class ExtraTextSettings:
    sentences: int | None = None  # None for all
    types: int = TYPES
    chunker_passes: int = 5


@dataclass
class ExtraText:
    """The user's `file` if there is one, and else NLTK's Reuters newswire."""

    corpus: Corpus
    settings: ExtraTextSettings = field(default_factory=ExtraTextSettings)
    file: str = ""
    is_current: Callable[[Path], bool] = Path.exists  # whether what the cache holds will do

    @property
    def available(self) -> bool:
        """Nothing stands in for Gigaword beside a corpus that the user brings."""
        return bool(self.file) or self.corpus.name.startswith(OPEN_WSJ.name)

    @property
    def description(self) -> str:
        if not self.available:
            return "+GW is not run, as the parameter gigaword names no file."
        if self.file:
            return "+GW adds the extra text that was given."
        amount = "a sample of " * bool(self.settings.sentences)
        return f"In +GW, {amount}NLTK's Reuters newswire stands in for Gigaword."

    @cached_property
    def recipe(self) -> Recipe:
        if self.file and not Path(self.file).is_file():
            raise InputError("there is no such file of extra text", self.file)
        digest = file_digest(self.file) if self.file else PACKAGES["reuters"].digest
        return Recipe("extra-text", 1, parameters_of(self.settings), (self.corpus.digest, digest))

    @cached_property
    def folder(self) -> Path:
        return cached_folder(f"corpora/{self.recipe.key}", self._build, self.is_current)

    def training_text(self, task: str) -> tuple[NumberedText, int]:
        """Both texts, and how many sentences of it are the extra ones."""
        extra, treebank = self.tokens(task), map(tokens_of, self.corpus.sentences("train", task))
        return with_extra_text(list(treebank), extra, self.settings.types), len(extra)

    def report(self) -> dict[str, Any]:
        """Sizes and unknown-word rates, without the extra text and with it."""
        extra = self.tokens("words")
        train, valid, test = (
            list(map(tokens_of, self.corpus.sentences(split, "words")))
            for split in ("train", "valid", "test")
        )

        def sizes(sentences: list[list[str]], vocabulary: Vocabulary) -> dict[str, float]:
            def unknown(text: list[list[str]]) -> float:
                tokens = [token for sentence in text for token in sentence]
                return 100 * sum(map(vocabulary.is_unknown, tokens)) / len(tokens)

            tokens = {token for sentence in sentences for token in sentence}
            return {
                "sentences": len(sentences),
                "tokens": sum(map(len, sentences)),
                "types": len({*map(vocabulary.word, tokens), *PLACEHOLDERS}),
                "valid": unknown(valid),
                "test": unknown(test),
            }

        words = frequent_words(train)
        more = topped_up(words, extra, self.settings.types)
        return {
            "without": sizes(train, Vocabulary.keeping(words)),
            "with": sizes(extra + train, Vocabulary.keeping(more)),
            "chunker_f1": json.loads((self.folder / "chunker_f1.json").read_text()),
        }

    def tokens(self, task: str) -> list[list[str]]:
        dropped = MARKERS if task == "words" else frozenset()
        lines = own_lines(self.folder / "sentences")
        return [[token for token in split_tokens(line) if token not in dropped] for line in lines]

    def _build(self, folder: Path) -> None:
        with located(self.file):
            text = parse_all(read_lines(self.file) if self.file else read_reuters())
            if not any(text):
                raise InputError("there are no words in this text")
        sentences: list[Bag] = [*evenly_spaced([s for s in text if s], self.settings.sentences)]
        f1 = None
        if self.corpus.has_phrases and not any(item[0] == OPEN for s in sentences for item in s):
            chunker = Chunker(self.corpus.sentences("train", "bnps"), self.settings.chunker_passes)
            f1 = chunker.f1(self.corpus.sentences("valid", "bnps"))
            sentences = [chunker.chunk(words_of(sentence)) for sentence in sentences]
        write_lines(folder / "sentences", map(line_of, sentences))
        write_lines(folder / "chunker_f1.json", [json.dumps(f1)])
