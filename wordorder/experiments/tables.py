"""The tables of results. Each runs what it lacks and records its cells in ``scores.csv``."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from wordorder.corpora.corpus import TASKS
from wordorder.errors import InputError
from wordorder.experiments.display import Rows, Table
from wordorder.experiments.experiment import Experiment
from wordorder.experiments.scores import Score
from wordorder.experiments.systems import BEAMS, TABLE_1, TABLE_2, System
from wordorder.systems.orderer import MAX_BEAM, check_range

TASK_NAMES = {"words": "Words", "bnps": "Words+BNPs"}


def _caption(experiment: Experiment, split: str, systems: Sequence[System], paper: bool) -> str:
    sentences = [f"BLEU on {experiment.describe(split)}, over a 95% bootstrap interval."]
    if paper:
        sentences.append("Figures marked PTB are those of Schmaltz et al. on the Penn Treebank.")
    return " ".join([*sentences, stand_ins(experiment, systems)])


def stand_ins(experiment: Experiment, systems: Iterable[System]) -> str:
    """What a caption must say about the data behind these systems."""
    return experiment.extra_text.description if any("+GW" in s.name for s in systems) else ""


def recorded(
    experiment: Experiment, caption: str, headings: Sequence[str], rows: Callable[[], Rows]
) -> Table:
    """Make a table and record it. A model retrained on the way drops its earlier results, so
    the rows are made until a pass computes nothing."""
    while True:
        written = experiment.store.writes
        table = Table(caption, headings, rows())
        if experiment.store.writes == written:
            experiment.record(table.scores)
            return table


def bleu_cell(experiment: Experiment, table: str, system: System, task: str, split: str) -> Score:
    value = experiment.bleu(system, task, split) if experiment.runs(system, task, split) else None
    return experiment.score(table, system.name, task, split, "bleu", value)


def bleu_table(
    experiment: Experiment, name: str, title: str, systems: Sequence[System], split: str
) -> Table:
    """Systems down, tasks across."""
    return recorded(
        experiment,
        f"{title} {_caption(experiment, split, systems, name.startswith('schmaltz'))}",
        ["Model", *TASK_NAMES.values()],
        lambda: {
            (system.name,): [bleu_cell(experiment, name, system, task, split) for task in TASKS]
            for system in systems
        },
    )


def table_1(experiment: Experiment) -> Table:
    return bleu_table(experiment, "schmaltz-1", "Table 1.", TABLE_1, "test")


def table_2(experiment: Experiment, beams: object = BEAMS) -> Table:
    widths = beam_list(beams)
    return recorded(
        experiment,
        f"Table 2. Beam sizes go across. {_caption(experiment, 'valid', TABLE_2, paper=True)}",
        ["Task", "Model", *map(str, widths)],
        lambda: {
            (TASK_NAMES[task], system.model.name() + system.remark): [
                bleu_cell(experiment, "schmaltz-2", replace(system, beam=beam), task, "valid")
                for beam in widths
            ]
            for task in reversed(TASKS)
            for system in TABLE_2
        },
    )


def gain_table(
    experiment: Experiment, name: str, pairs: Mapping[str, tuple[System, System]], split: str
) -> Table:
    """What each change is worth: `pairs` gives the system with it, then the system without."""

    def cell(first: System, second: System, task: str) -> Score:
        gap = experiment.gap(first, second, task, split)
        return experiment.score(
            name, f"{first.name} - {second.name}", task, split, "bleu_gain", gap
        )

    caption = f"BLEU gained on {experiment.describe(split)}, over a paired 95% bootstrap interval."
    return recorded(
        experiment,
        f"{caption} {stand_ins(experiment, chain.from_iterable(pairs.values()))}",
        ["Change", *TASK_NAMES.values()],
        lambda: {(label,): [cell(*pair, task) for task in TASKS] for label, pair in pairs.items()},
    )


def beam_list(beams: object) -> list[int]:
    """A notebook's `beams` parameter, which papermill may pass as a string or as one number."""
    try:
        value = json.loads(f"[{beams.strip('[]() ')}]") if isinstance(beams, str) else beams
    except ValueError:
        value = []
    widths: list[Any] = list(value) if isinstance(value, list | tuple) else [value]
    if not widths:
        raise InputError(f"beams must be a number or a list of numbers, not {beams!r}")
    for width in widths:
        check_range("a beam", width, 1, MAX_BEAM)
    return sorted(set(widths))
