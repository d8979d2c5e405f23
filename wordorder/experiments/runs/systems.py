"""A row of a table: a model, and a way to search it."""

from dataclasses import dataclass
from typing import Any

from wordorder.experiments.runs.models import Model


@dataclass(frozen=True)
class System:
    """A model and a way to search it: by default, the paper's."""

    model: Model
    beam: int = 64
    future: str = "unigram"
    paper: bool = True
    single_beam: bool = False
    phrases_only: bool = False  # tables leave its Words cell blank
    whole_beam: bool = False  # whether to store all of the last beam
    reranked_by: Model | None = None  # which needs the whole beam

    @property
    def search(self) -> dict[str, Any]:
        future = self.future if self.model.has_future_cost else "none"
        search = {"beam": self.beam, "future": future, "paper": self.paper, "seed": 0}
        search |= {"n_best": self.beam} if self.whole_beam else {}
        return search | ({"single_beam": True} if self.single_beam else {})

    @property
    def remark(self) -> str:
        remarks = {
            "single beam": self.single_beam,
            "no g": self.future == "none",
            "matching": self.future == "matching" and not self.model.serves_both_tasks,
            "unigram g": self.future == "unigram" and not self.paper and self.model.has_future_cost,
        }
        return f" ({', '.join(r for r, true in remarks.items() if true)})" * any(remarks.values())

    @property
    def name(self) -> str:
        second = f"+{self.reranked_by.name()}" if self.reranked_by else ""
        return self.model.name(self.beam) + second + self.remark

    def is_for(self, task: str) -> bool:
        return task == "bnps" or not self.phrases_only


def default_search(model: Model, beam: int = 64) -> System:
    """A language model, searched as `wordorder order` would."""
    return System(model, beam, "matching", paper=False)
