"""The corpora that have names: open-wsj, and the user's own Penn Treebank."""

from pathlib import Path

from wordorder.corpora.base_nps import from_trees
from wordorder.corpora.corpus import Corpus
from wordorder.corpora.open_wsj import OPEN_WSJ
from wordorder.corpora.treebank import read_sections
from wordorder.errors import DataError, InputError
from wordorder.text.files import FilePath

PTB_SECTIONS = {"train": range(2, 22), "valid": range(22, 23), "test": range(23, 24)}


def load_corpus(name: str, source: FilePath | None = None) -> Corpus:
    if name == "open-wsj":
        if source:
            raise InputError("open-wsj takes no source; set NLTK_DATA to use your copy of NLTK's")
        return OPEN_WSJ
    if name != "ptb":
        raise InputError(f"the corpus must be open-wsj or ptb, not {name!r}")
    if not source:
        raise DataError("the Penn Treebank is licensed: give the folder of your copy as source")
    return Corpus.of(name, read_sections(Path(source), PTB_SECTIONS, from_trees))


def write_corpus(name: str, folder: FilePath, source: FilePath | None = None) -> Path:
    """Write the 16 files of ``open-wsj``, or of ``ptb`` from the Treebank-3 under `source`."""
    load_corpus(name, source).write(folder)
    return Path(folder)
