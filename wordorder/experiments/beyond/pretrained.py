"""Pretrained models: on the newspaper, on fiction, and combined."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from wordorder.corpora.corpus import TASKS
from wordorder.experiments.report.captions import stand_ins
from wordorder.experiments.report.display import Table
from wordorder.experiments.report.tables import bleu_cell, recorded
from wordorder.experiments.runs.combination import WEIGHTS, reranking
from wordorder.experiments.runs.data import FICTION, TASK_NAMES
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import BART, GPT2, SMOLLM2
from wordorder.experiments.runs.scores import Score
from wordorder.experiments.runs.systems import System, default_search

PRETRAINED = [default_search(GPT2, 8), default_search(SMOLLM2, 8)]
SEQ2SEQ = System(BART(), 8, paper=False, whole_beam=True)
COMBINED = replace(SEQ2SEQ, reranked_by=GPT2)


def fiction_table(experiment: Experiment, systems: Sequence[System]) -> Table:
    """BLEU on the newspaper beside BLEU on fiction."""
    sample, splits = experiment.sample, ("test", FICTION)
    return recorded(
        sample,
        f"BLEU for Words on {' and on '.join(map(sample.describe, splits))}, with 95% intervals. "
        + stand_ins(experiment, systems),
        ["Model", "News", "Fiction"],
        lambda: {
            (system.name,): [bleu_cell(sample, "genres", system, "words", s) for s in splits]
            for system in systems
        },
    )


def weight_table(experiment: Experiment, system: System) -> Table:
    """What each weight of the reranking model gives on validation."""
    sample = experiment.sample

    def cells(task: str) -> Iterator[Score]:
        runs = system.reranked_by and sample.runs(system)
        pool = reranking(sample.decoder, system, task, "valid") if runs else None
        for weight in WEIGHTS:
            value = pool.bleu([1, weight]) if pool else None
            name = f"{system.name}, weight {weight:g}"
            yield sample.score("weights", name, task, "valid", "bleu", value)

    return recorded(
        sample,
        f"BLEU of {system.name} on {sample.describe('valid')}. The weight goes across.",
        ["Task", *(f"{weight:g}" for weight in WEIGHTS)],
        lambda: {(TASK_NAMES[task],): list(cells(task)) for task in TASKS},
    )
