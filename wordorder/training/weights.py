"""Tensors on disk, as safetensors: opening a file never runs code from it."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from wordorder.errors import ModelError
from wordorder.text.files import replacing


def save_tensors(path: Path, tensors: Mapping[str, torch.Tensor], notes: Any = None) -> None:
    """`notes` is anything that JSON can hold."""
    copies = {name: t.detach().to("cpu", copy=True).contiguous() for name, t in tensors.items()}
    with replacing(path) as scratch:
        scratch.write_bytes(save(copies, {"notes": json.dumps(notes)}))


def load_tensors(path: Path) -> tuple[dict[str, torch.Tensor], Any]:
    try:
        with safe_open(path, "pt") as file:
            names, notes = file.keys(), json.loads(file.metadata()["notes"])
            return {name: file.get_tensor(name) for name in names}, notes
    except (SafetensorError, ValueError, KeyError, TypeError) as error:
        raise ModelError(f"the weights are damaged ({error})", path) from None
