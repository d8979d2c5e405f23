"""The models that the book trains: a recipe for each, and how to follow it."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from wordorder.experiments.store import Recipe
from wordorder.systems import ngram

if TYPE_CHECKING:
    from wordorder.experiments.experiment import Experiment


class Model(Protocol):
    def name(self, beam: int | None = None) -> str:
        """The paper's name for the model, or for its system at a beam: ``NGram-64``."""

    def recipe(self, experiment: "Experiment", task: str) -> Recipe: ...

    def train(self, experiment: "Experiment", task: str, folder: Path) -> Any:
        """Save the model in `folder`, and return whatever the book tells of its training."""


@dataclass(frozen=True)
class NGram:
    order: int = 5

    def name(self, beam: int | None = None) -> str:
        name = "NGram" if self.order == 5 else f"{self.order}Gram"
        return f"{name}-{beam}" if beam else name

    def recipe(self, experiment: "Experiment", task: str) -> Recipe:
        parameters = {"task": task, "order": self.order}
        return Recipe(f"ngram-{task}", 1, parameters, (experiment.corpus.digest,))

    def train(self, experiment: "Experiment", task: str, folder: Path) -> Any:
        return {"ngrams": ngram.train(experiment.corpus.training_text(task), folder, self.order)}
