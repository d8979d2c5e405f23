"""Reading many lines of an ARPA file at once, in compiled code. It takes only well-formed lines
with ordinary numbers, and leaves any block that has another to the plain reader."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordorder.lm.jit import helper, kernel

Bytes = NDArray[np.uint8]
Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Words = NDArray[np.int32]
NEWLINE, SPACE, TAB, RETURN, MINUS, POINT, ZERO, EXPONENT = b"\n \t\r-.0e"
#: A float holds these exactly, and so any 15 digits. Their quotient is then rounded correctly.
POWERS_OF_TEN, MOST_DIGITS = np.array([float(10**n) for n in range(23)]), 10**15
EMPTY = 0
#: Unsigned, as the compiler assumes that signed numbers never overflow.
MIXER, HALF = np.uint64(0x5851F42D4C957F2D), np.uint64(32)


class BulkReader:
    """A word is known by a 64-bit hash of its spelling, which two share by a 2⁻⁶⁴ chance."""

    def __init__(self, words: Collection[bytes]) -> None:
        self.table = np.zeros((4 << len(words).bit_length(), 2), np.int64)  # hash, number
        _fill(self.table, np.frombuffer(b"\n".join(words) + b"\n", np.uint8))

    def read(self, block: bytes, n: int) -> tuple[Words, Floats, Floats] | None:
        """The words, log-probabilities and back-offs of these n-grams."""
        most = block.count(b"\n") + 1
        columns = np.empty((most, n), np.int32), np.empty(most), np.zeros(most)
        count = _read(np.frombuffer(block + b"\n", np.uint8), self.table, *columns)
        return None if count < 0 else (columns[0][:count], columns[1][:count], columns[2][:count])


@kernel
def _fill(table: Integers, text: Bytes) -> None:
    at = number = 0
    while at < len(text):
        slot, key, at = _word(text, at, table)
        table[slot, 0], table[slot, 1] = key, number
        at, number = at + 1, number + 1


@kernel
def _read(text: Bytes, table: Integers, words: Words, log_prob: Floats, backoff: Floats) -> int:
    """How many lines there were, or −1."""
    at = row = 0
    while at < len(text):
        at = _past_spaces(text, at)
        if text[at] != NEWLINE:
            log_prob[row], at = _number(text, at)
            for place in range(words.shape[1]):
                slot, _, at = _word(text, _past_spaces(text, at), table)
                if table[slot, 0] == EMPTY:
                    return -1
                words[row, place] = table[slot, 1]
            at = _past_spaces(text, at)
            if text[at] != NEWLINE:
                backoff[row], at = _number(text, at)
                at = _past_spaces(text, at)
            if text[at] != NEWLINE or np.isnan(log_prob[row] + backoff[row]):
                return -1
            row += 1
        at += 1
    return row


@helper
def _is_space(letter: int) -> bool:
    return letter == SPACE or TAB <= letter <= RETURN


@helper
def _past_spaces(text: Bytes, at: int) -> int:
    while text[at] != NEWLINE and _is_space(text[at]):
        at += 1
    return at


@helper
def _word(text: Bytes, at: int, table: Integers) -> tuple[Any, Any, int]:
    """Its slot in the table, its hash, and where it ends."""
    mixed = MIXER
    while not _is_space(text[at]):
        mixed, at = (mixed ^ (mixed >> HALF) ^ np.uint64(text[at])) * MIXER, at + 1
    key = np.int64(mixed)
    slot = (key >> 32) & (len(table) - 1)
    while table[slot, 0] != EMPTY and table[slot, 0] != key:
        slot = (slot + 1) & (len(table) - 1)
    return slot, key, at


@helper
def _number(text: Bytes, at: int) -> tuple[float, int]:
    """One such as -1.25 or 4e-07, or else NaN; and where it ends."""
    sign = -1 if text[at] == MINUS else 1
    at += sign < 0
    digits, end = _digits(text, at, 0)
    is_plain, decimals = end > at, 0
    if text[end] == POINT:
        at = end + 1
        digits, end = _digits(text, at, digits)
        decimals = end - at
    if text[end] == EXPONENT and text[end + 1] == MINUS:
        at = end + 2
        more, end = _digits(text, at, 0)
        is_plain, decimals = is_plain and end > at, decimals + more
    if not (is_plain and _is_space(text[end]) and decimals < len(POWERS_OF_TEN)):
        return np.nan, end
    return sign * (digits / POWERS_OF_TEN[decimals]), end


@helper
def _digits(text: Bytes, at: int, number: int) -> tuple[int, int]:
    while ZERO <= text[at] < ZERO + 10 and 10 * number < MOST_DIGITS:
        number, at = 10 * number + text[at] - ZERO, at + 1
    return number, at
