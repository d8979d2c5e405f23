"""Algorithm 1 as tensor operations over all the hypotheses of many sentences.

Scoring a word needs a model state, and states are the whole cost. So every extension of a
hypothesis by a phrase carries a ceiling (see `ceilings`). When a beam is filled, only extensions
whose ceiling could still enter it are scored further. If the model has cheap upper bounds on its
scores, these rule out most extensions first. The result is the reference's.

Tensors are indexed by sentence s, beam m, hypothesis k, phrase p and depth d in the phrase.
"""

from collections.abc import Sequence
from math import inf

import torch
from torch import Tensor

from wordorder.lm.neural import NeuralModel
from wordorder.search.ceilings import Candidates, Ceilings
from wordorder.search.padded import PaddedProblems
from wordorder.search.prefixes import Prefixes
from wordorder.search.problem import Found, Problem, Settings


@torch.inference_mode()
def search(
    model: NeuralModel, problems: Sequence[Problem], settings: Settings
) -> list[list[Found]]:
    """Search sentences, none of them empty, side by side."""
    beams = _Beams(model, PaddedProblems.of(problems, model.end, model.device), problems, settings)
    for j in range(1, max(problem.length for problem in problems) + 1):
        beams.fill(j)
    return beams.trace_back()


class _Beams:
    """Only the last `ring` beams can still be extended. Their hypotheses are the rows of the
    tables below: hypothesis k of beam m of sentence s is row h = (s × ring + m % ring) × K + k."""

    def __init__(
        self, model: NeuralModel, x: PaddedProblems, problems: Sequence[Problem], settings: Settings
    ) -> None:
        self.model, self.x, self.settings = model, x, settings
        (S, P, self.ring), K = x.words.shape, settings.beam
        start, rows = model.start([problem.bag for problem in problems]), S * self.ring * K
        self.state = start.new_empty(rows, start.shape[1])
        self.remaining = x.counts.new_zeros(rows, P)
        self.prefixes = Prefixes(model, x, self.state)
        self.exact = Ceilings(self.prefixes, model.log_probs)
        self.rough = Ceilings(self.prefixes, model.bounds) if model.has_cheap_bounds else None
        self.chosen = x.words.new_zeros(S, int(x.sentence_length.max()) + 1, K)  # k × P + p
        self.scores = x.last_cost.new_full((S, K), -inf)

        s = torch.arange(S, device=model.device)
        promise = (x.remaining_cost * x.counts).sum(dim=1)
        self._open(0, s, self._row(s, 0, 0), start, x.counts, promise)

    def _row(self, s: Tensor, m: Tensor | int, k: Tensor | int) -> Tensor:
        return (s * self.ring + m % self.ring) * self.settings.beam + k

    def fill(self, j: int) -> None:
        """Make beam j. Each phrase reaches it from one beam, so the candidates are [s, k, p]."""
        x, K, device = self.x, self.settings.beam, self.model.device
        S, P, _ = x.words.shape
        s, k = torch.arange(S, device=device)[:, None, None], torch.arange(K, device=device)
        # A beam before the first falls on a part of the ring that is still empty.
        source = self._row(s, (j - x.length)[:, None, :], k[:, None])
        cells = (source * P + torch.arange(P, device=device)).flatten(1)
        self._finish_phrases(j, cells)

        rank, self.chosen[:, j] = self.exact.finished(cells).topk(K)
        for ceilings in filter(None, (self.exact, self.rough)):
            ceilings.value.view(S, self.ring, -1)[:, j % self.ring] = -inf
        self.scores = torch.where((x.sentence_length == j)[:, None], rank, self.scores)

        s, k = torch.where((rank > -inf) & (x.sentence_length > j)[:, None])
        cell = cells[s, self.chosen[s, j, k]]
        parent, p = cell // P, cell % P
        state, length = self.state.new_empty(len(cell), self.state.shape[1]), x.length[s, p]
        for d in torch.unique(length).tolist():
            state[length == d] = self.prefixes.after(cell[length == d], d)
        remaining = self.remaining[parent] - (torch.arange(P, device=device) == p[:, None]).int()
        self._open(j, s, self._row(s, j, k), state, remaining, rank[s, k] - x.last_cost[s, p])

    def _open(
        self, m: int, s: Tensor, h: Tensor, state: Tensor, remaining: Tensor, promise: Tensor
    ) -> None:
        """Store new hypotheses, and score the first word of each phrase after them. A `promise`
        is the score so far plus the future cost of what remains."""
        x = self.x
        is_last = m + x.length[s] == x.sentence_length[s, None]
        ceiling = promise[:, None] - x.remaining_cost[s] + x.last_cost[s] * ~is_last
        ceiling.masked_fill_(remaining == 0, -inf)
        self.state[h], self.remaining[h] = state, remaining
        self.prefixes.forget(h)
        # A phrase that ends the sentence runs on into its padding, which is the end word.
        unscored = (x.length[s] + (is_last & self.settings.end_of_sentence)).int()
        self.exact.value[h], self.exact.unscored[h] = ceiling, unscored
        first = self.rough or self.exact
        first.value[h] = ceiling + first.score(state, x.words[s, :, 0])
        first.unscored[h] = unscored - 1

    def _finish_phrases(self, j: int, cells: Tensor) -> None:
        """Score to its end every candidate that could enter beam j."""
        ends_here = (self.x.sentence_length == j) & self.settings.end_of_sentence
        beam = Candidates(cells, ends_here, self.settings.beam)
        hopes = self.exact.value.take(cells)
        if self.rough:
            self.rough.lower(beam, self.rough.value.take(cells))
            hopes = hopes.minimum(self.rough.value.take(cells))
            # The likeliest go first, and set the bar for the rest.
            self.exact.lower(beam, hopes.masked_fill(hopes < beam.worst_kept(hopes), -inf))
        self.exact.lower(beam, hopes)

    def trace_back(self) -> list[list[Found]]:
        P, chosen = self.remaining.shape[1], self.chosen.cpu().numpy()
        lengths, ends = self.x.length.tolist(), self.x.sentence_length.tolist()

        def order(s: int, k: int) -> list[int]:
            placed, m = [], ends[s]
            while m:
                k, p = divmod(int(chosen[s, m, k]), P)
                placed.append(p)
                m -= lengths[s][p]
            return placed[::-1]

        return [
            [Found(order(s, k), score) for k, score in enumerate(scores) if score > -inf]
            for s, scores in enumerate(self.scores[:, : self.settings.n_best].tolist())
        ]
