"""Training text as one array of word numbers."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from wordorder.text.bags import MARKERS
from wordorder.text.vocabulary import END, RESERVED, START, START_ID, Vocabulary


@dataclass(frozen=True)
class NumberedText:
    """``words[ids[t]]`` is token t. Every sentence runs from ``<s>`` to ``</s>``."""

    words: list[str]
    ids: NDArray[np.int32]

    @classmethod
    def of(
        cls,
        sentences: Iterable[Sequence[str]],
        vocabulary: Vocabulary,
        numbered: Sequence[str] = RESERVED,
    ) -> "NumberedText":
        """Number new words as they appear, after those `numbered`. Empty sentences are left out."""
        numbers = {word: number for number, word in enumerate(numbered)}
        word = cache(vocabulary.word)
        stream = chain.from_iterable((START, *map(word, s), END) for s in sentences if s)
        ids = np.fromiter((numbers.setdefault(w, len(numbers)) for w in stream), np.int32)
        return cls(list(numbers), ids)

    def alike(self, sentences: Iterable[Sequence[str]]) -> "NumberedText":
        """Other sentences, such as those for validation, in this text's words."""
        vocabulary = Vocabulary(set(self.words), placeholders=True)
        known = ([t for t in s if vocabulary.has_markers or t not in MARKERS] for s in sentences)
        return self.of(known, vocabulary, self.words)

    @property
    def digest(self) -> str:
        digest = hashlib.sha256(repr(self.words).encode())
        digest.update(self.ids.data)
        return digest.hexdigest()

    def counts(self) -> dict[str, int]:
        """How often each word is predicted, which ``<s>`` never is."""
        counts = np.bincount(self.ids, minlength=len(self.words))
        counts[START_ID] = 0
        return dict(zip(self.words, counts.tolist(), strict=True))
