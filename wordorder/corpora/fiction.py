"""Sentences that are not news: the fiction of the Brown corpus."""

from functools import cache

from wordorder.corpora.corpus import SHUFFLE_SEED, evenly_spaced
from wordorder.corpora.english import READERS
from wordorder.corpora.nltk_data import read_package
from wordorder.text.bags import Item, shuffle_all
from wordorder.text.prose import tokenize, with_quotes_attached

#: How Brown's files of general, mystery, science, adventure and romantic fiction begin.
GENRES = ("ck", "cl", "cm", "cn", "cp")
SENTENCES, LENGTHS = 300, range(5, 41)


@cache
def fiction(kind: str = "gold") -> list[list[Item]]:
    """Evenly spaced sentences as bags of loose words, either ``gold`` or ``shuffled``."""
    if kind == "shuffled":
        return shuffle_all(fiction(), SHUFFLE_SEED)
    return evenly_spaced([s for s in all_fiction() if len(s) in LENGTHS], SENTENCES)


def all_fiction() -> list[list[Item]]:
    files = sorted(read_package("brown").items())
    texts = (text.decode() for name, text in files if name.rpartition("/")[2].startswith(GENRES))
    lines = [line for text in texts for line in READERS["brown"](text) if line]
    return [list(zip(tokenize(with_quotes_attached(line)))) for line in lines]
