"""Fine-tuning BART to order bags, and loading the result."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from wordorder.errors import ModelError, require
from wordorder.lm.transformer import adapters, hub
from wordorder.lm.transformer.pieces import Pieces
from wordorder.lm.transformer.seq2seq import Seq2SeqModel
from wordorder.lm.transformer.seq2seq_settings import Seq2SeqSettings
from wordorder.lm.transformer.seq2seq_text import BagText
from wordorder.lm.transformer.seq2seq_training import Seq2SeqObjective
from wordorder.systems.orderers.pretrained import TransformerOrderer
from wordorder.systems.saved.folder import Manifest, check_digest
from wordorder.systems.saved.networks import load_network, train_network
from wordorder.text.bags import Bag
from wordorder.training.weights import expanded, load_tensors


def train(
    training: Sequence[Bag],
    valid: Sequence[Bag],
    folder: Path,
    settings: Seq2SeqSettings,
    device: torch.device,
    extra: Sequence[Bag] = (),
) -> list[dict[str, float]]:
    """Save the model, and return each epoch's losses."""
    if settings.rank:
        require("peft", "pretrained")
    network, pieces = hub.bart(settings.base, settings.dropout)
    text = _text(network, pieces)

    def build() -> Seq2SeqObjective:
        if settings.rank:
            adapters.add_adapters(network, settings.rank)
        return Seq2SeqObjective(network, text, training, extra, valid, settings)

    notes: dict[str, Any]
    if settings.rank:
        base = hub.pinned_name(settings.base)
        notes = {"base": base, "fingerprint": adapters.fingerprint(network)}
    else:  # with these the folder opens on its own, without the base model
        notes = {"config": network.config.to_json_string(), "tokenizer": pieces.description}
    digest, is_small = repr((training, valid, *extra)), bool(settings.rank)
    return train_network(
        build, "seq2seq", settings, {}, digest, folder, device, notes, is_small, is_small
    )


def load(file: Path, manifest: Manifest, device: torch.device) -> TransformerOrderer:
    notes = load_tensors(file)[1]
    if "base" in notes:
        network, pieces = _adapted(file)
    else:
        network = load_network(file, lambda: hub.empty_bart(notes["config"]), device)
        pieces = Pieces(notes["tokenizer"])
    return TransformerOrderer(Seq2SeqModel(network.to(device), _text(network, pieces)))


def _adapted(file: Path) -> tuple[Any, Pieces]:
    check_digest(file)
    learned, notes = load_tensors(file)
    try:
        network, pieces = hub.bart(notes["base"], dropout=0)
    except ModelError as error:
        cause = f"it needs its base model, {error}; `-m english` needs no download"
        raise ModelError(cause, file.parent) from None
    if adapters.fingerprint(network) != notes["fingerprint"]:
        raise ModelError(f"its base model, {notes['base']}, now has other weights", file.parent)
    adapters.merge(network, expanded(learned))
    return network, pieces


def _text(network: Any, pieces: Pieces) -> BagText:
    return BagText(pieces, network.config.bos_token_id, network.config.eos_token_id)
