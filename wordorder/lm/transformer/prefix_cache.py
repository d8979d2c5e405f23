"""A transformer's keys and values, kept once for each prefix however many hypotheses share it."""

from collections import OrderedDict
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from wordorder.lm.transformer.attention import attention

#: The number of a bag, and then the pieces so far.
Prefix = tuple[int, ...]


class PrefixCache:
    """Each prefix has a slot, for what was worked out at its last piece. When the slots run out,
    the prefix that has been idle longest loses its own. That can cost time, never a result."""

    def __init__(self, size: int, device: torch.device) -> None:
        self.size, self.device = size, device
        self.slots: OrderedDict[Prefix, int] = OrderedDict()
        self.tables: dict[object, Tensor] = {}

    def admit(self, prefixes: Sequence[Prefix]) -> list[Prefix]:
        """Give a slot to these and to all that lead to them. Returns the new, shortest first."""
        needed = sorted({p[:n] for p in prefixes for n in range(2, len(p) + 1)}, key=len)
        new = [prefix for prefix in needed if prefix not in self.slots]
        self.slots.update(dict.fromkeys(new, -1))
        for prefix in reversed(needed):  # so that a prefix outlives its continuations
            self.slots.move_to_end(prefix)
        for taken, prefix in enumerate(new, len(self.slots) - len(new)):
            self.slots[prefix] = taken if taken < self.size else self.slots.popitem(last=False)[1]
        return new

    def step(self, prefixes: Sequence[Prefix]) -> "Step":
        longest = max(map(len, prefixes))
        paths = [
            [self.slots[p[:n]] for n in range(2, longest + 1)]  # padded with its own slot
            for p in prefixes
        ]
        facts = torch.tensor([(p[0], p[-1], len(p) - 2) for p in prefixes], device=self.device)
        return Step(self, torch.tensor(paths, device=self.device), *facts.T)

    def write(self, table: object, slots: Tensor, rows: Tensor) -> Tensor:
        if table not in self.tables:
            self.tables[table] = rows.new_empty(self.size, *rows.shape[1:])
        return self.tables[table].index_copy_(0, slots, rows)


class Step(NamedTuple):
    """The last pieces of some prefixes, read together. One may lead to another."""

    cache: PrefixCache
    paths: Tensor  # [row, position]: slots
    bag: Tensor
    piece: Tensor
    position: Tensor

    def write(self, table: object, rows: Tensor) -> Tensor:
        return self.cache.write(table, self.paths[:, -1], rows)

    def attend(self, layer: int, q: Tensor, k: Tensor, v: Tensor, scale: float | None) -> Tensor:
        """Self-attention of each row over its prefix. All are [row, head, dimension]."""
        kept = self.write(layer, torch.stack([k, v], dim=1))
        seen = torch.arange(self.paths.shape[1], device=q.device) <= self.position[:, None]
        return attention(q, kept, self.paths, seen, scale)
