"""The tables that several chapters use. Each runs what it lacks, and records its cells."""

import json
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import Any

from wordorder.corpora.corpus import TASKS, evenly_spaced
from wordorder.errors import InputError, check_range
from wordorder.experiments.report.captions import bleu_caption, if_tiny, stand_ins
from wordorder.experiments.report.display import Listing, Rows, Table
from wordorder.experiments.report.origins import origins_in
from wordorder.experiments.runs import ledger
from wordorder.experiments.runs.data import TASK_NAMES
from wordorder.experiments.runs.experiment import Experiment, or_on_stand_in
from wordorder.experiments.runs.models import Model
from wordorder.experiments.runs.scores import Score
from wordorder.experiments.runs.store import Used, mixed_trainings
from wordorder.experiments.runs.systems import System
from wordorder.systems.orderers.protocol import MAX_BEAM
from wordorder.text.bags import CLOSE, OPEN, Bag, line_of


def recorded(
    experiment: Experiment, caption: str, headings: Sequence[str], rows: Callable[[], Rows]
) -> Table:
    """Make a table and record it. If a model is trained on the way, the results of its earlier
    weights no longer count, and the rows are made again."""
    while True:
        weights = dict(experiment.store.weights)
        with ledger.kept() as account:
            made = rows()
        if weights == experiment.store.weights or not mixed_trainings(account.of_type(Used)):
            break
    origins = origins_in(account, experiment.profile.checked_sentences)
    table = Table(if_tiny(experiment) + caption, headings, made, origins)
    experiment.record(table.scores)
    return table


def bleu_cell(experiment: Experiment, table: str, system: System, task: str, split: str) -> Score:
    value = None
    if experiment.runs(system) and not system.model.lacks(task, split):
        value = experiment.bleu(system, task, split)
    return experiment.score(table, system.name, task, split, "bleu", value)


@or_on_stand_in
def bleu_table(
    experiment: Experiment, name: str, title: str, systems: Sequence[System], split: str
) -> Table:
    """Systems down, tasks across."""

    def cell(system: System, task: str) -> Score | None:
        return bleu_cell(experiment, name, system, task, split) if system.is_for(task) else None

    tasks = _tasks_of(systems)
    return recorded(
        experiment,
        f"{title} {bleu_caption(experiment, split, systems, name.startswith('schmaltz'))}",
        ["Model", *map(TASK_NAMES.__getitem__, tasks)],
        lambda: {(system.name,): [cell(system, task) for task in tasks] for system in systems},
    )


def _tasks_of(systems: Sequence[System]) -> list[str]:
    return [task for task in TASKS if any(system.is_for(task) for system in systems)]


@or_on_stand_in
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

    caption = f"BLEU gained on {experiment.describe(split)}, with a paired 95% interval under each."
    systems = list(chain.from_iterable(pairs.values()))
    tasks = _tasks_of(systems)
    return recorded(
        experiment,
        f"{caption} {stand_ins(experiment, systems)}",
        ["Change", *map(TASK_NAMES.__getitem__, tasks)],
        lambda: {(label,): [cell(*pair, task) for task in tasks] for label, pair in pairs.items()},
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


@or_on_stand_in
def perplexity_table(experiment: Experiment, models: Sequence[Model]) -> Table:
    """Each model's validation perplexity."""

    def cell(model: Model, task: str) -> Score:
        value = experiment.perplexity(model, task, "valid")
        return experiment.score("perplexity", model.name(), task, "valid", "perplexity", value)

    return recorded(
        experiment,
        f"Perplexity on {experiment.describe('valid')}. The second column counts phrase markers, "
        "which are easy to predict, so the columns cannot be compared with each other.",
        ["Model", *TASK_NAMES.values()],
        lambda: {(model.name(),): [cell(model, task) for task in TASKS] for model in models},
    )


@or_on_stand_in
def example_table(
    experiment: Experiment,
    systems: Sequence[System],
    task: str,
    split: str = "valid",
    count: int = 4,
) -> Listing:
    """Sentences are chosen by their place in the split, never by how a system did on them."""
    lengths = map(len, experiment.sentences(split, "words"))
    chosen = evenly_spaced([n for n, length in enumerate(lengths) if 12 <= length <= 20], count)
    ran = [system for system in systems if experiment.runs(system)]
    versions = {"True order": experiment.sentences(split, task)}
    versions |= {system.name: experiment.outputs(system, task, split) for system in ran}
    return Listing(
        f"{if_tiny(experiment)}{'A sentence' if count == 1 else 'Sentences'} of 12 to 20 words, "
        f"chosen by position from {experiment.describe(split)}. "
        f"{'Brackets mark the base noun phrases. ' * (task == 'bnps')}"
        + stand_ins(experiment, systems),
        ["", "Model", "Sentence"],
        [
            [str(number) * (name == "True order" and count > 1), name, _bracketed(sentences[n])]
            for number, n in enumerate(chosen, 1)
            for name, sentences in versions.items()
        ],
    )


def _bracketed(items: Bag) -> str:
    return line_of(items).replace(f"{OPEN} ", "[").replace(f" {CLOSE}", "]")
