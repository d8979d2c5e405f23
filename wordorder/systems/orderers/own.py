"""``py:module:factory``: a model that the user's own code makes."""

import importlib
import runpy
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from wordorder.errors import ModelError, WordOrderError

OWN = "py:"


def make(address: str) -> Any:
    """Call the factory. The module is a name to import, or the path of a ``.py`` file."""
    module, _, name = address.removeprefix(OWN).rpartition(":")
    if not module or not name.isidentifier():
        raise ModelError("expected py:module:factory, such as py:mine:build", address)
    try:
        return _factory(module, name)()
    except WordOrderError:
        raise
    except Exception as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise ModelError(cause, *_place(error, module) or (address,)) from error


def _factory(module: str, name: str) -> Callable[[], Any]:
    is_file = module.endswith(".py")
    # As `python` would: an installed command does not look in the working folder.
    if (folder := str(Path(module).resolve().parent if is_file else Path.cwd())) not in sys.path:
        sys.path.append(folder)
    importlib.invalidate_caches()
    names = runpy.run_path(module) if is_file else vars(importlib.import_module(module))
    if not callable(factory := names.get(name)):
        raise ModelError(f"has no function or class {name!r}", module)
    return factory  # type: ignore[no-any-return]


def _place(error: Exception, module: str) -> tuple[str, int | None] | None:
    """The last line of the user's module that ran."""
    stem = Path(module).stem if module.endswith(".py") else module.rpartition(".")[2]
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).stem == stem]
    return (own[-1].filename, own[-1].lineno) if own else None
