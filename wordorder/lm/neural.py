"""What the batched search asks of a model, and the average of several such models."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import Any

import torch
from torch import Tensor

from wordorder.errors import ModelError
from wordorder.lm.ngram.kneser_ney import unigram_log_probs
from wordorder.lm.protocol import LanguageModel, Phrase
from wordorder.text.bags import Item
from wordorder.text.vocabulary import END_ID, Vocabulary


class NeuralModel(LanguageModel):
    """A model whose words are numbers and whose states are the rows of one tensor. Its methods
    take words as tensors or lists, and return tensors."""

    device: torch.device
    takes_tensors = True
    has_cheap_bounds = False
    can_be_averaged = False  # not if it reads the bag, as its states then have no fixed width
    word_bytes = 0  # what it keeps for each word of a bag
    step_bytes = 0  # and for each word of each hypothesis
    sees_the_bag = False
    writes_only_orders = False  # whether the probabilities of a bag's orders sum to 1

    @cached_property
    def state_bytes(self) -> int:
        return int(copy(self).start([[]]).nbytes)

    @abstractmethod
    def advance(self, states: Tensor, words: Any) -> Tensor: ...

    @abstractmethod
    def log_probs(self, states: Tensor, candidates: Any) -> Tensor: ...

    def branch(self, states: Tensor, parents: Tensor, words: Tensor) -> Tensor:
        """State ``parents[n]`` after ``words[n]``. A model may share work between siblings."""
        return self.advance(states[parents], words)

    def bounds(self, states: Tensor, candidates: Tensor) -> Tensor:
        """No less than `log_probs`. Worth asking for only if the model `has_cheap_bounds`."""
        return self.log_probs(states, candidates)


class WordModel(NeuralModel):
    """Its words are those of its training text, which are given with their counts."""

    end = END_ID

    def __init__(self, counts: Mapping[str, int], device: torch.device) -> None:
        self.counts, self.device = counts, device
        self.ids = {word: number for number, word in enumerate(counts)}
        self.vocabulary = Vocabulary(self.ids, placeholders=True)
        self.unigrams = list(unigram_log_probs(counts).values())

    def encode(self, item: Item) -> Phrase:
        return tuple(self.ids[word] for word in self.vocabulary.words(item))

    def unigram_log_prob(self, word: int) -> float:
        return self.unigrams[word]


class Average(WordModel):
    """The mean of several models' next-word probabilities. A state is theirs side by side."""

    can_be_averaged = True

    def __init__(self, members: Sequence[WordModel]) -> None:
        first = members[0]
        if any(m.ids != first.ids or m.device != first.device for m in members):
            raise ModelError("models can be averaged only if they were trained on the same text")
        super().__init__(first.counts, first.device)
        self.members, self.best_future = members, getattr(first, "best_future", "unigram")
        self.widths = [member.start([[]]).shape[1] for member in members]

    def start(self, bags: Sequence[Sequence[Phrase]]) -> Tensor:
        return torch.cat([member.start(bags) for member in self.members], dim=1)

    def without_context(self, start: Tensor) -> Tensor:
        return torch.cat([member.without_context(h) for member, h in self._parts(start)], dim=1)

    def advance(self, states: Tensor, words: Any) -> Tensor:
        return torch.cat([member.advance(h, words) for member, h in self._parts(states)], dim=1)

    def log_probs(self, states: Tensor, candidates: Any) -> Tensor:
        each = torch.stack([member.log_probs(h, candidates) for member, h in self._parts(states)])
        return each.logsumexp(dim=0) - math.log(len(self.members))

    def _parts(self, states: Tensor) -> Iterator[tuple[WordModel, Tensor]]:
        return zip(self.members, torch.split(states, self.widths, dim=1), strict=True)
