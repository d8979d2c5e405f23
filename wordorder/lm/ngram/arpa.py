"""Reading ARPA, the standard text format of back-off n-gram models."""

import math
import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, replace
from io import BufferedIOBase, BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordorder.errors import ModelError
from wordorder.lm.ngram.arpa_bulk import BulkReader
from wordorder.text.files import open_bytes
from wordorder.text.progress import progress
from wordorder.text.vocabulary import END, RESERVED, START, UNKNOWN_ID

#: The log10 probability of an unknown word in a model that lists no ``<unk>``, as in KenLM.
IMPOSSIBLE = -100.0
HEADING = re.compile(rb"\n[^\S\n]*\\")
BLOCK_BYTES = 2**17
#: In n-grams of one order.
WORTH_COMPILING = 100_000


@dataclass(frozen=True)
class NGrams:
    """The n-grams of one order: ``words`` is (count, n). Logarithms are base 10."""

    words: NDArray[np.int32]
    log_prob: NDArray[np.float64]
    backoff: NDArray[np.float64]
    #: If the n-grams are sorted: the rows of their contexts and suffixes in the order below.
    links: tuple[NDArray[np.int32], NDArray[np.int32]] | None = None


@dataclass(frozen=True)
class Arpa:
    words: list[str]
    orders: list[NGrams]


def read_arpa(path: Path) -> Arpa:
    with open_bytes(path, ModelError) as stream:
        return _Reader(path, stream).model()


class _Reader:
    """Works on bytes, so that only ASCII white space separates words."""

    def __init__(self, path: Path, stream: BufferedIOBase) -> None:
        self.path, self.stream, self.number, self.line = path, stream, 0, b""
        self.ahead = BytesIO()  # what the last block held beyond its section
        self.ids = {word.encode(): number for number, word in enumerate(RESERVED)}
        self.words = list(RESERVED)

    def error(self, cause: str, lines_on: int = 0) -> ModelError:
        return ModelError(cause, self.path, self.number + lines_on)

    def lines(self) -> Iterator[bytes]:
        while line := self.ahead.readline() or self.stream.readline():
            self.number += 1
            yield line

    def blocks(self) -> Iterator[bytes]:
        """Many whole lines at a time, up to the next that starts with a backslash."""
        while block := self.ahead.read() or self.stream.read(BLOCK_BYTES) + self.stream.readline():
            heading = HEADING.search(b"\n" + block) if b"\\" in block else None
            end = heading.start() if heading else len(block)
            yield block[:end]
            self.number += block.count(b"\n", 0, end) + (not heading and block[-1:] != b"\n")
            if heading:
                self.ahead = BytesIO(block[end:])
                return

    def next_line(self) -> bytes:
        for line in self.lines():
            self.line = line.strip()
            if self.line:
                return self.line
        raise self.error("the model is cut short: there is no \\end\\")

    def model(self) -> Arpa:
        counts = self.header()
        with progress("Reading", sum(counts), "n-grams") as bar:
            orders = [self.section(n, count, bar) for n, count in enumerate(counts, 1)]
        if self.line != b"\\end\\":
            raise self.error(f"expected \\end\\ after the {len(counts)}-grams")
        if UNKNOWN_ID not in orders[0].words and b"<UNK>" in self.ids:
            orders = self.as_unknown(self.ids[b"<UNK>"], orders)
        return Arpa(self.words, [self.with_reserved_words(orders[0]), *orders[1:]])

    def header(self) -> list[int]:
        for line in self.lines():
            if line.strip().removeprefix(b"\xef\xbb\xbf") == b"\\data\\":
                break
        else:
            raise ModelError("is not an ARPA model in UTF-8: it has no \\data\\ line", self.path)
        counts: list[int] = []
        while match := re.fullmatch(rb"ngram\s+(\d{1,18})\s*=\s*(\d{1,18})", self.next_line()):
            if int(match[1]) != len(counts) + 1:
                break
            counts.append(int(match[2]))
        if not counts:
            raise self.error("expected 'ngram 1=COUNT'")
        return counts

    def section(self, n: int, count: int, bar: Any) -> NGrams:
        if self.line != b"\\%d-grams:" % n:
            raise self.error(f"expected \\{n}-grams:")
        words, log_probs, backoffs = array("i"), array("d"), array("d")
        bulk = BulkReader(self.ids) if n > 1 and count > WORTH_COMPILING else None
        for block in self.blocks():
            columns = (bulk and bulk.read(block, n)) or self.line_by_line(block, n)
            words.frombytes(columns[0].tobytes())
            log_probs.frombytes(np.maximum(columns[1], IMPOSSIBLE).tobytes())
            backoffs.frombytes(np.maximum(columns[2], IMPOSSIBLE).tobytes())
            bar.update(len(columns[1]))
        self.next_line()
        if len(log_probs) != count:
            raise self.error(f"the header promises {count} {n}-grams, but {len(log_probs)} follow")
        rows = np.frombuffer(words, np.int32).reshape(count, n)
        return NGrams(rows, np.frombuffer(log_probs), np.frombuffer(backoffs))

    def line_by_line(self, block: bytes, n: int) -> tuple[Any, Any, Any]:
        """Each line has a log-probability, n words, and perhaps a back-off."""
        words, log_probs, backoffs = array("i"), array("d"), array("d")
        number_of = self.ids.__getitem__ if n > 1 else self.new_word
        for lines, fields in enumerate(map(bytes.split, block.split(b"\n")), 1):
            if not fields:
                continue
            try:
                log_prob = float(fields[0])
                backoff = float(fields[-1]) if len(fields) == n + 2 else 0.0
                if not (n < len(fields) <= n + 2 and log_prob + backoff < math.inf):
                    raise ValueError
                words.extend(map(number_of, fields[1 : n + 1]))
            except KeyError as error:
                word = error.args[0].decode(errors="replace")
                raise self.error(f"the word {word!r} is not among the 1-grams", lines) from None
            except UnicodeDecodeError:
                raise self.error("a word is not in UTF-8", lines) from None
            except ValueError:
                raise self.error(f"expected a log-probability and a {n}-gram", lines) from None
            log_probs.append(log_prob)
            backoffs.append(backoff)
        return words, log_probs, backoffs

    def new_word(self, word: bytes) -> int:
        if word not in self.ids:
            self.words.append(word.decode())
            self.ids[word] = len(self.words) - 1
        return self.ids[word]

    def as_unknown(self, word: int, orders: list[NGrams]) -> list[NGrams]:
        """Some toolkits spell it so, and KenLM reads them."""
        numbers = np.insert(np.arange(len(self.words) - 1, dtype=np.int32), word, UNKNOWN_ID)
        del self.words[word]
        return [replace(grams, words=numbers[grams.words]) for grams in orders]

    def with_reserved_words(self, unigrams: NGrams) -> NGrams:
        for word in (START, END):
            if RESERVED.index(word) not in unigrams.words:
                raise ModelError(f"the model has no {word} among its 1-grams", self.path)
        if UNKNOWN_ID in unigrams.words:
            return unigrams
        return NGrams(
            np.insert(unigrams.words, 0, UNKNOWN_ID, axis=0),
            np.insert(unigrams.log_prob, 0, IMPOSSIBLE),
            np.insert(unigrams.backoff, 0, 0.0),
        )
