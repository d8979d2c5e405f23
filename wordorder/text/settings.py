"""Declaring a setting once: its default, its help, its limits and its place in a key."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import field, fields, is_dataclass, replace
from functools import partial, wraps
from math import inf
from typing import Any, NamedTuple, cast

from wordorder.errors import InputError, check_range

Check = Callable[[Any], None]


def setting[Value](
    default: Value,
    help: str,
    check: Check | None = None,
    name: str = "",
    added: bool = False,
    instead_of: str = "",
) -> Value:
    """A field of a dataclass that users may change, by a flag or an argument of this `name`.
    See `added` for a field that is newer than its class. Giving one that is used `instead_of`
    another turns that one off, unless it is given too."""
    metadata = {"help": help, "check": check, "name": name, "added": added, "off": instead_of}
    return field(default=default, repr=not added, metadata=metadata)


def added[Value](default: Value) -> Value:
    """A field that is newer than some keys. It enters a key only when it is changed, so what was
    stored without it is still found."""
    return setting(default, "", added=True)


def whole(what: str, low: int, high: int) -> Check:
    return partial(check_range, what, low=low, high=high)


def such_that(rule: str, holds: Callable[[Any], bool]) -> Check:
    def check(value: Any) -> None:
        if not holds(value):
            raise InputError(f"{rule}, not {value}")

    return check


def seed_setting() -> int:
    return setting(0, "the seed of training", whole("the seed", 0, 2**63 - 1))


def epochs_setting(default: int) -> int:
    check = whole("the number of epochs", 1, 10_000)
    return setting(default, "passes over the data", check, "epochs")


def rate_setting(default: float) -> float:
    check = such_that("the learning rate must be above 0", lambda rate: 0 < rate < inf)
    return setting(default, "the highest learning rate", check, "learning_rate")


def size_setting(default: int) -> int:
    return setting(default, "units in each layer", whole("the size", 1, 8_192))


def dropout_setting(default: float) -> float:
    check = such_that("dropout must be at least 0 and below 1", lambda p: 0 <= p < 1)
    return setting(default, "the share of units dropped in training", check)


class Setting(NamedTuple):
    name: str
    type: Any
    value: Any
    help: str
    check: Check | None
    path: tuple[str, ...]  # the fields that lead to it
    instead_of: str


def declared(settings: Any, path: tuple[str, ...] = ()) -> Iterator[Setting]:
    """What users may change of these settings, and of their parts."""
    for f in fields(settings):
        value, about = getattr(settings, f.name), f.metadata
        if is_dataclass(value):
            yield from declared(value, (*path, f.name))
        elif about.get("help"):
            name = about["name"] or f.name
            place = (*path, f.name)
            yield Setting(name, f.type, value, about["help"], about["check"], place, about["off"])


def changed[Value](settings: Value, **changes: Any) -> Value:
    """With each change that is not None, once it is checked."""
    known = {each.name: each for each in declared(settings)}
    for name, value in changes.items():
        if value is None:
            continue
        if name not in known:
            raise InputError(f"this method has no setting {name.replace('_', '-')}")
        if check := known[name].check:
            check(value)
        settings = _with(settings, known[name].path, value)
        if (other := known[name].instead_of) and changes.get(other) is None:
            settings = _with(settings, known[other].path, 0)
    return settings


def _with(settings: Any, path: tuple[str, ...], value: Any) -> Any:
    name, rest = path[0], path[1:]
    new = _with(getattr(settings, name), rest, value) if rest else value
    return replace(settings, **{name: new})


def takes[Function: Callable[..., Any]](*settings: Any) -> Callable[[Function], Function]:
    """Spell out a function's ``**changes`` in its signature, as an argument for each setting."""
    arguments = {
        each.name: inspect.Parameter(
            each.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=each.type | None
        )
        for one in settings
        for each in declared(one)
    }

    def spelt_out(function: Function) -> Function:
        *own, _ = (plain := inspect.signature(function)).parameters.values()
        others = (argument for name, argument in arguments.items() if name not in plain.parameters)
        signature = plain.replace(parameters=[*own, *others])

        @wraps(function)
        def checked(*positional: Any, **named: Any) -> Any:
            signature.bind(*positional, **named)
            return function(*positional, **named)

        checked.__signature__ = signature  # type: ignore[attr-defined]
        return cast(Function, checked)

    return spelt_out
