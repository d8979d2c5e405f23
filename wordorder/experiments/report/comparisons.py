"""The comparisons of BLEU that claims are made of."""

from collections.abc import Sequence

from wordorder.corpora.corpus import TASKS
from wordorder.experiments.report.claims import Evidence, above_zero, papers_gap
from wordorder.experiments.report.seeds import Measure
from wordorder.experiments.runs.data import TASK_NAMES
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import LSTM, NGram, ZGen
from wordorder.experiments.runs.systems import System

NGRAM, NEURAL, RIVAL = System(NGram()), System(LSTM()), System(ZGen())
STRONGEST = System(ZGen(pos=True, lm=True, shared=True))
BOTH, PHRASES = (NGRAM, NEURAL), ["bnps"]
#: Where the paper shows each split.
TABLES = {"test": "schmaltz-1", "valid": "schmaltz-2"}


def leads(
    experiment: Experiment, first: System, second: System, split: str, tasks: Sequence[str] = TASKS
) -> list[Evidence]:
    def lead(task: str) -> Evidence:
        what, bleu = versus(first, second, task), Measure.bleu(experiment, task)
        paper = papers_gap(TABLES[split], first.name, second.name, task, split, "bleu")
        gap = bleu.lead(first, second, split)
        return above_zero(what, bleu.describe(first, second, split), gap, paper)

    return list(map(lead, tasks))


def versus(first: System, second: System, task: str) -> str:
    return f"{first.name} − {second.name}, {TASK_NAMES[task]}"


def beside_rival(experiment: Experiment, system: System) -> bool:
    return experiment.runs(system) and experiment.runs(RIVAL)
