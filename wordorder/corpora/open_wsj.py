"""open-wsj: the Wall Street Journal text that NLTK distributes, as a word-ordering benchmark."""

from collections.abc import Sequence
from functools import cache

from wordorder.corpora.corpus import Corpus, Splits, Syntax
from wordorder.corpora.nltk_data import PACKAGES, read_package
from wordorder.corpora.treebanks.base_nps import chunk_rows, from_chunks, from_trees
from wordorder.corpora.treebanks.conll import sentences_of, trees_of
from wordorder.corpora.treebanks.trees import Tree

ARTICLES = {"train": range(1, 100), "valid": range(100, 130), "test": range(130, 200)}
#: The tags that the chunked text spells otherwise than the treebank does.
RESPELT = {"(": "-LRB-", ")": "-RRB-"}


def _read() -> Splits:
    files = read_package("treebank")
    splits = {
        split: [s for n in numbers for s in from_trees(files[f"combined/wsj_{n:04}.mrg"].decode())]
        for split, numbers in ARTICLES.items()
    }
    splits["train"] += from_chunks(_chunked_text())
    return splits


def _chunked_text() -> str:
    files = read_package("conll2000")
    return "\n\n".join(files[name].decode() for name in ("train.txt", "test.txt"))


@cache
def _trees(split: str) -> list[Tree]:
    files = read_package("dependency_treebank")
    texts = (files[f"wsj_{n:04}.dp"].decode() for n in ARTICLES[split])
    return trees_of([words for text in texts for words in sentences_of(text.splitlines())])


def _training_tags() -> list[Sequence[str]]:
    chunked = ([RESPELT.get(t, t) for _, t, _ in rows] for rows in chunk_rows(_chunked_text()))
    return [*(tree.tags for tree in _trees("train")), *chunked]


OPEN_WSJ = Corpus(
    "open-wsj",
    "5f1c1bd6ce7b519dd8104322ef2f6805faf203967f57ef060173eed030b248b2",
    _read,
    Syntax(PACKAGES["dependency_treebank"].digest, _trees, _training_tags),
)
