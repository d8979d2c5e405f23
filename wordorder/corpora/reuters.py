"""NLTK's Reuters newswire, tokenised and spelt like the treebank, to stand in for Gigaword."""

import html
import re
from collections.abc import Iterator

from wordorder.corpora.nltk_data import read_package

#: A full stop after a capital is more often an abbreviation than the end of a sentence.
SENTENCE_BREAK = re.compile(r'(?:(?<=[a-z\d]{2}[.?!])|(?<=[.?!]"))\s+(?="?[A-Z])')
TITLE = re.compile(r"\b(Mrs|Sen|Rep|Gov)\.$")
HOUSE_STYLE = [
    (r"\s*<[^>a-z]*>", ""),  # ticker symbols
    (r"[<>]", ""),
    (r"\bmln\b", "million"),
    (r"\bpct\b", "%"),
    (r"\bcts\b", "cents"),
    (r"\bstg\b", "pounds"),
    (r"\b(\d[\d.,]*(?: [mb]illion)?) dlrs?\b", r"$\1"),
    (r"\bdlr(s?)\b", r"dollar\1"),
    (r"\b(Inc|Corp|Co|Ltd)\b(?!\.|-)", r"\1."),
]


def read_reuters() -> list[list[str]]:
    """Its distinct sentences of running text: no headlines and no tables."""
    from nltk.tokenize import NLTKWordTokenizer

    tokenizer = NLTKWordTokenizer()
    articles = (content.decode("latin-1") for content in read_package("reuters").values())
    texts = dict.fromkeys(sentence for article in articles for sentence in sentences_of(article))
    tokenised = (tokenizer.tokenize(text, convert_parentheses=True) for text in texts)
    return [tokens for tokens in tokenised if _is_prose(tokens)]


def sentences_of(article: str) -> Iterator[str]:
    _headline, _, body = html.unescape(article).partition("\n")
    for paragraph in re.split(r"\n {4,}", body):
        sentences: list[str] = []
        for piece in SENTENCE_BREAK.split(" ".join(paragraph.split())):
            if sentences and TITLE.search(sentences[-1]):
                sentences[-1] += f" {piece}"
            else:
                sentences.append(piece)
        yield from map(_respelt, sentences)


def _respelt(sentence: str) -> str:
    for pattern, replacement in HOUSE_STYLE:
        sentence = re.sub(pattern, replacement, sentence)
    return sentence


def _is_prose(tokens: list[str]) -> bool:
    words = sum(token.islower() for token in tokens)
    ends_well = bool({".", "?", "!"} & set(tokens[-2:]))
    return 4 <= len(tokens) <= 100 and ends_well and 3 * words >= len(tokens) and "vs" not in tokens
