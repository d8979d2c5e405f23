"""Every system again, trained on ever fewer sentences."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from wordorder.experiments.report.captions import bleu_caption, stand_ins
from wordorder.experiments.report.claims import Claim, Evidence, as_good, not_run
from wordorder.experiments.report.comparisons import NEURAL, NGRAM, STRONGEST, versus
from wordorder.experiments.report.conclusions import Lead
from wordorder.experiments.report.display import Table
from wordorder.experiments.report.figures import (
    Point,
    labels,
    legend_above,
    look,
    plot_with_band,
    show,
    task_panels,
    with_interval,
)
from wordorder.experiments.report.tables import bleu_cell, recorded
from wordorder.experiments.runs.data import TASK_NAMES
from wordorder.experiments.runs.experiment import Experiment, or_on_stand_in
from wordorder.experiments.runs.models import Model, ZGen
from wordorder.experiments.runs.scores import Score
from wordorder.experiments.runs.systems import System
from wordorder.metrics.bleu import bleu_of
from wordorder.metrics.intervals import Estimate, Runs, contrast, estimate

ON_CHAINS = System(ZGen(pos=True, lm=True, shared=True, chains=True))
TREES_DO_NOT_PAY = "Trees do not pay, even with little data"


@or_on_stand_in
def data_table(experiment: Experiment, systems: Sequence[System]) -> Table:
    """BLEU by the number of training sentences."""
    sizes = experiment.curve_sizes

    def cell(system: System, task: str, size: int) -> Score:
        return bleu_cell(experiment.with_less_data(size), f"training-{size}", system, task, "test")

    return recorded(
        experiment,
        "The number of training sentences goes across. "
        + bleu_caption(experiment, "test", systems, paper=False),
        ["Task", "Model", *(f"{size:,}" for size in sizes)],
        lambda: {
            (name, system.name): [cell(system, task, size) for size in sizes]
            for task, name in TASK_NAMES.items()
            for system in systems
        },
    )


@or_on_stand_in
def plot_bleu_by_data(experiment: Experiment, systems: Sequence[System]) -> None:
    """Each system's test BLEU by the number of training sentences."""
    sizes, points = experiment.curve_sizes, list[Point]()
    figure, panels = task_panels("Training sentences", "BLEU")
    for task, panel in panels.items():
        for system in (system for system in systems if experiment.runs(system)):
            scores = [experiment.with_less_data(n).bleu(system, task, "test") for n in sizes]
            plot_with_band(panel, sizes, scores, label=system.name, **look(system.model.name()))
            points += (
                labels(experiment, system, task)
                | {"training_sentences": size, **with_interval("bleu", score)}
                for size, score in zip(sizes, scores, strict=True)
            )
        panel.set_xscale("log")
        panel.set_xticks(sizes, [f"{size:,}" for size in sizes])
        panel.minorticks_off()
    legend_above(figure, 4)
    show(
        figure,
        "bleu-by-data",
        points,
        alt="Curves of BLEU against the number of training sentences, for each system and task.",
        caption=f"BLEU on {experiment.describe('test')}, with every system trained on the same "
        "first training sentences. Bands are 95% bootstrap intervals. "
        + stand_ins(experiment, systems),
    )


def on_subset(experiment: Experiment, size: int, number: int, model: Model) -> Experiment:
    """The experiment on a random subset of the sentences that have gold trees. An LSTM stops on a
    tenth of the subset, so that no system sees any more sentences than these."""
    return _on_subset(experiment, size, number, model.neural)


@lru_cache(32)  # each takes a second to prepare, and serves several systems and both tasks
def _on_subset(experiment: Experiment, size: int, number: int, holds_out: bool) -> Experiment:
    pool = len(experiment.parsing.gold)
    drawn = np.random.default_rng([size, number]).permutation(pool)[:size].tolist()
    held_out = max(1, len(drawn) // 10) * holds_out
    small = experiment.on_small(experiment.corpus.subset(drawn[held_out:], drawn[:held_out]))
    syntax = replace(experiment.profile.syntax, passes=experiment.profile.subset_passes)
    return small.variant(small.corpus, syntax=syntax)


def on_subsets(experiment: Experiment, system: System, task: str, size: int) -> Runs:
    """The system's statistics on the test split, from each subset."""
    each = (on_subset(experiment, size, n, system.model) for n in range(experiment.profile.subsets))
    return Runs(np.stack([small.statistics(system, task, "test") for small in each]))


@or_on_stand_in
def subset_table(experiment: Experiment, systems: Sequence[System]) -> Table:
    """Mean BLEU over the random subsets of each size, and the linearizers' after fewer passes."""
    sizes, fewer = experiment.profile.subset_sizes, experiment.profile.fewer_subset_passes
    shorter = experiment.variant(experiment.corpus, subset_passes=fewer)
    rows = {system.name: (experiment, system) for system in systems} | {
        f"{system.name}, stopped at pass {fewer}": (shorter, system)
        for system in systems
        if isinstance(system.model, ZGen)
    }

    def cell(row: str, task: str, size: int) -> Score:
        value = None
        if experiment.runs(STRONGEST):
            value = estimate(bleu_of, on_subsets(*rows[row], task, size).statistics)
        return experiment.score(f"subsets-{size}", row, task, "test", "bleu", value)

    return recorded(
        experiment,
        f"The number of training sentences goes across. BLEU on {_subset_data(experiment)}, with "
        "95% intervals that allow for the choice of subsets. A linearizer makes "
        f"{experiment.profile.subset_passes} passes unless its row says otherwise.",
        ["Task", "Model", *(f"{size:,}" for size in sizes)],
        lambda: {
            (name, row): [cell(row, task, size) for size in sizes]
            for task, name in TASK_NAMES.items()
            for row in rows
        },
    )


def _subset_data(experiment: Experiment) -> str:
    return f"{experiment.describe('test')}, as the mean of {experiment.profile.subsets} subsets"


def lead_over_trees(experiment: Experiment, system: System, task: str, size: int) -> Lead:
    """How far the system is ahead of the strongest linearizer, subset by subset."""
    gap: Estimate | None = None
    if experiment.runs(STRONGEST):
        a, b = (on_subsets(experiment, s, task, size) for s in (system, STRONGEST))
        gap = contrast(bleu_of, [a], [b], in_pairs=True)
    return Lead(system.name, STRONGEST.name, f"for {TASK_NAMES[task]} from {size:,} sentences", gap)


def claims(experiment: Experiment) -> list[Claim]:
    def compared(system: System, task: str, size: int) -> Evidence:
        what = f"{versus(system, STRONGEST, task)}, from {size:,} sentences"
        gap = lead_over_trees(experiment, system, task, size).gap
        return as_good(what, _subset_data(experiment), gap) if gap else not_run(what, "BLEU")

    def does_as_well(system: System) -> list[Evidence]:
        return [compared(system, t, n) for t in TASK_NAMES for n in experiment.profile.subset_sizes]

    other = {
        "against the n-gram model": does_as_well(NGRAM),
        "against an LSTM": does_as_well(NEURAL),
    }
    reading = "against the same linearizer on chains"
    return [Claim("S15", TREES_DO_NOT_PAY, "little_data", does_as_well(ON_CHAINS), reading, other)]
