"""A user's training text, checked once and kept as one string a sentence until it is numbered."""

import os
import random
from collections.abc import Iterable, Sequence

from wordorder.errors import InputError, located, warn
from wordorder.text.bags import Sentence, line_of, parse_each, split_tokens
from wordorder.text.everyday import Notation
from wordorder.text.files import FilePath, display_name, read_lines
from wordorder.text.numbered import NumberedText
from wordorder.text.vocabulary import MIN_COUNT, Vocabulary, frequent_words, topped_up

Text = FilePath | Iterable[Sentence]


def lines_of(text: Text, tokenize: bool = False) -> list[str]:
    """The sentences that have words, with a space between tokens."""
    if isinstance(text, str | os.PathLike):
        with located(display_name(text)):
            return lines_of(read_lines(text), tokenize)
    if not (lines := [line_of(s) for s in parse_each(text, Notation(tokenize).parse) if s]):
        raise InputError("there are no words in this text")
    warn_of_file_names(lines)
    return lines


def warn_of_file_names(lines: Sequence[object]) -> None:
    if all(isinstance(line, str) and os.path.isfile(line) for line in lines):  # noqa: PTH113
        warn(f"{lines[0]} is taken as a sentence; to learn from that file, give it without a list")


def training_and_validation(
    text: Text, valid: Text | None, tokenize: bool
) -> tuple[list[str], list[str]]:
    lines = lines_of(text, tokenize)
    if valid is not None:
        return lines, lines_of(valid, tokenize)
    if len(lines) < 100:  # too few to spare any
        return lines, lines
    held = set(random.Random(0).sample(range(len(lines)), min(len(lines) // 20, 2_000)))
    return [s for i, s in enumerate(lines) if i not in held], [lines[i] for i in sorted(held)]


def numbered(lines: Sequence[str], min_count: int) -> NumberedText:
    vocabulary = Vocabulary.keeping(frequent_words(map(split_tokens, lines), min_count))
    return NumberedText.of(map(split_tokens, lines), vocabulary)


def with_extra_text(
    own: Sequence[Sequence[str]],
    extra: Sequence[Sequence[str]],
    types: int,
    min_count: int = MIN_COUNT,
) -> NumberedText:
    """The `extra` sentences and then one's `own`, whose vocabulary is topped up to `types`."""
    vocabulary = Vocabulary.keeping(topped_up(frequent_words(own, min_count), extra, types))
    return NumberedText.of([*extra, *own], vocabulary)
