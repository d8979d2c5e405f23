"""The record and the cache: each result is kept under its recipe's key, with its provenance."""

import json
import os
import platform
import re
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from datetime import date
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from wordorder.errors import DataError
from wordorder.experiments.runs import ledger
from wordorder.text.cache import is_undamaged, locked, sealed
from wordorder.text.clock import Stopwatch
from wordorder.text.files import write_lines
from wordorder.text.keys import Recipe
from wordorder.text.progress import RUN_BEGAN

FORMAT = 1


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
        watch = Stopwatch()
        value = compute()
        seconds = round(watch.seconds, 3)
        # Through JSON, so that a fresh result is the same as one read back.
        value = json.loads(json.dumps(value))
        return cls(
            value, seconds, gpu or processor(), _versions(), date.today().isoformat(), weights or {}
        )

    @property
    def ran_on_cpu(self) -> bool:
        """The format has a processor written with its cores, and a GPU by its name alone."""
        return bool(re.search(r", \d+ cores?$", self.hardware))


class Used(NamedTuple):
    """A ledger's entry for a result."""

    path: Path
    result: Result
    is_published: bool


class Store:
    """Results are looked for in the `record`, then in the cache's `folder`, and then computed into
    that folder. Those that come from one model share a `group`.

    Two trainings of one recipe give different weights, and no table may mix them. So once this
    store knows which `weights` a model has, it passes over the results of any others.
    """

    def __init__(self, folder: Path, recompute: bool = False, record: Path | None = None) -> None:
        self.folder, self.recompute, self.record = folder, recompute, record
        self.weights: dict[str, str] = {}
        self._began = float(os.environ.get(RUN_BEGAN) or time.time())
        self._written: set[Path] = set()

    def redoes(self, *keys: str) -> bool:
        return self.recompute or any(map(ledger.is_redone, keys))

    def is_current(self, path: Path, *keys: str) -> bool:
        """Whether a file in the cache will do: if it is to be redone, only one of this run."""
        if not (is_undamaged(path) and self.redoes(*keys)):
            return is_undamaged(path)
        return path in self._written or path.stat().st_mtime > self._began

    def write(self, path: Path, recipe: Recipe, result: Result) -> None:
        with sealed(path):
            write_result(path, recipe, result)
        self._written.add(path)

    def get(self, group: str, recipe: Recipe) -> Result | None:
        for home in filter(None, (self.record, self.folder)):
            path = home / group / f"{recipe.key}.json"
            if path.exists() and (home is self.record or is_undamaged(path)):
                result, is_published = read_result(path), home is self.record
                keys = group, *result.weights
                current = not self.redoes(*keys) if is_published else self.is_current(path, *keys)
                if current and self._has_our_weights(result):
                    return self._used(path, result, is_published)
        return None

    def put(self, group: str, recipe: Recipe, result: Result) -> Result:
        self.write(path := self.folder / group / f"{recipe.key}.json", recipe, result)
        return self._used(path, result, is_published=False)

    def result(
        self,
        group: str,
        recipe: Recipe,
        compute: Callable[[], Result],
        prepare: Callable[[], object] = bool,
    ) -> Result:
        """`prepare` gets the model ready, and the cache may turn out to hold its result."""
        if stored := self.get(group, recipe):
            return stored
        if ledger.only_reading():
            raise ledger.NotStored("this result is not stored", f"{group}/{recipe.key}.json")
        prepare()
        with locked(f"steps/{recipe.key}"):  # another notebook may be at the same step
            return self.get(group, recipe) or self.put(group, recipe, compute())

    def published(self, group: str, step: str) -> Iterator[tuple[dict[str, Any], Result]]:
        """The parameters and result of each such step in the record, whatever its weights."""
        for path in sorted((self.record / group).glob(f"{step}*.json")) if self.record else ():
            result = read_result(path)
            yield json.loads(path.read_bytes())["recipe"]["parameters"], result

    def _has_our_weights(self, result: Result) -> bool:
        return all(self.weights.get(key, file) == file for key, file in result.weights.items())

    def _used(self, path: Path, result: Result, is_published: bool) -> Result:
        if not is_published:
            self.weights |= result.weights
        ledger.note(Used(path, result, is_published))
        return result


def write_result(path: Path, recipe: Recipe, result: Result) -> None:
    fields = {"format": FORMAT, "recipe": asdict(recipe), **asdict(result)}
    fields["value"] = fields.pop("value")  # last, so that the provenance is easy to see
    lines = (f'"{name}": {json.dumps(v, separators=(",", ":"))}' for name, v in fields.items())
    write_lines(path, ["{", ",\n".join(lines), "}"])


def read_result(path: Path) -> Result:
    return _parsed(path.read_bytes(), path)


@lru_cache(512)  # the book reads the same few hundred again and again
def _parsed(content: bytes, path: Path) -> Result:
    try:
        fields = json.loads(content)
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


def mixed_trainings(used: Iterable[Used]) -> list[str]:
    """The keys of the models for which these results name more than one file of weights."""
    pairs = {pair for each in used for pair in each.result.weights.items()}
    return [key for key, files in Counter(key for key, _ in pairs).items() if files > 1]
