"""Sentences of 4 to 12 words, such as a visitor types or a teacher sets.

A language model wrote them for this book. They are not a sample of what people say.
"""

from functools import cache
from pathlib import Path

from wordorder.corpora.corpus import SHUFFLE_SEED, digest_of
from wordorder.text.bags import Item, line_of, read_bags, shuffle_all
from wordorder.text.everyday import Notation


@cache
def everyday(split: str, kind: str = "gold") -> list[list[Item]]:
    """The ``valid`` or ``test`` ones as ``--tokenize`` reads them, ``gold`` or ``shuffled``."""
    if kind == "shuffled":
        return shuffle_all(everyday(split), SHUFFLE_SEED)
    return read_bags(Path(__file__).with_name(f"everyday.{split}.txt"), Notation(True).parse)


def everyday_digest(split: str) -> str:
    return digest_of({split: "\n".join(map(line_of, everyday(split))).encode()})
