"""Teaching the network to point at each next item of a sentence."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from wordorder.corpora.corpus import evenly_spaced
from wordorder.lm.bert_pointer.items import ItemReader
from wordorder.lm.bert_pointer.network import PLACES, BertPointer
from wordorder.lm.bert_pointer.puzzles import puzzle
from wordorder.lm.bert_pointer.settings import BertPointerSettings
from wordorder.text.bags import Item, parse
from wordorder.training.objective import Objective
from wordorder.training.schedule import text_of_epoch
from wordorder.training.team import Team

#: So many sentences are enough to tell which pieces are common.
COUNTED = 20_000


class Example(NamedTuple):
    """Its items are made again when they are needed, as they take far more memory."""

    line: str
    seed: int
    size: int

    @property
    def items(self) -> list[Item]:
        return puzzle(parse(self.line), self.seed)[: PLACES - 1]


class BertPointerObjective(Objective):
    def __init__(
        self,
        network: BertPointer,
        reader: ItemReader,
        training: Sequence[str],
        extra: Sequence[str],
        valid: Sequence[str],
        settings: BertPointerSettings,
    ) -> None:
        super().__init__()
        self.network, self.reader, self.settings = network, reader, settings
        self.own, self.extra = training, extra
        self.valid = self._batches(valid, np.random.default_rng(0))
        words = (w for line in evenly_spaced([*training, *extra], COUNTED) for w in line.split())
        counts = Counter(piece for word in words for piece in reader.pieces_of(word))
        tuned = torch.zeros(len(network.E), 1)
        tuned[[piece for piece, _ in counts.most_common(settings.tuned_pieces)]] = 1
        self.tuned = torch.nn.Buffer(tuned)
        if settings.pretrained:
            E: Any = network.E
            E.register_hook(lambda gradient: gradient * self.tuned)

    def _batches(self, lines: Sequence[str], generator: np.random.Generator) -> list[Any]:
        """Of like length, so that little is padding."""
        seeds = generator.integers(2**32, size=len(lines)).tolist()
        unsized = (Example(line, seed, 0) for line, seed in zip(lines, seeds, strict=True))
        examples = [each._replace(size=len(each.items)) for each in unsized]
        sizes = np.array([example.size for example in examples])
        ordered = np.argsort(sizes + generator.random(len(sizes)))
        batch = (np.cumsum(sizes[ordered]) - 1) // self.settings.batch_tokens
        runs = np.split(ordered, np.flatnonzero(np.diff(batch)) + 1)
        return [[examples[i] for i in run] for run in runs]

    def batches(self, epoch: int, generator: np.random.Generator) -> Sequence[Any]:
        lines = text_of_epoch(self.own, self.extra, epoch, self.settings.schedule.epochs)
        batches = self._batches(lines, generator)
        return [batches[i] for i in generator.permutation(len(batches))]

    def loss(self, batch: Any) -> Tensor:
        """(5) Pointing at any unused copy of the next item is right."""
        reader, device = self.reader, self.network.E.device
        rows = [torch.tensor([reader.begin, *map(reader.features, each.items)]) for each in batch]
        items = pad_sequence(rows, batch_first=True).to(device)
        sizes = torch.tensor([example.size for example in batch], device=device)
        real = torch.arange(items.shape[1], device=device) <= sizes[:, None]
        pointed = self.network(items, real, self.settings.sees_used)
        copies = (items[:, 1:, None] == items[:, None]).all(dim=3)
        right = torch.where(copies, pointed, -torch.inf).logsumexp(dim=2)
        return -(right * real[:, 1:]).sum() / sizes.sum()

    def share(self, batch: Any, team: Team) -> tuple[Any, float]:
        ours, share = team.share([example.size for example in batch])
        return [batch[n] for n in ours], share

    def validation_loss(self) -> float:
        sizes = [sum(example.size for example in batch) for batch in self.valid]
        return float(np.average([self.loss(batch).item() for batch in self.valid], weights=sizes))
