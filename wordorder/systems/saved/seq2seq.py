"""Fine-tuning BART to order bags, and loading the result."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from wordorder.lm.transformer import hub
from wordorder.lm.transformer.pieces import Pieces
from wordorder.lm.transformer.seq2seq import Seq2SeqModel
from wordorder.lm.transformer.seq2seq_settings import Seq2SeqSettings
from wordorder.lm.transformer.seq2seq_text import BagText
from wordorder.lm.transformer.seq2seq_training import Seq2SeqObjective
from wordorder.systems.orderers.pretrained import TransformerOrderer
from wordorder.systems.saved.folder import Manifest
from wordorder.systems.saved.networks import load_network, train_network
from wordorder.text.bags import Bag
from wordorder.training.weights import load_tensors


def train(
    training: Sequence[Bag],
    valid: Sequence[Bag],
    folder: Path,
    settings: Seq2SeqSettings,
    device: torch.device,
) -> list[dict[str, float]]:
    """Save the model, and return each epoch's losses."""
    network, pieces = hub.bart(settings.base, settings.dropout)
    text = _text(network, pieces)

    def build() -> Seq2SeqObjective:
        return Seq2SeqObjective(network, text, training, valid, settings)

    # With these the folder opens on its own, without the base model.
    notes = {"config": network.config.to_json_string(), "tokenizer": pieces.description}
    digest = repr((training, valid))
    return train_network(build, "seq2seq", settings, {}, digest, folder, device, notes)


def load(file: Path, manifest: Manifest, device: torch.device) -> TransformerOrderer:
    notes = load_tensors(file)[1]
    network = load_network(file, lambda: hub.empty_bart(notes["config"]), device)
    return TransformerOrderer(Seq2SeqModel(network, _text(network, Pieces(notes["tokenizer"]))))


def _text(network: Any, pieces: Pieces) -> BagText:
    return BagText(pieces, network.config.bos_token_id, network.config.eos_token_id)
