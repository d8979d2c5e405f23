"""The tables of results. Each runs what it lacks and records its cells in ``scores.csv``."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from wordorder.corpora.corpus import TASKS
from wordorder.errors import InputError
from wordorder.experiments.report.display import Rows, Table
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.scores import Score
from wordorder.experiments.runs.systems import BEAMS, TABLE_1, TABLE_2, System
from wordorder.systems.orderers.protocol import MAX_BEAM, check_range

TASK_NAMES = {"words": "Words", "bnps": "Words+BNPs"}
PTB = "Figures marked PTB are those of Schmaltz et al. on the Penn Treebank."


def _caption(experiment: Experiment, split: str, systems: Sequence[System], paper: bool) -> str:
    caption = f"BLEU on {experiment.describe(split)}, over a 95% bootstrap interval."
    return " ".join([caption, *[PTB] * paper, stand_ins(experiment, systems)])


def stand_ins(experiment: Experiment, systems: Iterable[System]) -> str:
    """What a caption must say about the programs and the data behind these systems."""
    names, remarks = " ".join(system.name for system in systems), []
    if "ZGen" in names:
        why_not = "ZGen is not run, as this corpus has no dependency trees."
        remarks += ["ZGen is our re-implementation." if experiment.corpus.syntax else why_not]
    if "+GW" in names:
        remarks += [experiment.extra_text.description]
    return " ".join(remarks)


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
    runs = experiment.runs(system) and not system.model.lacks(task, split)
    value = experiment.bleu(system, task, split) if runs else None
    return experiment.score(table, system.name, task, split, "bleu", value)


def bleu_table(
    experiment: Experiment, name: str, title: str, systems: Sequence[System], split: str
) -> Table:
    """Systems down, tasks across."""

    def cell(system: System, task: str) -> Score | None:
        return bleu_cell(experiment, name, system, task, split) if system.is_for(task) else None

    tasks = _tasks_of(systems)
    return recorded(
        experiment,
        f"{title} {_caption(experiment, split, systems, name.startswith('schmaltz'))}",
        ["Model", *map(TASK_NAMES.__getitem__, tasks)],
        lambda: {(system.name,): [cell(system, task) for task in tasks] for system in systems},
    )


def _tasks_of(systems: Sequence[System]) -> list[str]:
    return [task for task in TASKS if any(system.is_for(task) for system in systems)]


def _on_sample(experiment: Experiment) -> str:
    return ", on a sample" * bool(experiment.profile.sentences)


def table_1(experiment: Experiment, own: Sequence[System] = ()) -> Table:
    """Table 1 of Schmaltz et al.: test BLEU, with any rows of your `own`."""
    title = f"Table 1{_on_sample(experiment)}."
    return bleu_table(experiment, "schmaltz-1", title, [*TABLE_1, *own], "test")


def table_2(experiment: Experiment, beams: object = BEAMS) -> Table:
    """Table 2 of Schmaltz et al.: validation BLEU by beam size."""
    widths = beam_list(beams)
    return recorded(
        experiment,
        f"Table 2{_on_sample(experiment)}. Beam sizes go across. "
        + _caption(experiment, "valid", TABLE_2, paper=True),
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

    def cell(first: System, second: System, task: str) -> Score | None:
        if not (first.is_for(task) and second.is_for(task)):
            return None
        gap = experiment.gap(first, second, task, split)
        return experiment.score(
            name, f"{first.name} - {second.name}", task, split, "bleu_gain", gap
        )

    caption = f"BLEU gained on {experiment.describe(split)}, over a paired 95% bootstrap interval."
    systems = list(chain.from_iterable(pairs.values()))
    tasks = _tasks_of(systems)
    return recorded(
        experiment,
        f"{caption} {stand_ins(experiment, systems)}",
        ["Change", *map(TASK_NAMES.__getitem__, tasks)],
        lambda: {(label,): [cell(*pair, task) for task in tasks] for label, pair in pairs.items()},
    )


def data_table(experiment: Experiment, systems: Sequence[System]) -> Table:
    """BLEU by the number of training sentences."""
    sizes = experiment.curve_sizes

    def cell(system: System, task: str, size: int) -> Score:
        return bleu_cell(experiment.with_less_data(size), f"training-{size}", system, task, "test")

    return recorded(
        experiment,
        "The number of training sentences goes across. "
        + _caption(experiment, "test", systems, paper=False),
        ["Task", "Model", *(f"{size:,}" for size in sizes)],
        lambda: {
            (name, system.name): [cell(system, task, size) for size in sizes]
            for task, name in TASK_NAMES.items()
            for system in systems
        },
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
