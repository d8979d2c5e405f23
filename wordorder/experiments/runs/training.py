"""Trained models in the user's cache: trained on a miss, and opened once."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordorder.experiments.runs.models import Model
from wordorder.experiments.runs.store import Result, read_result, write_result
from wordorder.systems.orderers.protocol import Options, Orderer, order_bags
from wordorder.systems.parallel.portable import Choice
from wordorder.systems.saved.folder import read_manifest
from wordorder.text.files import cache_folder, locked
from wordorder.training.devices import gpu_name

if TYPE_CHECKING:
    from wordorder.experiments.runs.experiment import Experiment


@dataclass(frozen=True)
class Opened:
    orderer: Orderer
    weights: dict[str, str]
    gpu: str | None
    choice: Choice = Choice()  # noqa: RUF009 (it is frozen)

    def result_of(self, compute: Callable[[], Any]) -> Result:
        return Result.of(compute, self.weights, self.gpu)


class TrainedModels:
    def __init__(self, experiment: "Experiment") -> None:
        self.experiment = experiment
        self.opened: dict[tuple[str, str], Opened] = {}

    def folder(self, model: Model, task: str) -> Path:
        return (
            cache_folder()
            / "models"
            / model.recipe(self.experiment, self.experiment.task(task)).key
        )

    def train(self, model: Model, task: str) -> Result:
        """What training reported. Stored results of other weights are dropped."""
        experiment, folder = self.experiment, self.folder(model, task)
        recipe, report = model.recipe(experiment, task), folder / "training.json"
        with locked(recipe.key):
            if not report.exists():
                gpu = gpu_name(experiment.device) if model.neural else None
                result = Result.of(lambda: model.train(experiment, task, folder), gpu=gpu)
                write_result(report, recipe, result)
        file = read_manifest(folder).file
        experiment.store.drop_other_weights(recipe.key, file)
        return replace(read_result(report), weights={recipe.key: file})

    def open(self, model: Model, task: str, device: str) -> Opened:
        key = model.recipe(self.experiment, task).key, device
        if key not in self.opened:
            parts = () if model.address else model.members or (model,)
            weights = {k: v for part in parts for k, v in self.train(part, task).weights.items()}
            names = [model.address] if model.address else [self.folder(p, task) for p in parts]
            orderer = (choice := Choice(tuple(map(str, names)), device=device)).load()
            list(order_bags(orderer, [[]], Options()))  # warm up, so that no step is charged
            gpu = gpu_name(device) if model.neural else None
            self.opened[key] = Opened(orderer, weights, gpu, choice)
        return self.opened[key]
