"""What the pointer network learns from: equations 9 and 10."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from wordorder.embeddings.block_training import BlockObjective
from wordorder.embeddings.pointer.network import PointerNetwork
from wordorder.embeddings.settings import PointerSettings
from wordorder.embeddings.text import BlockText
from wordorder.embeddings.vectors import Matrix
from wordorder.lm.sentences import Integers, Sentences


class PointerObjective(BlockObjective):
    """`sgns` is the vectors to start from or to stay near, if the settings ask for either."""

    sgns: Tensor | None

    def __init__(self, text: BlockText, settings: PointerSettings, sgns: Matrix | None) -> None:
        super().__init__(text, settings)
        self.network, self.settings = PointerNetwork(len(text.counts), settings), settings
        self.register_buffer("sgns", None if sgns is None else torch.tensor(sgns))
        if settings.sgns_start:
            self.network.load_state_dict({"embedding": self.sgns}, strict=False)

    def mean_loss(self, sentences: Sentences, batch: Integers) -> Tensor:
        """Equation 9, for each word. A sentence's end is a word of its bag like any other."""
        words, real = (array[1:].T for array in sentences.padded(batch))
        keys = np.random.default_rng(batch).random(words.shape)
        shuffle = np.argsort(keys + ~real, axis=1)
        arrays = np.take_along_axis(words, shuffle, 1), real, shuffle.argsort(axis=1)
        bag, is_real, t = (torch.as_tensor(a, device=self.network.begin.device) for a in arrays)
        log_probs: Tensor = self.network(bag, is_real, t, self.settings.mask_used)
        return -(log_probs.gather(2, t[..., None]).squeeze(2) * is_real).sum() / int(real.sum())

    def loss(self, batch: Any) -> Tensor:
        loss, E = super().loss(batch), self.network.embedding
        if self.sgns is not None and (weight := self.settings.penalty):
            distance = torch.dist(E, self.sgns)  # (10), as printed
            loss = loss + weight * distance / self.loss_weight(batch)
        if self.sgns is not None and (weight := self.settings.squared_penalty):
            words = self.distinct_words(batch)  # (10), as in the authors' code
            loss = loss + weight * (E[words] - self.sgns[words]).square().sum(dim=1).mean()
        return loss

    def distinct_words(self, batch: Any) -> Tensor:
        sentences, chosen = self.sentences_of(batch)
        words, real = (array[1:] for array in sentences.padded(chosen))
        return torch.as_tensor(np.unique(words[real]), device=self.network.begin.device).long()

    def loss_weight(self, batch: Any) -> float:
        """Equation 9 sums over a sentence's words."""
        sentences, chosen = self.sentences_of(batch)
        return float(sentences.lengths[chosen].mean())
