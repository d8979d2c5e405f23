"""The names under which computed things are kept: a hash of all that decides them."""

import hashlib
import json
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, fields, is_dataclass
from typing import Any


@dataclass(frozen=True)
class Recipe:
    """All that decides a step's result; never weights, devices, threads or paths.

    Raise `version` when a change to the step's code changes its result.
    """

    step: str
    version: int
    parameters: Mapping[str, Any]
    after: tuple[str, ...]  # digests of the raw data, and keys of earlier steps

    @property
    def key(self) -> str:
        digest = hashlib.sha256(json.dumps(asdict(self), sort_keys=True).encode()).hexdigest()
        return f"{self.step}-{digest[:12]}"


def parameters_of(settings: Any) -> dict[str, Any]:
    """The settings as a dictionary, without the added ones that are at their default."""
    values = ((f, getattr(settings, f.name)) for f in fields(settings))
    return {
        f.name: parameters_of(value) if is_dataclass(value) else value
        for f, value in values
        if not (f.metadata.get("added") and value == f.default)
    }


def additions(settings: Any) -> Iterator[tuple[str, Any]]:
    """The added settings that are changed. `repr` leaves them out."""
    for f in fields(settings):
        if is_dataclass(value := getattr(settings, f.name)):
            yield from additions(value)
        elif f.metadata.get("added") and value != f.default:
            yield f.name, value


def if_changed(**constants: tuple[Any, Any]) -> dict[str, Any]:
    """For a key: of constants given as (now, at first), those that have been changed since."""
    return {name: repr(now) for name, (now, first) in constants.items() if now != first}


def checksum_of(arrays: Mapping[str, Any]) -> int:
    """The CRC-32 of contiguous arrays, in the order of their names."""
    crc = 0
    for name in sorted(arrays):
        crc = zlib.crc32(arrays[name].data, crc)
    return crc
