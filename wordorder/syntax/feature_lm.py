"""The n-gram model behind the linearizer's language-model features."""

from collections.abc import Sequence
from functools import cache

from wordorder.errors import muted
from wordorder.lm.ngram.kneser_ney import estimate
from wordorder.lm.ngram.trie import Trie
from wordorder.lm.ngram.trie_building import build_trie
from wordorder.text.numbered import NumberedText
from wordorder.text.vocabulary import Vocabulary, frequent_words

ORDER, FOLDS = 4, 5
Text = Sequence[Sequence[str]]


class FeatureLM:
    def __init__(self, words: Sequence[str], trie: Trie) -> None:
        self.words, self.trie = words, trie
        self.ids = {word: number for number, word in enumerate(words)}
        self.vocabulary = Vocabulary(self.ids, placeholders=True)

    @classmethod
    def of(cls, text: Text) -> "FeatureLM":
        text = text or [["."]]
        numbered = NumberedText.of(text, Vocabulary.keeping(frequent_words(text)))
        with muted():  # rough discounts do not matter to a binned score
            return cls(numbered.words, build_trie(estimate(numbered, ORDER)))

    def encode(self, words: Sequence[str]) -> tuple[int, ...]:
        return tuple(self.ids[self.vocabulary.word(word)] for word in words)


@cache
def no_lm() -> Trie:
    """Compiled code needs a trie of the right type even where it reads none."""
    return FeatureLM.of([]).trie


def held_out(sentences: Text, extra: Text) -> list[FeatureLM]:
    """For each sentence, a model of all the text but the sentence's fold, and copies of that.

    A model that had seen the sentence would all but give its order away, and the perceptron
    would learn to trust it far more than it deserves on new text.
    """
    models = []
    for fold in range(FOLDS):
        part = sentences[fold * len(sentences) // FOLDS : (fold + 1) * len(sentences) // FOLDS]
        unseen = set(map(tuple, part))
        rest = [sentence for sentence in (*extra, *sentences) if tuple(sentence) not in unseen]
        models += [FeatureLM.of(rest)] * len(part)
    return models
