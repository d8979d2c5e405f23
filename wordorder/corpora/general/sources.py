"""NLTK's corpora as tokenised sentences of plain modern English, with conversation among them."""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from wordorder.corpora.english import READERS
from wordorder.corpora.fiction import GENRES
from wordorder.corpora.nltk_data import read_package
from wordorder.corpora.reuters import read_reuters
from wordorder.text.prose import split_sentences, tokenize, with_quotes_attached

Tokens = list[str]
#: Brown's fiction and humour, MASC's articles from the treebank, verse, and old English.
LEFT_OUT = re.compile(rf"^({'|'.join(GENRES)}|cr)\d|wsj|bible|blake|milton|shakespeare|whitman")
FILLER = re.compile(r"(?i)\b(uh-huh|uh|um|you know),? ")
#: A broken word or sentence, a stray label, or a word said twice.
STUMBLE = re.compile(r"(?i)-[, ]|\d:|\bu[hm]\b|\b([\w']+), \1\b")
SUBJECT = re.compile(r"(?i)(I|you|he|she|it|we|they|there|this|these|don't|please)\b")
#: FrameNet opens a quotation with one mark, and closes it with two.
FRAMENET_TOKENS = {"`": "``", '"': "''", "(": "-LRB-", ")": "-RRB-"}
QUOTATION = re.compile(r"`` ([A-Z](?:(?!``|'').)*) ([.,?!]) ''")


def _texts(package: str) -> Iterator[tuple[str, str]]:
    for name, content in sorted(read_package(package).items()):
        if not LEFT_OUT.search(name):
            # A few bytes are in older encodings.
            yield name, content.decode("utf-8", "ignore").replace("’", "'")


def _prose(package: str, read: Callable[[str], Iterable[str]]) -> Iterator[Tokens]:
    for _, text in _texts(package):
        yield from (tokenize(with_quotes_attached(sentence)) for sentence in read(text))


def _turns(text: str) -> Iterator[str]:
    """Each line is ``SPEAKER: what was said``, perhaps with stage directions."""
    for line in text.splitlines():
        said = FILLER.sub("", re.sub(r"\[.*?\]", "", line.partition(": ")[2]))
        fluent = (s for s in split_sentences(said) if s.endswith((".", "?", "!")))
        yield from (s[0].upper() + s[1:] for s in fluent if not STUMBLE.search(s))


def _questions(text: str) -> Iterator[str]:
    return (line.partition(" ")[2] for line in text.splitlines())


def _wordnet() -> Iterator[Tokens]:
    """Its examples have no capital or full stop, and many of nouns and adjectives are phrases."""
    for name, text in _texts("wordnet"):
        for example in re.findall(r'; "([^"\n]+)"', text):
            if name.endswith(("verb", "adv")) or SUBJECT.match(example) or example[0].isupper():
                example = example[0].upper() + example[1:] + "." * example[-1].isalnum()
            yield tokenize(example)


def _framenet() -> Iterator[Tokens]:
    for _, text in _texts("framenet_v17"):
        for sentence in re.findall("<text>([^<]*)</text>", text):
            yield [FRAMENET_TOKENS.get(token, token) for token in html.unescape(sentence).split()]


PROSE = {name: READERS[name] for name in READERS if name != "movie_reviews"}  # all in lower case
PROSE |= {"qc": _questions, "switchboard": _turns, "webtext": _turns}
SOURCES: dict[str, Callable[[], Iterable[Tokens]]] = {
    **{name: partial(_prose, name, read) for name, read in PROSE.items()},
    "framenet_v17": _framenet,
    "reuters": read_reuters,
    "wordnet": _wordnet,
}


def quoted(sentence: Tokens) -> Iterator[Tokens]:
    """What is said in it, as sentences of their own."""
    for words, mark in QUOTATION.findall(" ".join(sentence)):
        if "." not in (tokens := words.split()):
            yield [*tokens, "." if mark == "," else mark]
