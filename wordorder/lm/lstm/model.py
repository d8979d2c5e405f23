"""A trained LSTM as the search uses it: one word at a time, for many hypotheses."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

import torch
from torch import Tensor

from wordorder.lm.lstm.cell import update
from wordorder.lm.lstm.network import LSTMNetwork
from wordorder.lm.lstm.softmax import Softmax
from wordorder.lm.neural import WordModel
from wordorder.lm.products import affine, bounded_layer
from wordorder.lm.protocol import Phrase
from wordorder.text.vocabulary import RARE

#: A softmax over this many of the commonest words holds most of the probability.
COMMON_WORDS = 768


class LSTMModel(WordModel):
    """A state is each layer's cell and hidden vector, side by side."""

    best_future, can_be_averaged = "matching", True

    def __init__(self, network: LSTMNetwork, counts: Mapping[str, int]) -> None:
        super().__init__(counts, network.bias.device)
        self.network, self.size = network.eval().requires_grad_(False), network.architecture.size
        weights = [layer.state_dict() for layer in network.layers]
        self.layers = [
            (w["weight_ih_l0"], bounded_layer(w["weight_hh_l0"], w["bias_ih_l0"] + w["bias_hh_l0"]))
            for w in weights
        ]
        # The first layer's W x depends on the word alone, so it is worked out once.
        self.word_gates = affine(network.embedding, self.layers[0][0])
        common = torch.tensor([*counts.values()], device=self.device).argsort()[-COMMON_WORDS:]
        self.softmax = Softmax(network.output.detach(), network.bias.detach(), common)
        self.has_cheap_bounds = self.device.type == "cpu" and len(counts) > 3 * COMMON_WORDS

    def start(self, bags: Sequence[Sequence[Phrase]]) -> Tensor:
        """As in the authors' decoder: zeros, fed one end of sentence."""
        zeros = self.word_gates.new_zeros(len(bags), 2 * len(self.layers) * self.size)
        return self.advance(zeros, [self.end] * len(bags))

    def without_context(self, start: Tensor) -> Tensor:
        """After three rare words. From the bare start, the matching cost loses to unigrams."""
        for word in self.encode((RARE,) * 3):
            start = self.advance(start, [word] * len(start))
        return start

    def advance(self, states: Tensor, words: Any) -> Tensor:
        each = torch.arange(len(states), device=self.device)
        return self.branch(
            states, each, torch.as_tensor(words, dtype=torch.long, device=self.device)
        )

    def branch(self, states: Tensor, parents: Tensor, words: Tensor) -> Tensor:
        """U h is the costly part of a step, and does not depend on the word."""
        new, size = states.new_empty(len(words), states.shape[1]), self.size
        Wx, x = self.word_gates, words
        for first, (W, U) in zip(count(0, 2 * size), self.layers, strict=False):
            if first:  # an upper layer reads the new h of the one below
                Wx = affine(new[:, first - size : first], W)
                x = torch.arange(len(new), device=self.device)
            update(
                Wx, x, U(states[:, first + size : first + 2 * size]), states, parents, new, first
            )
        return new

    def log_probs(self, states: Tensor, candidates: Any) -> Tensor:
        words = torch.as_tensor(candidates, device=self.device)
        return self.softmax.log_probs(states[:, -self.size :], words)

    def bounds(self, states: Tensor, candidates: Tensor) -> Tensor:
        return self.softmax.bounds(states[:, -self.size :], candidates)
