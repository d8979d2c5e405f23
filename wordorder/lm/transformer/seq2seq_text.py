"""What BART reads of a bag, and what it writes."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

from wordorder.lm.protocol import Phrase
from wordorder.lm.transformer.pieces import Pieces
from wordorder.text.bags import Item, words_of
from wordorder.text.ordinary import spelling

#: Added to the first piece of a phrase, which the bag shows in brackets and the sentence does not.
BRACKETED = 2**20


class BagText:
    def __init__(self, pieces: Pieces, begin: int, end: int) -> None:
        self.pieces, self.begin, self.end = pieces, begin, end
        self.pieces_of = lru_cache(2**16)(pieces.within_text)

    def encode(self, item: Item) -> Phrase:
        first, *rest = chain.from_iterable(self.pieces_of(spelling(w)) for w in words_of([item]))
        return (first + BRACKETED * (len(item) > 1), *rest)

    def source(self, bag: Iterable[Phrase]) -> list[int]:
        """Sorted, so that it says nothing of the order."""
        pieces = [self.begin]
        for first, *rest in sorted(bag):
            if first < BRACKETED:
                pieces += [first, *rest]
            else:
                pieces += [*self.pieces_of(" ["), first - BRACKETED, *rest, *self.pieces_of("]")]
        return [*pieces, self.end]

    def target(self, sentence: Iterable[Phrase]) -> list[int]:
        """The decoder starts from the first of these, and predicts the others."""
        return [self.begin, *(p % BRACKETED for p in chain.from_iterable(sentence)), self.end]
