"""The systems of the papers' tables. A new system adds its rows here, and nowhere else."""

from dataclasses import dataclass
from typing import Any

from wordorder.experiments.models import LSTM, Model, NGram


@dataclass(frozen=True)
class System:
    """A model and a way to search it: by default, the paper's."""

    model: Model
    beam: int = 64
    future: str = "unigram"
    paper: bool = True

    @property
    def search(self) -> dict[str, Any]:
        return {"beam": self.beam, "future": self.future, "paper": self.paper, "seed": 0}

    @property
    def remark(self) -> str:
        remarks = ["no g"] * (self.future == "none") + ["default search"] * (not self.paper)
        return f" ({', '.join(remarks)})" if remarks else ""

    @property
    def name(self) -> str:
        return self.model.name(self.beam) + self.remark


TABLE_1 = [
    System(NGram(), 64, future="none"),
    System(NGram(), 64),
    System(NGram(), 512),
    System(LSTM(), 64),
    System(LSTM(), 512),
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

BEAMS = (1, 10, 64, 128, 256, 512)
