"""NLTK's English corpora, to stand in for Wikipedia."""

import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from wordorder.corpora.nltk_data import read_package
from wordorder.corpora.reuters import read_reuters
from wordorder.text.prose import split_sentences, tokenize, with_quotes_attached

Reader = Callable[[str], Iterable[str]]
PARAGRAPH_BREAK = re.compile(r"\n\s*\n")


def _wrapped(text: str) -> Iterator[str]:
    for paragraph in PARAGRAPH_BREAK.split(text):
        yield from split_sentences(re.sub(r"\b\d+:\d+ |_", "", paragraph))  # verses, italics


def _paragraph_lines(text: str) -> Iterator[str]:
    return (sentence for line in text.splitlines() for sentence in split_sentences(line))


def _sentence_lines(text: str) -> list[str]:
    return re.sub(r" ' (s|t|ll|re|ve)\b", r"'\1", text).splitlines()


def _tagged(mark: str) -> Reader:
    def read(text: str) -> Iterator[str]:
        for line in text.splitlines():
            sentence = " ".join(token.rpartition(mark)[0] for token in line.split())
            yield re.sub(r"([;?!]) \1", r"\1", sentence)  # Brown has these marks twice

    return read


READERS: dict[str, Reader] = {
    "abc": _paragraph_lines,
    "brown": _tagged("/"),
    "europarl_raw": _sentence_lines,
    "gutenberg": _wrapped,
    "masc_tagged": _tagged("_"),
    "movie_reviews": _sentence_lines,
    "state_union": _paragraph_lines,
}
CORPORA = (*READERS, "reuters")


def read_english(corpora: Sequence[str] = CORPORA) -> list[str]:
    """Their distinct sentences, tokenised, and shuffled so that no part is of one genre."""
    sentences = dict.fromkeys(" ".join(tokens) for name in corpora for tokens in _read(name))
    lines = list(filter(None, sentences))
    random.Random(0).shuffle(lines)
    return lines


def _read(name: str) -> Iterator[list[str]]:
    if name == "reuters":
        yield from read_reuters()
        return
    for file, content in read_package(name).items():
        if "wsj" not in file:  # MASC has articles that the tagging test uses
            text = content.decode("utf-8", "ignore")  # a few bytes are in older encodings
            yield from (tokenize(with_quotes_attached(s)) for s in READERS[name](text))
