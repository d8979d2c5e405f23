"""Ordinary English text as sentences of treebank tokens."""

import re
from functools import cache
from typing import Any

#: A full stop after a capital is more often an abbreviation than the end of a sentence.
SENTENCE_BREAK = re.compile(r'(?:(?<=[a-z\d]{2}[.?!])|(?<=[.?!]"))\s+(?="?[A-Z])')
TITLE = re.compile(r"\b(Mrs|Sen|Rep|Gov)\.$")
SPACED_QUOTATION = re.compile(r'(?<!\S)" ([^"]*) "(?!\S)')


def split_sentences(paragraph: str) -> list[str]:
    sentences: list[str] = []
    for piece in SENTENCE_BREAK.split(" ".join(paragraph.split())):
        if sentences and TITLE.search(sentences[-1]):
            sentences[-1] += f" {piece}"
        else:
            sentences.append(piece)
    return sentences


def with_quotes_attached(text: str) -> str:
    """In text that has spaces between its tokens, `tokenize` would take every quote to open."""
    return re.sub(r" ''(?!\S)", "''", SPACED_QUOTATION.sub(r'"\1"', text))


def tokenize(sentence: str) -> list[str]:
    return list(_tokenizer().tokenize(sentence, convert_parentheses=True))


@cache
def _tokenizer() -> Any:
    from nltk.tokenize import NLTKWordTokenizer

    return NLTKWordTokenizer()
