"""What the network is told of an item: its word pieces, and its look."""

import hashlib
from functools import lru_cache
from itertools import accumulate, chain

from wordorder.lm.transformer.pieces import Pieces
from wordorder.text.bags import OPEN, Item, composed, words_of
from wordorder.text.ordinary import NO_SPACE_AFTER, NO_SPACE_BEFORE, ordinary_text

#: An item's features are the numbers of its LOOKS, its ENDS, and its last PIECES, padded.
ENDS, PIECES, PADDING = 3, 8, -1
#: How many values each part of a look has: the capitals of the first word and of the last, the
#: spacing, whether it is marked as a phrase, and the numbers of words and of pieces.
LOOKS = 4, 4, 3, 2, 5, 6
STRAIGHT = str.maketrans("‘’‚“”„«»", '\'\'\'"""""')
Features = tuple[int, ...]


class Word(int):
    """An item as the search sees it. The number is a hash, so that it depends on nothing else."""

    features: Features


class ItemReader:
    def __init__(self, pieces: Pieces, begin: int) -> None:
        """`begin` is the piece that starts a text, such as BERT's [CLS]."""
        self.pieces_of = lru_cache(2**17)(lambda word: pieces.within_text(f" {word}") or (begin,))
        self.begin = _features([0] * len(LOOKS), [(begin,)])

    def word(self, item: Item) -> Word:
        digest = hashlib.sha256(composed(" ".join(item)).encode()).digest()
        word = Word(int.from_bytes(digest[:7]) + 1)
        word.features = self.features(item)
        return word

    def features(self, item: Item) -> Features:
        tokens = words_of([item])
        words = ordinary_text(tokens).translate(STRAIGHT).split() or [""]
        pieces = list(map(self.pieces_of, words))
        look = [
            _capitals(words[0]),
            _capitals(words[-1]),
            1 if NO_SPACE_BEFORE.fullmatch(tokens[0]) else 2 * _opens(tokens[-1]),
            int(item[0] == OPEN),
            len(words) - 1,
            sum(map(len, pieces)) - 1,
        ]
        return _features(look, pieces)


def _features(look: list[int], words: list[tuple[int, ...]]) -> Features:
    """All parts of a look share one table. The ends say how an item starts, what its last word
    is, and how that ends."""
    firsts = accumulate(LOOKS, initial=0)
    rows = (first + min(n, size - 1) for n, size, first in zip(look, LOOKS, firsts, strict=False))
    pieces = [*chain.from_iterable(words)][-PIECES:]
    ends = words[0][0], words[-1][0], words[-1][-1]
    return *rows, *ends, *pieces, *[PADDING] * (PIECES - len(pieces))


def _opens(token: str) -> bool:
    return bool(NO_SPACE_AFTER.fullmatch(token))


def _capitals(word: str) -> int:
    """No letters that have cases; *dog*; *Dog* or *I*; *DOG*."""
    if word.lower() == word.upper():
        return 0
    first = next(letter for letter in word if letter.lower() != letter.upper())
    return 1 if first == first.lower() else 3 if len(word) > 1 and word == word.upper() else 2
