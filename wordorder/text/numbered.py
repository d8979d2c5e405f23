"""Training text as one array of word numbers, which is on disk if it is long."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from tempfile import TemporaryFile

import numpy as np
from numpy.typing import NDArray

from wordorder.text.bags import MARKERS
from wordorder.text.cache import cache_folder
from wordorder.text.vocabulary import END, RESERVED, START, START_ID, Vocabulary

Ids = NDArray[np.int32]
BLOCK_TOKENS = 2**20


@dataclass(frozen=True)
class NumberedText:
    """``words[ids[t]]`` is token t. Every sentence runs from ``<s>`` to ``</s>``."""

    words: list[str]
    ids: Ids

    @classmethod
    def of(
        cls,
        sentences: Iterable[Sequence[str]],
        vocabulary: Vocabulary,
        numbered: Sequence[str] = RESERVED,
    ) -> "NumberedText":
        """Number new words as they appear, after those `numbered`. Empty sentences are left out."""
        numbers = {word: number for number, word in enumerate(numbered)}
        number = cache(lambda token: numbers.setdefault(vocabulary.word(token), len(numbers)))
        start, end = numbers[START], numbers[END]
        stream = chain.from_iterable((start, *map(number, s), end) for s in sentences if s)

        def blocks() -> Iterator[Ids]:
            while len(block := np.fromiter(islice(stream, BLOCK_TOKENS), np.int32)):
                yield block

        ids = joined(blocks())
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
        counts = np.zeros(len(self.words), np.int64)
        for block in self._blocks():
            counts += np.bincount(block, minlength=len(counts))
        counts[START_ID] = 0
        return dict(zip(self.words, counts.tolist(), strict=True))

    def without_starts(self) -> Ids:
        return joined(block[block != START_ID] for block in self._blocks())

    def _blocks(self) -> list[Ids]:
        return np.split(self.ids, range(BLOCK_TOKENS, len(self.ids), BLOCK_TOKENS))


def joined(blocks: Iterator[Ids]) -> Ids:
    """Several blocks are mapped from a file with no name, which goes when the array does."""
    if len(first := list(islice(blocks, 2))) < 2:
        return first[0] if first else np.zeros(0, np.int32)
    cache_folder().mkdir(parents=True, exist_ok=True)  # the usual temporary folder may be in memory
    with TemporaryFile(dir=cache_folder()) as file:
        file.writelines(block.data for block in chain(first, blocks))
        return np.asarray(np.memmap(file, np.int32, "r"))
