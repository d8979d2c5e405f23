"""Timing, memory, and the kinds of finding that a benchmark yields."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

STORED = Path(__file__).parents[1] / "results" / "benchmarks"
FORMAT = 1


class Figure(NamedTuple):
    what: str
    ours: str
    baseline: str = ""
    target: str = ""
    met: bool | None = None

    def __str__(self) -> str:
        verdict = {
            None: "",
            True: f"target {self.target}: met",
            False: f"target {self.target}: MISSED",
        }
        return " | ".join(filter(None, [*self[:3], verdict[self.met]]))


class Curve(NamedTuple):
    """How the time of `what` grows with `against`: the beam, the sentence or the corpus."""

    against: str
    what: str
    sizes: list[float]
    seconds: list[float]


class Rate(NamedTuple):
    """So much work a second, from which the cost of the paper profile is projected."""

    work: str
    a_second: float


class Cost(NamedTuple):
    """What it takes to run one notebook."""

    notebook: str
    seconds: int
    megabytes: int


Findings = Iterator[Figure | Curve | Rate | Cost]


def best_time(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def command(*arguments: object) -> tuple[float, float]:
    """The seconds and peak megabytes of a ``wordorder`` command."""
    return python("-m", "wordorder", *arguments)


def python(*arguments: object) -> tuple[float, float]:
    # A child's peak memory starts at its parent's, so a small process launches and measures it.
    launcher = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    line = [sys.executable, "-c", launcher, sys.executable, *map(str, arguments)]
    seconds, peak = map(float, subprocess.check_output(line).split())
    return seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6
