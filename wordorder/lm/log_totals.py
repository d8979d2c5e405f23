"""The denominator of a softmax, for when only a few of its probabilities are wanted."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from wordorder.lm.jit import arithmetic

Floats = NDArray[np.float32]


def log_totals(z: Tensor) -> Tensor:
    """log Σ exp z for each row, as a column."""
    if not (z.is_cpu and z.dtype == torch.float32):
        return z.logsumexp(dim=1, keepdim=True)
    most = z.amax(dim=1)
    return (most + torch.from_numpy(_totals(z.numpy(), most.numpy())).log_())[:, None]


@arithmetic
def _totals(z: Floats, most: Floats) -> Floats:
    """Σ exp(z − most) without a table of the terms. exp x = (exp x/64)⁶⁴, by Taylor's series."""
    totals, f = np.empty_like(most), np.float32
    for n in range(len(z)):
        total, row = f(0), np.ascontiguousarray(z[n])
        for i in range(len(row)):
            x = max(row[i] - most[n], f(-32)) / f(64)
            e = f(1) + x * (f(1) + x * (f(1 / 2) + x * (f(1 / 6) + x * (f(1 / 24) + x / f(120)))))
            for _ in range(6):
                e *= e
            total += e
        totals[n] = total
    return totals
