"""The systems of the papers' tables. A new system adds its rows here, and nowhere else."""

from dataclasses import dataclass, replace
from typing import Any

from wordorder.experiments.runs.models import BART, GPT2, LSTM, SMOLLM2, Model, NGram, Pointer, ZGen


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

#: The LSTM on which later searches are compared.
SMALL_LSTM = LSTM(small=5)
PRETRAINED = [default_search(GPT2, 8), default_search(SMOLLM2, 8)]
SEQ2SEQ = System(BART(), 8, paper=False, whole_beam=True)
COMBINED = replace(SEQ2SEQ, reranked_by=GPT2)

#: With what each has learned from.
LEADERBOARD = {
    System(ZGen()): "Treebank, with trees",
    System(
        ZGen(pos=True, lm=True, extra=True), phrases_only=True
    ): "Treebank, with trees; extra text",
    System(Pointer()): "Treebank",
    System(NGram(), 64): "Treebank",
    System(NGram(), 512): "Treebank",
    default_search(NGram(), 64): "Treebank",
    default_search(NGram(), 512): "Treebank",
    default_search(SMALL_LSTM): "Treebank",
    System(LSTM(), 64): "Treebank",
    System(LSTM(), 512): "Treebank",
    System(LSTM(extra=True), 64): "Treebank; extra text",
    System(LSTM(extra=True), 512): "Treebank; extra text",
    PRETRAINED[0]: "Web pages",
    PRETRAINED[1]: "Web pages, code",
    SEQ2SEQ: "Books, news, web pages; then treebank",
    COMBINED: "Both models' data",
}
