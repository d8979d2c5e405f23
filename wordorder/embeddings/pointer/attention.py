"""The score S = u · tanh(a + b), for every word's a and every step's b.

Written plainly it keeps a tensor with every unit of every pair, and on a CPU that takes two thirds
of training. So there it is worked out a pair at a time, as 1 − 2 / (1 + exp 2a × exp 2b).
"""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from wordorder.lm.jit import arithmetic

#: Beyond this, the product of the two exponentials could overflow.
LARGEST = 21
Floats = NDArray[np.float32]


def scores(a: Tensor, b: Tensor, u: Tensor) -> Tensor:
    """From a [sentence, i, unit] and b [sentence, j, unit], S [sentence, j, i]."""
    if a.is_cpu and a.numel() and all(t.detach().abs().max() < LARGEST for t in (a, b)):
        S: Tensor = _ByPairs.apply(a.to(u.dtype), b.to(u.dtype), u)  # type: ignore[no-untyped-call]
        return S
    return (a[:, None] + b[:, :, None]).tanh_() @ u


class _ByPairs(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, a: Tensor, b: Tensor, u: Tensor) -> Tensor:
        context.arrays = [
            t.detach().contiguous().numpy() for t in ((2 * a).exp(), (2 * b).exp(), u)
        ]
        return torch.from_numpy(_forward(*context.arrays))

    @staticmethod
    def backward(context: Any, by_S: Tensor) -> tuple[Tensor, ...]:
        A, B, u = context.arrays
        return tuple(map(torch.from_numpy, _backward(A, B, u, by_S.contiguous().numpy())))


@arithmetic
def _forward(A: Floats, B: Floats, u: Floats) -> Floats:
    S, one, two = np.empty((len(A), B.shape[1], A.shape[1]), A.dtype), np.float32(1), np.float32(2)
    for s, j, i in np.ndindex(S.shape):
        a, b, total = A[s, i], B[s, j], np.float32(0)
        for k in range(len(u)):
            total += u[k] * (one - two / (one + a[k] * b[k]))
        S[s, j, i] = total
    return S


@arithmetic
def _backward(A: Floats, B: Floats, u: Floats, by_S: Floats) -> tuple[Floats, Floats, Floats]:
    by_A, by_B, by_U = np.zeros_like(A), np.zeros_like(B), np.zeros_like(B)
    one, two = np.float32(1), np.float32(2)
    for s, j, i in np.ndindex(by_S.shape):
        a, b, by_a, by_b, by_u = A[s, i], B[s, j], by_A[s, i], by_B[s, j], by_U[s, j]
        gradient = by_S[s, j, i]
        for k in range(len(u)):
            tanh = one - two / (one + a[k] * b[k])
            slope = gradient * u[k] * (one - tanh * tanh)
            by_a[k] += slope
            by_b[k] += slope
            by_u[k] += gradient * tanh
    return by_A, by_B, by_U.sum(axis=1).sum(axis=0)
