"""A pretrained transformer as the search uses it. What Algorithm 1 calls words are its pieces."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import linear

from wordorder.errors import InputError
from wordorder.lm.log_totals import log_totals
from wordorder.lm.neural import NeuralModel
from wordorder.lm.products import Packed
from wordorder.lm.protocol import Phrase
from wordorder.lm.transformer.prefix_cache import Prefix, PrefixCache, Step

#: The most prefixes in the cache, and the most bytes that they may take.
SLOTS = {"cpu": 2**13, "cuda": 2**16}
CACHE_BYTES = {"cpu": 640 * 10**6, "cuda": 4 * 10**9}
#: How many pieces to read at once.
ROWS = {"cpu": 2**8, "cuda": 2**12}
EMPTY = -1


class TransformerModel(NeuralModel):
    """A state is only a prefix, padded. The network runs when a score is asked for, on the pieces
    that the cache lacks. States hold good until the next `start`."""

    #: What the search should reckon with, so that the prefixes of a batch fit in the cache.
    state_bytes = word_bytes = 2**15

    def __init__(self, E: Tensor, b: Tensor | None, context: int, keys: int) -> None:
        """The logits are E h + b. `context` is the most pieces that the network can read, and
        `keys` is the width of a piece's keys in all layers."""
        self.E, self.b, self.device = E, b, E.device
        fitting = CACHE_BYTES[E.device.type] // ((2 * keys + E.shape[1] + 1) * E.itemsize)
        self.slots = min(SLOTS[E.device.type], fitting)
        self.context = min(context, fitting - 1)
        self.head = Packed(E, b)

    @abstractmethod
    def read(self, step: Step) -> Tensor:
        """The top layer's h after each row's piece."""

    def pieces_needed(self, bag: Sequence[Phrase]) -> int:
        return 1 + sum(map(len, bag))

    def check_length(self, pieces: int, line: int | None = None) -> None:
        if pieces > self.context:
            cause = f"{pieces:,} word pieces, but the model's context holds {self.context:,}"
            raise InputError(cause, line=line)

    def new_cache(self) -> None:
        self.cache = PrefixCache(self.slots, self.device)

    def states_of(self, prefixes: Sequence[Prefix], bags: Sequence[Sequence[Phrase]]) -> Tensor:
        """With room for twice the bag, as the matching cost tries a phrase after itself."""
        room = 1 + 2 * max(sum(map(len, bag)) for bag in bags)
        return torch.tensor([[*prefix, *[EMPTY] * room] for prefix in prefixes], device=self.device)

    def advance(self, states: Tensor, words: Any) -> Tensor:
        pieces = torch.as_tensor(words, dtype=torch.long, device=self.device)
        return states.scatter(1, (states != EMPTY).sum(dim=1, keepdim=True), pieces[:, None])

    def log_probs(self, states: Tensor, candidates: Any) -> Tensor:
        prefixes = [tuple(row[: row.index(EMPTY)]) for row in states.tolist()]
        return self.log_probs_after(prefixes, torch.as_tensor(candidates, device=self.device))

    @torch.inference_mode()
    def log_probs_after(self, prefixes: Sequence[Prefix], candidates: Tensor) -> Tensor:
        longest = max(map(len, prefixes), default=1)
        self.check_length(longest - 1)
        rows = max(1, min(self.cache.size // longest, ROWS[self.device.type]))
        blocks = [
            self._log_probs(prefixes[first : first + rows], candidates[first : first + rows], rows)
            for first in range(0, len(prefixes), rows)
        ]
        return torch.cat(blocks) if blocks else self.E.new_empty(candidates.shape)

    def _log_probs(self, prefixes: Sequence[Prefix], candidates: Tensor, rows: int) -> Tensor:
        new = self.cache.admit(prefixes)
        for first in range(0, len(new), rows):
            step = self.cache.step(new[first : first + rows])
            step.write("h", h := self.read(step))
            step.write("log_total", log_totals(self.head(h)))
        slots = [self.cache.slots[prefix] for prefix in prefixes]
        pieces, place = torch.unique(candidates, return_inverse=True)
        b = None if self.b is None else self.b[pieces]
        logits = linear(self.cache.tables["h"][slots], self.E[pieces], b)
        return logits.gather(1, place) - self.cache.tables["log_total"][slots]
