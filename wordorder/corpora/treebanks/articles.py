"""The files of the user's own Treebank-3."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from wordorder.errors import DataError, InputError, located
from wordorder.text.files import FilePath, files_under, read_lines


def articles(source: FilePath) -> dict[int, Path]:
    """The Wall Street Journal's parsed files, by number, at any depth and in either case."""
    names = (
        (re.match(r"wsj_(\d{4})\.mrg(\.gz)?$", f.name.lower()), f) for f in files_under(source)
    )
    return dict(sorted((int(name[1]), file) for name, file in names if name))


def read_sections[Sentence](
    source: FilePath, splits: Mapping[str, range], parse: Callable[[str], list[Sentence]]
) -> dict[str, list[Sentence]]:
    """What `parse` makes of the bracketed trees in each split's sections."""
    files = articles(source)
    present = {number // 100 for number in files}
    if missing := [n for sections in splits.values() for n in sections if n not in present]:
        raise DataError(f"section {missing[0]:02} is missing: no wsj_{missing[0]:02}NN.mrg", source)

    def read(file: Path) -> list[Sentence]:
        with located(file):
            if not (sentences := parse("\n".join(read_lines(file)))):
                raise InputError("there are no trees in this file")
        return sentences

    return {
        split: [
            s for number, file in files.items() if number // 100 in sections for s in read(file)
        ]
        for split, sections in splits.items()
    }
