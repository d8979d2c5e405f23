"""Problems side by side as tensors, for the batched search, and how many to take at once."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from wordorder.lm.neural import NeuralModel
from wordorder.lm.protocol import Phrase
from wordorder.search.problem import Problem

#: Enough hypotheses in one step to keep a device busy, and the most bytes that they may take.
HYPOTHESES = {"cpu": 2**11, "cuda": 2**16}
BATCH_BYTES = {"cpu": 2**27, "cuda": 2**32}


class PaddedProblems(NamedTuple):
    """Indexed by sentence s, phrase p and depth d. Padding phrases have no copies."""

    words: Tensor  # [s, p, d], with at least one end word after each phrase
    prefix: Tensor  # [s, p, d]: the first phrase whose first d words are the same as p's
    length: Tensor  # [s, p]
    counts: Tensor  # [s, p]
    remaining_cost: Tensor  # [s, p]
    last_cost: Tensor  # [s, p]
    sentence_length: Tensor  # [s]

    @classmethod
    def of(cls, problems: Sequence[Problem], end: int, device: torch.device) -> "PaddedProblems":
        shape = (len(problems), *_extent(problems))
        words, prefix = np.full(shape, end, np.int64), np.full(shape, -1, np.int64)
        length, counts = np.ones(shape[:2], np.int64), np.zeros(shape[:2], np.int32)
        costs = np.zeros((2, *shape[:2]))
        for s, problem in enumerate(problems):
            counts[s, : len(problem.counts)] = problem.counts
            costs[:, s, : len(problem.counts)] = problem.future
            first: dict[Phrase, int] = {}
            for p, phrase in enumerate(problem.phrases):
                words[s, p, : len(phrase)], length[s, p] = phrase, len(phrase)
                for d in range(len(phrase) + 1):
                    prefix[s, p, d] = first.setdefault(phrase[:d], p)
        arrays = words, prefix, length, counts, *costs, (length * counts).sum(axis=1)
        return cls._make(torch.as_tensor(array, device=device) for array in arrays)


def _extent(problems: Sequence[Problem]) -> tuple[int, int]:
    longest = max((len(p.phrases[-1]) for p in problems if p.phrases), default=0)
    return max(len(problem.phrases) for problem in problems), longest + 1


def bytes_needed(problems: Sequence[Problem], beam: int, model: NeuralModel) -> int:
    """Roughly, to search these together: the ring of beams, and one step's workings."""
    (phrases, ring), length = _extent(problems), max(problem.length for problem in problems)
    kept = ring * (model.state_bytes + (28 + 4 * ring) * phrases) + (8 + model.step_bytes) * length
    each = beam * (kept + 8 * model.state_bytes + 80 * phrases) + length * model.word_bytes
    return len(problems) * each


def batch_size(beam: int, device: torch.device) -> int:
    """How many sentences to search at once, if memory allows."""
    return max(1, HYPOTHESES[device.type] // beam)


def batches(problems: Sequence[Problem], beam: int, model: NeuralModel) -> Iterator[list[int]]:
    """The indices of the problems that are not empty, in groups of like length."""
    lengths = [problem.length for problem in problems]
    indices = sorted((i for i, n in enumerate(lengths) if n), key=lengths.__getitem__)
    while indices:
        size = min(batch_size(beam, model.device), len(indices))
        while size > 1:
            group = [problems[i] for i in indices[:size]]
            if bytes_needed(group, beam, model) <= BATCH_BYTES[model.device.type]:
                break
            size = size * 2 // 3
        yield indices[:size]
        indices = indices[size:]
