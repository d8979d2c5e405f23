"""Sentences as lists of items. An item is a word, or a phrase that moves as a whole."""

import random
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from wordorder.errors import InputError, located
from wordorder.text.files import FilePath, display_name, read_lines

OPEN, CLOSE = "<sonp>", "<eonp>"
MARKERS = frozenset({OPEN, CLOSE})
#: Checked before a line is split, as its items take twenty times its memory.
MAX_CHARACTERS = 1_000_000
#: Holds together a treebank's word that has spaces in it. Pasted text is full of no-break spaces,
#: so those hold together only a number, such as a French 10 000.
JOINER = "\N{FIGURE SPACE}"
TOKEN = re.compile(rf"\S+(?:(?:{JOINER}|(?<=\d)[\xa0\u202f](?=\d\d\d(?!\d)))\S+)*")
CONLL_ROW = re.compile(r"\d+\t([^\t]+\t){5}\d+\t[^\t]+\t[^\t]+\t[^\t]+")

#: The tokens of one item, markers included: ``("<sonp>", "the", "dog", "<eonp>")``.
Item = tuple[str, ...]
Bag = Sequence[Item]
#: What users pass: a line of text, or its items, each a string or a sequence of tokens.
Sentence = str | Iterable[str | Sequence[str]]
Reader = Callable[[Sentence], list[Item]]


def split_tokens(text: str) -> list[str]:
    return text.split() if text.isascii() else TOKEN.findall(text)


def parse(sentence: Sentence) -> list[Item]:
    """Split a sentence into items. In a list, an element of several words is one item."""
    if isinstance(sentence, str) and OPEN not in sentence and CLOSE not in sentence:
        return list(zip(split_tokens(sentence)))  # as below, without a step for each word
    items: list[Item] = []
    phrase: list[str] = []
    for piece in _pieces(sentence):
        if piece == (OPEN,):
            if phrase:
                raise InputError(f"{OPEN} inside a phrase; phrases cannot nest")
            phrase = [OPEN]
        elif piece == (CLOSE,):
            if len(phrase) < 2:
                raise InputError("an empty phrase" if phrase else f"{CLOSE} without {OPEN}")
            items.append((*phrase, CLOSE))
            phrase = []
        elif phrase:
            phrase += piece
        else:
            items.append(piece)
    if phrase:
        raise InputError(f"{OPEN} without {CLOSE}")
    return items


def _pieces(sentence: Sentence) -> Iterable[Item]:
    if isinstance(sentence, str):
        return zip(split_tokens(sentence))
    if not isinstance(sentence, Iterable):
        raise InputError(f"a sentence must be text or a list, not {type(sentence).__name__}")
    pieces: list[Item] = []
    for element in sentence:
        try:
            tokens = tuple(split_tokens(element if isinstance(element, str) else " ".join(element)))
        except TypeError:
            raise InputError(f"the item {element!r} is not text") from None
        if not tokens:
            raise InputError("an empty item")
        pieces += [tokens] if MARKERS.isdisjoint(tokens) else zip(tokens)
    return pieces


def parse_all(sentences: Iterable[Sentence], read: Reader = parse) -> list[list[Item]]:
    return list(parse_each(sentences, read))


def parse_each(sentences: Iterable[Sentence], read: Reader = parse) -> Iterator[list[Item]]:
    """Parse sentences, naming the line of the first bad one."""
    if isinstance(sentences, str) or not isinstance(sentences, Iterable):
        given = "one string" if isinstance(sentences, str) else type(sentences).__name__
        raise InputError(f"expected a list of sentences, but got {given}")
    for line, sentence in enumerate(sentences, 1):
        try:
            if isinstance(sentence, str):
                _check_line(sentence)
            bag = read(sentence)
        except InputError as error:
            error.line = line
            raise
        yield bag


def _check_line(line: str) -> None:
    if len(line) > MAX_CHARACTERS:
        raise InputError(
            f"the limit is {MAX_CHARACTERS:,} characters a line; is this one sentence?"
        )
    check_not_a_tree(line)


def check_not_a_tree(line: str) -> None:
    if "\t" in line and CONLL_ROW.fullmatch(line):
        raise InputError(
            "this is a row of a CoNLL-U or CoNLL-X treebank, not a sentence; `wordorder data` "
            "writes the sentences of a folder of such files"
        )


def read_bags(path: FilePath, read: Reader = parse) -> list[list[Item]]:
    with located(display_name(path)):
        return parse_all(read_lines(path), read)


def without_spare_blanks(*texts: list[list[Item]]) -> list[list[list[Item]]]:
    """Texts that go line by line, less any blank lines that some have after the shortest ends."""
    end = min(map(len, texts))
    return [text if any(text[end:]) else text[:end] for text in texts]


def tokens_of(items: Iterable[Item]) -> list[str]:
    return [*chain.from_iterable(items)]


def in_order(bag: Bag, indices: Iterable[int]) -> list[Item]:
    return [bag[i] for i in indices]


def words_of(items: Iterable[Item]) -> list[str]:
    """The tokens without phrase markers."""
    return [token for item in items for token in item if token not in MARKERS]


def item_of_each_word(items: Iterable[Item]) -> list[int]:
    return [n for n, item in enumerate(items) for token in item if token not in MARKERS]


def line_of(items: Iterable[Item]) -> str:
    return " ".join(tokens_of(items))


def composed(text: str) -> str:
    """One spelling for accents that Unicode can write in two ways."""
    return unicodedata.normalize("NFC", text)


def plain_lines(sentences: Iterable[Bag]) -> list[str]:
    """As outputs are compared with references: without phrase markers, and with accents alike."""
    return [composed(" ".join(words_of(sentence))) for sentence in sentences]


def canonical_order(bag: Bag) -> list[int]:
    """The bag's indices in an order that says nothing about how the items arrived."""
    keys: list[Any] = list(map(" ".join, bag))
    if not "".join(keys).isascii():
        keys = [(composed(text), text) for text in keys]
    return sorted(range(len(bag)), key=keys.__getitem__)


def generator_for(canonical_bag: Bag, seed: int) -> random.Random:
    """Randomness that depends on this bag and the seed, and on no other sentence."""
    text = composed("\n".join(map(" ".join, canonical_bag)))
    return random.Random(f"{seed}\n{text}".encode(errors="surrogatepass"))


def shuffle_all(bags: Iterable[Bag], seed: int) -> list[list[Item]]:
    """Shuffle each sentence's items, with one random stream for the whole text."""
    generator = random.Random(seed)
    shuffled = [list(bag) for bag in bags]
    for bag in shuffled:
        generator.shuffle(bag)
    return shuffled
