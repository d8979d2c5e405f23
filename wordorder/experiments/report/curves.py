"""The curves that several chapters draw: BLEU by beam size, and an LSTM's training."""

import math
from collections.abc import Sequence
from dataclasses import replace

from wordorder.experiments.report.captions import stand_ins
from wordorder.experiments.report.figures import (
    COLOURS,
    GREY,
    Point,
    labels,
    look,
    plot_with_band,
    show,
    task_panels,
    with_interval,
)
from wordorder.experiments.report.tables import beam_list
from wordorder.experiments.runs.experiment import Experiment, or_on_stand_in
from wordorder.experiments.runs.models import Model
from wordorder.experiments.runs.systems import System


@or_on_stand_in
def plot_bleu_by_beam(experiment: Experiment, systems: Sequence[System], beams: object) -> None:
    """Each system's validation BLEU at each of the `beams`."""
    widths, points = beam_list(beams), list[Point]()
    figure, panels = task_panels("Beam size", "BLEU")
    names = {system: system.model.name() + system.remark for system in systems}
    for task, panel in panels.items():
        for system, name in names.items():
            if not (runs := at_beams(experiment, system, widths)):
                continue
            scores = [experiment.bleu(run, task, "valid") for run in runs]
            line = look(system.model.name()) | {"ls": "--" if system.future == "none" else "-"}
            plot_with_band(panel, [run.beam for run in runs], scores, label=name, **line)
            points += (
                labels(experiment, run, task) | {"beam": run.beam, **with_interval("bleu", score)}
                for run, score in zip(runs, scores, strict=True)
            )
        panel.set_xscale("log")
        panel.set_xticks(widths, list(map(str, widths)))
        panel.minorticks_off()
    panels["words"].legend(frameon=False)
    show(
        figure,
        "bleu-by-beam",
        points,
        alt=f"Curves of BLEU against beam size in each task, for {' and '.join(names.values())}.",
        caption=f"BLEU on {experiment.describe('valid')}. Bands are 95% bootstrap intervals. "
        + stand_ins(experiment, systems),
    )


def plot_learning_curves(experiment: Experiment, model: Model) -> None:
    """An LSTM's training and validation perplexity after each epoch."""
    figure, panels = task_panels("Epoch", "Perplexity")
    colour, points = COLOURS.get(model.name(), GREY), list[Point]()
    for task, panel in panels.items():
        epochs = experiment.training(model, task).value["epochs"]
        for split, style, label in (("train", "--", "Training"), ("valid", "-", "Validation")):
            curve = {n: math.exp(epoch[split]) for n, epoch in enumerate(epochs, 1)}
            panel.plot([*curve], [*curve.values()], style, color=colour, label=label)
            where = {"corpus": experiment.corpus.name, "model": model.name(), "task": task}
            points += (where | {"split": split, "epoch": n, "perplexity": curve[n]} for n in curve)
        lowest = math.exp(min(epoch["valid"] for epoch in epochs))
        panel.set_ylim(0, 3 * lowest)
        panel.locator_params(axis="x", integer=True)
    panels["words"].legend(frameon=False)
    show(
        figure,
        "learning-curves",
        points,
        alt=f"Curves of {model.name()}'s training and validation perplexity by epoch.",
        caption=f"{model.name()} on {experiment.corpus.name}. Training perplexity is the epoch's "
        "running figure, with dropout on. The axis is cut at three times the best validation "
        "figure.",
    )


def at_beams(experiment: Experiment, system: System, widths: Sequence[int]) -> list[System]:
    runs = (replace(system, beam=width) for width in widths)
    return [run for run in runs if experiment.runs(run)]
