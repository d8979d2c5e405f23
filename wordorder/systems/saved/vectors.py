"""All that a method of word vectors learned, as a model folder."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from wordorder.embeddings.vectors import Matrix
from wordorder.systems.saved.folder import (
    FIRST_FORMAT,
    ROUNDED_FORMAT,
    check_digest,
    read_manifest,
    save_model,
)

KIND = "vectors"


class Weights(dict[str, Matrix]):
    """By name. Row n of ``embedding`` is the vector of word n of `counts`."""

    def __init__(self, arrays: Mapping[str, Matrix], counts: Mapping[str, int]) -> None:
        super().__init__(arrays)
        self.counts = counts


def save(weights: Weights, settings: dict[str, Any], folder: Path, in_8_bits: bool) -> None:
    import torch

    from wordorder.training.weights import rounded, save_tensors

    def write(path: Path) -> None:
        tensors = {name: torch.tensor(array) for name, array in weights.items()}
        save_tensors(path, rounded(tensors) if in_8_bits else tensors)

    version = ROUNDED_FORMAT if in_8_bits else FIRST_FORMAT
    save_model(folder, KIND, settings, dict(weights.counts), ".safetensors", write, version)


def load(folder: Path) -> Weights:
    """Needs no PyTorch."""
    manifest = read_manifest(folder)
    check_digest(folder / manifest.file)
    arrays = load_file(folder / manifest.file)
    for name in [name for name, array in arrays.items() if array.dtype == np.int8]:
        arrays[name] = arrays[name] * arrays.pop(f"{name}.step")
    return Weights(arrays, manifest.counts)
