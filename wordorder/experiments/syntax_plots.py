"""Figure 1, and the learning curves."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from wordorder.experiments import analysis
from wordorder.experiments.experiment import Experiment
from wordorder.experiments.plots import (
    COLOURS,
    GREY,
    new_figure,
    plot_with_band,
    show,
    task_panels,
    tidy,
)
from wordorder.experiments.systems import FIGURE_1, System
from wordorder.experiments.tables import stand_ins
from wordorder.metrics.alignment import DISTORTION_BINS, share_in
from wordorder.metrics.bleu import bleu_of
from wordorder.metrics.intervals import Estimate, estimate

TASK, LENGTHS = "bnps", range(2, 41)
#: The LSTM's beams share its colour, and differ in these.
LINES, HATCHES = {512: "--", 64: "-", 1: ":"}, {512: "//", 64: "", 1: ".."}


def bleu_by_length(experiment: Experiment, system: System) -> dict[int, Estimate]:
    """For each of Figure 1a's lengths that has a sentence. Records the points."""
    lengths, statistics = analysis.lengths(experiment), experiment.statistics(system, TASK, "valid")
    groups = {n: statistics[lengths == n] for n in LENGTHS if n in lengths}
    points = {n: estimate(bleu_of, group) for n, group in groups.items()}
    cell = partial(experiment.score, "figure-1a", system.name, TASK, "valid")
    experiment.record([cell(f"bleu_length_{n}", points[n], len(groups[n])) for n in points])
    return points


def plot_figure_1a(experiment: Experiment) -> None:
    figure = new_figure(height=5)
    top, bottom = figure.subplots(2, sharex=True, height_ratios=[4, 1])
    for system in _ran(experiment):
        points = bleu_by_length(experiment, system)
        colour = COLOURS[system.model.name()]
        plot_with_band(top, [*points], [*points.values()], LINES[system.beam], colour, system.name)
    counts = np.bincount(analysis.lengths(experiment), minlength=LENGTHS.stop)
    bottom.bar(LENGTHS, counts[LENGTHS], color=GREY)
    tidy(top, ylabel="BLEU")
    tidy(bottom, xlabel="Words in the sentence", ylabel="Sentences")
    top.legend(frameon=False)
    show(
        figure,
        f"Figure 1a. BLEU by length, Words+BNPs, on {experiment.describe('valid')}. Bands are 95% "
        "bootstrap intervals, and mean little where a length has only a few sentences. "
        f"{stand_ins(experiment, FIGURE_1)}",
    )


def plot_figure_1b(experiment: Experiment) -> None:
    figure, systems = new_figure(), _ran(experiment)
    panel, width = figure.subplots(), 0.8 / len(systems) / DISTORTION_BINS
    edges = np.linspace(0, 1, DISTORTION_BINS + 1)
    for place, system in enumerate(systems):
        counts = analysis.distortion(experiment, system, TASK)
        shares = [
            estimate(partial(share_in, slice(n, n + 1)), counts) for n in range(len(counts.T))
        ]
        cell = partial(experiment.score, "figure-1b", system.name, TASK, "valid")
        experiment.record([cell(f"percent_from_{edges[n]:.1f}", s) for n, s in enumerate(shares)])
        panel.bar(
            edges[:-1] + 0.1 / DISTORTION_BINS + (place + 0.5) * width,
            [share.value for share in shares],
            width,
            yerr=np.abs([(s.value - s.low, s.high - s.value) for s in shares]).T,
            error_kw={"linewidth": 1, "ecolor": GREY},
            color=COLOURS[system.model.name()],
            edgecolor="white",
            hatch=HATCHES[system.beam] * 2,
            label=system.name,
        )
    tidy(panel, xlabel="Distortion", ylabel="Words, % (logarithmic)", yscale="log", xticks=edges)
    panel.yaxis.set_major_formatter("{x:g}")
    panel.legend(frameon=False, ncols=2)
    show(
        figure,
        f"Figure 1b. How far words move, Words+BNPs, on {experiment.describe('valid')}, with 95% "
        f"bootstrap intervals. {stand_ins(experiment, FIGURE_1)}",
    )


def plot_bleu_by_data(experiment: Experiment, systems: Sequence[System]) -> None:
    sizes = experiment.profile.curve_sizes
    figure, panels = task_panels("Training sentences", "BLEU")
    for task, panel in panels.items():
        for system in (system for system in systems if experiment.runs(system)):
            scores = [experiment.with_less_data(n).bleu(system, task, "test") for n in sizes]
            colour = COLOURS[system.model.name()]
            plot_with_band(panel, sizes, scores, "o-", colour, system.name)
        panel.set_xscale("log")
        panel.set_xticks(sizes, [f"{size:,}" for size in sizes])
        panel.minorticks_off()
    figure.legend(
        *panels["words"].get_legend_handles_labels(),
        loc="outside upper center",
        ncols=4,
        frameon=False,
    )
    show(
        figure,
        f"BLEU on {experiment.describe('test')}, with every system trained on the same first "
        "training sentences. Bands are 95% bootstrap intervals. ZGen is our re-implementation.",
    )


def _ran(experiment: Experiment) -> list[System]:
    return [system for system in FIGURE_1 if experiment.runs(system)]
