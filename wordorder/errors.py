"""The package's exceptions and its warning. Every message is one line."""

import importlib.util
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Integral


class WordOrderError(Exception):
    """Something the user can put right. Prints as ``file, line N: cause``."""

    def __init__(self, cause: str, file: object = None, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause, self.file, self.line = cause, file, line

    def __str__(self) -> str:
        place = [str(self.file)] if self.file is not None else []
        place += [f"line {self.line}"] if self.line is not None else []
        return f"{', '.join(place)}: {self.cause}" if place else self.cause


class InputError(WordOrderError, ValueError):
    """Text or a setting that cannot be used."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback through our code, which would not help."""
        return [f"{type(self).__name__}: {self}"]


class ModelError(WordOrderError):
    """A model that is missing, damaged or of an unknown format."""


class DataError(WordOrderError):
    """A corpus that cannot be found or fetched."""


class TrainingError(WordOrderError):
    """Training that went wrong, such as a loss that diverged."""


class ClusterError(WordOrderError):
    """A cluster that cannot be reached, or cannot do the work."""


class WordOrderWarning(UserWarning):
    """The result stands, but may not be what the user meant."""


_IS_MUTED = ContextVar("is_muted", default=False)


def warn(message: str) -> None:
    if not _IS_MUTED.get():
        warnings.warn(message, WordOrderWarning, stacklevel=3)


@contextmanager
def muted(is_muted: bool = True) -> Iterator[None]:
    """No warnings of ours from this thread. Python's own filters are shared by all threads."""
    before = _IS_MUTED.get()
    _IS_MUTED.set(before or is_muted)
    try:
        yield
    finally:
        _IS_MUTED.set(before)


def require(package: str, extra: str) -> None:
    """Refuse to go on without an optional package."""
    if importlib.util.find_spec(package) is None:
        remedy = f'pip install ".[{extra}]"'
        if package == "gensim" and sys.version_info >= (3, 14):  # PyPI has no build of it
            remedy = f"./compile_packages.sh python {package}"
        raise WordOrderError(f"this needs {package}: {remedy} in the clone")


@contextmanager
def located(file: object, lines_only: bool = False) -> Iterator[None]:
    """Name `file` in any error about text that does not yet name a file. `lines_only` is for
    work that also checks settings, whose errors have no line."""
    try:
        yield
    except InputError as error:
        if error.file is None and not (lines_only and error.line is None):
            error.file = file
        raise


def check_range(name: str, value: object, low: int, high: int) -> None:
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}")
