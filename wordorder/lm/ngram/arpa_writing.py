"""Writing an ARPA file. It is compiled, as formatting in Python takes longer than estimating."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from wordorder.lm.jit import helper, kernel
from wordorder.lm.ngram.arpa import Arpa
from wordorder.text.progress import progress

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float64]
LINES_AT_ONCE = 50_000
DIGITS, LONGEST_NUMBER = 8, 16
TAB, NEWLINE, SPACE, MINUS, POINT, ZERO, EXPONENT = b"\t\n -.0e"
POWERS_OF_TEN = np.array([float(10**n) for n in range(309)])


def arpa_bytes(model: Arpa) -> Iterator[bytes]:
    counts = [len(grams.words) for grams in model.orders]
    yield b"\\data\\\n" + b"".join(b"ngram %d=%d\n" % each for each in enumerate(counts, 1))
    spelt = [word.encode() for word in model.words]
    letters, bounds = np.frombuffer(b"".join(spelt), np.uint8), np.cumsum([0, *map(len, spelt)])
    with progress("Writing", sum(counts), "n-grams") as bar:
        for n, grams in enumerate(model.orders, 1):
            yield b"\n\\%d-grams:\n" % n
            for start in range(0, len(grams.words), LINES_AT_ONCE):
                rows = slice(start, start + LINES_AT_ONCE)
                words, backoff = (
                    grams.words[rows],
                    grams.backoff[rows if n < len(counts) else slice(0)],
                )
                yield _lines(grams.log_prob[rows], words, backoff, letters, bounds).tobytes()
                bar.update(len(words))
    yield b"\n\\end\\\n"


def round_as_written(model: Arpa) -> None:
    """Make each number, in place, just what reading the file would give."""
    for numbers in (each for grams in model.orders for each in (grams.log_prob, grams.backoff)):
        for some in np.split(numbers, range(LINES_AT_ONCE, len(numbers), LINES_AT_ONCE)):
            exponent = np.floor(np.log10(np.abs(some), where=some != 0, out=np.zeros(len(some))))
            scale = POWERS_OF_TEN[DIGITS - 1 - exponent.astype(int)]
            some[:] = np.rint(some * scale) / scale


@kernel
def _lines(
    log_prob: Floats,
    words: NDArray[np.int32],
    backoff: Floats,
    letters: Bytes,
    bounds: NDArray[np.int64],
) -> Bytes:
    """Word w is spelt ``letters[bounds[w]:bounds[w + 1]]``. The top order has no `backoff`."""
    size, at = 2 * (LONGEST_NUMBER + 1) * len(words), 0
    for word in words.flat:
        size += bounds[word + 1] - bounds[word] + 1
    out = np.empty(size, np.uint8)
    for row in range(len(words)):
        at = _number(out, at, log_prob[row])
        for place, word in enumerate(words[row]):
            at = _put(out, at, SPACE if place else TAB)
            for letter in range(bounds[word], bounds[word + 1]):
                at = _put(out, at, letters[letter])
        if len(backoff):
            at = _number(out, _put(out, at, TAB), backoff[row])
        at = _put(out, at, NEWLINE)
    return out[:at]


@helper
def _number(out: Bytes, at: int, value: float) -> int:
    """The logarithm of a probability, as ``%.8g`` prints it. Returns the next free place."""
    if value == 0:
        return _put(out, at, ZERO)
    if value < 0:
        at = _put(out, at, MINUS)
    exponent = int(np.floor(np.log10(abs(value))))
    digits = int(np.rint(abs(value) * POWERS_OF_TEN[DIGITS - 1 - exponent]))
    if digits == 10**DIGITS:
        digits, exponent = digits // 10, exponent + 1
    if exponent >= -4:
        return _decimal(out, at, digits, DIGITS - 1 - exponent)
    at = _put(out, _put(out, _decimal(out, at, digits, DIGITS - 1), EXPONENT), MINUS)
    return _digits(out, at, -exponent, 2)


@helper
def _decimal(out: Bytes, at: int, digits: int, decimals: int) -> int:
    while decimals and digits % 10 == 0:
        digits, decimals = digits // 10, decimals - 1
    whole, fraction = divmod(digits, int(POWERS_OF_TEN[decimals]))
    at = _digits(out, at, whole, 1)
    return _digits(out, _put(out, at, POINT), fraction, decimals) if decimals else at


@helper
def _digits(out: Bytes, at: int, number: int, width: int) -> int:
    """With zeros in front, up to `width`."""
    while number >= POWERS_OF_TEN[width]:
        width += 1
    for place in range(at + width - 1, at - 1, -1):
        out[place], number = ZERO + number % 10, number // 10
    return at + width


@helper
def _put(out: Bytes, at: int, byte: int) -> int:
    out[at] = byte
    return at + 1
