"""The words and tags of a treebank, and which tags a word may take."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache

from wordorder.corpora.treebanks.trees import Tree
from wordorder.syntax.transitions import BEGIN
from wordorder.text.bags import OPEN, Item, composed, words_of
from wordorder.text.vocabulary import placeholder

#: How often each word has each tag. Marked phrases count as the word ``<sonp>``.
TagCounts = Mapping[str, Mapping[str, int]]


def tag_counts(trees: Iterable[Tree]) -> dict[str, dict[str, int]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for tree in trees:
        for item, tag in zip(tree.items, tree.tags, strict=True):
            counts[OPEN if item[0] == OPEN else composed(item[-1])][tag] += 1
    return {word: dict(sorted(counts[word].items())) for word in sorted(counts)}


def word_counts(trees: Iterable[Tree]) -> dict[str, int]:
    counts = Counter(composed(word) for tree in trees for word in words_of(tree.items))
    return dict(sorted(counts.items()))


class Lexicon:
    """With the `dictionary`, a word that it lists takes only the tags it had in training.
    Punctuation always does. Any other word takes its `guesses` likeliest tags."""

    def __init__(
        self, words: Iterable[str], tagged: TagCounts, dictionary: bool, guesses: int
    ) -> None:
        self.tagged, self.dictionary, self.guesses = tagged, dictionary, guesses
        self.word_ids = {word: n for n, word in enumerate(words, BEGIN + 1)}
        tags = sorted({tag for counts in tagged.values() for tag in counts})
        self.tag_ids = {tag: n for n, tag in enumerate(tags, BEGIN + 1)}
        self.tag_names = dict(enumerate(tags, BEGIN + 1))
        self.by_spelling: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        for word in tagged.keys() - {OPEN}:
            for clue in _clues(word):
                self.by_spelling[clue].update(tagged[word].keys())
        self._tags_of_word = cache(self._choose_tags)

    def words(self, item: Item) -> tuple[int, ...]:
        return tuple(self.word_ids.get(composed(word), 0) for word in words_of([item]))

    def tags(self, item: Item) -> tuple[int, ...]:
        """A phrase goes by its last word, unless training had phrases."""
        marked = item[0] == OPEN and OPEN in self.tagged
        return self._tags_of_word(OPEN if marked else composed(words_of([item])[-1]))

    def _choose_tags(self, word: str) -> tuple[int, ...]:
        fixed = self.dictionary or word == OPEN or not any(map(str.isalnum, word))
        tags = self.tagged[word] if fixed and word in self.tagged else self._likeliest(word)
        return tuple(map(self.tag_ids.__getitem__, tags))

    def _likeliest(self, word: str) -> list[str]:
        """Each clue's counts are smoothed by those of the vaguer clues before it."""
        chance: dict[str, float] = {}
        evidence = (self.by_spelling.get(clue, Counter()) for clue in _clues(word))
        for counts in (*evidence, self.tagged.get(word, {})):
            total = sum(counts.values()) + 1
            chance = {t: (counts.get(t, 0) + chance.get(t, 0)) / total for t in {*chance, *counts}}
        ranked = sorted(chance, key=lambda tag: (-chance[tag], tag))
        return ranked[: self.guesses] or list(self.tag_ids)


def _clues(word: str) -> list[tuple[str, ...]]:
    """Nothing; then whether the word is a number or capitalised; then ever longer endings."""
    kind = placeholder(word)
    return [(), (kind,), *((kind, word[-n:]) for n in (1, 2, 3) if n < len(word))]
