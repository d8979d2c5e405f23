"""Training a linearizer pass by pass: keeping the best, and going on after a stop."""

import json
import logging
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from wordorder.errors import ModelError
from wordorder.syntax.perceptron import Example, Perceptron
from wordorder.syntax.settings import SyntaxSettings
from wordorder.syntax.weights import restored, snapshot
from wordorder.text.clock import Stopwatch
from wordorder.text.files import replacing
from wordorder.text.keys import checksum_of

logger = logging.getLogger(__name__)
FORMAT, CHECKPOINT_SECONDS = 1, 120
Arrays = Mapping[str, NDArray[Any]]


@dataclass
class Passes:
    perceptron: Perceptron
    right: list[float] = field(default_factory=list)  # the share of sentences needing no update
    valid: list[float] = field(default_factory=list)  # the judge's score of each pass
    best: Arrays = field(default_factory=dict)
    watch: Stopwatch = field(default_factory=Stopwatch)

    def run(
        self,
        examples: Sequence[Example],
        settings: SyntaxSettings,
        judge: Callable[[Arrays], float] | None = None,
        checkpoint: Path | None = None,
    ) -> Arrays:
        """The averaged weights after the pass that the `judge` scores highest, or the last."""
        if checkpoint and checkpoint.exists():
            self._load(checkpoint)
            logger.info("Resuming after %d passes.", len(self.right))
        saved_at = time.monotonic()
        for share in self.perceptron.passes(examples, settings.passes, settings.seed):
            self.right.append(share)
            if judge:
                self._weigh(judge)
            if checkpoint and time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                self._save(checkpoint)
                saved_at = time.monotonic()
        return self.best or self.perceptron.averaged()

    def _weigh(self, judge: Callable[[Arrays], float]) -> None:
        score = judge(weights := self.perceptron.averaged())
        logger.info("BLEU on validation: %.2f", score)
        if score > max(self.valid, default=-np.inf):
            self.best = weights
        self.valid.append(score)

    def _save(self, path: Path) -> None:
        arrays = {f"best/{name}": array for name, array in self.best.items()}
        arrays |= snapshot(self.perceptron.weights)
        progress = {"steps": self.perceptron.steps, "right": self.right, "valid": self.valid}
        progress["seconds"] = self.watch.seconds
        notes = json.dumps({"format": FORMAT, "crc": checksum_of(arrays), **progress})
        with replacing(path) as scratch:
            save_file(arrays, scratch, {"notes": notes})

    def _load(self, path: Path) -> None:
        try:
            with safe_open(path, "np") as file:
                names, notes = file.keys(), json.loads(file.metadata()["notes"])
                arrays = {name: file.get_tensor(name) for name in names}
            if notes["format"] > FORMAT:
                raise ModelError("this checkpoint is from a newer wordorder: upgrade it", path)
            if notes["crc"] != checksum_of(arrays):
                raise ValueError
        except (SafetensorError, ValueError, KeyError, TypeError):
            cause = "this checkpoint is damaged; delete it to train from the start"
            raise ModelError(cause, path) from None
        self.perceptron.weights, self.perceptron.steps = restored(arrays), notes["steps"]
        self.best = {n.removeprefix("best/"): a for n, a in arrays.items() if n.startswith("best/")}
        self.right, self.valid = notes["right"], notes["valid"]
        Stopwatch.carry(notes.get("seconds", 0))
