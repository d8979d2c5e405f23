"""The one loader: from whatever the user calls a model to an orderer."""

import logging
import os
import re
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from wordorder.corpora.open_wsj import OPEN_WSJ
from wordorder.errors import ModelError, require
from wordorder.lm.ngram.kenlm_binary import MAGIC, KenLMModel
from wordorder.lm.ngram.model import NGramModel
from wordorder.lm.protocol import LanguageModel
from wordorder.systems.arguments import checked
from wordorder.systems.kinds import KINDS
from wordorder.systems.named import path_of
from wordorder.systems.orderers import own
from wordorder.systems.orderers.beam import BeamOrderer
from wordorder.systems.orderers.protocol import Orderer
from wordorder.systems.orderers.reranker import Reranker
from wordorder.systems.saved import ngram, vectors
from wordorder.systems.saved.folder import FIRST_FORMAT, read_manifest
from wordorder.text.cache import cache_folder, cached_folder
from wordorder.text.files import FilePath, open_bytes
from wordorder.training.devices import choose_device

One = FilePath | Orderer | LanguageModel
AnyModel = One | list[One] | None
PRETRAINED = "hf:"
NO_SUCH_MODEL = "there is no such model file or folder; `wordorder models` lists the models by name"
HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*")
LANGUAGE_MODEL = ("end", *(name for name in vars(LanguageModel) if not name.startswith("_")))


@checked
def load_model(model: AnyModel = None, device: str | None = None) -> Orderer:
    """Open a model folder, an ARPA file or a KenLM binary file, or wrap a language model.

    A name such as ``"lstm"`` is one of the book's models, unless a path of that name exists.
    ``"hf:NAME"`` is a pretrained language model on the Hugging Face Hub, or in the folder NAME.
    ``"py:module:factory"`` calls your own function or class, and takes what that returns.
    With no model, this is the 5-gram model of open-wsj, which is built on first use. A list of
    LSTMs that were trained on the same text gives their average. A neural model is put on
    `device`: ``cpu``, ``cuda``, ``cuda:N``, or by default a GPU if there is one.
    """
    if device not in (None, "auto", "cpu"):
        choose_device(device)  # asking for an absent GPU is an error, whatever the model
    if model is None:
        return _default_model(cache_folder())
    if isinstance(model, list):
        members = [load_model(member, device) for member in model]
        return members[0] if len(members) == 1 else _average(members)
    if isinstance(model, str) and model.startswith(PRETRAINED):
        return _load_pretrained(model.removeprefix(PRETRAINED), device)
    if isinstance(model, str) and model.startswith(own.OWN):
        if (made := own.make(model)) is None:
            raise ModelError("the factory returned nothing", model)
        return load_model(made, device)
    if isinstance(model, str | os.PathLike):
        return _load_path(path_of(model), device)
    if isinstance(model, type):
        raise ModelError(f"{model.__name__} is a class; call it to make a model")
    if isinstance(model, Orderer) and callable(model.order):  # an n-gram model's may be a number
        return model
    if not hasattr(model, "log_probs"):
        raise ModelError(f"a {type(model).__name__} is not a path, an Orderer or a LanguageModel")
    if missing := [name for name in LANGUAGE_MODEL if not hasattr(model, name)]:
        raise ModelError(
            f"the language model has no {', '.join(missing)}; a subclass of "
            "wordorder.LanguageModel inherits the optional methods"
        )
    return BeamOrderer(model)


@checked
def reranked(
    model: AnyModel, by: AnyModel, weight: float | None = None, device: str | None = None
) -> Orderer:
    """An orderer that searches with `model`, and then ranks the last beam by that score plus
    `weight` times the log-probability under the model `by`. The default weight is 1."""
    return Reranker(
        load_model(model, device), load_model(by, device), 1 if weight is None else weight
    )


def _load_pretrained(name: str, device: str | None) -> Orderer:
    require("transformers", "pretrained")
    chosen = choose_device(device)
    from wordorder.lm.transformer import hub
    from wordorder.systems.orderers.pretrained import CausalOrderer

    return CausalOrderer(hub.language_model(name, chosen))


def _load_path(path: Path, device: str | None = None) -> Orderer:
    if path.is_dir():
        manifest = read_manifest(path)
        if not (file := path / manifest.file).is_file():
            raise ModelError("is missing from the model's folder", file)
        if manifest.kind == vectors.KIND:
            raise ModelError("these are word vectors, which cannot order words", path)
        if not (kind := KINDS.get(manifest.kind)):
            raise ModelError(f"this wordorder knows no model of the kind {manifest.kind!r}", path)
        if kind.needs:
            require(*kind.needs)
        on_device = [choose_device(device)] if kind.is_network else []
        orderer: Orderer = resolve_name(kind.load)(file, manifest, *on_device)
        return orderer
    if not path.is_file():
        hint = f", and one on the Hugging Face Hub is {PRETRAINED}{path}"
        raise ModelError(NO_SUCH_MODEL + hint * bool(HUB_NAME.fullmatch(str(path))), path)
    with open_bytes(path, ModelError) as stream:
        is_binary = stream.read(len(MAGIC)) == MAGIC
    return BeamOrderer(KenLMModel(path) if is_binary else NGramModel(path))


def _average(members: list[Orderer]) -> Orderer:
    models: list[Any] = [getattr(member, "model", None) for member in members]
    if not models or not all(getattr(model, "can_be_averaged", False) for model in models):
        raise ModelError("only LSTM models can be averaged")
    from wordorder.lm.neural import Average
    from wordorder.systems.orderers.neural import NeuralOrderer

    return NeuralOrderer(Average(models))


@cache
def _default_model(cache: Path) -> Orderer:
    """Kept open for each cache folder, so that calls in a loop do not load it again."""
    return _load_path(default_folder())


def default_folder() -> Path:
    def train(folder: Path) -> None:
        logging.getLogger(__name__).info("Building the default model, once.")
        ngram.train(OPEN_WSJ.training_text("words"), folder, order=5)

    return cached_folder(f"models/default-v{FIRST_FORMAT}-{OPEN_WSJ.digest[:12]}", train)
