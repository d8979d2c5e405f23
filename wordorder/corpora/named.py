"""The corpora that have names: open-wsj, and the user's own Penn Treebank."""

import re
from pathlib import Path

from wordorder.corpora.base_nps import from_trees
from wordorder.corpora.corpus import Corpus, Splits
from wordorder.corpora.open_wsj import OPEN_WSJ
from wordorder.errors import DataError, InputError
from wordorder.text.bags import Item
from wordorder.text.files import FilePath, read_lines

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
    return Corpus.of(name, _read_treebank(Path(source)))


def write_corpus(name: str, folder: FilePath, source: FilePath | None = None) -> Path:
    """Write the 16 files of ``open-wsj``, or of ``ptb`` from the Treebank-3 under `source`."""
    load_corpus(name, source).write(folder)
    return Path(folder)


def _read_treebank(source: Path) -> Splits:
    paths = {path.name.lower(): path for path in sorted(source.rglob("*"))}

    def section(number: int) -> list[list[Item]]:
        names = [name for name in sorted(paths) if re.fullmatch(rf"wsj_{number:02}\d\d\.mrg", name)]
        if not names:
            raise DataError(f"section {number:02} is missing: no wsj_{number:02}NN.mrg", source)
        return [sentence for name in names for sentence in _read_trees(paths[name])]

    return {
        split: [sentence for number in numbers for sentence in section(number)]
        for split, numbers in PTB_SECTIONS.items()
    }


def _read_trees(path: Path) -> list[list[Item]]:
    text = "\n".join(read_lines(path))
    try:
        return from_trees(text)
    except (ValueError, AttributeError, IndexError):
        raise DataError("is not a file of well-formed bracketed trees", path) from None
