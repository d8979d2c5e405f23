"""open-wsj: the Wall Street Journal text that NLTK distributes, as a word-ordering benchmark."""

from wordorder.corpora.base_nps import from_chunks, from_trees
from wordorder.corpora.corpus import Corpus, Splits
from wordorder.corpora.nltk_data import read_package
from wordorder.text.bags import Item


def _read() -> Splits:
    trees, chunks = read_package("treebank"), read_package("conll2000")

    def articles(first: int, last: int) -> list[list[Item]]:
        texts = (trees[f"combined/wsj_{n:04}.mrg"].decode() for n in range(first, last + 1))
        return [sentence for text in texts for sentence in from_trees(text)]

    chunked = from_chunks(chunks["train.txt"].decode()) + from_chunks(chunks["test.txt"].decode())
    return {
        "train": articles(1, 99) + chunked,
        "valid": articles(100, 129),
        "test": articles(130, 199),
    }


OPEN_WSJ = Corpus(
    "open-wsj", "5f1c1bd6ce7b519dd8104322ef2f6805faf203967f57ef060173eed030b248b2", _read
)
