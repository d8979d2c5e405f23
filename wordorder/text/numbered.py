"""Training text as one array of word numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from wordorder.errors import InputError
from wordorder.text.vocabulary import END, RESERVED, START, START_ID, Vocabulary


@dataclass(frozen=True)
class NumberedText:
    """``words[ids[t]]`` is token t. Every sentence runs from ``<s>`` to ``</s>``."""

    words: list[str]
    ids: NDArray[np.int32]

    @classmethod
    def of(cls, sentences: Iterable[Sequence[str]], vocabulary: Vocabulary) -> "NumberedText":
        """Number the words as they first appear. Empty sentences are left out."""
        numbers = {word: number for number, word in enumerate(RESERVED)}
        word = cache(vocabulary.word)
        stream = chain.from_iterable((START, *map(word, s), END) for s in sentences if s)
        ids = np.fromiter((numbers.setdefault(w, len(numbers)) for w in stream), np.int32)
        if not len(ids):
            raise InputError("there are no words to train on")
        return cls(list(numbers), ids)

    def counts(self) -> dict[str, int]:
        """How often each word is predicted, which ``<s>`` never is."""
        counts = np.bincount(self.ids, minlength=len(self.words))
        counts[START_ID] = 0
        return dict(zip(self.words, counts.tolist(), strict=True))
