"""The functions that users call to train models on their own text.

Each takes the settings of its kind as further arguments. One that is None keeps its default.
"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wordorder.corpora.extra_text import TYPES
from wordorder.corpora.treebanks.conll import read_trees
from wordorder.embeddings.settings import PAPER_POINTER
from wordorder.embeddings.text import BlockText, pieces
from wordorder.errors import InputError, ModelError, check_range, require, warn
from wordorder.lm.lstm.settings import PAPER, LSTMSettings
from wordorder.lm.transformer.seq2seq_settings import ADAPTER_RATE
from wordorder.syntax.settings import SyntaxSettings
from wordorder.systems.arguments import checked
from wordorder.systems.kinds import KINDS
from wordorder.systems.loader import PRETRAINED
from wordorder.systems.named import path_of
from wordorder.systems.saved import ngram
from wordorder.systems.saved.folder import read_manifest
from wordorder.text.bags import MARKERS, parse_all, split_tokens
from wordorder.text.files import FilePath
from wordorder.text.settings import changed, takes
from wordorder.text.training_text import (
    Text,
    lines_of,
    numbered,
    training_and_validation,
    with_extra_text,
)
from wordorder.text.vocabulary import MIN_COUNT
from wordorder.training.devices import choose_device

#: Longer sentences train a pointer network in pieces, as its memory grows with their square.
LONGEST_BAG = 150


@checked
@takes(KINDS["ngram"].settings)
def train_ngram(
    text: Text,
    output: FilePath,
    *,
    min_count: int = MIN_COUNT,
    tokenize: bool = False,
    **changes: Any,
) -> Path:
    """Train a Kneser–Ney model on a text file or a list of sentences, and return its folder.

    Numbers, and words seen fewer than `min_count` times, become the paper's placeholders.
    With `tokenize`, the sentences are ordinary prose.
    """
    settings = changed(KINDS["ngram"].settings, **changes)
    ngram.train(numbered(lines_of(text, tokenize), min_count), Path(output), settings.order)
    return Path(output)


@checked
@takes(KINDS["lstm"].settings)
def train_lstm(
    text: Text,
    output: FilePath,
    *,
    valid: Text | None = None,
    extra_text: Text | None = None,
    types: int = TYPES,
    paper: bool = False,
    like: FilePath | None = None,
    min_count: int = MIN_COUNT,
    tokenize: bool = False,
    device: str | None = None,
    **changes: Any,
) -> Path:
    """Train an LSTM language model, and return its folder. A stopped run resumes.

    Without `valid`, one sentence in twenty, up to 2,000, is held out to choose the best epoch.
    The model reads any `extra_text` as well, whose commonest words bring the vocabulary up to
    `types`. Settings that are not given are the library's, or with `paper` the authors', or those
    of the trained model that it is to be `like`.
    """
    if paper and like:
        raise InputError("the settings can be the paper's or like a model's, but not both")
    start = _settings_of(like) if like else PAPER if paper else KINDS["lstm"].settings
    settings, chosen = changed(start, **changes), choose_device(device)
    check_range("the number of types", types, 1, 2**30)
    from wordorder.systems.saved import lstm

    own, held_out = training_and_validation(text, valid, tokenize)
    extra = [] if extra_text is None else list(map(split_tokens, lines_of(extra_text, tokenize)))
    if extra:
        training = with_extra_text(list(map(split_tokens, own)), extra, types, min_count)
    else:
        training = numbered(own, min_count)
    settings = settings if paper else settings.for_text_of(len(training.ids))
    validation = training.alike(map(split_tokens, held_out))
    lstm.train(training, validation, Path(output), settings, chosen, len(extra))
    return Path(output)


def _settings_of(model: FilePath) -> LSTMSettings:
    manifest = read_manifest(path_of(model))
    try:
        return LSTMSettings.of(manifest.settings)
    except (KeyError, TypeError):
        raise ModelError("it does not have the settings of an LSTM", model) from None


@checked
@takes(KINDS["pointer"].settings)
def train_pointer(
    text: Text,
    output: FilePath,
    *,
    valid: Text | None = None,
    paper: bool = False,
    min_count: int = MIN_COUNT,
    tokenize: bool = False,
    device: str | None = None,
    **changes: Any,
) -> Path:
    """Train a pointer network to order words, and return its folder.

    It is validated and resumed as by :func:`train_lstm`. For its word vectors, see :func:`embed`.
    """
    settings = changed(PAPER_POINTER if paper else KINDS["pointer"].settings, **changes)
    chosen = choose_device(device)
    from wordorder.systems.saved import pointer

    own, held_out = (
        list(pieces(map(split_tokens, lines), LONGEST_BAG))
        for lines in training_and_validation(text, valid, tokenize)
    )
    training = numbered(list(map(" ".join, own)), min_count)
    settings = settings if paper else settings.for_text_of(len(training.ids))
    pointer.train(BlockText.of(training, training.alike(held_out)), Path(output), settings, chosen)
    return Path(output)


@checked
@takes(KINDS["seq2seq"].settings)
def train_seq2seq(
    text: Text,
    output: FilePath,
    *,
    base: FilePath | None = None,
    valid: Text | None = None,
    extra_text: Text | None = None,
    tokenize: bool = False,
    device: str | None = None,
    **changes: Any,
) -> Path:
    """Fine-tune BART to read a bag and write it in order, and return its folder.

    `base` is a BART model's name on the Hugging Face Hub, or its folder. If the text marks its
    phrases, the one model learns to order both phrases and loose words. Any `extra_text` is read
    once in all, before the last epoch. With a `rank`, the folder holds only adapters, and needs
    the base model to open. A stopped run resumes.
    """
    if changes.get("rank") and changes.get("learning_rate") is None:
        changes["learning_rate"] = ADAPTER_RATE
    settings, chosen = _fine_tuning("seq2seq", base, changes), choose_device(device)
    from wordorder.systems.saved import seq2seq

    training, held_out, extra, tokens = _texts(text, valid, extra_text, tokenize)
    settings = settings.for_text_of(tokens)
    own, validation, more = map(parse_all, (training, held_out, extra))
    seq2seq.train(own, validation, Path(output), settings, chosen, more)
    return Path(output)


@checked
@takes(KINDS["bert"].settings)
def train_bert(
    text: Text,
    output: FilePath,
    *,
    base: FilePath | None = None,
    valid: Text | None = None,
    extra_text: Text | None = None,
    tokenize: bool = False,
    device: str | None = None,
    **changes: Any,
) -> Path:
    """Fine-tune an encoder into a pointer network like ``english``, and return its folder.

    `base` is the name on the Hugging Face Hub, or the folder, of a model with the layers of BERT,
    DistilBERT or RoBERTa. A multilingual one gives other languages. Each epoch reads all of
    `text`, and any `extra_text` is read once in all. A stopped run resumes.
    """
    settings, chosen = _fine_tuning("bert", base, changes), choose_device(device)
    from wordorder.systems.saved import bert

    training, held_out, extra, tokens = _texts(text, valid, extra_text, tokenize)
    settings = settings.for_text_of(tokens)
    bert.train(training, extra, held_out, Path(output), settings, chosen)
    return Path(output)


def _texts(
    text: Text, valid: Text | None, extra_text: Text | None, tokenize: bool
) -> tuple[list[str], list[str], list[str], int]:
    """The lines to train on, to validate on and to read once, and how many tokens are learned."""
    training, held_out = training_and_validation(text, valid, tokenize)
    extra = [] if extra_text is None else lines_of(extra_text, tokenize)
    return training, held_out, extra, sum(len(line.split()) for line in training + extra)


def _fine_tuning(kind: str, base: FilePath | None, changes: dict[str, Any]) -> Any:
    name = None if base is None else str(base).removeprefix(PRETRAINED)
    settings = changed(KINDS[kind].settings, base=name, **changes)
    require("transformers", "pretrained")
    return settings


@checked
@takes(KINDS["syntax"].settings)
def train_syntax(
    trees: FilePath | Sequence[FilePath],
    output: FilePath,
    *,
    paper: bool = False,
    lm_text: Text | None = None,
    valid: Text | None = None,
    **changes: Any,
) -> Path:
    """Train the syntactic linearizer on treebank files or folders, and return its folder.

    It has the POS dictionary and language-model features unless told otherwise, and words of one
    tag share weights. With `paper` it is plain ZGen, to which the first two can be added.
    The language model learns from the trees' sentences, and from `lm_text`. With `valid`
    sentences, the pass that orders them best is kept, and else the last. A stopped run resumes.
    """
    start = SyntaxSettings(lm=lm_text is not None) if paper else KINDS["syntax"].settings
    settings = changed(start, **changes)
    if lm_text is not None and not settings.lm:
        raise InputError("text for the language model was given, but its features are turned off")
    from wordorder.systems.saved import syntax

    read = read_trees([trees] if isinstance(trees, str | os.PathLike) else trees)
    if not read:
        raise InputError("there are no files of trees to learn from")
    extra = [] if lm_text is None else lines_of(lm_text)
    words = [[token for token in split_tokens(line) if token not in MARKERS] for line in extra]
    held_out = [] if valid is None else parse_all(lines_of(valid))
    if repaired := syntax.train(read, Path(output), settings, words, held_out)["repaired"]:
        warn(
            f"{repaired:,} of {len(read):,} trees were non-projective or had several roots, and "
            "some of their arcs were moved"
        )
    return Path(output)
