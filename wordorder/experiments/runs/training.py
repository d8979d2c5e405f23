"""The one path by which a model or a set of vectors is trained, and then measured."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from wordorder.experiments.runs.store import Result, Store, read_result
from wordorder.systems.named import named_models, shipped_folder
from wordorder.systems.saved.folder import read_manifest
from wordorder.text.cache import cache_folder, is_undamaged, locked, sealed
from wordorder.text.files import discard
from wordorder.text.keys import Recipe
from wordorder.text.progress import announce
from wordorder.training.devices import gpu_name

REPORT = "training.json"
#: Shorter work is not announced.
LONG = 60


@dataclass(frozen=True)
class Job:
    name: str
    recipe: Recipe
    #: Saves the model in a folder, and returns whatever the book tells of its training.
    train: Callable[[Path], Any]
    device: str | None = None  # for a network
    is_quick: bool = False
    made_from: "tuple[Job, ...]" = ()  # other models: its start, or its members
    file_in: Callable[[Path], str] = lambda folder: read_manifest(folder).file

    @property
    def folder(self) -> Path:
        return cache_folder() / "models" / self.recipe.key


class Trained(NamedTuple):
    folder: Path
    weights: dict[str, str]  # its file, and any that it is made from, by their recipes' keys


@dataclass(frozen=True)
class Ready[Subject]:
    """An orderer or a set of vectors, open on a `device` if it uses one."""

    subject: Subject
    weights: dict[str, str]
    device: str | None = None

    def measured(self, compute: Callable[[Subject], Any]) -> Result:
        return Result.of(lambda: compute(self.subject), self.weights, _gpu(self.device))


class Trainer:
    """Takes a shipped model if there is one, else the cache's, and else trains into the cache."""

    def __init__(self, store: Store) -> None:
        self.store = store
        named = named_models().items() if store.record else ()
        ours = {name: m for name, m in named if m.is_shipped and not store.redoes(m.key)}
        self.shipped = {model.key: name for name, model in ours.items()}
        store.weights |= {model.key: model.file for model in ours.values()}

    def has(self, job: Job) -> bool:
        """Whether it is trained already."""
        key = job.recipe.key
        if key in self.shipped:
            return True
        return self.store.is_current(job.folder / REPORT, key) and is_undamaged(job.folder)

    def trained(self, job: Job) -> Trained:
        key, others = job.recipe.key, map(self.trained, job.made_from)
        origin = {name: file for other in others for name, file in other.weights.items()}
        if key in self.shipped:
            folder = shipped_folder(self.shipped[key])
        else:
            with locked(key):
                report = (folder := job.folder) / REPORT
                if not (self.has(job) and read_result(report).weights == origin):
                    self._announce(job)
                    if not is_undamaged(folder):
                        discard(folder)
                    report.unlink(missing_ok=True)
                    with sealed(folder):
                        result = Result.of(lambda: job.train(folder), origin, _gpu(job.device))
                        self.store.write(report, job.recipe, result)
                    weights = origin | {key: job.file_in(folder)}
                    self.store.put(key, job.recipe, replace(result, weights=weights))
        weights = origin | {key: job.file_in(folder)}
        self.store.weights |= weights
        return Trained(folder, weights)

    def report(self, job: Job) -> Result:
        """What training reported, and how long it took."""

        def read() -> Result:
            folder, weights = self.trained(job)
            return replace(read_result(folder / REPORT), weights=weights)

        return self.store.result(job.recipe.key, job.recipe, read, lambda: self.trained(job))

    def measure[Subject](
        self, recipe: Recipe, ready: Callable[[], Ready[Subject]], compute: Callable[[Subject], Any]
    ) -> Result:
        """A stored step on what `ready` trains and opens, which is done only if it is lacking."""
        once = cache(ready)
        return self.store.result(recipe.after[0], recipe, lambda: once().measured(compute), once)

    def _announce(self, job: Job) -> None:
        key = job.recipe.key
        seconds = next((result.seconds for _, result in self.store.published(key, key)), None)
        if not job.is_quick and (seconds is None or seconds > LONG):
            announce(f"Training {job.name}", seconds)


def _gpu(device: str | None) -> str | None:
    return gpu_name(device) if device else None
