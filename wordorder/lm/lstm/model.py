"""A trained LSTM as the search uses it: one word at a time, for many hypotheses."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, sigmoid

from wordorder.lm.lstm.network import LSTMNetwork
from wordorder.lm.neural import WordModel
from wordorder.lm.products import affine
from wordorder.lm.protocol import Phrase
from wordorder.text.vocabulary import RARE

#: How many logits to hold at once: on a CPU, few enough to stay in its cache.
LOGITS = {"cpu": 2**22, "cuda": 2**27}
#: A softmax over this many of the commonest words holds most of the probability.
COMMON_WORDS = 512


class LSTMModel(WordModel):
    """A state is each layer's cell and hidden vector, side by side."""

    best_future, can_be_averaged = "matching", True

    def __init__(self, network: LSTMNetwork, counts: Mapping[str, int]) -> None:
        super().__init__(counts, network.bias.device)
        self.network, self.size = network.eval().requires_grad_(False), network.architecture.size
        self.layers = [
            (w["weight_ih_l0"], w["weight_hh_l0"], w["bias_ih_l0"] + w["bias_hh_l0"])
            for w in (layer.state_dict() for layer in network.layers)
        ]
        # The first layer's W x + b depends on the word alone, so it is worked out once.
        W, _, b = self.layers[0]
        self.word_gates = affine(network.embedding, W, b)
        self.common = torch.tensor([*counts.values()], device=self.device).argsort()[-COMMON_WORDS:]
        self.has_cheap_bounds = self.device.type == "cpu" and len(counts) > 4 * COMMON_WORDS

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
        return self._step(states, slice(None), torch.as_tensor(words, device=self.device))

    def branch(self, states: Tensor, parents: Tensor, words: Tensor) -> Tensor:
        """U h is the costly part of a step, and does not depend on the word."""
        distinct, parent = torch.unique(parents, return_inverse=True)
        return self._step(states[distinct], parent, words)

    def _step(self, states: Tensor, parent: Tensor | slice, words: Tensor) -> Tensor:
        vectors = torch.split(states, self.size, dim=1)
        new: list[Tensor] = []
        for (W, U, b), c, h in zip(self.layers, vectors[::2], vectors[1::2], strict=True):
            gates = affine(new[-1], W, b) if new else self.word_gates.index_select(0, words)
            i, f, g, o = gates.add_(affine(h, U)[parent]).chunk(4, dim=1)
            c = sigmoid(f) * c[parent] + sigmoid(i) * tanh(g)
            new += [c, sigmoid(o) * tanh(c)]
        return torch.cat(new, dim=1)

    def log_probs(self, states: Tensor, candidates: Any) -> Tensor:
        words = torch.as_tensor(candidates, device=self.device)
        return log_softmax(self.network.output, states[:, -self.size :], self.network.bias, words)

    def bounds(self, states: Tensor, candidates: Tensor) -> Tensor:
        """Leaving rare words out of the softmax can only raise the others' probabilities."""
        kept = torch.zeros_like(self.network.bias, dtype=torch.bool)
        kept[self.common] = kept[candidates] = True
        (words,), place = torch.where(kept), kept.cumsum(0) - 1
        E, b = self.network.output.index_select(0, words), self.network.bias[words]
        return log_softmax(E, states[:, -self.size :], b, place[candidates])


def tanh(x: Tensor) -> Tensor:
    """PyTorch's own takes seven times as long as its sigmoid on AMD's processors."""
    return (2 * x).sigmoid_().mul_(2).sub_(1)


def log_softmax(E: Tensor, top: Tensor, b: Tensor, words: Tensor) -> Tensor:
    """For each row h of `top`, log softmax(E h + b) at that row of `words`."""
    rows = max(64, LOGITS[b.device.type] // len(b))
    blocks = zip(torch.split(top, rows), torch.split(words, rows), strict=True)
    return torch.cat([affine(h, E, b).log_softmax(1).gather(1, w) for h, w in blocks])
