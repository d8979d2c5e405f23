"""BART and a plain language model in one search: each next piece is scored by both."""

from collections.abc import Sequence
from copy import copy
from typing import Any

import torch
from torch import Tensor

from wordorder.errors import ModelError
from wordorder.lm.protocol import Phrase
from wordorder.lm.transformer.causal import OPENING, CausalModel
from wordorder.lm.transformer.model import EMPTY
from wordorder.lm.transformer.seq2seq import Seq2SeqModel
from wordorder.lm.transformer.seq2seq_text import BRACKETED


class Guided(Seq2SeqModel):
    """A piece scores its log-probability under `bart`, plus `weight` times that under `guide`.
    The two must cut text into the same pieces, as BART and GPT-2 do, but may number them apart."""

    #: The guide does not see the bag, so its part of the score needs a future cost.
    best_future = "matching"

    def __init__(self, bart: Any, guide: Any, weight: float) -> None:
        if not (isinstance(bart, Seq2SeqModel) and isinstance(guide, CausalModel)):
            raise ModelError("only BART can be guided, and only by a pretrained language model")
        ours, theirs = (p.tokenizer.get_vocab() for p in (bart.text.pieces, guide.pieces))
        if not theirs.keys() <= ours.keys():
            raise ModelError("a guide must have the word pieces of the model that it guides")
        vars(self).update(vars(bart))  # it shares the network, which is ready for the search
        self.guide, self.weight = guide, weight
        self.numbers = [theirs.get(p, guide.end) for p in sorted(ours, key=ours.__getitem__)]
        self.table = torch.tensor(self.numbers, device=self.device)

    def start(self, bags: Sequence[Sequence[Phrase]]) -> Tensor:
        self.guide = copy(self.guide)
        self.guide.new_cache()
        return super().start(bags)

    def log_probs(self, states: Tensor, candidates: Any) -> Tensor:
        opening = self.guide.opening(OPENING)
        prefixes = [opening + self._for_guide(row[2 : row.index(EMPTY)]) for row in states.tolist()]
        pieces = self.table[torch.as_tensor(candidates, device=self.device) % BRACKETED]
        guidance = self.guide.log_probs_after(prefixes, pieces)
        return super().log_probs(states, candidates) + self.weight * guidance

    def log_probs_alone(self, phrases: Sequence[Phrase]) -> list[float]:
        alone = copy(self.guide).log_probs_alone(list(map(self._for_guide, phrases)))
        return [self.weight * log_prob for log_prob in alone]

    def pair_scores(self, phrases: Sequence[Phrase]) -> Tensor:
        return self.weight * copy(self.guide).pair_scores(list(map(self._for_guide, phrases)))

    def _for_guide(self, pieces: Sequence[int]) -> Phrase:
        return tuple(self.numbers[piece % BRACKETED] for piece in pieces)
