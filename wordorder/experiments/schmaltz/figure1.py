"""Figure 1, and the learning curves."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np

from wordorder.errors import warn
from wordorder.experiments.report import analysis
from wordorder.experiments.report.figures import (
    COLOURS,
    GREY,
    Point,
    labels,
    legend_above,
    look,
    new_figure,
    plot_with_band,
    show,
    task_panels,
    tidy,
    with_interval,
)
from wordorder.experiments.report.tables import stand_ins
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.systems import FIGURE_1, System
from wordorder.metrics.alignment import DISTORTION_BINS, share_in
from wordorder.metrics.bleu import bleu_of
from wordorder.metrics.intervals import Estimate, estimate

TASK, LENGTHS = "bnps", range(2, 41)
#: The LSTM's beams share its colour, and differ in these.
LINES, HATCHES = {512: "--", 64: "-", 1: ":"}, {512: "//", 64: "", 1: ".."}
#: None is one of ours.
OWN_COLOURS = ("#AA4499", "#88CCEE", "#117733", "#DDCC77")


def bleu_by_length(experiment: Experiment, system: System) -> dict[int, Estimate]:
    """For each of Figure 1a's lengths that has a sentence. Records the points."""
    lengths, statistics = analysis.lengths(experiment), experiment.statistics(system, TASK, "valid")
    groups = {n: statistics[lengths == n] for n in LENGTHS if n in lengths}
    points = {n: estimate(bleu_of, group) for n, group in groups.items()}
    cell = partial(experiment.score, "figure-1a", system.name, TASK, "valid")
    experiment.record([cell(f"bleu_length_{n}", points[n], len(groups[n])) for n in points])
    return points


def plot_figure_1a(experiment: Experiment, own: Sequence[System] = ()) -> None:
    """BLEU by sentence length, for the paper's systems and any of your `own`."""
    figure = new_figure(height=5)
    top, bottom = figure.subplots(2, sharex=True, height_ratios=[4, 1])
    styles, points = _styles(experiment, own), list[Point]()
    counts = np.bincount(analysis.lengths(experiment), minlength=LENGTHS.stop)
    for system, (colour, line, _) in styles.items():
        scores = bleu_by_length(experiment, system)
        plot_with_band(top, [*scores], [*scores.values()], ls=line, color=colour, label="system")
        points += (
            labels(experiment, system, TASK)
            | {"words": n, "sentences": counts[n], **with_interval("bleu", score)}
            for n, score in scores.items()
        )
    bottom.bar(LENGTHS, counts[LENGTHS], color=GREY)
    tidy(top, ylabel="BLEU")
    tidy(bottom, xlabel="Words in the sentence", ylabel="Sentences")
    _legend(top, styles)
    show(
        figure,
        "figure-1a",
        points,
        alt="A curve of BLEU against sentence length for each system, above a histogram of the "
        "number of sentences of each length.",
        caption=f"Figure 1a. BLEU by length, Words+BNPs, on {experiment.describe('valid')}. Bands "
        "are 95% bootstrap intervals, and mean little where a length has only a few sentences. "
        f"{stand_ins(experiment, FIGURE_1)}",
    )


def plot_figure_1b(experiment: Experiment, own: Sequence[System] = ()) -> None:
    """How far words move, for the paper's systems and any of your `own`."""
    figure, systems = new_figure(), _styles(experiment, own)
    panel, width = figure.subplots(), 0.8 / len(systems) / DISTORTION_BINS
    edges, points = np.linspace(0, 1, DISTORTION_BINS + 1), list[Point]()
    for place, (system, (colour, _, hatch)) in enumerate(systems.items()):
        counts = analysis.distortion(experiment, system, TASK)
        shares = [
            estimate(partial(share_in, slice(n, n + 1)), counts) for n in range(len(counts.T))
        ]
        cell = partial(experiment.score, "figure-1b", system.name, TASK, "valid")
        experiment.record([cell(f"percent_from_{edges[n]:.1f}", s) for n, s in enumerate(shares)])
        points += (
            labels(experiment, system, TASK)
            | {"distortion_from": edges[n], **with_interval("percent", share)}
            for n, share in enumerate(shares)
        )
        panel.bar(
            edges[:-1] + 0.1 / DISTORTION_BINS + (place + 0.5) * width,
            [share.value for share in shares],
            width,
            yerr=np.abs([(s.value - s.low, s.high - s.value) for s in shares]).T,
            error_kw={"linewidth": 1, "ecolor": GREY},
            color=colour,
            edgecolor="white",
            hatch=hatch * 2,
            label="system",
        )
    tidy(panel, xlabel="Distortion", ylabel="Words, % (logarithmic)", yscale="log", xticks=edges)
    panel.yaxis.set_major_formatter("{x:g}")
    _legend(panel, systems, ncols=2)
    show(
        figure,
        "figure-1b",
        points,
        alt="Bars for each system of the share of words in ten bins of distortion.",
        caption=f"Figure 1b. How far words move, Words+BNPs, on {experiment.describe('valid')}, "
        f"with 95% bootstrap intervals. {stand_ins(experiment, FIGURE_1)}",
    )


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


def _styles(experiment: Experiment, own: Sequence[System]) -> dict[System, tuple[str, str, str]]:
    """The colour, line and hatching of each system that has results."""
    ours = filter(experiment.runs, FIGURE_1)
    styles = {s: (COLOURS[s.model.name()], LINES[s.beam], HATCHES[s.beam]) for s in ours}
    for system, colour in zip(own, cycle(OWN_COLOURS)):
        if system.model.lacks(TASK, "valid"):
            warn(
                f"{system.name} has nothing for the validation split with phrases, so is not drawn"
            )
        else:
            styles[system] = colour, "-.", "xx"
    return styles


def _legend(panel: Any, systems: Iterable[System], **layout: Any) -> None:
    """Names go in afterwards, or matplotlib would act on a user's ``$`` or ``_``."""
    texts = panel.legend(frameon=False, **layout).get_texts()
    for text, system in zip(texts, systems, strict=True):
        text.set(text=system.name, parse_math=False)
