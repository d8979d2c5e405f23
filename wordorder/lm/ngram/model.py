"""Any ARPA file as a language model: parsed once, then mapped from a binary cache."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from wordorder.errors import ModelError
from wordorder.lm.ngram.arpa import Arpa, read_arpa
from wordorder.lm.ngram.kneser_ney import unigram_log_probs
from wordorder.lm.ngram.trie import ROOT, Trie, transition
from wordorder.lm.ngram.trie_building import build_trie
from wordorder.lm.protocol import LanguageModel, Phrase
from wordorder.text.bags import Item, composed
from wordorder.text.cache import cached_folder, seal_of
from wordorder.text.files import file_digest
from wordorder.text.vocabulary import END_ID, START_ID, Vocabulary

CACHE_VERSION = 2
MOST_REMEMBERED = 2**15  # items


class NGramModel(LanguageModel):
    """A state is a node of the trie."""

    end = END_ID
    best_future = "matching"

    def __init__(
        self,
        path: Path,
        counts: Mapping[str, int] | None = None,
        digest: str = "",
        is_edited: bool = False,
    ) -> None:
        """`counts` are those of the mapped training text, where it is known. Without them the
        future cost uses the file's own 1-grams."""
        words, self.trie = _open_cached(path, digest or file_digest(path))
        self.arrays = tuple(self.trie)
        self._encoded: dict[Item, Phrase] = {}
        self.ids = {composed(word): i for i, word in enumerate(words)}
        self.ids |= {word: i for i, word in enumerate(words)}
        self.vocabulary = Vocabulary(self.ids, placeholders=True if counts else None)
        self.unigrams: list[float] = self.trie.log_prob[1 : 1 + len(words)].tolist()
        if counts and counts.keys() == set(words):
            self.unigrams = list(map(unigram_log_probs(counts).__getitem__, words))
        elif counts and not is_edited:
            raise ModelError("its words are not those that the model was trained on", path)

    def encode(self, item: Item) -> Phrase:
        if (phrase := self._encoded.get(item)) is None:
            phrase = tuple(map(self.ids.__getitem__, self.vocabulary.words(item)))
            if len(self._encoded) < MOST_REMEMBERED:
                self._encoded[item] = phrase
        return phrase

    def start(self, bags: Sequence[Sequence[Phrase]]) -> list[int]:
        return [int(self.trie.state[1 + START_ID])] * len(bags)

    def advance(self, states: list[int], words: Sequence[int]) -> list[int]:
        return [transition(self.arrays, h, w)[1] for h, w in zip(states, words, strict=True)]

    def log_probs(
        self, states: list[int], candidates: Sequence[Sequence[int]]
    ) -> list[list[float]]:
        pairs = zip(states, candidates, strict=True)
        return [[transition(self.arrays, h, w)[0] for w in words] for h, words in pairs]

    def keys(self, states: list[int]) -> list[int]:
        return states

    def unigram_log_prob(self, word: int) -> float:
        return self.unigrams[word]

    def without_context(self, start: list[int]) -> list[int]:
        return [ROOT]


def cached_trie(digest: str, read: Callable[[], Arpa]) -> Path:
    """The folder of the trie of the ARPA file with this `digest`. `read` gives its n-grams."""

    def save(folder: Path) -> None:
        trie = build_trie(arpa := read())
        (folder / "words.json").write_text(json.dumps(arpa.words))
        for name, values in trie._asdict().items():
            np.save(folder / name, values)

    name = f"tries/v{CACHE_VERSION}-{digest[:32]}"
    return cached_folder(name, save, lambda folder: seal_of(folder).exists())


def _open_cached(path: Path, digest: str) -> tuple[list[str], Trie]:
    try:
        folder = cached_trie(digest, lambda: read_arpa(path))
    except ModelError as error:
        error.file = error.file or path
        raise
    arrays = (np.load(folder / f"{name}.npy", mmap_mode="r") for name in Trie._fields)
    return json.loads((folder / "words.json").read_text()), Trie(*map(np.asarray, arrays))
