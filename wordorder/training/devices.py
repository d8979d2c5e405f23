"""Finding PyTorch, and choosing where it runs."""

import importlib.util
import re
from typing import TYPE_CHECKING

from wordorder.errors import InputError, WordOrderError

if TYPE_CHECKING:
    import torch


def choose_device(name: str | None = None) -> "torch.device":
    """``cpu``, ``cuda`` or ``cuda:N``; for None or ``auto``, a GPU if there is one."""
    if importlib.util.find_spec("torch") is None:
        raise WordOrderError('neural models need PyTorch: pip install ".[neural]" in the clone')
    import torch

    gpus = torch.cuda.device_count() if torch.cuda.is_available() else 0
    if name in (None, "auto"):
        return torch.device("cuda" if gpus else "cpu")
    if not (match := re.fullmatch(r"cpu|cuda(?::(0|[1-9]\d*))?", str(name))):
        raise InputError(f"the device must be auto, cpu, cuda or cuda:N, not {name!r}")
    if match[0] != "cpu" and int(match[1] or 0) >= gpus:
        raise InputError(f"there is no device {name}: PyTorch sees {gpus} CUDA devices here")
    return torch.device(match[0])


def gpu_name(name: str | None) -> str | None:
    """The make of the chosen device, or None for the CPU."""
    device = choose_device(name)
    import torch

    return torch.cuda.get_device_name(device) if device.type == "cuda" else None
