"""Finding PyTorch, and choosing where it runs."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from wordorder.errors import InputError, require
from wordorder.training.team import Team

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
        name = "cuda" if gpus else "cpu"
    if name == "cuda" and Team.launched().size > 1:
        name = f"cuda:{os.environ['LOCAL_RANK']}"
    if not (match := re.fullmatch(r"cpu|cuda(?::(0|[1-9]\d*))?", str(name))):
        raise InputError(f"the device must be auto, cpu, cuda or cuda:N, not {name!r}")
    if match[0] != "cpu" and int(match[1] or 0) >= gpus:
        raise InputError(f"there is no device {name}: PyTorch sees {gpus} CUDA devices here")
    if match[0] != "cpu":
        torch.backends.cudnn.allow_tf32 = False  # which has only 10 bits, and is cuDNN's default
    return torch.device(match[0])


def gpu_name(name: str | None) -> str | None:
    """The make of the chosen device, or None for the CPU."""
    device = choose_device(name)
    import torch

    return torch.cuda.get_device_name(device) if device.type == "cuda" else None


def half_precision(device: "torch.device") -> "torch.dtype | None":
    """The 16-bit type that is fast here. Most CPUs only emulate one, slowly."""
    import torch

    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native else torch.float16
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else None


@contextmanager
def limited_threads(jobs: int | None) -> Iterator[None]:
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(jobs or threads)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
