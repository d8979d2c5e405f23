"""numba's compiler, as this package uses it."""

import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def helper(function: Function) -> Function:
    """Compile a function that allocates nothing, and so needs no costly reference counts."""
    return _compile(function, _nrt=False, forceinline=True)


def kernel(function: Function) -> Function:
    """Compile a function that may allocate. It releases the GIL, and is cached on disk."""
    function.__qualname__ += f"_{_checksum_of_helpers():x}"
    return _compile(function, nogil=True, cache=True)


def arithmetic(function: Function) -> Function:
    """A kernel without helpers whose sums may be reordered, and so done several at a time."""
    freedoms = {"reassoc", "contract", "arcp", "afn"}
    return _compile(function, nogil=True, cache=True, fastmath=freedoms, error_model="numpy")


@cache
def _checksum_of_helpers() -> int:
    """numba renews a cache only when the function's own file changes, not its helpers' files."""
    package = Path(__file__).parents[1]
    sources = (file.read_bytes() for file in sorted(package.rglob("*.py")))
    return zlib.crc32(b"".join(source for source in sources if b"\n@helper" in source))


def _compile(function: Function, **options: Any) -> Function:
    return cast(Function, numba.njit(**options)(function))
