"""Algorithm 1 as tensor operations over all the hypotheses of many sentences.

Scoring a word needs a model state, and states are the whole cost. So every extension of a
hypothesis by a phrase carries a *ceiling*: its f + g if the words not yet scored were free. When
a beam is filled, only extensions whose ceiling could still enter it are scored further, a word at
a time, and phrases that begin alike share their states. The result is the reference's.

Tensors are indexed by sentence s, beam m, hypothesis k, phrase p and depth d in the phrase.
"""

from collections.abc import Sequence
from math import inf

import torch
from torch import Tensor

from wordorder.lm.neural import NeuralModel
from wordorder.search.padded import PaddedProblems
from wordorder.search.problem import Found, Problem, Settings

#: The most bytes of states that phrases in the middle of being scored may hold.
PHRASE_BYTES = {"cpu": 2**25, "cuda": 2**30}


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
        self.ceiling = x.last_cost.new_full((rows, P), -inf)  # -inf where no copy remains
        self.unscored = x.counts.new_zeros(rows, P)  # the words that the ceiling leaves out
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

        rank, self.chosen[:, j] = self._finished(cells).topk(K)
        self.ceiling.view(S, self.ring, -1)[:, j % self.ring] = -inf
        self.scores = torch.where((x.sentence_length == j)[:, None], rank, self.scores)

        s, k = torch.where((rank > -inf) & (x.sentence_length > j)[:, None])
        cell = cells[s, self.chosen[s, j, k]]
        parent, p = cell // P, cell % P
        state = self.model.advance(self.state[parent], x.words[s, p, 0])
        for d in range(1, self.ring - 1):
            if not len(longer := torch.where(x.length[s, p] > d)[0]):
                break
            state[longer] = self.model.advance(state[longer], x.words[s[longer], p[longer], d])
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
        ceiling += self.model.log_probs(state, x.words[s, :, 0])
        self.state[h], self.remaining[h] = state, remaining
        self.ceiling[h] = ceiling.masked_fill(remaining == 0, -inf)
        # A phrase that ends the sentence runs on into its padding, which is the end word.
        self.unscored[h] = (x.length[s] - 1 + (is_last & self.settings.end_of_sentence)).int()

    def _finish_phrases(self, j: int, cells: Tensor) -> None:
        """Score to its end every candidate that could enter beam j."""
        if not (unfinished := self.unscored.take(cells) > 0).any():
            return
        s, c = torch.where(unfinished & (self.ceiling.take(cells) > self._bar(cells)[:, None]))
        at_once = max(1, PHRASE_BYTES[self.model.device.type] // self.state[0].nbytes)
        for first in range(0, len(s), at_once):
            part = slice(first, first + at_once)
            self._descend(j, cells, s[part], cells[s[part], c[part]])

    def _finished(self, cells: Tensor) -> Tensor:
        """The rank of each candidate that is fully scored, and -inf for the rest."""
        return self.ceiling.take(cells).masked_fill(self.unscored.take(cells) > 0, -inf)

    def _bar(self, cells: Tensor) -> Tensor:
        """For each sentence, the K-th best of the candidates that are fully scored."""
        return self._finished(cells).topk(self.settings.beam, sorted=False).values.amin(dim=1)

    def _descend(self, j: int, cells: Tensor, s: Tensor, cell: Tensor) -> None:
        """Follow candidates down their phrases for as long as they clear the bar."""
        x, P = self.x, self.ceiling.shape[1]
        ends_here = (x.sentence_length == j) & self.settings.end_of_sentence
        state, row = self.state, cell // P  # state[row[n]] is candidate n's state so far
        for d in range(1, self.ring):
            # One state for each hypothesis and distinct prefix of d words.
            nodes, node_of = torch.unique(
                cell - cell % P + x.prefix[s, cell % P, d], return_inverse=True
            )
            one = torch.empty_like(nodes).scatter_(
                0, node_of, torch.arange(len(s), device=s.device)
            )
            state = self.model.advance(state[row[one]], x.words[s[one], cell[one] % P, d - 1])

            # Word d + 1 may have been scored already, for a phrase of another length.
            words = x.length[s[one], cell[one] % P] + ends_here[s[one]]
            (new,) = torch.where(words - self.unscored.take(cell[one]) == d)
            self._score_next_words(d, s[one[new]], nodes[new], state[new])

            hopeful = self.ceiling.take(cell) > self._bar(cells)[s]
            (live,) = torch.where(hopeful & (self.unscored.take(cell) > 0))
            if not len(live):
                break
            s, cell, row = s[live], cell[live], node_of[live]

    def _score_next_words(self, d: int, s: Tensor, nodes: Tensor, state: Tensor) -> None:
        """From the states after prefixes of d words, lower the ceiling of each phrase that
        goes on from one."""
        P = self.ceiling.shape[1]
        h, prefix = nodes // P, nodes % P
        n, p = torch.where((self.x.prefix[s, :, d] == prefix[:, None]) & (self.unscored[h] > 0))
        self.ceiling[h[n], p] += self.model.log_probs(state, self.x.words[s, :, d])[n, p]
        self.unscored[h[n], p] -= 1

    def trace_back(self) -> list[list[Found]]:
        P, chosen = self.ceiling.shape[1], self.chosen.cpu().numpy()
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
