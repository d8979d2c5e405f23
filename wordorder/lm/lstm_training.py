"""The two ways an LSTM reads its training text: as sentences, or as the authors' one stream."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import cross_entropy, linear

from wordorder.lm.lstm_network import LSTMNetwork
from wordorder.lm.lstm_settings import LSTMSettings
from wordorder.lm.sampled_softmax import chances_of, sampled_loss
from wordorder.text.numbered import NumberedText
from wordorder.text.vocabulary import END_ID, START_ID
from wordorder.training.loop import Objective

PADDING = -1
Integers = NDArray[np.int64]


class Sentences:
    """A text as one stream in which ``</s>`` also starts each sentence, as in the search."""

    def __init__(self, text: NumberedText) -> None:
        self.stream = np.insert(text.ids[text.ids != START_ID], 0, END_ID)
        ends = np.flatnonzero(self.stream == END_ID)
        self.starts, self.lengths = ends[:-1], np.diff(ends)

    def batches(self, ordered: Integers, tokens: int) -> list[Integers]:
        """Cut a list of sentence numbers into runs of about `tokens` tokens."""
        batch = (np.cumsum(self.lengths[ordered]) - 1) // tokens
        return np.split(ordered, np.flatnonzero(np.diff(batch)) + 1)

    def loss(self, network: LSTMNetwork, batch: Integers, chances: Tensor | None = None) -> Tensor:
        """With `chances`, an estimate from a sample of the vocabulary."""
        steps = np.arange(self.lengths[batch].max() + 1)[:, None]
        words = self.stream.take(self.starts[batch] + steps, mode="clip")
        targets = np.where(steps <= self.lengths[batch], words, PADDING)
        both = torch.as_tensor(np.stack([words[:-1], targets[1:]]), dtype=torch.long)
        inputs, expected = both.to(network.bias.device, non_blocking=True)
        top, _ = network.read(inputs, network.zero_state(len(batch)))
        if chances is not None:
            real = expected != PADDING
            return sampled_loss(top[real], expected[real], network.output, network.bias, chances)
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
        self.text, self.valid = Sentences(text), Sentences(valid)
        self.settings, self.extra = settings, extra
        counts = torch.as_tensor(np.bincount(self.text.stream, minlength=len(text.words)))
        chances = chances_of(counts, settings.sampled_words) if settings.sampled_words else None
        self.register_buffer("chances", chances, persistent=False)

    def batches(self, epoch: int, generator: np.random.Generator) -> Sequence[Any]:
        with_extra = epoch < self.settings.schedule.epochs - self.settings.epochs_without_extra
        first = 0 if with_extra else self.extra
        lengths = self.text.lengths[first:]
        ordered = first + np.argsort(lengths + generator.uniform(0, 4, len(lengths)))
        batches = self.text.batches(ordered, self.settings.batch_tokens)
        return [(batches[i], with_extra) for i in generator.permutation(len(batches))]

    def loss(self, batch: Any) -> Tensor:
        sentences, with_extra = batch
        return self.text.loss(self.network, sentences, self.chances if with_extra else None)

    def validation_loss(self) -> float:
        lengths = self.valid.lengths
        batches = self.valid.batches(np.argsort(lengths), self.settings.batch_tokens)
        total = sum(self.valid.loss(self.network, b).item() * lengths[b].sum() for b in batches)
        return float(total / lengths.sum())


class StreamObjective(SentenceObjective):
    """The text in its own order, cut into parallel columns, with the state carried over."""

    carried: Tensor

    def __init__(
        self, text: NumberedText, valid: NumberedText, settings: LSTMSettings, extra: int
    ) -> None:
        super().__init__(text, valid, settings, extra)
        self.steps, stream = settings.stream_steps or 1, self.text.stream
        width = min(settings.batch_tokens // self.steps, len(stream) // 2)
        self.columns = stream[: len(stream) // width * width].reshape(width, -1).T
        self.register_buffer("carried", self.network.zero_state(width))

    def batches(self, epoch: int, generator: np.random.Generator) -> Sequence[Any]:
        return range(0, len(self.columns) - 1, self.steps)

    def loss(self, batch: Any) -> Tensor:
        rows = self.columns[batch : batch + self.steps + 1]
        words = torch.as_tensor(rows, dtype=torch.long).to(self.carried.device, non_blocking=True)
        state = self.carried if batch else torch.zeros_like(self.carried)
        logits, state = self.network(words[:-1], state)
        self.carried = state.detach()
        return cross_entropy(logits.flatten(0, 1), words[1:].flatten())

    def loss_weight(self, batch: Any) -> float:
        return min(self.steps, len(self.columns) - 1 - int(batch))  # a sum over time
