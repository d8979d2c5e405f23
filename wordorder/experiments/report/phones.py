"""A figure laid out again for a narrow screen, where shrinking it would make its text too small."""

from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: In inches. On a phone, text of 10 points in a figure this wide is over 11 pixels high.
WIDTH = 4.3


def make_narrow(figure: "Figure") -> None:
    """Panels that stood side by side go one under another, and a legend above them wraps."""
    height, panels = figure.get_figheight(), figure.axes
    if (grid := panels[0].get_gridspec()) and grid.ncols > 1:
        column = figure.add_gridspec(len(panels), 1)
        for n, panel in enumerate(panels):
            panel.set_subplotspec(column[n])
            panel.tick_params(labelleft=True)
            panel.set_ylabel(panel.get_ylabel() or panels[0].get_ylabel())
        height *= len(panels) / grid.nrows
    for legend in list(figure.legends):
        names = [text.get_text() for text in legend.get_texts()]
        handles = list(filter(None, legend.legend_handles))
        legend.remove()
        above = partial(figure.legend, handles, names, loc="outside upper center", frameon=False)
        if (wide := above(ncols=2)).get_window_extent().width > WIDTH * figure.dpi:
            wide.remove()
            above(ncols=1)
    figure.set_size_inches(WIDTH, height)
