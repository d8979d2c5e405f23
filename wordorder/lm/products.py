"""The matrix product in which a neural search spends most of its time."""

import torch
from torch import Tensor
from torch.nn.functional import linear

#: Smaller products do not repay the copies into oneDNN's layout and out of it.
MULTIPLICATIONS = 10**8
WIDTH = 256
HAS_ONEDNN = torch.backends.mkldnn.is_available()  # type: ignore[no-untyped-call]


def affine(x: Tensor, W: Tensor, b: Tensor | None = None) -> Tensor:
    """W x + b for each row x. On AMD processors, oneDNN is twice as fast as PyTorch's default."""
    large = len(x) * W.numel() > MULTIPLICATIONS and x.shape[1] >= WIDTH
    if large and x.is_cpu and x.dtype == torch.float32 and HAS_ONEDNN:
        return linear(x.to_mkldnn(), W, b).to_dense()
    return linear(x, W, b)
