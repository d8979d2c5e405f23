"""The corpus that a user asks for: open-wsj, her own Penn Treebank, or a folder of her own."""

from pathlib import Path

from wordorder.corpora.corpus import Corpus
from wordorder.corpora.folder import read_folder
from wordorder.corpora.open_wsj import OPEN_WSJ
from wordorder.corpora.ptb import read_ptb
from wordorder.errors import DataError, InputError, warn
from wordorder.text.bags import words_of
from wordorder.text.files import FilePath

#: Any corpus repeats a few short sentences.
MOST_OVERLAP = 0.1


def load_corpus(
    name: FilePath,
    source: FilePath | None = None,
    trees: FilePath | None = None,
    drop_words: bool = True,
) -> Corpus:
    if name == "ptb":
        if not source:
            raise DataError("the Penn Treebank is licensed: give the folder of your copy as source")
        return read_ptb(source, trees, drop_words)
    if source or trees or not drop_words:
        raise InputError(f"a source, its trees and its dropped words are for ptb, not for {name}")
    if name == "open-wsj":
        return OPEN_WSJ
    if not Path(name).is_dir():
        raise InputError(f"the corpus must be open-wsj, ptb or a folder, not {str(name)!r}")
    _warn_of_overlap(corpus := read_folder(name))
    return corpus


def _warn_of_overlap(corpus: Corpus) -> None:
    splits = {split: [tuple(words_of(s)) for s in each] for split, each in corpus.read().items()}
    seen = set(splits["train"])
    for split, name in (("valid", "validation"), ("test", "test")):
        copies, count = sum(sentence in seen for sentence in splits[split]), len(splits[split])
        if copies > MOST_OVERLAP * count:
            warn(f"{copies:,} of the {count:,} {name} sentences are in the training text too")
