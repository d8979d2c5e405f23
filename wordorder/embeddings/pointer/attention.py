"""The score S = u · tanh(a + b), for every word's a and every step's b.

Written plainly it keeps a tensor with every unit of every pair, and on a CPU that takes two thirds
of training. So there it is worked out a pair at a time, as 1 − 2 / (1 + exp 2a × exp 2b).
"""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from wordorder.lm.jit import arithmetic, inlined

#: Beyond this an exponential overflows, so a and b are cut to it. If either of them stays
#: `SATURATED` short of it, the cut changes no tanh.
LARGEST, SATURATED = 43, 10
Floats = NDArray[np.float32]


def scores(a: Tensor, b: Tensor, u: Tensor) -> Tensor:
    """From a [sentence, i, unit] and b [sentence, j, unit], S [sentence, j, i]."""
    if a.is_cpu and a.numel() and torch.minimum(a.abs().max(), b.abs().max()) < LARGEST - SATURATED:
        S: Tensor = _ByPairs.apply(a.to(u.dtype), b.to(u.dtype), u)
        return S
    return (a[:, None] + b[:, :, None]).tanh_() @ u


class _ByPairs(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, a: Tensor, b: Tensor, u: Tensor) -> Tensor:
        A, B = (t.clamp(-LARGEST, LARGEST).mul_(2).exp_() for t in (a, b))
        context.arrays = [t.detach().contiguous().numpy() for t in (A, B, u)]
        return torch.from_numpy(_forward(*context.arrays))

    @staticmethod
    def backward(context: Any, by_S: Tensor) -> tuple[Tensor, ...]:
        A, B, u = context.arrays
        return tuple(map(torch.from_numpy, _backward(A, B, u, by_S.contiguous().numpy())))


@inlined
def _tanh(A: np.float32, B: np.float32) -> np.float32:
    one, product = np.float32(1), min(A * B, np.float32(1e30))  # a fast division needs it finite
    return one - np.float32(2) / (one + product)


@arithmetic
def _forward(A: Floats, B: Floats, u: Floats) -> Floats:
    S = np.empty((len(A), B.shape[1], A.shape[1]), A.dtype)
    for s, j, i in np.ndindex(S.shape):
        a, b, total = A[s, i], B[s, j], np.float32(0)
        for k in range(len(u)):
            total += u[k] * _tanh(a[k], b[k])
        S[s, j, i] = total
    return S


@arithmetic
def _backward(A: Floats, B: Floats, u: Floats, by_S: Floats) -> tuple[Floats, Floats, Floats]:
    by_A, by_B, by_U = np.zeros_like(A), np.zeros_like(B), np.zeros_like(B)
    for s, j, i in np.ndindex(by_S.shape):
        a, b, by_a, by_b, by_u = A[s, i], B[s, j], by_A[s, i], by_B[s, j], by_U[s, j]
        gradient = by_S[s, j, i]
        for k in range(len(u)):
            tanh = _tanh(a[k], b[k])
            slope = gradient * u[k] * (np.float32(1) - tanh * tanh)
            by_a[k] += slope
            by_b[k] += slope
            by_u[k] += gradient * tanh
    return by_A, by_B, by_U.sum(axis=1).sum(axis=0)
