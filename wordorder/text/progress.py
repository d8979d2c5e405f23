"""Telling the user of long work, without leaving a trace in logs or in the executed book."""

import logging
import os
import sys
from typing import NoReturn

from tqdm import tqdm

#: Set, to the time at which it began, while a command runs notebooks that nobody is watching.
RUN_BEGAN = "WORDORDER_RUN_BEGAN"


def progress(description: str, total: int, unit: str, hidden: bool = False) -> "tqdm[NoReturn]":
    """A bar on standard error, drawn on a terminal or in a live notebook after the first second."""
    in_notebook = "ipykernel" in sys.modules and RUN_BEGAN not in os.environ
    disable = hidden or (False if in_notebook and _has_kernel() else None)
    return tqdm(
        desc=description, total=total, unit=f" {unit}", disable=disable, delay=1, leave=False
    )


def _has_kernel() -> bool:
    return hasattr(sys.modules["IPython"].get_ipython(), "kernel")


def announce(work: str, seconds: float | None) -> None:
    """As a warning, which is shown even where nobody has set up logging."""
    how_long = "from minutes to hours" if seconds is None else duration(seconds)
    logging.getLogger(__name__).warning("%s. That takes %s.", work, how_long)


def duration(seconds: float) -> str:
    if seconds < 60:
        return "under a minute"
    number, unit = (seconds / 60, "minute") if seconds < 5400 else (seconds / 3600, "hour")
    return f"about {round(number)} {unit}{'s' * (round(number) > 1)}"
