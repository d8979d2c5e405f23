"""Word vectors, and the files of word2vec and GloVe."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wordorder.errors import InputError, TrainingError, located
from wordorder.text.files import FilePath, open_bytes, stream_lines, write_bytes, write_lines

Matrix = NDArray[np.float32]
Row = tuple[str, Matrix]
#: A header, and then bytes that no text has.
BINARY = re.compile(rb"(\d+) (\d+) *\r?\n(?=.*[\x00-\x08\x0e-\x1f])", re.DOTALL)


@dataclass(frozen=True, eq=False)
class Vectors:
    """Row n of `matrix` is the vector of ``words[n]``."""

    words: Sequence[str]
    matrix: Matrix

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
        if ".bin" in Path(path).suffixes:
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
    with open_bytes(path) as stream:
        binary = BINARY.match(stream.read(2**12))
    rows: dict[str, Matrix] = {}
    with located(path):
        for word, vector in _binary_rows(path, binary) if binary else _text_rows(path):
            rows.setdefault(word, vector)
        if not rows:
            raise InputError("there are no vectors in this file")
    return Vectors(list(rows), np.stack(list(rows.values())))


def _text_rows(path: FilePath) -> Iterator[Row]:
    promised, dimension, count = None, None, 0
    for line, text in enumerate(stream_lines(path), 1):
        # Not str.split: a word may hold a no-break space.
        if not (fields := list(filter(None, text.replace("\t", " ").split(" ")))):
            continue
        if dimension is None and re.fullmatch(r"\d{1,18} \d{1,18}", " ".join(fields)):
            promised, dimension = map(int, fields)
            continue
        word, *numbers = fields
        dimension = dimension or max(1, len(numbers))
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


def _binary_rows(path: FilePath, header: re.Match[bytes]) -> Iterator[Row]:
    with open_bytes(path) as stream:
        data = stream.read()
    (promised, dimension), start = map(int, header.groups()), header.end()
    for count in range(promised):
        first = data.find(b" ", start) + 1
        if not first or first + 4 * dimension > len(data):
            raise InputError(f"it is cut short, after {count:,} of {promised:,} vectors")
        # word2vec may cut a long word off in the middle of a character.
        word = data[start : first - 1].lstrip(b"\n").decode(errors="replace")
        yield _finite(word, np.frombuffer(data, "<f4", dimension, first))
        start = first + 4 * dimension
    if data[start:].strip() or not dimension:
        raise InputError(f"it does not hold the {promised:,} vectors of {dimension} in its header")


def _finite(word: str, vector: Matrix, line: int | None = None) -> Row:
    if not np.isfinite(vector).all():
        raise InputError(f"the vector of {word!r} holds NaN or infinity", line=line)
    return word, vector
