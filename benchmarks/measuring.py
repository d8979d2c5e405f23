"""Timing, memory and the report line that the benchmarks share."""

import subprocess
import sys
import time
from collections.abc import Callable


def best_time(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def command(*arguments: object) -> tuple[float, float]:
    """The seconds and peak megabytes of a ``wordorder`` command."""
    # A child's peak memory starts at its parent's, so a small process launches and measures it.
    launcher = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    line = [sys.executable, "-c", launcher, sys.executable, "-m", "wordorder", *map(str, arguments)]
    seconds, peak = map(float, subprocess.check_output(line).split())
    return seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def report(what: str, figure: str, target: str, met: bool) -> None:
    print(f"{what}: {figure} (target {target}: {'met' if met else 'MISSED'})", flush=True)
