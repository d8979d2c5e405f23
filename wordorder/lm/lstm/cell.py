"""An LSTM layer's new cell and hidden vector, given W x and U h + b."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, sigmoid, tanh

from wordorder.lm.jit import arithmetic, inlined

Floats = NDArray[np.float32]
Rows = NDArray[np.int64]
f32 = np.float32


def step(gates: Tensor, c: Tensor) -> tuple[Tensor, Tensor]:
    """The new cell c and hidden vector h. `gates` is W x + U h + b, with the old h."""
    i, f, g, o = gates.chunk(4, dim=1)
    c = sigmoid(f) * c + sigmoid(i) * tanh(g)
    return c, sigmoid(o) * tanh(c)


def update(
    Wx: Tensor, x: Tensor, Uh: Tensor, old: Tensor, parent: Tensor, new: Tensor, first: int
) -> None:
    """Row n of `new` follows from row ``x[n]`` of `Wx`, and row ``parent[n]`` of `Uh` and `old`.
    In `old` and `new`, the layer's c and h stand side by side from the column `first`."""
    if new.is_cpu and new.dtype == torch.float32:
        arrays = (t.contiguous().numpy() for t in (Wx, x, Uh, old, parent, new))
        _in_one_pass(first, *arrays)
    else:
        size = Wx.shape[1] // 4
        c, h = step(Wx[x] + Uh[parent], old[parent, first : first + size])
        new[:, first : first + 2 * size] = torch.cat([c, h], dim=1)


@arithmetic
def _in_one_pass(
    first: int, Wx: Floats, x: Rows, Uh: Floats, old: Floats, parent: Rows, new: Floats
) -> None:
    """`step` on a CPU, without a table for each term."""
    size, gates = Wx.shape[1] // 4, np.empty(Wx.shape[1], f32)
    i, f, g, o = gates[:size], gates[size:], gates[2 * size :], gates[3 * size :]
    for n in range(len(new)):
        a, b, before = Wx[x[n]], Uh[parent[n]], old[parent[n]][first:]
        c, h = new[n][first:], new[n][first + size :]
        for k in range(len(gates)):
            gates[k] = a[k] + b[k]
        for k in range(size):
            c[k] = _sigmoid(f[k]) * before[k] + _sigmoid(i[k]) * _tanh(g[k])
        for k in range(size):
            h[k] = _sigmoid(o[k]) * _tanh(c[k])


@inlined
def _sigmoid(x: f32) -> f32:
    return f32(0.5) + f32(0.5) * _tanh(f32(0.5) * x)


@inlined
def _tanh(x: f32) -> f32:
    """By t = exp(−2 |x|) − 1: Taylor's series for a 64th of the exponent, then squared six times.
    Unlike the library's, it can be done for several numbers at once."""
    y = min(abs(x), f32(10)) / f32(-32)
    t = y * (f32(1) + y * (f32(1 / 2) + y * (f32(1 / 6) + y * (f32(1 / 24) + y / f32(120)))))
    for _ in range(6):
        t *= t + f32(2)
    return f32(np.copysign(t / (t + f32(2)), x))
