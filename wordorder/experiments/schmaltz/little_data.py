"""Every system again, trained on ever fewer sentences."""

from collections.abc import Sequence

from wordorder.experiments.report.captions import bleu_caption
from wordorder.experiments.report.claims import Claim
from wordorder.experiments.report.comparisons import NEURAL, leads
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
from wordorder.experiments.runs.models import ZGen
from wordorder.experiments.runs.scores import Score
from wordorder.experiments.runs.systems import System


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
        "first training sentences. Bands are 95% bootstrap intervals. ZGen is our "
        "re-implementation.",
    )


def claims(experiment: Experiment) -> list[Claim]:
    size, strongest = experiment.curve_sizes[0], System(ZGen(pos=True, lm=True, shared=True))
    each = leads(experiment.with_less_data(size), NEURAL, strongest, "test")
    evidence = [e._replace(what=f"{e.what}, from {size:,} sentences") for e in each]
    return [Claim("S15", "Trees do not pay, even with little data", "little_data", evidence)]
