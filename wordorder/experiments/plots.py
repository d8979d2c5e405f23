"""The book's figures. Each system keeps one colour, from the palette of Okabe and Ito."""

from collections.abc import Sequence
from dataclasses import replace
from io import BytesIO
from typing import TYPE_CHECKING, Any

from wordorder.experiments.display import say
from wordorder.experiments.experiment import Experiment
from wordorder.experiments.systems import System
from wordorder.experiments.tables import TASK_NAMES, beam_list

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COLOURS = {"NGram": "#0072B2"}
GREY = "#777777"


def new_figure(width: float = 8, height: float = 3.3) -> "Figure":
    from matplotlib.figure import Figure

    return Figure((width, height), dpi=120, layout="constrained")


def task_panels(x_label: str, y_label: str) -> tuple["Figure", dict[str, Any]]:
    """A figure with a panel for each task."""
    figure = new_figure()
    panels = dict(zip(TASK_NAMES, figure.subplots(1, 2), strict=True))
    for task, panel in panels.items():
        panel.set(title=TASK_NAMES[task], xlabel=x_label, ylabel=y_label)
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(alpha=0.25)
    return figure, panels


def show(figure: "Figure", caption: str) -> None:
    from IPython.display import Image, display

    png = BytesIO()
    figure.savefig(png, format="png", metadata={"Software": None})
    display(Image(png.getvalue()))
    say(f"*{caption}*")


def plot_lengths(experiment: Experiment) -> None:
    figure, panels = task_panels("Items in the bag", "Sentences")
    panels["bnps"].sharex(panels["words"])
    for task, panel in panels.items():
        sizes = [len(bag) for bag in experiment.corpus.sentences("valid", task)]
        panel.hist(sizes, bins=range(0, max(sizes) + 3, 2), color=GREY)
    show(figure, f"The sizes of the bags in the validation split of {experiment.corpus.name}.")


def plot_bleu_by_beam(experiment: Experiment, systems: Sequence[System], beams: object) -> None:
    widths = beam_list(beams)
    figure, panels = task_panels("Beam size", "BLEU")
    for task, panel in panels.items():
        for system in systems:
            scores = [experiment.bleu(replace(system, beam=k), task, "valid") for k in widths]
            colour, name = COLOURS.get(system.model.name(), GREY), system.model.name()
            style = "s--" if system.future == "none" else "o-"
            values, lows, highs = zip(*((s.value, s.low, s.high) for s in scores), strict=True)
            panel.plot(widths, values, style, color=colour, ms=4, label=name + system.remark)
            panel.fill_between(widths, lows, highs, color=colour, alpha=0.1, lw=0)
        panel.set_xscale("log")
        panel.set_xticks(widths, list(map(str, widths)))
        panel.minorticks_off()
    panels["words"].legend(frameon=False)
    show(figure, f"BLEU on {experiment.describe('valid')}. Bands are 95% bootstrap intervals.")
