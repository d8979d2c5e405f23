"""The tables that compare language models with the syntactic system."""

from collections.abc import Callable, Sequence
from functools import partial

from wordorder.corpora.corpus import TASKS, evenly_spaced
from wordorder.experiments.report import analysis
from wordorder.experiments.report.display import Listing, Rows, Table
from wordorder.experiments.report.tables import PTB, TASK_NAMES, recorded, stand_ins
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import ZGen
from wordorder.experiments.runs.scores import Score
from wordorder.experiments.runs.systems import TABLE_3, System
from wordorder.metrics.alignment import long_range
from wordorder.metrics.bleu import LENGTH_GROUPS, bleu_of
from wordorder.metrics.intervals import Difference, Statistics, difference, estimate, percentage
from wordorder.text.bags import CLOSE, OPEN, Bag, line_of

RIVAL = System(ZGen())


def table_3(experiment: Experiment) -> Table:
    """Table 3 of Schmaltz et al.: the attachment scores of the parsed outputs."""

    def row(name: str, system: System, statistics: Callable[[str], Statistics]) -> Rows:
        runs = _compared(experiment, system)
        values = {t: estimate(percentage, statistics(t)) if runs else None for t in TASKS}
        cell = partial(experiment.score, "schmaltz-3", name)
        return {(name,): [cell(task, "valid", "uas", value) for task, value in values.items()]}

    def rows() -> Rows:
        made = [row("ZGen-64 (z*)", RIVAL, partial(analysis.own_attachment, experiment, RIVAL))]
        made += (
            row(s.name, s, partial(analysis.parsed_attachment, experiment, s)) for s in TABLE_3
        )
        for name, at_random in (("True order, aligned at random", True), ("True order", False)):
            ceiling = partial(analysis.ceiling_attachment, experiment, at_random=at_random)
            made.append(row(name, RIVAL, ceiling))
        return {label: cells for one in made for label, cells in one.items()}

    return recorded(
        experiment,
        f"Table 3. UAS on {experiment.describe('valid')}, over a 95% bootstrap interval. The last "
        f"row is the parser's ceiling. {PTB} {stand_ins(experiment, TABLE_3)}",
        ["Model", *TASK_NAMES.values()],
        rows,
    )


def attachment_gap(experiment: Experiment, system: System, task: str) -> Difference | None:
    """The UAS of the system's parsed output, minus that of ZGen-64's."""
    if not _compared(experiment, system):
        return None
    both = (analysis.parsed_attachment(experiment, s, task) for s in (system, RIVAL))
    return difference(percentage, next(both), next(both))


def distortion_gap(experiment: Experiment, system: System, task: str) -> Difference | None:
    """The percentage of words that the system moves far, minus ZGen-64's."""
    if not _compared(experiment, system):
        return None
    both = (analysis.distortion(experiment, s, task) for s in (system, RIVAL))
    return difference(long_range, next(both), next(both))


def length_gap(
    experiment: Experiment, system: System, task: str, low: int, high: int
) -> Difference | None:
    """The system's BLEU minus that of ZGen-64, on sentences of `low` to `high` words."""
    lengths = analysis.lengths(experiment)
    chosen = (low <= lengths) & (lengths <= high)
    if not (chosen.any() and _compared(experiment, system)):
        return None
    both = (experiment.statistics(s, task, "valid")[chosen] for s in (system, RIVAL))
    return difference(bleu_of, next(both), next(both))


def length_table(experiment: Experiment, systems: Sequence[System], task: str) -> Table:
    """Each system's lead over ZGen-64, on sentences of like length."""
    lengths = analysis.lengths(experiment)

    def cell(system: System, low: int, high: int) -> Score:
        gap = length_gap(experiment, system, task, low, high)
        name, count = (
            f"{system.name} - {RIVAL.name}",
            int(sum((low <= lengths) & (lengths <= high))),
        )
        return experiment.score(f"length-{low}", name, task, "valid", "bleu_gain", gap, count)

    return recorded(
        experiment,
        f"BLEU minus that of {RIVAL.name} by the number of words, {TASK_NAMES[task]}, on "
        f"{experiment.describe('valid')}, over a paired 95% bootstrap interval. "
        f"{stand_ins(experiment, [RIVAL])}",
        ["Model", *LENGTH_GROUPS],
        lambda: {(s.name,): [cell(s, *group) for group in LENGTH_GROUPS.values()] for s in systems},
    )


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
        f"{'A sentence' if count == 1 else 'Sentences'} of 12 to 20 words, chosen by position from "
        f"{experiment.describe(split)}. "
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


def _compared(experiment: Experiment, system: System) -> bool:
    return experiment.runs(system) and experiment.runs(RIVAL)
