"""Training and loading the LSTM system."""

from functools import partial
from pathlib import Path

import torch

from wordorder.lm.lstm.model import LSTMModel
from wordorder.lm.lstm.network import LSTMNetwork
from wordorder.lm.lstm.settings import Architecture, LSTMSettings
from wordorder.lm.lstm.training import SentenceObjective, StreamObjective
from wordorder.systems.orderers.neural import NeuralOrderer
from wordorder.systems.saved.folder import Manifest
from wordorder.systems.saved.networks import load_network, train_network
from wordorder.text.numbered import NumberedText


def train(
    text: NumberedText,
    valid: NumberedText,
    folder: Path,
    settings: LSTMSettings,
    device: torch.device,
    extra: int = 0,
) -> list[dict[str, float]]:
    """Save the model, and return each epoch's losses. `text` opens with `extra` sentences of
    extra text."""
    kind = StreamObjective if settings.stream_steps else SentenceObjective
    build = partial(kind, text, valid, settings, extra)
    digest = f"{text.digest} {valid.digest} {extra}"
    return train_network(
        build, "lstm", settings, text.counts(), digest, folder, device, in_8_bits=settings.rounded
    )


def load(file: Path, manifest: Manifest, device: torch.device) -> NeuralOrderer:
    def build() -> LSTMNetwork:
        return LSTMNetwork(len(manifest.counts), Architecture(**manifest.settings["architecture"]))

    return NeuralOrderer(
        LSTMModel(load_network(file, build, device, manifest.counts), manifest.counts)
    )
