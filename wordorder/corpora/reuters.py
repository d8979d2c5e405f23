"""NLTK's Reuters newswire, tokenised and spelt like the treebank, to stand in for Gigaword."""

import html
import re
from collections.abc import Iterator

from wordorder.corpora.nltk_data import read_package
from wordorder.text.prose import split_sentences, tokenize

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
    articles = (content.decode("latin-1") for content in read_package("reuters").values())
    texts = dict.fromkeys(sentence for article in articles for sentence in sentences_of(article))
    return [tokens for tokens in map(tokenize, texts) if _is_prose(tokens)]


def sentences_of(article: str) -> Iterator[str]:
    _headline, _, body = html.unescape(article).partition("\n")
    for paragraph in re.split(r"\n {4,}", body):
        yield from map(_respelt, split_sentences(paragraph))


def _respelt(sentence: str) -> str:
    for pattern, replacement in HOUSE_STYLE:
        sentence = re.sub(pattern, replacement, sentence)
    return sentence


def _is_prose(tokens: list[str]) -> bool:
    words = sum(token.islower() for token in tokens)
    ends_well = bool({".", "?", "!"} & set(tokens[-2:]))
    return 4 <= len(tokens) <= 100 and ends_well and 3 * words >= len(tokens) and "vs" not in tokens
