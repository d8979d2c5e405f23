"""The files of the user's own Treebank-3."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from wordorder.errors import DataError
from wordorder.text.files import read_lines

Sentence = TypeVar("Sentence")


def read_sections(
    source: Path, splits: Mapping[str, range], parse: Callable[[str], list[Sentence]]
) -> dict[str, list[Sentence]]:
    """What `parse` makes of the bracketed trees in each split's sections."""
    paths = {path.name.lower(): path for path in sorted(source.rglob("*"))}

    def section(number: int) -> list[Sentence]:
        names = [name for name in sorted(paths) if re.fullmatch(rf"wsj_{number:02}\d\d\.mrg", name)]
        if not names:
            raise DataError(f"section {number:02} is missing: no wsj_{number:02}NN.mrg", source)
        return [sentence for name in names for sentence in file(paths[name])]

    def file(path: Path) -> list[Sentence]:
        text = "\n".join(read_lines(path))
        try:
            return parse(text)
        except (ValueError, AttributeError, IndexError):
            raise DataError("is not a file of well-formed bracketed trees", path) from None

    return {
        split: [sentence for number in numbers for sentence in section(number)]
        for split, numbers in splits.items()
    }
