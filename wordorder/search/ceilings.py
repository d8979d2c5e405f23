"""Scoring phrases a word at a time, and only for as long as they could enter their beam.

The *ceiling* of an extension of hypothesis h by phrase p is its f + g if the words not yet scored
were free. The table of ceilings has a cell for each, as `prefixes` numbers them.
"""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

import torch
from torch import Tensor

from wordorder.search.prefixes import Prefixes

Score = Callable[[Tensor, Tensor], Tensor]


class Candidates(NamedTuple):
    """The extensions that compete for one beam of each sentence s."""

    cells: Tensor  # [s, candidate]
    ends_here: Tensor  # [s]: whether the end of the sentence counts as one more word
    places: int

    def worst_kept(self, ranks: Tensor) -> Tensor:
        return ranks.topk(self.places, sorted=False).values.amin(dim=1, keepdim=True)


class Ceilings:
    """`score` gives log-probabilities, or bounds above them."""

    def __init__(self, prefixes: Prefixes, score: Score) -> None:
        self.x, self.prefixes, self.score = (x := prefixes.x), prefixes, score
        shape = len(prefixes.state), prefixes.P
        self.value = x.last_cost.new_full(shape, -inf)  # -inf where no copy remains
        self.unscored = x.counts.new_zeros(shape)  # the words that the ceiling leaves out

    def finished(self, cells: Tensor) -> Tensor:
        """The rank of each extension that is fully scored, and -inf for the rest."""
        return self.value.take(cells).masked_fill(self.unscored.take(cells) > 0, -inf)

    def _bar(self, beam: Candidates) -> Tensor:
        return beam.worst_kept(self.finished(beam.cells))

    def lower(self, beam: Candidates, hopes: Tensor) -> None:
        """Score on each candidate for as long as its hope, and then its ceiling, clears the bar
        that the finished ones set."""
        if not (unfinished := self.unscored.take(beam.cells) > 0).any():
            return
        cell = beam.cells[unfinished & (hopes > self._bar(beam))]
        for d in range(self.x.words.shape[2]):
            # Word d + 1 may have been scored already, for a phrase of another length.
            s, p = self.prefixes.place(cell)
            due = self.x.length[s, p] + beam.ends_here[s] - self.unscored.take(cell) == d
            if not len(nodes := torch.unique(self.prefixes.node(cell[due], d))):
                continue
            for some in nodes.split(max(self.prefixes.size, len(beam.cells) * beam.places)):
                self._score_next_words(some, d)
            hopeful = self.value.take(cell) > self._bar(beam)[s, 0]
            if not len(cell := cell[hopeful & (self.unscored.take(cell) > 0)]):
                break

    def _score_next_words(self, nodes: Tensor, d: int) -> None:
        """Lower the ceiling of each phrase that goes on from one of these nodes."""
        h, (s, prefix) = nodes // self.prefixes.P, self.prefixes.place(nodes)
        n, p = torch.where((self.x.prefix[s, :, d] == prefix[:, None]) & (self.unscored[h] > 0))
        self.value[h[n], p] += self.score(self.prefixes.at(nodes, d), self.x.words[s, :, d])[n, p]
        self.unscored[h[n], p] -= 1
