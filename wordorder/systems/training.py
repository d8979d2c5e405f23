"""The functions that users call to train models on their own text."""

import os
from collections.abc import Iterable
from pathlib import Path

from wordorder.errors import located
from wordorder.systems import ngram
from wordorder.text.bags import Sentence, parse_all, tokens_of
from wordorder.text.files import FilePath, display_name, read_lines
from wordorder.text.numbered import NumberedText
from wordorder.text.vocabulary import MIN_COUNT, Vocabulary, frequent_words

Text = FilePath | Iterable[Sentence]


def train_ngram(
    text: Text, output: FilePath, *, order: int = 5, min_count: int = MIN_COUNT
) -> Path:
    """Train a Kneser–Ney model on a text file or a list of sentences, and return its folder.

    Numbers, and words seen fewer than `min_count` times, become the paper's placeholders.
    """
    ngram.train(_numbered(text, min_count), Path(output), order)
    return Path(output)


def _numbered(text: Text, min_count: int) -> NumberedText:
    if isinstance(text, str | os.PathLike):
        with located(display_name(text)):
            return _numbered(read_lines(text), min_count)
    sentences = list(map(tokens_of, parse_all(text)))
    return NumberedText.of(sentences, Vocabulary.keeping(frequent_words(sentences, min_count)))
