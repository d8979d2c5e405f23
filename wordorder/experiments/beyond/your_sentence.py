"""Ordering a sentence that a reader types."""

import warnings
from functools import lru_cache
from typing import Any

from wordorder.errors import InputError, WordOrderError, WordOrderWarning
from wordorder.experiments.report.notes import caption_html
from wordorder.experiments.runs.models import GPT2, SMOLLM2
from wordorder.systems.api import order
from wordorder.systems.loader import load_model
from wordorder.systems.orderers.protocol import Orderer
from wordorder.systems.ordering import Ordering
from wordorder.text.escaping import as_plain_html

DEFAULT = "n-gram"
CHOICES = (DEFAULT, "english", GPT2.address, SMOLLM2.address)
SHOWN, SEPARATOR = 5, " / "


@lru_cache(1)
def _open(model: str) -> Orderer:
    return load_model(None if model in ("", DEFAULT) else model)


def order_own(text: str, model: str = DEFAULT, beam: int = 16) -> Ordering:
    """The best few orders of the text's words. The order in which they are typed is ignored."""
    if not str(text).strip():
        raise InputError("type some words first")
    orderer, n_best = _open(model.strip()), min(SHOWN, beam)
    return order(str(text), orderer, beam, n_best=n_best, tokenize=True, separator=SEPARATOR)


def sentence_box(text: str, model: str = DEFAULT, beam: int = 16) -> Any:
    """A form around `order_own`."""
    import ipywidgets as widgets

    wide = {"layout": widgets.Layout(width="95%")}
    words = widgets.Text(str(text), description="Words", continuous_update=False, **wide)
    models = widgets.Dropdown(
        options=[*dict.fromkeys([model, *CHOICES])], description="Model", **wide
    )
    beams = widgets.BoundedIntText(beam, min=1, max=512, description="Beam")
    button, result = widgets.Button(description="Order"), widgets.HTML()

    def answer(_: object) -> None:
        result.value = "Working. A model from the Hub is first downloaded, which takes a while."
        try:
            with warnings.catch_warnings(record=True, action="always") as caught:
                html = order_own(words.value, models.value, beams.value)._repr_html_()
            remarks = [f"Note: {w.message}." for w in caught if w.category is WordOrderWarning]
        except WordOrderError as error:
            html, remarks = "", [f"That did not work: {error}."]
        result.value = as_plain_html("".join(map(caption_html, remarks))) + html

    button.on_click(answer)
    words.observe(answer, "value")  # which changes on Enter, or on leaving the box
    return widgets.VBox([words, models, beams, button, result])
