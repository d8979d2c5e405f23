"""Teaching BART to read a bag and write its sentence."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, linear
from torch.nn.utils.rnn import pad_sequence

from wordorder.errors import InputError, warn
from wordorder.lm.transformer.seq2seq_settings import Seq2SeqSettings
from wordorder.lm.transformer.seq2seq_text import BagText
from wordorder.text.bags import Bag, words_of
from wordorder.training.objective import Objective
from wordorder.training.schedule import text_of_epoch
from wordorder.training.team import Team

PADDING = -1


class Example(NamedTuple):
    source: list[int]
    target: list[int]


def padded(rows: Sequence[Sequence[int]], device: torch.device) -> Tensor:
    tensors = [torch.tensor(row) for row in rows]
    return pad_sequence(tensors, batch_first=True, padding_value=PADDING).to(device)


class Seq2SeqObjective(Objective):
    """The softmax is over all pieces: one over the bag's alone learns a worse order."""

    def __init__(
        self,
        network: Any,
        text: BagText,
        training: Sequence[Bag],
        extra: Sequence[Bag],
        valid: Sequence[Bag],
        settings: Seq2SeqSettings,
    ) -> None:
        super().__init__()
        self.network, self.text, self.settings = network, text, settings
        self.training_sentences = self._short_enough(training)
        self.extra = self._short_enough(extra) if extra else []
        self.valid = self._batches(self._short_enough(valid), np.random.default_rng(0))
        network.get_input_embeddings().requires_grad_(False)

    def _short_enough(self, sentences: Sequence[Bag]) -> list[Bag]:
        limit = self.network.config.max_position_embeddings
        kept = [s for s in sentences if len(self._example(s, True).source) <= limit]
        if not kept:
            raise InputError(f"every sentence has more than the model's {limit:,} word pieces")
        if left_out := len(sentences) - len(kept):
            warn(f"{left_out:,} sentences of more than {limit:,} word pieces are left out")
        return kept

    def _example(self, sentence: Bag, with_phrases: bool) -> Example:
        items = sentence if with_phrases else list(zip(words_of(sentence)))
        phrases = list(map(self.text.encode, items))
        return Example(self.text.source(phrases), self.text.target(phrases))

    def _batches(self, sentences: Sequence[Bag], generator: np.random.Generator) -> list[Any]:
        """Of like length and one task, so that little is padding."""
        with_phrases = generator.random(len(sentences)) < self.settings.phrase_share
        examples = list(map(self._example, sentences, with_phrases))
        lengths = np.array([len(example.target) for example in examples])
        ordered = np.lexsort((lengths + generator.uniform(0, 2, len(lengths)), with_phrases))
        batch = (np.cumsum(lengths[ordered]) - 1) // self.settings.batch_tokens
        cuts = np.flatnonzero(np.diff(batch) | np.diff(with_phrases[ordered])) + 1
        return [[examples[i] for i in run] for run in np.split(ordered, cuts)]

    def batches(self, epoch: int, generator: np.random.Generator) -> Sequence[Any]:
        with_extra = max(1, self.settings.schedule.epochs - self.settings.epochs_without_extra)
        sentences = text_of_epoch(self.training_sentences, self.extra, epoch, with_extra)
        batches = self._batches(sentences, generator)
        return [batches[i] for i in generator.permutation(len(batches))]

    def loss(self, batch: Any) -> Tensor:
        source, target = (padded(rows, self.network.device) for rows in zip(*batch, strict=True))
        top = self.network(
            input_ids=source.clamp(min=0),
            attention_mask=source != PADDING,
            decoder_input_ids=target[:, :-1].clamp(min=0),
            use_cache=False,
        ).last_hidden_state
        counted = target[:, 1:] != PADDING
        logits = linear(top[counted], self.network.get_input_embeddings().weight)
        return cross_entropy(logits, target[:, 1:][counted])

    def share(self, batch: Any, team: Team) -> tuple[Any, float]:
        ours, share = team.share([len(example.target) - 1 for example in batch])
        return [batch[n] for n in ours], share

    def validation_loss(self) -> float:
        sizes = [sum(len(example.target) - 1 for example in batch) for batch in self.valid]
        return float(np.average([self.loss(batch).item() for batch in self.valid], weights=sizes))
