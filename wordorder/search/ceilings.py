"""Scoring phrases a word at a time, and only for as long as they could enter their beam.

The *ceiling* of an extension of hypothesis h by phrase p is its f + g if the words not yet scored
were free. An extension is named by its cell in the table of ceilings, h × P + p.
"""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

import torch
from torch import Tensor

from wordorder.search.padded import PaddedProblems

#: The most bytes of states that phrases in the middle of being scored may hold.
PHRASE_BYTES = {"cpu": 2**25, "cuda": 2**30}

Branch = Callable[[Tensor, Tensor, Tensor], Tensor]
Score = Callable[[Tensor, Tensor], Tensor]


class Candidates(NamedTuple):
    """The extensions that compete for one beam of each sentence s."""

    cells: Tensor  # [s, candidate]
    ends_here: Tensor  # [s]: whether the end of the sentence counts as one more word
    places: int

    def worst_kept(self, ranks: Tensor) -> Tensor:
        return ranks.topk(self.places, sorted=False).values.amin(dim=1, keepdim=True)


class Ceilings:
    """`state` is the hypotheses' states. `score` gives log-probabilities, or bounds above them."""

    def __init__(self, x: PaddedProblems, state: Tensor, branch: Branch, score: Score) -> None:
        self.x, self.state, self.branch, self.score = x, state, branch, score
        shape = len(state), x.words.shape[1]
        self.value = x.last_cost.new_full(shape, -inf)  # -inf where no copy remains
        self.unscored = x.counts.new_zeros(shape)  # the words that the ceiling leaves out

    def finished(self, cells: Tensor) -> Tensor:
        """The rank of each extension that is fully scored, and -inf for the rest."""
        return self.value.take(cells).masked_fill(self.unscored.take(cells) > 0, -inf)

    def _bar(self, beam: Candidates) -> Tensor:
        return beam.worst_kept(self.finished(beam.cells))

    def lower(self, beam: Candidates, hopes: Tensor) -> None:
        """Score on each candidate whose hope clears the bar that the finished ones set."""
        if not (unfinished := self.unscored.take(beam.cells) > 0).any():
            return
        s, c = torch.where(unfinished & (hopes > self._bar(beam)))
        at_once = max(1, PHRASE_BYTES[hopes.device.type] // self.state[0].nbytes)
        for first in range(0, len(s), at_once):
            part = slice(first, first + at_once)
            self._descend(beam, s[part], beam.cells[s[part], c[part]])

    def _descend(self, beam: Candidates, s: Tensor, cell: Tensor) -> None:
        """Follow candidates down their phrases for as long as they clear the bar."""
        x, P = self.x, self.value.shape[1]
        state, row = self.state, cell // P  # state[row[n]] is extension n's state so far
        for d in range(x.words.shape[2]):
            # One state for each hypothesis and distinct prefix of d words.
            nodes, node_of = torch.unique(
                cell - cell % P + x.prefix[s, cell % P, d], return_inverse=True
            )
            one = torch.empty_like(nodes).scatter_(
                0, node_of, torch.arange(len(s), device=s.device)
            )
            if d:
                state = self.branch(state, row[one], x.words[s[one], cell[one] % P, d - 1])
            else:
                state = state[row[one]]

            # Word d + 1 may have been scored already, for a phrase of another length.
            words = x.length[s[one], cell[one] % P] + beam.ends_here[s[one]]
            (new,) = torch.where(words - self.unscored.take(cell[one]) == d)
            self._score_next_words(d, s[one[new]], nodes[new], state[new])

            hopeful = self.value.take(cell) > self._bar(beam)[s, 0]
            (live,) = torch.where(hopeful & (self.unscored.take(cell) > 0))
            if not len(live):
                break
            s, cell, row = s[live], cell[live], node_of[live]

    def _score_next_words(self, d: int, s: Tensor, nodes: Tensor, state: Tensor) -> None:
        """From the states after prefixes of d words, lower the ceiling of each phrase that
        goes on from one."""
        P = self.value.shape[1]
        h, prefix = nodes // P, nodes % P
        n, p = torch.where((self.x.prefix[s, :, d] == prefix[:, None]) & (self.unscored[h] > 0))
        self.value[h[n], p] += self.score(state, self.x.words[s, :, d])[n, p]
        self.unscored[h[n], p] -= 1
