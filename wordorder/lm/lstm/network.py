"""The LSTM as it is trained: whole sequences at a time, with dropout."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from wordorder.lm.lstm.settings import Architecture


class LSTMNetwork(nn.Module):
    def __init__(self, words: int, architecture: Architecture, dimension: int = 0) -> None:
        """A `dimension` gives the input embeddings a size of their own; they cannot be tied."""
        super().__init__()
        self.architecture, size = architecture, architecture.size
        inputs = [dimension or size] + [size] * (architecture.layers - 1)
        self.embedding = nn.Parameter(torch.empty(words, inputs[0]).uniform_(-0.1, 0.1))
        self.layers = nn.ModuleList(nn.LSTM(width, size) for width in inputs)
        output = torch.empty(words, size).uniform_(-0.1, 0.1) if dimension else self.embedding
        self.untied = None if architecture.tied else nn.Parameter(output.detach().clone())
        self.bias = nn.Parameter(torch.zeros(words))
        if limit := architecture.initial_range:
            for parameter in self.parameters():
                nn.init.uniform_(parameter, -limit, limit)

    @property
    def output(self) -> Tensor:
        return self.embedding if self.untied is None else self.untied

    def zero_state(self, batch: int) -> Tensor:
        """Indexed [layer, hidden or cell, sentence, unit]."""
        return self.bias.new_zeros(len(self.layers), 2, batch, self.architecture.size)

    def forward(self, words: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """From words [step, sentence], the logits of each next word, and the last state."""
        top, state = self.read(words, state)
        return functional.linear(top, self.output, self.bias), state

    def read(self, words: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """The top layer's vector after each word, and the last state."""
        drop, x = self.architecture, functional.embedding(words, self.embedding)
        if self.training and drop.word_dropout:
            x = x * functional.dropout(torch.ones_like(self.bias), drop.word_dropout)[words, None]
        states = []
        for layer, (h, c) in zip(self.layers, state, strict=True):
            weights = {}
            if self.training and drop.weight_dropout:
                recurrent = layer.get_parameter("weight_hh_l0")
                weights["weight_hh_l0"] = functional.dropout(recurrent, drop.weight_dropout)
            arguments = self._dropped(x), (h[None], c[None])
            x, (h, c) = torch.func.functional_call(layer, weights, arguments)
            states.append(torch.cat([h, c]))
        return self._dropped(x), torch.stack(states)

    def _dropped(self, x: Tensor) -> Tensor:
        ones = torch.ones_like(x[:1] if self.architecture.same_mask else x)
        return x * functional.dropout(ones, self.architecture.dropout, self.training)
