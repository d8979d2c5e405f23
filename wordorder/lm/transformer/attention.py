"""Attention for a search, in which every hypothesis sees its own few rows of one shared table."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from wordorder.lm.jit import arithmetic

Floats = NDArray[np.float32]


def attention(
    q: Tensor, table: Tensor, slots: Tensor, seen: Tensor, scale: float | None = None
) -> Tensor:
    """Row n of q attends to the keys and values in ``table[slots[n]]``, where ``seen[n]``.

    q is [row, head, unit], and `table` is [slot, 2, head, unit]. Several heads may share keys.
    """
    scale = scale or q.shape[2] ** -0.5
    if q.is_cpu and q.dtype == torch.float32:
        arrays = (each.contiguous().numpy() for each in (q * scale, table, slots, seen))
        return torch.from_numpy(_in_place(*arrays))
    k, v = table[slots].permute(2, 0, 3, 1, 4)
    grouped, mask = torch.unflatten(q, 1, (k.shape[1], -1)), seen[:, None, None]
    return scaled_dot_product_attention(grouped, k, v, mask, scale=scale).flatten(1, 2)


@arithmetic
def _in_place(
    q: Floats, table: Floats, slots: NDArray[np.int64], seen: NDArray[np.bool_]
) -> Floats:
    """The same, reading the table where it lies. Copying its rows costs more than using them."""
    (rows, heads, units), sharing = q.shape, q.shape[1] // table.shape[2]
    attended = np.zeros(q.shape, np.float32)
    weights = np.empty((heads, slots.shape[1]), np.float32)
    for n in range(rows):
        for p in range(slots.shape[1]):
            keys = table[slots[n, p], 0]
            for h in range(heads):
                score, k = np.float32(0 if seen[n, p] else -1e30), h // sharing
                for i in range(units * seen[n, p]):
                    score += q[n, h, i] * keys[k, i]
                weights[h, p] = score
        for h in range(heads):
            most, total = weights[h].max(), np.float32(0)
            for p in range(slots.shape[1]):
                weights[h, p] = np.exp(max(weights[h, p] - most, np.float32(-60)))
                total += weights[h, p]
            for p in range(slots.shape[1]):
                weights[h, p] /= total
        for p in range(slots.shape[1]):
            values = table[slots[n, p], 1]
            for h in range(heads * seen[n, p]):
                weight, k = weights[h, p], h // sharing
                for i in range(units):
                    attended[n, h, i] += weight * values[k, i]
    return attended
