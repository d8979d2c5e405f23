"""The pointer network of Nishida and Nakayama, with the numbers of their equations.

Tensors are indexed by sentence, then step j of the output or word i of the bag, then unit.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from wordorder.embeddings.pointer.attention import scores
from wordorder.embeddings.settings import PointerSettings


class PointerNetwork(nn.Module):
    def __init__(self, words: int, settings: PointerSettings) -> None:
        super().__init__()
        m, d = settings.dimension, settings.size
        self.embedding = nn.Parameter(settings.initial_scale * torch.randn(words, m))
        self.encoder = _lstm(m, d) if settings.lstm_encoder else None
        width = d if settings.lstm_encoder else m
        self.begin = nn.Parameter(settings.initial_scale * torch.randn(width))
        self.G, self.D = nn.Linear(width, d), _lstm(width, d)
        self.W, self.U = nn.Linear(width, d), nn.Linear(d, d, bias=False)
        self.u = nn.Linear(d, 1, bias=False)
        self.dropped = nn.Dropout(settings.dropout)

    def encode(self, bag: Tensor) -> Tensor:
        v: Tensor = self.dropped(functional.embedding(bag, self.embedding))  # (1)
        return self.encoder(v)[0] if self.encoder else v  # (2), or else (3)

    def first_state(self, e: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
        """d₀, and a cell of zeros. `real` is false where the bag is padded."""
        d = torch.tanh(self.G((e * real[..., None]).sum(dim=1)))[None]  # (4), (5)
        return d, torch.zeros_like(d)

    def point(self, We: Tensor, d: Tensor, selectable: Tensor) -> Tensor:
        """log Pr(i | d_j), indexed [sentence, j, i]. S(e, d) = u · tanh(W e + U d)."""
        S = scores(We, self.U(self.dropped(d)), self.u.weight[0])
        return S.masked_fill(~selectable, -torch.inf).log_softmax(dim=2)  # (7)

    def forward(self, bag: Tensor, real: Tensor, y: Tensor, mask_used: bool = False) -> Tensor:
        """Each step's `point`, when the decoder is fed the choices `y`. Padding comes last."""
        e = self.encode(bag)
        chosen = e.gather(1, y[..., None].expand_as(e))
        previous = torch.cat([self.begin.expand_as(e[:, :1]), chosen[:, :-1]], dim=1)
        d, _ = self.D(previous, self.first_state(e, real))  # (6)
        selectable = real[:, None, :]
        if mask_used:
            j = torch.arange(y.shape[1], device=y.device)[:, None]
            selectable = selectable & (y.argsort(dim=1)[:, None, :] >= j)
        # A step past the sentence's end counts for nothing, but must have something to select.
        return self.point(self.W(e), d, selectable | ~real[:, :, None])


def _lstm(inputs: int, size: int) -> nn.LSTM:
    lstm = nn.LSTM(inputs, size, batch_first=True)
    for gate in lstm.get_parameter("weight_hh_l0").detach().chunk(4):
        nn.init.orthogonal_(gate)
    return lstm
