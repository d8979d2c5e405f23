"""The paper's vocabulary rule: numbers and rare words give way to three placeholders."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from itertools import chain

from wordorder.text.bags import MARKERS, OPEN, Item, composed

NUMBER, RARE_CAPITAL, RARE = PLACEHOLDERS = ("N", "UNK", "unk")
#: Every model numbers these first. In a user's text they are just unknown words.
UNKNOWN, START, END = RESERVED = ("<unk>", "<s>", "</s>")
UNKNOWN_ID, START_ID, END_ID = range(3)
MIN_COUNT = 3
#: What else one of our models may know a typed mark as.
RESPELLINGS = {
    **{"(": ("-LRB-",), ")": ("-RRB-",), "{": ("-LCB-",), "}": ("-RCB-",), "…": ("...",)},
    **{"“": ("``", '"'), "”": ("''", '"'), "``": ('"', "“"), "''": ('"', "”"), "‘": ("`",)},
    "„": ("``", '"'),
}


def placeholder(token: str) -> str:
    if any(map(str.isdigit, token)):
        return NUMBER
    return RARE_CAPITAL if token[0].isupper() else RARE


def frequent_words(sentences: Iterable[Sequence[str]], min_count: int = MIN_COUNT) -> set[str]:
    """The words that keep their own spelling. Phrase markers always do."""
    counts = _word_counts(sentences)
    return {
        word
        for word, count in counts.items()
        if word in MARKERS
        or (count >= min_count and placeholder(word) != NUMBER and word not in RESERVED)
    }


def topped_up(words: set[str], extra: Iterable[Sequence[str]], types: int) -> set[str]:
    """Add the extra text's commonest words until there are `types`, counting the markers and
    the placeholders."""
    kept = {*words, *PLACEHOLDERS, *MARKERS}
    counts = _word_counts(extra)
    new = [w for w in counts if w not in kept and placeholder(w) != NUMBER and w not in RESERVED]
    new.sort(key=lambda word: (-counts[word], word))
    return words.union(new[: max(0, types - len(kept))])


def _word_counts(sentences: Iterable[Sequence[str]]) -> Counter[str]:
    counts = Counter[str]()
    for token, count in Counter(chain.from_iterable(sentences)).items():
        counts[composed(token)] += count
    return counts


class Vocabulary:
    """Turns the user's tokens into the words that a model knows."""

    def __init__(self, known: Container[str], placeholders: bool | None = None) -> None:
        """Unless told, a model is taken to use the placeholders if it knows all three."""
        self.known = known
        self.has_markers = OPEN in known
        if placeholders is None:
            placeholders = all(word in known for word in PLACEHOLDERS)
        self.placeholders = placeholders

    @classmethod
    def keeping(cls, words: Iterable[str]) -> "Vocabulary":
        """The vocabulary that keeps `words` and has a placeholder for everything else."""
        return cls({*words, *PLACEHOLDERS})

    def word(self, token: str) -> str:
        if token in self.known and token not in RESERVED:
            return token
        others = RESPELLINGS.get(token, (token.replace("’", "'"),)) if self.placeholders else ()
        for spelling in (composed(token), *others):
            if spelling in self.known and spelling not in RESERVED:
                return spelling
        stand_in = placeholder(token)
        return stand_in if self.placeholders and stand_in in self.known else UNKNOWN

    def words(self, item: Item) -> tuple[str, ...]:
        """The item as the model reads it: without its markers if it was trained on none."""
        return tuple([self.word(t) for t in item if self.has_markers or t not in MARKERS])

    def is_unknown(self, token: str) -> bool:
        return self.word(token) in (UNKNOWN, RARE, RARE_CAPITAL)
