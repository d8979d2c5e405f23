"""A softmax loss from a sample of the vocabulary (after Jean et al., 2015), for long texts."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, embedding, linear


def chances_of(counts: Tensor, words: int) -> Tensor:
    """Each word's chance of being in a sample. Frequent words always are."""
    weights = (counts + 1) ** 0.75
    return (words * weights / weights.sum()).clamp(max=1)


def sampled_loss(top: Tensor, targets: Tensor, E: Tensor, b: Tensor, chances: Tensor) -> Tensor:
    """A word drawn with chance c stands for 1 / c words, so the softmax's sum is unbiased."""
    (drawn,) = torch.where(torch.rand_like(chances) < chances)
    rows = embedding(torch.cat([targets, drawn]), E)
    right = (top * rows[: len(targets)]).sum(dim=1) + b[targets]
    wrong = linear(top, rows[len(targets) :], b[drawn] - chances[drawn].log())
    wrong = wrong.masked_fill(drawn == targets[:, None], -torch.inf)
    return cross_entropy(torch.cat([right[:, None], wrong], dim=1), torch.zeros_like(targets))
