"""log softmax(E h + b) at a few words, and a cheap bound above it."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import logsigmoid

from wordorder.lm.jit import arithmetic
from wordorder.lm.log_totals import log_totals
from wordorder.lm.products import bounded_layer

#: How many logits to hold at once: on a CPU, few enough to stay in its cache.
LOGITS = {"cpu": 2**21, "cuda": 2**27}
Floats = NDArray[np.float32]


class Softmax:
    """Its methods take a row h of `top` with the same row of `words`."""

    def __init__(self, E: Tensor, b: Tensor, common: Tensor) -> None:
        self.E, self.b = E, b
        self.logits, self.common_logits = bounded_layer(E, b), bounded_layer(E[common], b[common])
        self.is_common = torch.zeros_like(b, dtype=torch.bool).index_fill(0, common, True)

    def log_probs(self, top: Tensor, words: Tensor) -> Tensor:
        rows = max(64, LOGITS[top.device.type] // len(self.b))
        blocks = zip(
            map(self.logits, torch.split(top, rows)), torch.split(words, rows), strict=True
        )
        return torch.cat([z.gather(1, some) - log_totals(z) for z, some in blocks])

    def bounds(self, top: Tensor, words: Tensor) -> Tensor:
        """Leaving all other rare words out can only raise a word's probability. For a CPU."""
        z = torch.from_numpy(_products(top.contiguous().numpy(), self.E.numpy(), words.numpy()))
        odds = z + self.b[words] - log_totals(self.common_logits(top))
        return torch.where(self.is_common[words], odds, logsigmoid(odds))


@arithmetic
def _products(top: Floats, E: Floats, words: NDArray[np.int64]) -> Floats:
    z = np.empty(words.shape, top.dtype)
    for n, p in np.ndindex(words.shape):
        h, e, total = top[n], E[words[n, p]], np.float32(0)
        for i in range(len(h)):
            total += h[i] * e[i]
        z[n, p] = total
    return z
