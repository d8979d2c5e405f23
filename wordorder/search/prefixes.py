"""The model's states part of the way through phrases. They are costly, so the latest are kept.

An extension of hypothesis h by phrase p is named by its cell, h × P + p. Phrases that begin with
the same d words share a *node*, which is the cell of the first of them.
"""

import torch
from torch import Tensor

from wordorder.lm.neural import NeuralModel
from wordorder.search.padded import PaddedProblems

#: The most bytes of states to keep, and the most states for each hypothesis.
PHRASE_BYTES = {"cpu": 2**26, "cuda": 2**30}
EACH = 2


class Prefixes:
    """`state` is the hypotheses' own states, with the same number of rows for each sentence."""

    def __init__(self, model: NeuralModel, x: PaddedProblems, state: Tensor) -> None:
        self.model, self.x, self.state = model, x, state
        S, self.P, self.D = x.words.shape
        self.cells_of_a_sentence = len(state) // S * self.P
        most = PHRASE_BYTES[state.device.type] // state[0].nbytes
        self.size, self.stored = max(1, min(most, EACH * len(state) * (self.D > 2))), 0
        self.kept = state.new_empty(self.size, state.shape[1])
        # A state is kept if its node and depth have a slot, and that slot has no newer owner.
        self.slot = x.counts.new_full((len(state) * self.P, self.D), self.size)
        self.owner = x.words.new_full((self.size + 1,), -1)

    def place(self, cell: Tensor) -> tuple[Tensor, Tensor]:
        """The sentence s and the phrase p."""
        return cell // self.cells_of_a_sentence, cell % self.P

    def node(self, cell: Tensor, d: int) -> Tensor:
        s, p = self.place(cell)
        return cell - p + self.x.prefix[s, p, d]

    def forget(self, h: Tensor) -> None:
        """These rows now hold other hypotheses."""
        self.slot.view(len(self.state), -1)[h] = self.size

    def at(self, nodes: Tensor, d: int) -> Tensor:
        """The states at these nodes, which are all different."""
        if d == 0:
            return self.state[nodes // self.P]
        slots = self.slot[nodes, d].long()
        (lacking,) = torch.where(self.owner[slots] != nodes * self.D + d)
        if len(lacking) == len(nodes):
            return self._keep(nodes, d, self.after(nodes, d))
        states = self.kept[slots.clamp(max=self.size - 1)]
        if len(lacking):
            states[lacking] = self._keep(nodes[lacking], d, self.after(nodes[lacking], d))
        return states

    def after(self, cells: Tensor, d: int) -> Tensor:
        """New states, after the first d words of these extensions."""
        parents, parent = torch.unique(self.node(cells, d - 1), return_inverse=True)
        words = self.x.words[*self.place(cells), d - 1]
        return self.model.branch(self.at(parents, d - 1), parent, words)

    def _keep(self, nodes: Tensor, d: int, states: Tensor) -> Tensor:
        nodes = nodes[: self.size]
        slots = (self.stored + torch.arange(len(nodes), device=nodes.device)) % self.size
        self.kept[slots], self.owner[slots] = states[: self.size], nodes * self.D + d
        self.slot[nodes, d], self.stored = slots.int(), self.stored + len(nodes)
        return states
