"""How long and how fast to train."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from wordorder.text.settings import (
    epochs_setting,
    rate_setting,
)


@dataclass(frozen=True)
class Schedule:
    """The rate makes one cycle, unless it is told to step down."""

    epochs: int = epochs_setting(20)
    optimizer: Literal["adamw", "adam", "sgd"] = "adamw"
    rate: float = rate_setting(0.01)
    weight_decay: float = 0.1
    clip: float = 1.0  # the largest norm of a gradient
    #: The rate holds for ``steps[0]`` epochs, and is then divided by ``steps[1]`` each epoch.
    steps: tuple[int, float] | None = None
    #: Stop after this many epochs without a gain, and keep the best. None keeps the last.
    patience: int | None = 8

    def rate_at(self, epoch: int, share: float) -> float:
        """The rate once `share` of epoch `epoch`, counted from 0, is done."""
        if self.steps:
            held, divisor = self.steps
            return self.rate / divisor ** max(0, epoch + 1 - held)
        done, warm_up = (epoch + share) / self.epochs, 0.05
        return self.rate * min(done / warm_up, 1) * (1 + math.cos(math.pi * done)) / 2


def text_of_epoch[T](own: Sequence[T], extra: Sequence[T], epoch: int, epochs: int) -> list[T]:
    """All of one's `own` text, and a share of the `extra`, which the first `epochs` read once."""
    return [*own, *(extra[epoch::epochs] if epoch < epochs else ())]


def batch_tokens_for(text_tokens: int, most: int) -> int:
    """A small text needs small batches, or its epochs have too few updates."""
    return min(most, max(64, text_tokens // 150))
