"""Ordering long files."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import texts
from measuring import Figure, Findings, command


def run(data: Path) -> Findings:
    few, half, many = (texts.bags(data, n) for n in (10_000, 50_000, 100_000))

    def order(file: Path, jobs: int = 1) -> tuple[float, float]:
        return command("order", file, "--jobs", jobs)

    order(few)  # compiles, the first time
    with ThreadPoolExecutor(2) as pool:
        rounds = [  # in turns, as a shared machine's speed drifts
            (order(few), order(many), order(many, 2), max(pool.map(order, [half, half])))
            for _ in range(2)
        ]
    (short, small), (long, large), (two, _), (apart, _) = map(min, zip(*rounds, strict=True))

    what = "`order`, 100,000 sentences, one core"
    baseline = f"{short:.1f} s for 10,000; {long / short:.1f} times"
    yield Figure(what, f"{long:.0f} s", baseline, "at most 11 times", long <= 11 * short)
    baseline, met = f"{small:.0f} MB for 10,000; {large / small:.2f} times", large <= 1.2 * small
    yield Figure("Its memory", f"{large:.0f} MB", baseline, "at most 1.2 times", met)
    baseline = f"{long / two:.2f} times as fast as one; {apart:.1f} s for two commands on half each"
    target = "within 5% of those", two <= 1.05 * apart
    yield Figure("The same on two cores", f"{two:.1f} s", baseline, *target)
