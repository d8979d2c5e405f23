"""One stack of Transformer layers reads the bag, and then each step of the output.

The numbers are those of the equations in the book's chapter. Tensors are indexed by sentence,
then row, then unit. A row is an item of the bag, or a step.
"""

from collections.abc import Callable
from math import sqrt
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, gelu

from wordorder.lm.bert_pointer.items import ENDS, LOOKS, PADDING, PIECES

#: Later steps share the last place's vector, and larger numbers of unused items the last count's.
PLACES, COUNTS = 128, 32
#: Given a layer's number and some rows' queries, keys and values, it lets each row attend to what
#: it may see. Queries are [..., head, unit], and keys and values [..., 2, head, unit].
Attend = Callable[[int, Tensor, Tensor], Tensor]


class Shape(NamedTuple):
    pieces: int
    size: int
    layers: int
    heads: int
    wide: int  # units of the feed-forward layers
    epsilon: float  # of the layer norms


class Layer(nn.Module):
    def __init__(self, shape: Shape, dropout: float) -> None:
        super().__init__()
        d, self.heads, self.dropped = shape.size, shape.heads, nn.Dropout(dropout)
        self.qkv, self.mix = nn.Linear(d, 3 * d), nn.Linear(d, d)
        self.up, self.down = nn.Linear(d, shape.wide), nn.Linear(shape.wide, d)
        self.first_norm, self.last_norm = (nn.LayerNorm(d, shape.epsilon) for _ in range(2))

    def forward(self, x: Tensor, number: int, attend: Attend) -> Tensor:
        qkv = torch.unflatten(self.qkv(x), -1, (3, self.heads, -1))
        seen = attend(number, qkv[..., 0, :, :], qkv[..., 1:, :, :]).flatten(-2)
        x = self.first_norm(x + self.dropped(self.mix(seen)))
        y: Tensor = self.last_norm(x + self.dropped(self.down(gelu(self.up(x)))))
        return y


class BertPointer(nn.Module):
    def __init__(self, shape: Shape, dropout: float = 0) -> None:
        super().__init__()
        self.shape, d = shape, shape.size
        self.E = nn.Parameter(0.02 * torch.randn(shape.pieces, d))
        self.place = nn.Parameter(0.02 * torch.randn(PLACES, d))  # the first is for the bag
        self.look, self.count = (nn.Parameter(torch.zeros(n, d)) for n in (sum(LOOKS), COUNTS))
        self.ends = nn.Parameter(torch.zeros(d, ENDS * d))
        self.norm = nn.LayerNorm(d, shape.epsilon)
        self.layers = nn.ModuleList(Layer(shape, dropout) for _ in range(shape.layers))
        self.U, self.W = nn.Linear(d, d), nn.Linear(2 * d, d, bias=False)

    def vectors(self, items: Tensor) -> Tensor:
        """(1) One vector for each item, from its features."""
        look, ends, pieces = torch.split(items, [len(LOOKS), ENDS, PIECES], dim=-1)
        real = (pieces != PADDING)[..., None]
        n = real.sum(dim=-2)
        e = embedding(torch.cat([ends, pieces.clamp(min=0)], dim=-1), self.E)
        v: Tensor = (e[..., ENDS:, :] * real).sum(dim=-2) / n.sqrt()
        v = v + (n > 1) * (e[..., :ENDS, :].flatten(-2) @ self.ends.T)
        return v + embedding(look, self.look).sum(dim=-2)

    def read(self, v: Tensor, place: Tensor, unused: Tensor, attend: Attend) -> Tensor:
        """(2) and (3): each row's top vector, given its place and how many items are unused."""
        place, unused = place.clamp(max=PLACES - 1), unused.clamp(0, COUNTS - 1)
        x: Tensor = self.norm(v + embedding(place, self.place) + embedding(unused, self.count))
        for number, layer in enumerate(self.layers):
            x = layer(x, number, attend)
        return x

    def read_bag(self, v: Tensor, real: Tensor) -> tuple[Tensor, Tensor, list[Tensor]]:
        """(2) Row 0 is the step before any choice. The other rows have no place, so their order
        cannot matter. Returns row 0's top vector, the targets, and each layer's keys and values."""
        kept: list[Tensor] = []

        def attend(_: int, q: Tensor, kv: Tensor) -> Tensor:
            kept.append(kv)
            return attention(q, kv, real[:, None])

        place = (torch.arange(v.shape[1], device=v.device) == 0).long()
        e = self.read(v, place, real[:, 1:].sum(dim=1, keepdim=True), attend)
        return e[:, :1], self.targets(v, e), kept

    def targets(self, v: Tensor, e: Tensor) -> Tensor:
        """What the pointer aims at: W [v; e] of (4)."""
        target: Tensor = self.W(torch.cat([self.norm(v), e], dim=-1))
        return target / sqrt(self.shape.size)

    def point(self, d: Tensor, targets: Tensor, unused: Tensor) -> Tensor:
        """(4) log Pr(i | d), indexed [sentence, step, i]."""
        S: Tensor = self.U(d) @ targets.transpose(1, 2)
        return S.to(self.E.dtype).masked_fill(~unused, -1e9).log_softmax(dim=2)

    def forward(self, items: Tensor, real: Tensor, sees_used: bool = False) -> Tensor:
        """Every step's `point` at once, for items in their true order after row 0."""
        v = self.vectors(items)
        start, targets, bag = self.read_bag(v, real)
        i = torch.arange(items.shape[1], device=items.device)
        t = i[:-1, None]  # step t has read item t, and chooses item t + 1
        unused = real[:, None] & (i > t)
        of_bag = real[:, None].expand_as(unused) if sees_used else unused | (i == 0)
        earlier = (i[1:-1] <= t).expand(len(v), -1, -1)
        visible = torch.cat([of_bag, earlier], dim=2)[:, 1:]

        def attend(layer: int, q: Tensor, kv: Tensor) -> Tensor:
            return attention(q, torch.cat([bag[layer], kv], dim=1), visible)

        d = self.read(v[:, 1:-1], i[2:], unused[:, 1:].sum(dim=2), attend)
        return self.point(torch.cat([start, d], dim=1), targets, unused)


def attention(q: Tensor, kv: Tensor, visible: Tensor) -> Tensor:
    """`visible` is [sentence, row of q, row of kv]."""
    k, v = kv.permute(2, 0, 3, 1, 4).unbind()
    scores = q.transpose(1, 2) @ k.transpose(2, 3) / sqrt(q.shape[-1])
    return (scores.masked_fill(~visible[:, None], -torch.inf).softmax(dim=3) @ v).transpose(1, 2)
