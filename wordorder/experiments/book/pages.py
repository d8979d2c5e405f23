"""The chapters' code, run in this process with nothing shown, for the results that it uses."""

import json
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from io import StringIO
from types import ModuleType
from typing import Any

from wordorder.systems.record import book_folder


def run_page(name: str, **parameters: Any) -> dict[str, Any]:
    """Returns the names that it defines. It stops at its parameters unless it has all of these."""
    cells = json.loads((book_folder() / "notebooks" / f"{name}.ipynb").read_bytes())["cells"]
    with _as_main() as names, redirect_stdout(StringIO()), warnings.catch_warnings():
        for cell in cells:
            if cell["cell_type"] == "code" and cell["id"] != "install":
                exec("".join(cell["source"]), names)
            if "parameters" in cell["metadata"].get("tags", []):
                if not parameters.keys() <= names.keys():
                    break
                names |= parameters
    return names


def run_as_published(name: str) -> None:
    """A page with no `recompute` has no stored results, and is skipped."""
    run_page(name, profile="open", recompute=False)


@contextmanager
def _as_main() -> Iterator[dict[str, Any]]:
    """A notebook's own model is ``py:__main__:…``."""
    ours, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield vars(sys.modules["__main__"])
    finally:
        sys.modules["__main__"] = ours
