"""Training a network into a model folder, and reading it back."""

import hashlib
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import torch

from wordorder.embeddings.settings import PointerSettings
from wordorder.errors import ModelError
from wordorder.lm.bert_pointer.settings import BertPointerSettings
from wordorder.lm.lstm.settings import LSTMSettings
from wordorder.lm.transformer.seq2seq_settings import Seq2SeqSettings
from wordorder.systems.saved.folder import (
    FIRST_FORMAT,
    ROUNDED_FORMAT,
    check_destination,
    check_digest,
    save_model,
)
from wordorder.text.keys import additions, parameters_of
from wordorder.text.vocabulary import RESERVED
from wordorder.training.loop import fit
from wordorder.training.objective import Objective
from wordorder.training.team import Team
from wordorder.training.weights import (
    distinct_tensors,
    load_tensors,
    restore,
    rounded,
    save_tensors,
)


def train_network(
    build: Callable[[], Objective],
    kind: str,
    settings: LSTMSettings | PointerSettings | Seq2SeqSettings | BertPointerSettings,
    counts: dict[str, int],
    text_digest: str,
    folder: Path,
    device: torch.device,
    notes: Any = None,
    in_8_bits: bool = False,
    only_learned: bool = False,
) -> list[dict[str, float]]:
    """Save the objective's ``network`` with any `notes`, and return each epoch's losses. The last
    also has the validation loss of weights that are ``rounded``."""
    check_destination(folder)
    # Named for the run, so that only the same text and settings resume from it.
    run = hashlib.sha256(repr((settings, text_digest, *additions(settings))).encode())
    checkpoint = folder / f"checkpoint-{run.hexdigest()[:12]}"
    objective, history = fit(build, settings.schedule, checkpoint, device, settings.seed)
    weights = whole = distinct_tensors(network := objective.get_submodule("network"))
    if only_learned:
        weights = {name: whole[name] for name, p in network.named_parameters() if p.requires_grad}
    if in_8_bits:
        weights = rounded(weights)
        restore(network, whole | weights)
        with torch.no_grad():
            history[-1]["rounded"] = objective.validation_loss()

    def write(path: Path) -> None:
        save_tensors(path, weights, notes or {"words": _digest_of(counts)})

    if (team := Team.launched()).leads:
        version = ROUNDED_FORMAT if in_8_bits else FIRST_FORMAT
        save_model(folder, kind, parameters_of(settings), counts, ".safetensors", write, version)
        checkpoint.unlink(missing_ok=True)
    team.wait()
    return history


def _digest_of(words: Iterable[str]) -> str:
    return hashlib.sha256(json.dumps(list(words)).encode()).hexdigest()[:16]


def load_network[Network: torch.nn.Module](
    file: Path, build: Callable[[], Network], device: torch.device, words: Iterable[str] = ()
) -> Network:
    """Row n of its embeddings must be the n-th of any `words`. Older files do not say which they
    had, but all start alike."""
    check_digest(file)
    weights, notes = load_tensors(file)
    if listed := tuple(words):
        digest = _digest_of(listed)
        if listed[: len(RESERVED)] != RESERVED or (notes or {}).get("words", digest) != digest:
            raise ModelError("the words in model.json are not in the order of the weights", file)
    try:
        with torch.device("meta"):  # shapes only: no time or randomness spent on weights
            network = build()
        restore(network, weights)
    except (KeyError, TypeError, ValueError, RuntimeError):
        raise ModelError("the weights do not fit the settings in model.json", file) from None
    return network.to(device)
