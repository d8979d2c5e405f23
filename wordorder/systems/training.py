"""The functions that users call to train models on their own text."""

import os
from collections.abc import Sequence
from pathlib import Path

from wordorder.corpora.treebanks.conll import read_trees
from wordorder.embeddings.settings import ORDERER, PAPER_POINTER
from wordorder.embeddings.text import BlockText, pieces
from wordorder.errors import InputError, require, warn
from wordorder.lm.lstm.settings import PAPER, LSTMSettings
from wordorder.lm.transformer.seq2seq_settings import Seq2SeqSettings
from wordorder.syntax.settings import SyntaxSettings
from wordorder.systems.loader import PRETRAINED
from wordorder.systems.orderers.protocol import check_range
from wordorder.systems.saved import ngram
from wordorder.systems.settings import changed
from wordorder.text.bags import MARKERS, parse_all
from wordorder.text.files import FilePath
from wordorder.text.training_text import (
    Text,
    lines_of,
    numbered,
    numbered_alike,
    training_and_validation,
)
from wordorder.text.vocabulary import MIN_COUNT
from wordorder.training.devices import choose_device

#: Longer sentences train a pointer network in pieces, as its memory grows with their square.
LONGEST_BAG = 150


def train_ngram(
    text: Text,
    output: FilePath,
    *,
    order: int = 5,
    min_count: int = MIN_COUNT,
    tokenize: bool = False,
) -> Path:
    """Train a Kneser–Ney model on a text file or a list of sentences, and return its folder.

    Numbers, and words seen fewer than `min_count` times, become the paper's placeholders.
    With `tokenize`, the sentences are ordinary prose.
    """
    ngram.train(numbered(lines_of(text, tokenize), min_count), Path(output), order)
    return Path(output)


def train_lstm(
    text: Text,
    output: FilePath,
    *,
    valid: Text | None = None,
    epochs: int | None = None,
    size: int | None = None,
    layers: int | None = None,
    dropout: float | None = None,
    learning_rate: float | None = None,
    paper: bool = False,
    min_count: int = MIN_COUNT,
    tokenize: bool = False,
    seed: int | None = None,
    device: str | None = None,
) -> Path:
    """Train an LSTM language model, and return its folder. A stopped run resumes.

    Without `valid`, one sentence in twenty, up to 2,000, is held out to choose the best epoch.
    Settings that are not given are the library's, or with `paper` the authors'.
    """
    settings = changed(
        PAPER if paper else LSTMSettings(),
        epochs=epochs,
        size=size,
        layers=layers,
        dropout=dropout,
        rate=learning_rate,
        seed=seed,
    )
    chosen = choose_device(device)
    from wordorder.systems.saved import lstm

    training, held_out = numbered_alike(*training_and_validation(text, valid, tokenize), min_count)
    settings = settings if paper else settings.for_text_of(len(training.ids))
    lstm.train(training, held_out, Path(output), settings, chosen)
    return Path(output)


def train_pointer(
    text: Text,
    output: FilePath,
    *,
    valid: Text | None = None,
    epochs: int | None = None,
    dimension: int | None = None,
    size: int | None = None,
    dropout: float | None = None,
    learning_rate: float | None = None,
    sgns_start: bool | None = None,
    penalty: float | None = None,
    lstm_encoder: bool | None = None,
    paper: bool = False,
    min_count: int = MIN_COUNT,
    tokenize: bool = False,
    seed: int | None = None,
    device: str | None = None,
) -> Path:
    """Train a pointer network to order words, and return its folder.

    It is validated and resumed as by :func:`train_lstm`. For its word vectors, see :func:`embed`.
    """
    settings = changed(
        PAPER_POINTER if paper else ORDERER,
        epochs=epochs,
        dimension=dimension,
        size=size,
        dropout=dropout,
        rate=learning_rate,
        sgns_start=sgns_start,
        penalty=penalty,
        lstm_encoder=lstm_encoder,
        seed=seed,
    )
    chosen = choose_device(device)
    from wordorder.systems.saved import pointer

    cut = (
        list(map(" ".join, pieces(map(str.split, lines), LONGEST_BAG)))
        for lines in training_and_validation(text, valid, tokenize)
    )
    training, held_out = numbered_alike(next(cut), next(cut), min_count)
    settings = settings if paper else settings.for_text_of(len(training.ids))
    pointer.train(BlockText.of(training, held_out), Path(output), settings, chosen)
    return Path(output)


def train_seq2seq(
    text: Text,
    output: FilePath,
    *,
    base: FilePath | None = None,
    valid: Text | None = None,
    epochs: int | None = None,
    dropout: float | None = None,
    learning_rate: float | None = None,
    tokenize: bool = False,
    seed: int | None = None,
    device: str | None = None,
) -> Path:
    """Fine-tune BART to read a bag and write it in order, and return its folder.

    `base` is a BART model's name on the Hugging Face Hub, or its folder. If the text marks its
    phrases, the one model learns to order both phrases and loose words. A stopped run resumes.
    """
    settings = changed(
        Seq2SeqSettings(),
        base=None if base is None else str(base).removeprefix(PRETRAINED),
        epochs=epochs,
        dropout=dropout,
        rate=learning_rate,
        seed=seed,
    )
    require("transformers", "pretrained")
    chosen = choose_device(device)
    from wordorder.systems.saved import seq2seq

    training, held_out = training_and_validation(text, valid, tokenize)
    settings = settings.for_text_of(sum(len(line.split()) for line in training))
    seq2seq.train(parse_all(training), parse_all(held_out), Path(output), settings, chosen)
    return Path(output)


def train_syntax(
    trees: FilePath | Sequence[FilePath],
    output: FilePath,
    *,
    epochs: int = 10,
    beam: int = 64,
    paper: bool = False,
    pos_dictionary: bool | None = None,
    lm: bool | None = None,
    lm_text: Text | None = None,
    seed: int = 0,
) -> Path:
    """Train the syntactic linearizer on treebank files or folders, and return its folder.

    It has the POS dictionary and language-model features unless told otherwise, and words of one
    tag share weights. With `paper` it is plain ZGen, to which the first two can be added.
    The language model learns from the trees' sentences, and from `lm_text`.
    """
    check_range("the number of epochs", epochs, 1, 10_000)
    check_range("the beam", beam, 1, 4_096)
    if lm is False and lm_text is not None:
        raise InputError("text for the language model was given, but its features are turned off")
    best = not paper
    settings = SyntaxSettings(epochs, beam, best, lm=best or lm_text is not None, shared=best)
    settings = changed(settings, dictionary=pos_dictionary, lm=lm, seed=seed)
    from wordorder.systems.saved import syntax

    read = read_trees([trees] if isinstance(trees, str | os.PathLike) else trees)
    extra = [] if lm_text is None else lines_of(lm_text)
    words = [[token for token in line.split() if token not in MARKERS] for line in extra]
    if repaired := syntax.train(read, Path(output), settings, words)["repaired"]:
        warn(
            f"{repaired:,} of {len(read):,} trees were non-projective or had several roots, and "
            "some of their arcs were moved"
        )
    return Path(output)
