"""Sentences with gold part-of-speech tags, split for the tagging test."""

from typing import NamedTuple

from wordorder.corpora.nltk_data import read_package
from wordorder.corpora.treebanks.articles import read_sections
from wordorder.corpora.treebanks.brackets import read_brackets, tagged_words
from wordorder.text.files import FilePath

Tagged = list[tuple[str, str]]
PTB_SECTIONS = {"train": range(19), "valid": range(19, 22), "test": range(22, 25)}
FOLDS = 5


class Fold(NamedTuple):
    train: list[Tagged]
    valid: list[Tagged]
    test: list[Tagged]


def tagging_folds(source: FilePath | None = None) -> list[Fold]:
    """The paper's one split of the Treebank-3 under `source`; or else NLTK's sample, in which
    every article is tested once."""
    if source:
        return [Fold(**read_sections(source, PTB_SECTIONS, _tagged))]
    articles = [_tagged(content.decode()) for content in read_package("treebank").values()]
    folds = [Fold([], [], []) for _ in range(FOLDS)]
    for n, article in enumerate(articles):
        for k, (train, valid, test) in enumerate(folds):
            turn = (n - k) % (2 * FOLDS)
            (test if turn % FOLDS == 0 else valid if turn == 1 else train).extend(article)
    return folds


def _tagged(text: str) -> list[Tagged]:
    return list(filter(None, map(tagged_words, read_brackets(text))))
