"""A neural language model as an orderer, through the batched search."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace

import torch

from wordorder.errors import WordOrderError
from wordorder.lm.neural import NeuralModel
from wordorder.search import batched, padded, reference
from wordorder.search.problem import Found, Problem, Settings
from wordorder.systems.orderers.beam import BeamOrderer, future_for, with_future
from wordorder.systems.orderers.protocol import Options, Permutation, check_memory
from wordorder.text.bags import Bag
from wordorder.training.devices import limited_threads

#: Sentences are sorted by length within windows of this many batches, so results keep coming.
BATCHES_IN_A_WINDOW = 16


class NeuralOrderer(BeamOrderer):
    model: NeuralModel

    def search(
        self, problems: Sequence[Problem], settings: Settings, options: Options
    ) -> Iterator[list[Found]]:
        window = BATCHES_IN_A_WINDOW * padded.batch_size(settings.beam, self.model.device)
        for first in range(0, len(problems), window):
            yield from self._search_window(problems[first : first + window], settings, options)

    def _search_window(
        self, problems: Sequence[Problem], settings: Settings, options: Options
    ) -> list[list[Found]]:
        model = copy(self.model)  # it may keep what it reads of the bags
        future = future_for(model, options)
        found: dict[int, list[Found]] = {}
        try:
            with limited_threads(options.jobs), torch.inference_mode():
                for batch in padded.batches(problems, settings.beam, model):
                    costed = [with_future(model, problems[i], future) for i in batch]
                    found.update(zip(batch, batched.search(model, costed, settings), strict=True))
        except torch.OutOfMemoryError:
            cause = f"{model.device} is out of memory; try a narrower beam, or the device cpu"
            raise WordOrderError(cause) from None
        # What is left is empty, and needs no search.
        return [
            found.get(i) or reference.search(model, p, settings) for i, p in enumerate(problems)
        ]

    def check(self, problem: Problem, settings: Settings, line: int) -> None:
        check_memory(padded.bytes_needed([problem], settings.beam, self.model), settings.beam, line)

    def score(self, sentences: Sequence[Bag]) -> list[float]:
        return BeamOrderer(copy(self.model)).score(sentences)


class ItemOrderer(NeuralOrderer):
    """For a model that points at whole items, and knows which remain. A future cost would count
    them twice, and a single beam is what it has already."""

    def order(self, bags: Sequence[Bag], options: Options) -> Iterator[list[Permutation]]:
        return super().order(bags, replace(options, future="none", single_beam=False))
