"""Reading ARPA, the standard text format of back-off n-gram models."""

import math
import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wordorder.errors import ModelError
from wordorder.text.files import open_bytes
from wordorder.text.progress import progress
from wordorder.text.vocabulary import END, RESERVED, START, UNKNOWN_ID

#: The log10 probability of an unknown word in a model that lists no ``<unk>``, as in KenLM.
IMPOSSIBLE = -100.0


@dataclass(frozen=True)
class NGrams:
    """The n-grams of one order: ``words`` is (count, n). Logarithms are base 10."""

    words: NDArray[np.int32]
    log_prob: NDArray[np.float64]
    backoff: NDArray[np.float64]


@dataclass(frozen=True)
class Arpa:
    words: list[str]
    orders: list[NGrams]


def read_arpa(path: Path) -> Arpa:
    with open_bytes(path, ModelError) as stream:
        return _Reader(path, iter(stream)).model()


class _Reader:
    """Works on bytes, so that only ASCII white space separates words."""

    def __init__(self, path: Path, lines: Iterator[bytes]) -> None:
        self.path, self.number, self.line = path, 0, b""
        self.lines = enumerate(lines, 1)
        self.ids = {word.encode(): number for number, word in enumerate(RESERVED)}
        self.words = list(RESERVED)

    def error(self, cause: str) -> ModelError:
        return ModelError(cause, self.path, self.number)

    def next_line(self) -> bytes:
        for self.number, line in self.lines:  # noqa: B020
            self.line = line.strip()
            if self.line:
                return self.line
        raise self.error("the model is cut short: there is no \\end\\")

    def model(self) -> Arpa:
        counts = self.header()
        orders = []
        with progress("Reading", sum(counts), "n-grams") as bar:
            for n, count in enumerate(counts, 1):
                orders.append(self.section(n, count))
                bar.update(count)
        if self.line != b"\\end\\":
            raise self.error(f"expected \\end\\ after the {len(counts)}-grams")
        if UNKNOWN_ID not in orders[0].words and b"<UNK>" in self.ids:
            orders = self.as_unknown(self.ids[b"<UNK>"], orders)
        return Arpa(self.words, [self.with_reserved_words(orders[0]), *orders[1:]])

    def header(self) -> list[int]:
        for self.number, line in self.lines:  # noqa: B020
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

    def section(self, n: int, count: int) -> NGrams:
        if self.line != b"\\%d-grams:" % n:
            raise self.error(f"expected \\{n}-grams:")
        words, log_probs, backoffs = array("i"), array("d"), array("d")
        number_of = self.ids.__getitem__ if n > 1 else self.new_word
        while not self.next_line().startswith(b"\\"):
            fields = self.line.split()
            try:
                log_prob = float(fields[0])
                backoff = float(fields[-1]) if len(fields) == n + 2 else 0.0
                if not (n < len(fields) <= n + 2 and log_prob + backoff < math.inf):
                    raise ValueError
                words.extend(map(number_of, fields[1 : n + 1]))
            except KeyError as error:
                word = error.args[0].decode(errors="replace")
                raise self.error(f"the word {word!r} is not among the 1-grams") from None
            except UnicodeDecodeError:
                raise self.error("a word is not in UTF-8") from None
            except ValueError:
                raise self.error(f"expected a log-probability and a {n}-gram") from None
            log_probs.append(log_prob)
            backoffs.append(backoff)
        if len(log_probs) != count:
            raise self.error(f"the header promises {count} {n}-grams, but {len(log_probs)} follow")
        return NGrams(
            np.array(words, np.int32).reshape(count, n),
            np.maximum(log_probs, IMPOSSIBLE),
            np.maximum(backoffs, IMPOSSIBLE),
        )

    def new_word(self, word: bytes) -> int:
        if word not in self.ids:
            self.ids[word] = len(self.words)
            self.words.append(word.decode())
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
