"""The text that word vectors learn from: the user's Wikipedia, or else NLTK's English."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any

from wordorder.corpora.english import read_english
from wordorder.corpora.nltk_data import PACKAGES
from wordorder.corpora.tagged import tagging_folds
from wordorder.embeddings.text import BlockText, normalised, preprocessed, write_blocks
from wordorder.errors import InputError, located
from wordorder.experiments.runs.constants import changes_to
from wordorder.experiments.runs.profiles import VectorProfile
from wordorder.text.cache import cached_folder
from wordorder.text.files import file_digest, stream_lines, write_lines
from wordorder.text.keys import Recipe
from wordorder.text.vocabulary import END_ID, UNKNOWN_ID

MIN_COUNT = 5


@dataclass
class VectorText:
    profile: VectorProfile
    file: str = ""
    one_in: int = 1  # keep one sentence in this many

    @property
    def name(self) -> str:
        return "wikipedia" if self.file else "nltk-english"

    @property
    def description(self) -> str:
        share = f"one sentence in {self.one_in} of " * (self.one_in > 1)
        if self.file:
            return f"{share}the text that was given"
        return f"{share}NLTK's English ({len(self.profile.corpora)} of its corpora), not Wikipedia"

    @cached_property
    def digests(self) -> tuple[str, ...]:
        if self.file and not Path(self.file).is_file():
            raise InputError("there is no such file of text", self.file)
        packages = (PACKAGES[name].digest for name in self.profile.corpora)
        return (file_digest(self.file),) if self.file else tuple(packages)

    @property
    def recipe(self) -> Recipe:
        parameters = {"types": self.profile.types, "min_count": MIN_COUNT, "one_in": self.one_in}
        return Recipe("vector-text", 1, parameters | changes_to("vector-text"), self.digests)

    @cached_property
    def blocks(self) -> BlockText:
        return BlockText.open(cached_folder(f"corpora/{self.recipe.key}", self._build))

    def report(self) -> dict[str, Any]:
        counts = self.blocks.frequencies
        return {
            "sentences": int(counts[END_ID]),
            "tokens": int(counts.sum()),
            "types": int((counts > 0).sum()),
            "unknown": float(100 * counts[UNKNOWN_ID] / counts.sum()),
        }

    def _build(self, folder: Path) -> None:
        with located(self.file):
            sentences = preprocessed(stream_lines(self.file)) if self.file else self._english()
            kept = islice(sentences, 0, None, self.one_in)
            write_blocks(kept, folder, self.profile.types, MIN_COUNT)

    def _english(self) -> Iterator[list[str]]:
        """Without the few sentences that the tagging test has too."""

        def write(folder: Path) -> None:
            write_lines(folder / "sentences", read_english(self.profile.corpora))

        folder = cached_folder(f"corpora/{Recipe('english', 1, {}, self.digests).key}", write)
        tagged = chain.from_iterable(fold.test for fold in tagging_folds())
        tested = {normalised(" ".join(word for word, _ in sentence)) for sentence in tagged}
        sentences = preprocessed(stream_lines(folder / "sentences"), tokenized=True)
        return (sentence for sentence in sentences if " ".join(sentence) not in tested)
