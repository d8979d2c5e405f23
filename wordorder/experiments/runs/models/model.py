"""What the book asks of a model: a name, a recipe, and how to follow that."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar

from wordorder.experiments.runs.constants import changes_to
from wordorder.experiments.runs.data import Material
from wordorder.text.keys import Recipe


class Model(ABC):
    neural: ClassVar[bool] = False
    has_future_cost: ClassVar[bool] = True
    serves_both_tasks: ClassVar[bool] = False
    is_quick: ClassVar[bool] = False  # whether it trains in seconds
    #: Sentences times beam in one part of a decoding: some minutes on a CPU.
    part: ClassVar[int] = 2**14
    code: ClassVar[tuple[str, ...]] = ()  # the parts, in `constants`, that decide its results

    @property
    def address(self) -> str | None:
        """What to load, for a model that we do not train."""
        return None

    @property
    def members(self) -> tuple["Model", ...]:
        """The trained models whose average this one is, if it is not trained itself."""
        return ()

    def downloads(self, experiment: Material) -> tuple[str, ...]:
        """The models on the Hugging Face Hub without which this one cannot be opened."""
        return ()

    @abstractmethod
    def name(self, beam: int | None = None) -> str:
        """The paper's name for the model, or for its system at a beam: ``NGram-64``."""

    @abstractmethod
    def recipe(self, experiment: Material, task: str) -> Recipe: ...

    def train(self, experiment: Material, task: str, folder: Path) -> Any:
        """Save the model in `folder`, and return whatever the book tells of its training."""
        raise TypeError(f"{self.name()} is made of other models")

    def runs(self, experiment: Material, beam: int = 1) -> bool:
        """False where the profile lacks the data or the time, and cells show as not run."""
        return True

    def lacks(self, task: str, split: str) -> bool:
        return False

    def _recipe(self, step: str, parameters: dict[str, Any], *after: str) -> Recipe:
        return Recipe(step, 1, parameters | changes_to(*self.code), after)


def at(beam: int | None) -> str:
    return f"-{beam}" if beam else ""
