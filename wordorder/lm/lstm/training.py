"""The two ways an LSTM reads its training text: as sentences, or as the authors' one stream."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, linear

from wordorder.errors import InputError
from wordorder.lm.lstm.network import LSTMNetwork
from wordorder.lm.lstm.settings import LSTMSettings
from wordorder.lm.sampled_softmax import chances_of, sampled_loss
from wordorder.lm.sentences import Integers, Sentences
from wordorder.text.numbered import NumberedText
from wordorder.text.vocabulary import END_ID
from wordorder.training.objective import Objective
from wordorder.training.team import Team

PADDING = -1


def next_word_loss(
    network: LSTMNetwork, text: Sentences, batch: Integers, chances: Tensor | None = None
) -> Tensor:
    """With `chances`, an estimate from a sample of the vocabulary."""
    words, real = text.padded(batch)
    both = torch.as_tensor(np.stack([words[:-1], np.where(real, words, PADDING)[1:]]))
    inputs, expected = both.to(network.bias.device, non_blocking=True)
    top, _ = network.read(inputs, network.zero_state(len(batch)))
    if chances is not None:
        counted = expected != PADDING
        return sampled_loss(top[counted], expected[counted], network.output, network.bias, chances)
    logits = linear(top, network.output, network.bias)
    return cross_entropy(logits.flatten(0, 1), expected.flatten(), ignore_index=PADDING)


class SentenceObjective(Objective):
    """Shuffled batches of sentences of like length. The first `extra` are the extra text."""

    chances: Tensor | None

    def __init__(
        self, text: NumberedText, valid: NumberedText, settings: LSTMSettings, extra: int
    ) -> None:
        super().__init__()
        self.network = LSTMNetwork(len(text.words), settings.architecture)
        self.text, self.valid = Sentences(text.without_starts()), Sentences(valid.without_starts())
        self.settings, self.extra = settings, extra
        counts = torch.tensor(list(text.counts().values()))
        counts[END_ID] += 1  # which opens the stream
        chances = chances_of(counts, settings.sampled_words) if settings.sampled_words else None
        self.register_buffer("chances", chances, persistent=False)

    def batches(self, epoch: int, generator: np.random.Generator) -> Sequence[Any]:
        with_extra = epoch < self.settings.schedule.epochs - self.settings.epochs_without_extra
        ordered = self.text.by_length(generator, 0 if with_extra else self.extra)
        batches = self.text.batches(ordered, self.settings.batch_tokens)
        return [(batches[i], with_extra) for i in generator.permutation(len(batches))]

    def loss(self, batch: Any) -> Tensor:
        sentences, with_extra = batch
        return next_word_loss(
            self.network, self.text, sentences, self.chances if with_extra else None
        )

    def share(self, batch: Any, team: Team) -> tuple[Any, float]:
        sentences, with_extra = batch
        ours, share = team.share(self.text.lengths[sentences])
        return (sentences[ours], with_extra), share

    def validation_loss(self) -> float:
        mean_loss = partial(next_word_loss, self.network, self.valid)
        return self.valid.overall(mean_loss, self.settings.batch_tokens)


class StreamObjective(SentenceObjective):
    """The text in its own order, cut into parallel columns, with the state carried over."""

    carried: Tensor
    mixed_precision = False  # this is the authors' recipe, exactly

    def __init__(
        self, text: NumberedText, valid: NumberedText, settings: LSTMSettings, extra: int
    ) -> None:
        super().__init__(text, valid, settings, extra)
        self.steps = settings.stream_steps or 1
        width = min(settings.batch_tokens // self.steps, self.text.size // 2)
        self.height = self.text.size // width
        self.tops = np.arange(width) * self.height  # where each column starts
        self.register_buffer("carried", self.network.zero_state(width))

    def batches(self, epoch: int, generator: np.random.Generator) -> Sequence[Any]:
        return [(start, Team()) for start in range(0, self.height - 1, self.steps)]

    def share(self, batch: Any, team: Team) -> tuple[Any, float]:
        if team.size > (width := len(self.tops)):
            raise InputError(f"this recipe reads {width} columns, so it can use as many processes")
        return (batch[0], team), team.share(np.ones(width))[1]

    def loss(self, batch: Any) -> Tensor:
        start, team = batch
        ours = slice(team.rank, None, team.size)
        rows = np.arange(start, min(start + self.steps + 1, self.height))[:, None]
        words = torch.as_tensor(self.text.at(self.tops[ours] + rows)).to(
            self.carried.device, non_blocking=True
        )
        carried = torch.zeros_like(self.carried)
        state = (self.carried if start else carried)[:, :, ours].clone()
        logits, state = self.network(words[:-1], state)
        carried[:, :, ours] = state.detach()
        self.carried = team.total(carried)  # whole in every process, for the checkpoint
        return cross_entropy(logits.flatten(0, 1), words[1:].flatten())

    def loss_weight(self, batch: Any) -> float:
        return min(self.steps, self.height - 1 - int(batch[0]))  # a sum over time
