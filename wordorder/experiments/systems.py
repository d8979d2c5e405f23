"""The systems of the papers' tables. A new system adds its rows here, and nowhere else."""

from dataclasses import dataclass
from typing import Any

from wordorder.experiments.models import LSTM, Model, NGram, ZGen


@dataclass(frozen=True)
class System:
    """A model and a way to search it: by default, the paper's."""

    model: Model
    beam: int = 64
    future: str = "unigram"
    paper: bool = True
    single_beam: bool = False
    phrases_only: bool = False  # tables leave its Words cell blank

    @property
    def search(self) -> dict[str, Any]:
        future = self.future if self.model.has_future_cost else "none"
        search = {"beam": self.beam, "future": future, "paper": self.paper, "seed": 0}
        return search | ({"single_beam": True} if self.single_beam else {})

    @property
    def remark(self) -> str:
        remarks = {
            "single beam": self.single_beam,
            "no g": self.future == "none",
            "default search": not self.paper,
        }
        return f" ({', '.join(r for r, true in remarks.items() if true)})" * any(remarks.values())

    @property
    def name(self) -> str:
        return self.model.name(self.beam) + self.remark

    def is_for(self, task: str) -> bool:
        return task == "bnps" or not self.phrases_only


TABLE_1 = [
    System(ZGen()),
    System(ZGen(pos=True), phrases_only=True),
    System(NGram(), 64, future="none"),
    System(NGram(), 64),
    System(NGram(), 512),
    System(LSTM(), 64),
    System(LSTM(), 512),
    System(ZGen(pos=True, lm=True, extra=True), phrases_only=True),
    System(LSTM(extra=True), 64),
    System(LSTM(extra=True), 512),
]

#: Each is run on both tasks and at every beam.
TABLE_2 = [
    System(LSTM(), future="none"),
    System(LSTM()),
    System(LSTM(extra=True)),
    System(NGram(), future="none"),
    System(NGram()),
]

TABLE_3 = [System(ZGen()), *(System(model, k) for model in (NGram(), LSTM()) for k in (64, 512))]

FIGURE_1 = [System(LSTM(), 512), System(LSTM(), 64), System(ZGen()), System(LSTM(), 1)]

BEAMS = (1, 10, 64, 128, 256, 512)
