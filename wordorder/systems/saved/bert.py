"""Fine-tuning an encoder into a pointer network, and loading the result."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import torch

from wordorder.lm.bert_pointer.items import ItemReader
from wordorder.lm.bert_pointer.model import BertPointerModel
from wordorder.lm.bert_pointer.network import BertPointer, Shape
from wordorder.lm.bert_pointer.settings import BertPointerSettings
from wordorder.lm.bert_pointer.training import BertPointerObjective
from wordorder.lm.transformer.pieces import Pieces
from wordorder.systems.orderers.neural import ItemOrderer
from wordorder.systems.saved.folder import Manifest
from wordorder.systems.saved.networks import load_network, train_network
from wordorder.training.weights import load_tensors


def train(
    training: Sequence[str],
    extra: Sequence[str],
    valid: Sequence[str],
    folder: Path,
    settings: BertPointerSettings,
    device: torch.device,
) -> list[dict[str, float]]:
    """Save the model, and return each epoch's losses."""
    from wordorder.lm.bert_pointer.base import start_from  # only training needs transformers

    with torch.random.fork_rng([]):
        torch.manual_seed(settings.seed)
        network, pieces, begin = start_from(settings)

    def build() -> BertPointerObjective:
        reader = ItemReader(pieces, begin)
        return BertPointerObjective(network, reader, training, extra, valid, settings)

    notes = {"shape": network.shape._asdict(), "tokenizer": pieces.description, "begin": begin}
    digest = hashlib.sha256(repr((training, extra, valid)).encode()).hexdigest()
    return train_network(
        build, "bert", settings, {}, digest, folder, device, notes, settings.rounded
    )


def load(file: Path, manifest: Manifest, device: torch.device) -> ItemOrderer:
    notes = load_tensors(file)[1]
    network = load_network(file, lambda: BertPointer(Shape(**notes["shape"])), device)
    reader = ItemReader(Pieces(notes["tokenizer"]), notes["begin"])
    return ItemOrderer(BertPointerModel(network, reader, bool(manifest.settings.get("sees_used"))))
