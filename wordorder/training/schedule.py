"""How long and how fast to train."""

import math
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Schedule:
    """AdamW with one cycle of its rate, or else SGD with a rate that steps down."""

    epochs: int = 20
    optimizer: Literal["adamw", "sgd"] = "adamw"
    rate: float = 0.01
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
