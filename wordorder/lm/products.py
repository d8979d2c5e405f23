"""The matrix product in which a neural search spends most of its time."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import linear

from wordorder.lm.integer_products import IntegerLayer

#: Smaller products do not repay the copies into oneDNN's layout and out of it.
MULTIPLICATIONS = 10**8
WIDTH = 256
#: On AMD's processors, MKL is faster on so many rows of W at a time.
BLOCK = 1024
HAS_ONEDNN = torch.backends.mkldnn.is_available()  # type: ignore[no-untyped-call]


def affine(x: Tensor, W: Tensor, b: Tensor | None = None) -> Tensor:
    """W x + b for each row x."""
    large = len(x) * W.numel() > MULTIPLICATIONS and x.shape[1] >= WIDTH
    if not (large and x.is_cpu and x.dtype == torch.float32) or _is_intel():
        return linear(x, W, b)
    if _onednn_is_faster():
        return linear(x.to_mkldnn(), W, b).to_dense()
    blocks = (slice(first, first + BLOCK) for first in range(0, len(W), BLOCK))
    return torch.cat([linear(x, W[n], None if b is None else b[n]) for n in blocks], dim=1)


def bounded_layer(W: Tensor, b: Tensor) -> Callable[[Tensor], Tensor]:
    """`affine` for an x between −1 and 1, as an LSTM's output is."""
    return IntegerLayer(W, b) if IntegerLayer.suits(W) else partial(affine, W=W, b=b)


@cache
def _is_intel() -> bool:
    """PyTorch's default, MKL, is tuned for Intel's processors alone."""
    return "Intel" in torch.cpu.get_capabilities().get("cpu_name", "")


@cache
def _onednn_is_faster() -> bool:
    """On AMD's, MKL leaves AVX-512 unused."""
    return HAS_ONEDNN and torch.backends.cpu.get_cpu_capability() == "AVX512"


class Packed(torch.nn.Module):
    """A trained linear layer. On a CPU its weights are put in oneDNN's layout once, which makes
    products with few rows faster, as ``benchmarks/products.py`` measures."""

    def __init__(self, W: Tensor, b: Tensor | None) -> None:
        super().__init__()
        self.is_packed = W.is_cpu and W.dtype == torch.float32 and HAS_ONEDNN
        W, self.b = W.detach(), None if b is None else b.detach()
        self.W = torch.ops.mkldnn._reorder_linear_weight(W.contiguous()) if self.is_packed else W

    def forward(self, x: Tensor) -> Any:
        if self.is_packed:
            return torch.ops.mkldnn._linear_pointwise(x, self.W, self.b, "none", [], "")
        return linear(x, self.W, self.b)


def pack_layers(network: torch.nn.Module) -> None:
    """After this the network can only be run, and only where it is."""
    for name, layer in network.named_children():
        if type(layer) is torch.nn.Linear:
            setattr(network, name, Packed(layer.weight, layer.bias))
        elif type(layer).__name__ == "Conv1D":  # GPT-2's linear layer, stored transposed
            setattr(
                network, name, Packed(layer.get_parameter("weight").T, layer.get_parameter("bias"))
            )
        else:
            pack_layers(layer)
