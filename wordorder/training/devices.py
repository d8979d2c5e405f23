"""Finding PyTorch, and choosing where it runs."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from wordorder.errors import InputError, require

if TYPE_CHECKING:
    import torch

#: oneDNN, and PyTorch's wrapper of it, each keep a kernel for 1,024 shapes of matrix. Our shapes
#: vary with every batch, and the kernels then pin gigabytes of freed memory.
KERNEL_CACHES = {"ONEDNN_PRIMITIVE_CACHE_CAPACITY": "16", "LRU_CACHE_CAPACITY": "16"}


def choose_device(name: str | None = None) -> "torch.device":
    """``cpu``, ``cuda`` or ``cuda:N``; for None or ``auto``, a GPU if there is one."""
    for variable, capacity in KERNEL_CACHES.items():
        os.environ.setdefault(variable, capacity)
    require("torch", "neural")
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


def is_cpu_with_bfloat16(device: "torch.device") -> bool:
    """Other CPUs emulate it, slowly."""
    import torch

    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


@contextmanager
def limited_threads(jobs: int | None) -> Iterator[None]:
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(jobs or threads)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
