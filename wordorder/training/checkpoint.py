"""All that a run needs to go on exactly as if it had never stopped."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch

from wordorder.errors import ModelError
from wordorder.text.clock import Stopwatch
from wordorder.text.keys import checksum_of
from wordorder.training.weights import load_tensors, save_tensors

FORMAT = 1


@dataclass
class Progress:
    step: int = 0  # within the epoch
    loss_sum: float = 0.0  # likewise
    #: For each finished epoch, its mean ``train`` and ``valid`` losses.
    history: list[dict[str, float]] = field(default_factory=list)

    @property
    def epochs_since_best(self) -> int:
        losses = [epoch["valid"] for epoch in reversed(self.history)]
        return losses.index(min(losses)) if losses else 0


class Run:
    """A model in training, its optimizer, its best weights so far and how far it has come."""

    def __init__(
        self, model: torch.nn.Module, optimizer: torch.optim.Optimizer, device: torch.device
    ) -> None:
        self.model, self.optimizer, self.device = model, optimizer, device
        self.best: dict[str, torch.Tensor] = {}
        self.progress, self._watch = Progress(), Stopwatch()

    def save(self, path: Path) -> None:
        groups = {"model": self.model.state_dict(), "best": self.best}
        groups |= {f"optimizer{i}": s for i, s in self.optimizer.state_dict()["state"].items()}
        groups["random"] = {"cpu": torch.get_rng_state()}
        if self.device.type == "cuda":
            groups["random"]["cuda"] = torch.cuda.get_rng_state(self.device)
        tensors = {f"{g}/{name}": t.cpu() for g in groups for name, t in groups[g].items()}
        notes = {"format": FORMAT, "crc": _crc(tensors), "progress": asdict(self.progress)}
        save_tensors(path, tensors, notes | {"seconds": self._watch.seconds})

    def load(self, path: Path) -> None:
        try:
            tensors, notes = load_tensors(path)
            if notes["format"] > FORMAT:
                raise ModelError("this checkpoint is from a newer wordorder")
            if notes["crc"] != _crc(tensors):
                raise ModelError("the weights are damaged (they fail their checksum)")
        except ModelError as error:
            raise ModelError(f"{error.cause}; delete it to train from the start", path) from None

        def group(prefix: str) -> dict[str, torch.Tensor]:
            pairs = ((name.partition("/"), tensor) for name, tensor in tensors.items())
            return {name: tensor.clone() for (g, _, name), tensor in pairs if g == prefix}

        self.model.load_state_dict(group("model"))
        self.best, self.progress = group("best"), Progress(**notes["progress"])
        Stopwatch.carry(notes.get("seconds", 0))
        saved = self.optimizer.state_dict()
        indices = (i for parameters in saved["param_groups"] for i in parameters["params"])
        saved["state"] = {i: state for i in indices if (state := group(f"optimizer{i}"))}
        self.optimizer.load_state_dict(saved)
        torch.set_rng_state(tensors["random/cpu"].clone())
        if self.device.type == "cuda" and "random/cuda" in tensors:
            torch.cuda.set_rng_state(tensors["random/cuda"].clone(), self.device)


def _crc(tensors: Mapping[str, torch.Tensor]) -> int:
    return checksum_of({name: t.contiguous().numpy() for name, t in tensors.items()})
