"""The paper's preprocessing, and the result as blocks of word numbers, read one at a time."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wordorder.errors import InputError
from wordorder.text.bags import MARKERS, composed, split_tokens
from wordorder.text.files import write_lines
from wordorder.text.numbered import Ids, NumberedText
from wordorder.text.prose import split_sentences, tokenize, with_quotes_attached
from wordorder.text.vocabulary import END_ID, RESERVED, UNKNOWN_ID

BLOCK_TOKENS = 2**17
LONGEST = 50  # words in a sentence, as in the authors' code
#: One sentence in this many is held out for validation, up to the paper's 10,000.
HELD_OUT, MOST_HELD_OUT = 100, 10_000


def normalised(text: str) -> str:
    """Lower case, with every digit a 7."""
    return re.sub(r"\d", "7", composed(text).lower())


def preprocessed(lines: Iterable[str], tokenized: bool = False) -> Iterator[list[str]]:
    """Unless it is `tokenized`, a line may hold several sentences."""
    for line in lines:
        prose = " ".join(token for token in split_tokens(line) if token not in MARKERS)
        if tokenized:
            yield split_tokens(normalised(prose))
        else:
            sentences = split_sentences(with_quotes_attached(prose))
            yield from (normalised(" ".join(tokenize(s))).split() for s in sentences)


def pieces(sentences: Iterable[list[str]], longest: int) -> Iterator[list[str]]:
    """Long sentences cut up, and empty ones left out."""
    for sentence in sentences:
        yield from (sentence[n : n + longest] for n in range(0, len(sentence), longest))


@dataclass(frozen=True)
class BlockText:
    """``read(n)`` is block n: whole sentences, each with its ``</s>``, in `sizes[n]` tokens."""

    counts: dict[str, int]  # the vocabulary, in order of number
    sizes: Sequence[int]
    read: Callable[[int], Ids]
    valid: Ids
    digest: str

    @property
    def frequencies(self) -> NDArray[np.int64]:
        return np.fromiter(self.counts.values(), np.int64)

    @classmethod
    def of(cls, text: NumberedText, valid: NumberedText) -> "BlockText":
        """A text that is numbered already, as one block."""
        ids, held_out = text.without_starts(), valid.without_starts()
        return cls(text.counts(), [len(ids)], lambda _: ids, held_out, text.digest + valid.digest)

    @classmethod
    def open(cls, folder: Path) -> "BlockText":
        """The text that `write_blocks` left in `folder`."""
        index = json.loads((folder / "index.json").read_bytes())
        numbers = np.load(folder / "numbers.npy")

        def read(block: int | str) -> Ids:
            ids: Ids = numbers[np.load(folder / f"{block}.npy")]
            return ids

        valid = read("valid")
        return cls(read=read, valid=valid if len(valid) else read(0), **index)


def write_blocks(sentences: Iterable[list[str]], folder: Path, types: int, min_count: int) -> None:
    """In one pass: words are numbered as they appear, and renumbered when they are read."""
    seen = dict.fromkeys(RESERVED, UNKNOWN_ID)
    counts, sizes, digest = np.zeros(0, np.int64), [], hashlib.sha256()
    valid: list[int] = []

    def blocks() -> Iterator[list[int]]:
        block: list[int] = []
        for n, sentence in enumerate(pieces(sentences, LONGEST), 1):
            held_out = n % HELD_OUT == 0 and n <= HELD_OUT * MOST_HELD_OUT
            ids = [seen.setdefault(word, len(seen)) for word in sentence]
            (valid if held_out else block).extend([*ids, END_ID])
            if len(block) >= BLOCK_TOKENS:
                yield block
                block = []
        yield from filter(None, [block])

    for n, block in enumerate(blocks()):
        np.save(folder / f"{n}.npy", ids := np.array(block, np.int32))
        counts = np.bincount(ids, minlength=len(seen)) + np.pad(
            counts, (0, len(seen) - len(counts))
        )
        sizes.append(len(ids))
        digest.update(ids.data)
    if not sizes:
        raise InputError("there are no words in this text")

    words, reserved = list(seen), range(len(RESERVED))
    common = [n for n in np.argsort(-counts, kind="stable") if n not in reserved][:types]
    kept = [*reserved, *(n for n in common if counts[n] >= min_count)]
    if len(kept) == len(reserved):
        raise InputError(f"no word occurs {min_count} times; try a lower minimum count")
    numbers = np.full(len(words), UNKNOWN_ID, np.int32)
    numbers[kept] = range(len(kept))
    totals = np.bincount(numbers[: len(counts)], counts).astype(np.int64).tolist()
    vocabulary = {words[n]: total for n, total in zip(kept, totals, strict=True)}
    digest.update(repr((vocabulary, valid)).encode())
    np.save(folder / "valid.npy", np.array(valid, np.int32))
    np.save(folder / "numbers.npy", numbers)
    index = {"counts": vocabulary, "sizes": sizes, "digest": digest.hexdigest()}
    write_lines(folder / "index.json", [json.dumps(index)])


def sentence_numbers(ids: Ids) -> NDArray[np.int64]:
    """For each token, which sentence of the block it is in."""
    return np.cumsum(np.roll(ids == END_ID, 1))
