"""numba's compiler, as this package uses it."""

import glob
import zlib
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
from numba.core import caching

from wordorder.text.cache import is_undamaged, seal_of, sealed

FREELY = {"fastmath": {"reassoc", "contract", "arcp", "afn"}, "error_model": "numpy"}


def helper[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that allocates nothing, and so needs no costly reference counts."""
    return _compile(function, _nrt=False, forceinline=True)


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that may allocate. It releases the GIL, and is cached on disk."""
    function.__qualname__ += f"_{_checksum_of_helpers():x}"
    return _cached(_compile(function, nogil=True))


def arithmetic[Function: Callable[..., Any]](function: Function) -> Function:
    """A kernel with no `helper`, whose sums may be reordered, and so done several at a time."""
    return _cached(_compile(function, nogil=True, **FREELY))


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """A part of an `arithmetic` function in the same file."""
    return _compile(function, forceinline=True, **FREELY)


def is_ready(function: Any) -> bool:
    """Whether a kernel has been compiled, in this run or an earlier one."""
    return bool(function.signatures or getattr(function._cache, "files", list)())


FunctionCache: Any = caching.FunctionCache


class _SealedCache(FunctionCache):  # type: ignore[misc]
    """numba's own would run damaged machine code."""

    def files(self) -> list[Path]:
        return list(Path(self.cache_path).glob(f"{glob.escape(self._impl.filename_base)}.*nb[ic]"))

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        if all(seal_of(file).exists() and is_undamaged(file) for file in self.files()):
            return super().load_overload(sig, target_context)
        with suppress(OSError):
            for file in self.files():
                file.unlink()
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError), ExitStack() as seals:
            super().save_overload(sig, data)
            for file in self.files():
                seals.enter_context(sealed(file))


def _cached[Function: Callable[..., Any]](function: Function) -> Function:
    with suppress(RuntimeError):  # there is nowhere to write
        dispatcher: Any = function
        dispatcher._cache = _SealedCache(dispatcher.py_func)
    return function


@cache
def _checksum_of_helpers() -> int:
    """numba renews a cache only when the function's own file changes, not its helpers' files."""
    package = Path(__file__).parents[1]
    sources = (file.read_bytes() for file in sorted(package.rglob("*.py")))
    return zlib.crc32(b"".join(source for source in sources if b"\n@helper" in source))


def _compile[Function: Callable[..., Any]](function: Function, **options: Any) -> Function:
    return cast(Function, numba.njit(**options)(function))
