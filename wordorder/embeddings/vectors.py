"""Word vectors, and the files of word2vec and GloVe."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wordorder.errors import InputError, TrainingError, located, warn
from wordorder.text.files import (
    BYTE_ORDER_MARK,
    FilePath,
    check_output,
    display_name,
    open_bytes,
    write_bytes,
    write_lines,
)

Matrix = NDArray[np.float32]
Row = tuple[str, Matrix]
HEADER = re.compile(rb"(\d{1,18}) (\d{1,18}) *\r?\n")
#: A word and then numbers, to the end of the line or of what is in view.
TEXT_ROW = re.compile(rb"\s*\S[^\r\n]*?[ \t]([-+.\d \teE]|nan|inf){3,}(\r|\n|\Z)", re.IGNORECASE)
CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Vectors:
    """Row n of `matrix` is the vector of ``words[n]``."""

    words: Sequence[str]
    matrix: Matrix

    def __post_init__(self) -> None:
        try:
            words, matrix = list(self.words), np.asarray(self.matrix)
        except (TypeError, ValueError):
            words, matrix = [], np.empty(0, np.float32)
        fits = matrix.ndim == 2 and matrix.dtype.kind in "fiu" and len(matrix) == len(words)
        if not (fits and matrix.size and all(isinstance(word, str) for word in words)):
            raise InputError("vectors need a list of words, and a row of numbers for each")
        object.__setattr__(self, "matrix", matrix)

    def __repr__(self) -> str:
        return f"<Vectors: {len(self.words):,} words, {self.matrix.shape[1]} dimensions>"

    @property
    def unit(self) -> Matrix:
        """Each vector at length 1, so that products are cosines."""
        lengths = np.linalg.norm(self.matrix, axis=1, keepdims=True)
        return np.asarray(self.matrix / lengths.clip(min=1e-30))

    def save(self, path: FilePath) -> None:
        """Write word2vec's text format, or its binary one if the name has ``.bin``."""
        header = f"{len(self.words)} {self.matrix.shape[1]}"
        rows = zip(self.words, self.matrix.astype("<f4"), strict=True)
        path, is_binary = os.path.expanduser(path), ".bin" in Path(path).suffixes  # noqa: PTH111
        check_output(path)
        for word in self.words:
            *others, last = parts = word.split(" ")
            is_cut = others and (is_binary or NUMBER.fullmatch(last))
            if is_cut or not all(parts) or re.search(r"[\t\r\n]", word):
                raise InputError(f"this format cannot hold the word {word!r}", path)
        if is_binary:
            records = (b"%s %s\n" % (word.encode(), row.tobytes()) for word, row in rows)
            write_bytes(path, chain([f"{header}\n".encode()], records))
        else:
            lines = (" ".join([word, *map(str, row)]) for word, row in rows)
            write_lines(path, chain([header], lines))


def vectors_of(counts: Mapping[str, int], matrix: Matrix) -> Vectors:
    """The rows of the words that occur, commonest first."""
    if not np.isfinite(matrix).all():
        raise TrainingError("training diverged: some vectors are not finite")
    frequencies, words = np.fromiter(counts.values(), np.int64), list(counts)
    rows = np.argsort(-frequencies, kind="stable")[: np.count_nonzero(frequencies)]
    return Vectors([words[row] for row in rows], matrix[rows])


def small_random(generator: np.random.Generator, words: int, dimension: int) -> Matrix:
    """How word2vec and GloVe start."""
    return (generator.random((words, dimension), np.float32) - 0.5) / dimension


def read_vectors(path: FilePath) -> Vectors:
    """Read word2vec's text or binary format, or GloVe's text. A repeated word keeps its first
    vector."""
    rows: dict[str, Matrix] = {}
    with open_bytes(path) as stream, located(display_name(path)):  # once, as it may be a pipe
        start = stream.read(2**12)
        header = HEADER.match(start)
        if header and CONTROL.search(start) and not TEXT_ROW.match(start, header.end()):
            found = _binary_rows(start + stream.read(), header)
        elif start.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise InputError("is not UTF-8 text; save it as that")
        else:
            found = _text_rows(chain([start + stream.readline()], stream))
        for word, vector in found:
            rows.setdefault(word, vector)
        if not rows:
            raise InputError("there are no vectors in this file")
    # word2vec may cut a long word off in the middle of a character.
    if cut := [word for word in rows if "\N{REPLACEMENT CHARACTER}" in word]:
        warn(f"{display_name(path)}: {len(cut):,} words are not whole UTF-8, such as {cut[0]!r}")
    return Vectors(list(rows), np.stack(list(rows.values())))


def _text_rows(chunks: Iterable[bytes]) -> Iterator[Row]:
    promised, dimension, count = None, None, 0
    for line, data in enumerate(chain.from_iterable(map(bytes.splitlines, chunks)), 1):
        text = data.decode(errors="replace").removeprefix(BYTE_ORDER_MARK)
        # Not str.split: a word may hold a no-break space.
        if not (fields := list(filter(None, text.replace("\t", " ").split(" ")))):
            continue
        if dimension is None and re.fullmatch(r"\d{1,18} \d{1,18}", " ".join(fields)):
            promised, dimension = map(int, fields)
            continue
        word, *numbers = fields
        dimension = dimension or max(1, len(numbers))
        if len(numbers) > dimension and not NUMBER.fullmatch(fields[-dimension - 1]):
            word, numbers = " ".join(fields[:-dimension]), fields[-dimension:]  # GloVe has ". . ."
        if len(numbers) != dimension:
            raise InputError(f"{word!r} has {len(numbers)} numbers, not {dimension}", line=line)
        try:
            with np.errstate(over="ignore"):
                vector = np.array(numbers, np.float32)
        except ValueError as error:
            raise InputError(
                f"the vector of {word!r} is not numbers ({error})", line=line
            ) from None
        yield _finite(word, vector, line)
        count += 1
    if promised not in (None, count):
        raise InputError(f"its header promises {promised:,} vectors, but it has {count:,}")


def _binary_rows(data: bytes, header: re.Match[bytes]) -> Iterator[Row]:
    (promised, dimension), start = map(int, header.groups()), header.end()
    for count in range(promised):
        first = data.find(b" ", start) + 1
        if not first or first + 4 * dimension > len(data):
            raise InputError(f"it is cut short, after {count:,} of {promised:,} vectors")
        word = data[start : first - 1].lstrip(b"\n").decode(errors="replace")
        yield _finite(word, np.frombuffer(data, "<f4", dimension, first))
        start = first + 4 * dimension
    if data[start:].strip() or not dimension:
        raise InputError(f"it does not hold the {promised:,} vectors of {dimension} in its header")


def _finite(word: str, vector: Matrix, line: int | None = None) -> Row:
    if not np.isfinite(vector).all():
        raise InputError(f"the vector of {word!r} holds NaN or infinity", line=line)
    return word, vector
