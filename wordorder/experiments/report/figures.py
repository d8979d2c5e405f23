"""What all figures share: each system's colour, the frame, and the way that one is shown."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape
from io import BytesIO
from typing import TYPE_CHECKING, Any

from wordorder.experiments.report import phones
from wordorder.experiments.report.notes import Point as Point, caption_html, footer_html
from wordorder.experiments.runs.data import TASK_NAMES
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.systems import System
from wordorder.metrics.intervals import Estimate
from wordorder.text.escaping import as_plain_html

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: From the palettes of Okabe and Ito and of Paul Tol. A marker says again what the colour says.
LOOKS = {
    "NGram": ("#0072B2", "o"),
    "LSTM": ("#D55E00", "s"),
    "LSTM+GW": ("#009E73", "^"),
    "LSTM (small 5)": ("#E69F00", "v"),
    "ZGen": ("#000000", "D"),
    "ZGen+POS": ("#999933", "d"),
    "ZGen+LM+GW+POS": ("#AAAAAA", "h"),
    "ZGen+LM+POS (shared)": ("#56B4E9", "p"),
    "Pointer": ("#CC79A7", ">"),
    "GPT2": ("#332288", "P"),
    "SmolLM2": ("#44AA99", "X"),
    "BART": ("#882255", "*"),
    "BART (adapter)": ("#8844CC", "8"),
    "English": ("#EE3377", "<"),
}
#: These are never drawn beside the orderers, and so can share their colours.
VECTOR_LOOKS = {
    "SGNS": ("#999933", "<"),
    "GloVe": ("#000000", "D"),
    "SSG": ("#0072B2", "o"),
    "CWindow": ("#56B4E9", "p"),
    "LSTM-LM": ("#D55E00", "s"),
    "Pointer (w/o ret.)": ("#882255", "v"),
    "Pointer (w/o ret., SGNS start)": ("#332288", "^"),
}
COLOURS = {name: colour for name, (colour, _) in LOOKS.items()}
GREY = "#777777"


def look(name: str) -> dict[str, Any]:
    """matplotlib's arguments for a system's line."""
    colour, marker = (VECTOR_LOOKS | LOOKS).get(name, (GREY, "."))
    return {"color": colour, "marker": marker, "ms": 7 if marker == "*" else 4.5}


def new_figure(width: float = 8, height: float = 3.3) -> "Figure":
    """Text of 10 points stays legible in the book up to a `width` of 8 inches."""
    from matplotlib.figure import Figure

    return Figure((width, height), dpi=120, layout="constrained")


def task_panels(x_label: str, y_label: str) -> tuple["Figure", dict[str, Any]]:
    """A figure with a panel for each task."""
    figure = new_figure()
    panels = dict(zip(TASK_NAMES, figure.subplots(1, 2), strict=True))
    for task, panel in panels.items():
        tidy(panel, title=TASK_NAMES[task], xlabel=x_label, ylabel=y_label)
    return figure, panels


def tidy(panel: Any, **labels: Any) -> None:
    panel.set(axisbelow=True, **labels)
    panel.spines[["top", "right"]].set_visible(False)
    panel.grid(alpha=0.25)


def legend_above(figure: "Figure", columns: int, panel: int = 0, **layout: Any) -> None:
    """One legend for all the panels, from one of them."""
    labelled = figure.axes[panel].get_legend_handles_labels()
    figure.legend(*labelled, loc="outside upper center", ncols=columns, frameon=False, **layout)


def plot_with_band(panel: Any, x: Sequence[int], scores: Sequence[Estimate], **line: Any) -> None:
    panel.plot(x, list(map(float, scores)), **line)
    lows, highs = [s.low for s in scores], [s.high for s in scores]
    panel.fill_between(x, lows, highs, color=line["color"], alpha=0.1, lw=0)


def labels(experiment: Experiment, system: System, task: str) -> dict[str, Any]:
    return {"corpus": experiment.corpus.name, "system": system.name, "task": task}


def with_interval(name: str, score: Estimate) -> dict[str, float]:
    return {name: score.value, "low": score.low, "high": score.high}


def as_png(figure: "Figure") -> bytes:
    figure.savefig(png := BytesIO(), format="png", metadata={"Software": None})
    return png.getvalue()


def _encoded(figure: "Figure") -> str:
    return b64encode(as_png(figure)).decode()


def show(
    figure: "Figure",
    name: str,
    points: Sequence[Point],
    *,
    alt: str,
    caption: str,
    is_diagram: bool = False,
) -> None:
    """Display a figure, its caption, and a link to its `points` as the file `name`.csv.

    The book shows a second picture on phones: a diagram to scroll across, or a narrower plot.
    """
    from IPython.display import display

    # Not IPython's Image, which on Colab is too old to take `alt`.
    image = {"image/png": _encoded(figure), "text/plain": alt}
    display(image, raw=True, metadata={"image/png": {"alt": alt}})
    html = caption_html(caption) + footer_html(caption, name, points)
    if figure.get_figwidth() > phones.WIDTH:
        if not is_diagram:
            phones.make_narrow(figure)
        width = f"{100 * figure.get_figwidth() / phones.WIDTH:.0f}%"
        html = (
            f'<div class="narrow" hidden><img style="width: {width}" alt="{escape(alt)}" '
            f'src="data:image/png;base64,{_encoded(figure)}"></div>{html}'
        )
    display({"text/html": as_plain_html(html), "text/plain": caption.strip()}, raw=True)
