"""Whether `Packed`, which calls two of PyTorch's private operators, is worth that risk."""

import time
import timeit
from functools import partial
from pathlib import Path

import torch
from measuring import Figure, Findings
from torch.nn.functional import linear

from wordorder.lm.products import Packed

#: The two large matrices of a layer of GPT-2 or BART.
SHAPES = (3072, 768), (768, 3072)


@torch.inference_mode()
def run(data: Path) -> Findings:
    for rows in (8, 32, 256):
        ours = theirs = 0.0
        for shape in SHAPES:
            x, W, b = torch.randn(rows, shape[1]), torch.randn(shape), torch.randn(shape[0])
            ours += milliseconds(partial(Packed(W, b), x))
            theirs += milliseconds(partial(linear, x, W, b))
        yield Figure(
            f"A transformer layer's large products, {rows} rows, with packed weights",
            f"{ours:.1f} ms",
            f"{theirs:.1f} ms for PyTorch's `linear`; {theirs / ours:.1f} times as fast",
        )


def milliseconds(product: partial[torch.Tensor]) -> float:
    return 1000 * min(timeit.repeat(product, timer=time.process_time, number=5, repeat=5)) / 5
