"""The LSTM language model as a baseline: its input embeddings are the word vectors."""

import torch
from torch import Tensor

from wordorder.embeddings.block_training import BlockObjective
from wordorder.embeddings.settings import LanguageModelSettings
from wordorder.embeddings.text import BlockText
from wordorder.lm.lstm.network import LSTMNetwork
from wordorder.lm.lstm.settings import Architecture
from wordorder.lm.lstm.training import next_word_loss
from wordorder.lm.sampled_softmax import chances_of
from wordorder.lm.sentences import Integers, Sentences


class LanguageModelObjective(BlockObjective):
    chances: Tensor | None

    def __init__(self, text: BlockText, settings: LanguageModelSettings) -> None:
        super().__init__(text, settings)
        architecture = Architecture(
            settings.size, tied=False, dropout=settings.dropout, word_dropout=0, weight_dropout=0
        )
        self.network = LSTMNetwork(len(text.counts), architecture, settings.dimension)
        counts, sampled = torch.as_tensor(text.frequencies), settings.sampled_words
        chances = chances_of(counts, sampled) if sampled else None
        self.register_buffer("chances", chances, persistent=False)

    def mean_loss(self, sentences: Sentences, batch: Integers) -> Tensor:
        return next_word_loss(
            self.network, sentences, batch, self.chances if self.training else None
        )
