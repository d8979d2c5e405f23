"""Training and loading the LSTM system."""

import hashlib
from dataclasses import asdict
from pathlib import Path

import torch

from wordorder.errors import ModelError
from wordorder.lm.lstm import LSTMModel
from wordorder.lm.lstm_network import LSTMNetwork
from wordorder.lm.lstm_settings import Architecture, LSTMSettings
from wordorder.lm.lstm_training import SentenceObjective, StreamObjective
from wordorder.systems.folder import Manifest, check_destination, check_digest, save_model
from wordorder.text.numbered import NumberedText
from wordorder.training.loop import fit
from wordorder.training.weights import load_tensors, save_tensors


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
    check_destination(folder)
    # Named for the run, so that only the same text and settings resume from it.
    run = hashlib.sha256(repr((settings, extra, text.words)).encode())
    run.update(text.ids.data)
    run.update(valid.ids.data)
    checkpoint = folder / f"checkpoint-{run.hexdigest()[:12]}"
    kind = StreamObjective if settings.stream_steps else SentenceObjective
    objective, history = fit(
        lambda: kind(text, valid, settings, extra),
        settings.schedule,
        checkpoint,
        device,
        settings.seed,
    )

    def write(path: Path) -> None:
        save_tensors(path, objective.network.state_dict())

    save_model(folder, "lstm", asdict(settings), text.counts(), ".safetensors", write)
    checkpoint.unlink()
    return history


def load(file: Path, manifest: Manifest, device: torch.device) -> LSTMModel:
    check_digest(file)
    weights, _ = load_tensors(file)
    try:
        with torch.device("meta"):  # shapes only: no time or randomness spent on weights
            architecture = Architecture(**manifest.settings["architecture"])
            network = LSTMNetwork(len(manifest.counts), architecture)
        network.load_state_dict({name: t.clone() for name, t in weights.items()}, assign=True)
    except (KeyError, TypeError, ValueError, RuntimeError):
        raise ModelError("the weights do not fit the settings in model.json", file) from None
    return LSTMModel(network.to(device), manifest.counts)
