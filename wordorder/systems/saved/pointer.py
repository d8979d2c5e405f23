"""Training and loading the pointer network as an orderer."""

from functools import partial
from pathlib import Path

import torch

from wordorder.embeddings.methods import objective_for
from wordorder.embeddings.pointer.model import PointerModel
from wordorder.embeddings.pointer.network import PointerNetwork
from wordorder.embeddings.settings import PointerSettings
from wordorder.embeddings.text import BlockText
from wordorder.systems.orderers.neural import NeuralOrderer
from wordorder.systems.saved.folder import Manifest
from wordorder.systems.saved.networks import load_network, train_network


def train(
    text: BlockText,
    folder: Path,
    settings: PointerSettings,
    device: torch.device,
    rounded: bool = False,
) -> list[dict[str, float]]:
    """Save the model, and return each epoch's losses."""
    build = partial(objective_for, text, settings, threads=1)  # so that any SGNS start repeats
    return train_network(
        build, "pointer", settings, text.counts, text.digest, folder, device, in_8_bits=rounded
    )


def load(file: Path, manifest: Manifest, device: torch.device) -> NeuralOrderer:
    def build() -> PointerNetwork:
        return PointerNetwork(len(manifest.counts), PointerSettings(**manifest.settings))

    return NeuralOrderer(
        PointerModel(load_network(file, build, device, manifest.counts), manifest.counts)
    )
