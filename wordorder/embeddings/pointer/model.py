"""A trained pointer network as the search uses it: a language model that has seen the bag."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from wordorder.embeddings.pointer.network import PointerNetwork
from wordorder.lm.neural import WordModel
from wordorder.lm.protocol import Phrase

#: How many of the attention's hidden units to hold at once.
UNITS = {"cpu": 2**19, "cuda": 2**27}


class PointerModel(WordModel):
    """A state is d, its cell, the number of its bag, and a 1 for each word there that is unused.
    The bags' encodings are kept here, so states hold good only until the next `start`."""

    best_future, sees_the_bag = "none", True

    def __init__(self, network: PointerNetwork, counts: Mapping[str, int]) -> None:
        super().__init__(counts, network.begin.device)
        self.network, self.size = network.eval().requires_grad_(False), network.D.hidden_size
        self.word_bytes = 4 * self.size * network.begin.itemsize

    def start(self, bags: Sequence[Sequence[Phrase]]) -> Tensor:
        rows = [torch.tensor([*sorted(chain.from_iterable(bag)), self.end]) for bag in bags]
        self.words = pad_sequence(rows, batch_first=True, padding_value=-1).to(self.device)
        network, real = self.network, self.words >= 0
        self.e = network.encode(self.words.clamp(min=0))
        self.We = network.W(self.e)
        begin, s = network.begin.expand(len(bags), -1), torch.arange(len(bags), device=self.device)
        return self._after(begin, network.first_state(self.e, real), s, real)

    def advance(self, states: Tensor, words: Any) -> Tensor:
        d, c, s, unused = self._parts(states)
        copies = unused & (self.words[s] == torch.as_tensor(words, device=self.device)[:, None])
        i = copies.byte().argmax(dim=1)
        state = d[None].contiguous(), c[None].contiguous()
        return self._after(self.e[s, i], state, s, unused.scatter(1, i[:, None], False))

    def log_probs(self, states: Tensor, candidates: Any) -> Tensor:
        """Equation 7 over the unused words. A word has the probability of all its copies."""
        candidates = torch.as_tensor(candidates, device=self.device)
        each = self.words.shape[1] * max(self.size, candidates.shape[1])
        rows = max(1, UNITS[self.device.type] // each)
        blocks = zip(torch.split(states, rows), torch.split(candidates, rows), strict=True)
        return torch.cat([self._log_probs(*block) for block in blocks])

    def _log_probs(self, states: Tensor, candidates: Tensor) -> Tensor:
        d, _, s, unused = self._parts(states)
        pointed = self.network.point(self.We[s], d[:, None], unused[:, None])
        copies = self.words[s][:, None, :] == candidates[:, :, None]
        return torch.where(copies, pointed, -torch.inf).logsumexp(dim=2)

    def unigram_log_prob(self, word: int) -> float:
        """No future cost: the model knows what remains."""
        return 0.0

    def _after(self, e: Tensor, state: tuple[Tensor, Tensor], s: Tensor, unused: Tensor) -> Tensor:
        d, c = self.network.D(e[:, None], state)[1] if len(e) else state
        return torch.cat([d[0], c[0], s[:, None], unused], dim=1)

    def _parts(self, states: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        d, c, s, unused = torch.split(states, [self.size, self.size, 1, self.words.shape[1]], dim=1)
        return d, c, s[:, 0].long(), unused > 0
