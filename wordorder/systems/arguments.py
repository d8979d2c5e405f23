"""The one check of the arguments that users pass to public functions. It goes by their types."""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from math import inf
from numbers import Integral, Real
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Union, cast, get_args, get_origin

import numpy as np

from wordorder.errors import InputError


def _number(x: Any) -> float:
    """A whole number stays one, as the names of checkpoints depend on how settings print. One
    that is too long for NumPy and PyTorch does not."""
    if type(x) is int and abs(x) < 2**31:
        return x
    try:
        return float(x)
    except OverflowError:
        return inf if x > 0 else -inf


#: For each type: what to call it, what will do for it, and how to make that into it.
TYPES: dict[Any, tuple[str, Any, Callable[[Any], Any]]] = {
    bool: ("True or False", (Integral, np.bool_, NoneType), bool),
    int: ("a whole number", Integral, int),
    float: ("a number", Real, _number),
    str: ("text", str, str),
    os.PathLike: ("a path", os.PathLike, Path),
    Mapping: ("a dictionary", Mapping, dict),
    Sequence: ("a list", Iterable, list),
    Iterable: ("a list", Iterable, iter),
}


def checked[Function: Callable[..., Any]](function: Function) -> Function:
    """An argument of the wrong type is our own error, before any work. NumPy's numbers become
    Python's, and a path may start with ``~``."""
    signature = inspect.signature(function)

    @wraps(function)
    def call(*positional: Any, **named: Any) -> Any:
        bound = signature.bind(*positional, **named)
        for name, value in bound.arguments.items():
            bound.arguments[name] = _as(signature.parameters[name].annotation, name, value)
        return function(*bound.args, **bound.kwargs)

    return cast(Function, call)


def _as(annotation: Any, name: str, value: Any) -> Any:
    is_union = get_origin(annotation) in (Union, UnionType)
    options = {get_origin(t) or t: t for t in (get_args(annotation) if is_union else [annotation])}
    if value is None and NoneType in options:
        return None
    if os.PathLike in options and isinstance(value, str | os.PathLike):
        return _path(name, value)
    for kind, (_, accepted, convert) in TYPES.items():
        is_listed = kind in (Sequence, Iterable)
        if kind in options and isinstance(value, accepted) and not (is_listed and _is_one(value)):
            if kind is Sequence:
                return [_as(get_args(options[kind])[0], f"each of {name}", one) for one in value]
            return convert(value)
    if options.keys() - {*TYPES, NoneType}:  # such as a model, which its loader checks
        return value
    wanted = dict.fromkeys(TYPES[kind][0] for kind in options if kind in TYPES)
    given = "one string" if isinstance(value, str) else type(value).__name__
    raise InputError(f"{name} must be {' or '.join(wanted)}, not {given}")


def _is_one(value: Any) -> bool:
    """Iterable by its type, though it is no list."""
    return isinstance(value, str | bytes) or getattr(value, "ndim", 1) == 0


def _path(name: str, value: Any) -> Any:
    """A string stays one, as it may be a model's name."""
    text = os.fsdecode(value)
    try:
        os.lstat(text := os.path.expanduser(text))  # noqa: PTH111 (keeps "hf:a/b" and "./a")
    except ValueError as error:
        raise InputError(f"{name} is not a possible path ({error})") from None
    except (FileNotFoundError, NotADirectoryError):
        pass
    except OSError as error:
        raise InputError(f"cannot be used ({error.strerror})", text[:200]) from None
    return text if isinstance(value, str) else Path(text)
