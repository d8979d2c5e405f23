"""The user's changes to a model's settings, checked."""

from dataclasses import fields, is_dataclass, replace
from math import inf
from typing import Any, TypeVar

from wordorder.errors import InputError
from wordorder.systems.orderers.protocol import check_range

Settings = TypeVar("Settings")

WHOLE_NUMBERS = {
    "epochs": ("the number of epochs", 1, 10_000),
    "layers": ("the number of layers", 1, 16),
    "size": ("the size", 1, 8_192),
    "dimension": ("the dimension", 1, 8_192),
    "window": ("the window", 1, 50),
    "seed": ("the seed", 0, 2**63 - 1),
}


def changed(settings: Settings, **changes: Any) -> Settings:
    """With each change that is not None, in whichever part of the settings has that name."""
    for name, value in changes.items():
        if value is not None:
            _check(name, value)
            if (updated := _with(settings, name, value)) is None:
                raise InputError(f"this method has no setting {name.replace('_', '-')}")
            settings = updated
    return settings


def _with(settings: Any, name: str, value: Any) -> Any:
    for field in fields(settings):
        if field.name == name:
            return replace(settings, **{name: value})
        if is_dataclass(part := getattr(settings, field.name)) and (
            new := _with(part, name, value)
        ):
            return replace(settings, **{field.name: new})
    return None


def _check(name: str, value: Any) -> None:
    if name in WHOLE_NUMBERS:
        what, low, high = WHOLE_NUMBERS[name]
        check_range(what, value, low, high)
    if name == "dropout" and not 0 <= value < 1:
        raise InputError(f"dropout must be at least 0 and below 1, not {value}")
    if name == "rate" and not 0 < value < inf:
        raise InputError(f"the learning rate must be above 0, not {value}")
    if name == "penalty" and not 0 <= value < inf:
        raise InputError(f"the penalty must be at least 0, not {value}")
