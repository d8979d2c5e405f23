"""The names under which computed things are kept: a hash of all that decides them."""

from dataclasses import Field, asdict, field, fields
from typing import Any, TypeVar

Value = TypeVar("Value")


def added(default: Value) -> Value:
    """The default of a setting that is newer than some keys. It enters a key only when it is
    changed, so what was stored without it is still found."""
    return field(default=default, repr=False, metadata={"added": True})


def parameters_of(settings: Any) -> dict[str, Any]:
    """The settings as a dictionary, for a key."""
    unchanged = {f.name for f in _added(settings)} - dict(additions(settings)).keys()
    return {name: value for name, value in asdict(settings).items() if name not in unchanged}


def additions(settings: Any) -> list[tuple[str, Any]]:
    """The added settings that are changed. `repr` leaves them out."""
    values = ((f, getattr(settings, f.name)) for f in _added(settings))
    return [(f.name, value) for f, value in values if value != f.default]


def _added(settings: Any) -> list[Field[Any]]:
    return [f for f in fields(settings) if f.metadata.get("added")]
