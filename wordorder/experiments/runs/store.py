"""Cached steps: each result is kept under a key made of its recipe, with its provenance."""

import hashlib
import json
import platform
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from wordorder.errors import DataError
from wordorder.text.files import locked, write_lines

FORMAT = 1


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


@dataclass(frozen=True)
class Result:
    value: Any
    seconds: float
    hardware: str
    versions: dict[str, str]
    date: str
    weights: dict[str, str]  # for each model that gave it, its data file, named by its hash

    @classmethod
    def of(
        cls,
        compute: Callable[[], Any],
        weights: dict[str, str] | None = None,
        gpu: str | None = None,
    ) -> "Result":
        start = time.perf_counter()
        value = compute()
        seconds = round(time.perf_counter() - start, 3)
        # Through JSON, so that a fresh result is the same as one read back.
        value = json.loads(json.dumps(value))
        return cls(
            value, seconds, gpu or processor(), _versions(), date.today().isoformat(), weights or {}
        )


class Store:
    """A folder of results. Those that come from one model share a `group`."""

    def __init__(self, folder: Path, recompute: bool = False) -> None:
        self.folder, self.recompute = folder, recompute
        self.written: set[Path] = set()
        self.writes = 0

    def get(self, group: str, recipe: Recipe) -> Result | None:
        path = self.folder / group / f"{recipe.key}.json"
        usable = path.exists() and (path in self.written or not self.recompute)
        return read_result(path) if usable else None

    def put(self, group: str, recipe: Recipe, result: Result) -> Result:
        path = self.folder / group / f"{recipe.key}.json"
        write_result(path, recipe, result)
        self.written.add(path)
        self.writes += 1
        return result

    def result(self, group: str, recipe: Recipe, compute: Callable[[], Result]) -> Result:
        if stored := self.get(group, recipe):
            return stored
        with locked(f"steps/{recipe.key}"):  # another notebook may be at the same step
            return self.get(group, recipe) or self.put(group, recipe, compute())

    def drop_other_weights(self, group: str, weights: str) -> None:
        """A retrained model replaces all of its results: no table may mix two trainings."""
        for path in self.folder.glob("*/[!.]*.json"):  # not what a killed run left half written
            if read_result(path).weights.get(group, weights) != weights:
                path.unlink(missing_ok=True)


def write_result(path: Path, recipe: Recipe, result: Result) -> None:
    fields = {"format": FORMAT, "recipe": asdict(recipe), **asdict(result)}
    fields["value"] = fields.pop("value")  # last, so that the provenance is easy to see
    lines = (f'"{name}": {json.dumps(v, separators=(",", ":"))}' for name, v in fields.items())
    write_lines(path, ["{", ",\n".join(lines), "}"])


def read_result(path: Path) -> Result:
    try:
        fields = json.loads(path.read_bytes())
        if fields.pop("format") > FORMAT:
            raise DataError("this result is from a newer wordorder: upgrade it", path)
        del fields["recipe"]
        return Result(**fields)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise DataError("this result is damaged; delete it to compute it again", path) from None


@cache
def processor() -> str:
    import cpuinfo
    import joblib

    name = cpuinfo.get_cpu_info().get("brand_raw", platform.machine())
    cores = joblib.cpu_count()
    return f"{name}, {cores} core{'s' * (cores > 1)}"


def _versions() -> dict[str, str]:
    loaded = (name for name in ("wordorder", "numpy", "numba", "torch") if name in sys.modules)
    versions: dict[str, str] = {name: str(sys.modules[name].__version__) for name in loaded}
    return {"python": platform.python_version(), **versions}
