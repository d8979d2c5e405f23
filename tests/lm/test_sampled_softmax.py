import pytest
import torch
from torch.nn.functional import cross_entropy, linear

from wordorder.lm.sampled_softmax import chances_of, sampled_loss


@pytest.fixture
def layer():
    torch.manual_seed(0)
    return torch.randn(6, 4), torch.randint(50, (6,)), torch.randn(50, 4) / 2, torch.randn(50)


def test_a_sample_of_every_word_is_the_exact_loss(layer):
    top, targets, E, b = layer
    exact = cross_entropy(linear(top, E, b), targets)
    assert sampled_loss(top, targets, E, b, torch.ones(50)).item() == pytest.approx(exact.item())


def test_the_sampled_sum_is_unbiased(layer):
    top, targets, E, b = layer
    top, targets, chances = top[:1], targets[:1], chances_of(torch.arange(50), 20)
    estimates = torch.stack([sampled_loss(top, targets, E, b, chances) for _ in range(4000)])
    exact = cross_entropy(linear(top, E, b), targets)
    assert estimates.std() > 0.05
    assert estimates.exp().mean().item() == pytest.approx(exact.exp().item(), rel=0.03)
