"""Five languages of NLTK's Universal Treebanks, cut to one size and one range of lengths."""

import math
import random
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import islice

from wordorder.corpora.corpus import Corpus
from wordorder.corpora.folder import of_dependencies
from wordorder.corpora.nltk_data import read_package
from wordorder.corpora.treebanks.conll import Word, sentences_of

#: Those that have the same annotation, in which content words are the heads.
LANGUAGES = {"French": "fr", "Spanish": "es", "Swedish": "sv", "German": "de", "Finnish": "fi"}
LENGTHS = range(8, 26)


@cache
def read_language(language: str, training: int, held_out: int) -> Corpus:
    """Random sentences of the training and development files. Finnish's test file repeats its
    training file, so no language's is used."""
    blocks = _blocks(language)
    random.Random(0).shuffle(blocks)
    sentences = _distinct(blocks)
    sizes = {"test": held_out, "valid": held_out, "train": training}
    splits = {split: list(islice(sentences, size)) for split, size in sizes.items()}
    return of_dependencies(f"universal-{LANGUAGES[language]}", splits)


@cache
def direction_entropy(language: str) -> float:
    """Bits of doubt as to which side of its head a word is on, given their relation and both
    their tags (Futrell et al., 2015). Punctuation does not count."""
    arcs: Counter[tuple[tuple[str, ...], bool]] = Counter()
    for block in _blocks(language):
        rows = [line.split("\t") for line in block.splitlines()]
        for place, (_, _, _, tag, _, _, head, relation, *_) in enumerate(rows, 1):
            if head != "0" and tag != ".":
                arcs[(relation, tag, rows[int(head) - 1][3]), place < int(head)] += 1
    bits = (n * math.log2(1 + arcs[kind, not side] / n) for (kind, side), n in arcs.items())
    return sum(bits) / arcs.total()


def _blocks(language: str) -> list[str]:
    files, code = _files(), LANGUAGES[language]
    texts = (files[f"ch/{code}/{code}-universal-ch-{part}.conll"] for part in ("train", "dev"))
    return re.split(r"\n\s*\n", b"\n\n".join(texts).decode().strip())


@cache
def _files() -> dict[str, bytes]:
    return read_package("universal_treebanks_v20")


def _distinct(blocks: list[str]) -> Iterator[list[Word]]:
    seen = set()
    for lines in map(str.splitlines, blocks):
        if len(lines) in LENGTHS:
            (words,) = sentences_of(lines)
            if (text := tuple(word.item for word in words)) not in seen:
                seen.add(text)
                yield words
