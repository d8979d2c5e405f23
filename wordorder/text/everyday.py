"""Sentences as people type them: ordinary prose, or an exercise with a mark between its items."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from wordorder.errors import InputError
from wordorder.text.bags import (
    MARKERS,
    OPEN,
    Bag,
    Item,
    Sentence,
    generator_for,
    line_of,
    parse,
    shuffle_all,
    words_of,
)
from wordorder.text.ordinary import NO_SPACE_AFTER, NO_SPACE_BEFORE, ordinary_text

OPENING = re.compile(r"""``|["'`(\[{“‘„‚«»¿¡£€]|[A-Z]{0,2}\$(?=\d)""")
#: Matched against the word backwards.
CLOSING = re.compile(r"""''|\.{3}|["'.,;:!?%)\]}”’“‘«»…]""")
#: An apostrophe that starts a word, and opens no quotation.
ELISION = re.compile(r"(?i)['‘’](\d\ds?|em|tis|twas|til|cause|bout|n)\b")
#: What numbers an exercise.
LABEL = re.compile(r"\s*(\(?\d{1,3}[.)]\s+)")
CLITIC = re.compile(r"(?i)(?<=\w)(n['’]t|['’](s|re|ve|ll|d|m)?)$")
ABBREVIATION = re.compile(
    r"[A-HJ-Z]\.|([^\W\d]{1,2}\.){2,}|(Mrs?|Ms|Dr|Prof|St|Jr|Sr|Sen|Rep|Gov|Inc|Corp|Co|Ltd|etc|vs"
    r"|Jan|Feb|Aug|Sept|Oct|Nov|Dec)\."
)


@dataclass(frozen=True)
class Notation:
    """How a line is cut into items, and how items are put back together."""

    tokenize: bool = False
    separator: str | None = None
    #: Whether lines are in their true order, and so more likely prose than exercises.
    is_ordered: bool = field(default=False, repr=False)

    def __post_init__(self) -> None:
        if self.separator == "":
            raise InputError("the separator is empty")

    @property
    def mark(self) -> str:
        """A shell does not make a tab of ``'\\t'``."""
        return "\t" if self.separator == r"\t" else self.separator or ""

    def label(self, sentence: Sentence) -> str:
        """The number that an exercise starts with, if it has one. It is no part of the bag."""
        if not (self.mark and isinstance(sentence, str) and (found := LABEL.match(sentence))):
            return ""
        is_an_item = sentence[found.end(1) - 1 :].startswith(self.mark)
        rest = sentence[found.end() :]
        return "" if is_an_item or not rest or rest.startswith(self.mark) else found[1]

    def _cut(self, line: str) -> Sentence:
        """A mark within a word, as in *and/or*, is no cut where the others stand apart."""
        mark = self.mark
        pieces = re.split(rf"(?<!\S){re.escape(mark)}|{re.escape(mark)}(?!\S)", line)
        if mark not in line:
            return line
        if mark.strip() != mark or f" {mark} " not in line:
            is_prose = self.is_ordered and self.tokenize and line.count(mark) < line.count(" ")
            if is_prose and len(pieces) == 1 and mark.strip() == mark:
                return line
            pieces = line.split(mark)
        return [piece for piece in pieces if piece.strip()]

    def parse(self, sentence: Sentence) -> list[Item]:
        if isinstance(sentence, str) and self.mark:
            sentence = self._cut(sentence.replace(self.label(sentence), "", 1))
        items = parse(sentence)
        if not self.tokenize:
            return items
        quotes = _Quotes(alternate=words_of(items).count("'") % 2 == 0)
        tokenized: list[Item] = []
        for item in items:
            parts = [part for word in item for part in _parts(word, quotes)]
            is_loose = isinstance(sentence, str) and item[0] != OPEN
            tokenized += parts if is_loose else [tuple(token for part in parts for token in part)]
        return tokenized

    def item(self, item: Item) -> str:
        return self.sentence([item])

    def items(self, items: Iterable[Item]) -> list[str]:
        return list(map(self.item if self.tokenize else " ".join, items))

    def sentence(self, items: Iterable[Item]) -> str:
        if not self.tokenize:
            return line_of(items)
        return ordinary_text(words_of(items)).lstrip(" ")

    def shuffled(self, bags: Sequence[Bag], seed: int) -> list[list[Item]]:
        """An exercise is never its own answer. A benchmark's shuffle may be."""
        shuffled = shuffle_all(bags, seed)
        for bag, items in zip(bags, shuffled, strict=True) if self.tokenize or self.mark else ():
            generator, answer = generator_for(bag, seed), list(map(self.shuffled_item, bag))
            while len(set(answer)) > 1 and list(map(self.shuffled_item, items)) == answer:
                generator.shuffle(items)
        return shuffled

    def exercise(self, items: Iterable[Item]) -> str:
        """Items in no order, written so that `parse` finds them again."""
        mark = self.mark or " "
        between = f" {mark.strip()} " if mark.strip() else mark
        return between.join(self.shuffled_item(item) for item in items)

    def shuffled_item(self, item: Item) -> str:
        if not self.tokenize:
            return " ".join(item)
        return f"{item[0]} {self.item(item)} {item[-1]}" if item[0] == OPEN else self.item(item)


@dataclass
class _Quotes:
    """The quotations that are open so far in a line."""

    alternate: bool  # whether its lone single quotes come in pairs
    lone: set[str] = field(default_factory=set)
    single: bool = False

    def of_lone(self, mark: str) -> str:
        self.lone ^= {mark}
        opens = mark in self.lone and (mark == '"' or self.alternate)
        return {'"': ("''", "``"), "'": ("'", "`")}[mark][opens]


def _parts(word: str, quotes: _Quotes) -> list[Item]:
    """Punctuation at either end comes loose. The inside is never cut, so the user's words come
    back whole: *didn't* is one item, which a model reads as *did n't*."""
    if word in ('"', "'"):
        return [(quotes.of_lone(word),)]
    if word in MARKERS or NO_SPACE_BEFORE.fullmatch(word) or NO_SPACE_AFTER.fullmatch(word):
        return [(word,)]
    before, after, start, backwards, cut = [], [], 0, word[::-1], 0
    while not ELISION.match(word, start) and (mark := OPENING.match(word, start)):
        before.append({'"': "``", "'": "`"}.get(mark[0], mark[0]))
        quotes.single |= mark[0] in "'‘`"
        start = mark.end()
    while mark := CLOSING.match(backwards, cut, len(word) - start):
        if ABBREVIATION.fullmatch(word, start, len(word) - cut):
            break
        if mark[0] in "'’":
            if not quotes.single and backwards[mark.end() : mark.end() + 1].isalpha():
                break
            quotes.single = False
        after.append("''" if mark[0] == '"' else mark[0])
        cut = mark.end()
    inside = word[start : len(word) - cut].strip()
    clitic = CLITIC.search(inside)
    tokens = (inside[: clitic.start()], clitic[0]) if clitic else (inside,)
    if inside in MARKERS:
        return [(word,)]
    return [*zip(before), *[tokens] * bool(inside), *zip(reversed(after))]
