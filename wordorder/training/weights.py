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

#: Ends the name of the tensor that holds the step of each row of a rounded matrix.
STEP = ".step"


def distinct_tensors(network: torch.nn.Module) -> dict[str, torch.Tensor]:
    """The network's state, with a tensor that has several names under the first only."""
    first_names = dict(network.named_parameters()) | dict(network.named_buffers())
    return {name: t for name, t in network.state_dict().items() if name in first_names}


def rounded(weights: Mapping[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    """Each matrix in 8 bits."""
    stored = dict(weights)
    for name, W in weights.items():
        if W.dim() == 2:
            stored[name], stored[name + STEP] = in_steps(W)
    return stored


def in_steps(W: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """A row becomes whole multiples, −127 to 127, of its own step."""
    step = W.abs().amax(dim=1, keepdim=True).clamp(min=1e-30) / 127
    return (W / step).round().to(torch.int8), step


def expanded(stored: Mapping[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    """The weights that were stored, rounded or not, as floating-point numbers."""
    return {
        name: W * stored[name + STEP] if W.dtype == torch.int8 else W
        for name, W in stored.items()
        if not name.endswith(STEP)
    }


def restore(network: torch.nn.Module, weights: Mapping[str, torch.Tensor]) -> None:
    """Give the network copies of what `distinct_tensors` took, rounded or not, sharing what it
    shared."""
    # Expanding a rounded matrix copies it already.
    state = {n: W.clone() if W is weights[n] else W for n, W in expanded(weights).items()}
    first_names = {id(tensor): name for name, tensor in network.named_parameters()}
    for name, tensor in network.named_parameters(remove_duplicate=False):
        state[name] = state[first_names[id(tensor)]]
    network.load_state_dict(state, assign=True)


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
