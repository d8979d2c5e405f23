"""A base noun phrase chunker, for text that has no trees."""

from collections.abc import Iterator, Sequence

from wordorder.corpora.tagger import trained_tagger
from wordorder.text.bags import CLOSE, OPEN, Bag, Item, words_of


class Chunker:
    """A tagger that labels each word as outside a phrase, or as its beginning, inside, end or
    only word."""

    def __init__(self, sentences: Sequence[Bag], passes: int, seed: int = 0) -> None:
        self.tagger = trained_tagger(((words_of(s), _labels(s)) for s in sentences), passes, seed)

    def chunk(self, words: Sequence[str]) -> list[Item]:
        items: list[Item] = []
        previous = "O"
        for word, label in self.tagger.tag(words):
            if label == "O":
                items.append((word,))
            elif label in "IE" and previous in "BI":
                items[-1] = (*items[-1][:-1], word, CLOSE)
            else:
                items.append((OPEN, word, CLOSE))
            previous = label
        return items

    def f1(self, sentences: Sequence[Bag]) -> float:
        """0 to 100, over phrases with both ends right."""
        gold, found = _spans(sentences), _spans([self.chunk(words_of(s)) for s in sentences])
        return 200 * len(gold & found) / max(1, len(gold) + len(found))


def _labels(sentence: Bag) -> Iterator[str]:
    for item in sentence:
        if item[0] != OPEN:
            yield from "O" * len(item)
        else:
            yield from "S" if len(item) == 3 else f"B{'I' * (len(item) - 4)}E"


def _spans(sentences: Sequence[Bag]) -> set[tuple[int, int]]:
    spans, position = set(), 0
    for item in (item for sentence in sentences for item in sentence):
        start, position = position, position + len(words_of([item]))
        if item[0] == OPEN:
            spans.add((start, position))
    return spans
