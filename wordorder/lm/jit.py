"""numba's compiler, as this package uses it."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])
_helper_files: set[str] = set()


def helper(function: Function) -> Function:
    """Compile a function that allocates nothing, and so needs no costly reference counts."""
    _helper_files.add(function.__code__.co_filename)
    return _compile(function, _nrt=False, forceinline=True)


def kernel(function: Function) -> Function:
    """Compile a function that may allocate. It releases the GIL, and is cached on disk."""
    # numba renews a cache only when the function's own file changes, not its helpers' files.
    sources = b"".join(Path(file).read_bytes() for file in sorted(_helper_files))
    function.__qualname__ += f"_{zlib.crc32(sources):x}"
    return _compile(function, nogil=True, cache=True)


def _compile(function: Function, **options: Any) -> Function:
    return cast(Function, numba.njit(**options)(function))
