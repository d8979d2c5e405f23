"""The data that a user brings to the notebooks, and how her treebank compares with the authors'."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from wordorder.corpora.corpus import SPLITS, Corpus
from wordorder.corpora.named import load_corpus
from wordorder.errors import InputError, warn
from wordorder.experiments.runs.scores import Score, published
from wordorder.text.files import FilePath

#: The table of the figures that the authors' code gives for checking a run.
CHECKS = "schmaltz-checks"


@dataclass(frozen=True)
class Data:
    """Whatever is left empty is the profile's own.

    `corpus` is ``open-wsj``, ``ptb``, or a folder of text or CoNLL-U. For ``ptb``, `source` is the
    folder of Treebank-3 or of the authors' files, `trees` holds CoNLL or ZGen files for its heads,
    and `drop_words` loses the few words that the authors' preprocessing does.
    """

    corpus: str = ""
    source: str = ""
    trees: str = ""
    drop_words: bool = True
    gigaword: str = ""  # a file of extra text
    wikipedia: str = ""  # a file of text for word vectors

    def __post_init__(self) -> None:
        if not isinstance(self.drop_words, bool):
            raise InputError(f"drop_words must be True or False, not {self.drop_words!r}")

    def load(self, default: str) -> Corpus:
        return load_corpus(self.corpus or default, self.source, self.trees, self.drop_words)


def write_corpus(
    name: FilePath, folder: FilePath, source: FilePath | None = None, *, drop_words: bool = True
) -> Path:
    """Write the 16 files of ``open-wsj``, of a folder of text or CoNLL-U, or of ``ptb``.

    For ``ptb``, `source` is the folder of Treebank-3 or of the authors' files. `drop_words` loses
    the few words that their preprocessing does, and a warning names any count unlike theirs.
    """
    corpus = load_corpus(name, source, drop_words=drop_words)
    corpus.write(folder)
    odd = [s for s in counts(corpus) if s.value != published(s)] if name == "ptb" else []
    if odd:
        each = (f"{s.split} {s.metric} {s.value:,.0f} for {published(s):,.0f}" for s in odd)
        warn(f"these counts are not the authors': {'; '.join(each)}")
    return Path(folder)


def counts(corpus: Corpus) -> Iterator[Score]:
    for split in SPLITS:
        sizes = corpus.sizes(split)
        for metric, count in sizes.items():
            yield Score(
                CHECKS, "", "", corpus.name, split, sizes["sentences"], metric, float(count)
            )
