"""Bootstrap intervals and paired tests for any metric of summed sentence statistics."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Statistics = NDArray[np.int64]
Metric = Callable[[Statistics], NDArray[np.float64]]
RESAMPLES = 1000


@dataclass(frozen=True)
class Estimate:
    """A score and its 95% bootstrap interval over sentences."""

    value: float
    low: float
    high: float

    def __float__(self) -> float:
        return self.value

    def __str__(self) -> str:
        return f"{self.value:.2f} (95% interval {self.low:.2f} to {self.high:.2f})"


@dataclass(frozen=True)
class Difference(Estimate):
    """One system's score minus another's on the same sentences, with a two-sided p-value."""

    p_value: float


def percentage(totals: Statistics) -> NDArray[np.float64]:
    """The metric for statistics whose last axis holds how many are right, and of how many."""
    return np.asarray(100 * totals[..., 0] / totals[..., 1])


def _resampled(metric: Metric, statistics: Statistics, seed: int) -> NDArray[np.float64]:
    generator, runs = np.random.default_rng(seed), _runs(statistics)

    def times_drawn(n: int) -> Statistics:
        return np.bincount(generator.integers(n, size=n), minlength=n)

    totals = (times_drawn(runs.shape[1]) @ runs for _ in range(RESAMPLES))
    return metric(np.array([times_drawn(len(runs)) @ each for each in totals]))


def _runs(statistics: Statistics) -> Statistics:
    """Statistics may come from several runs on the same sentences. Runs are then resampled too,
    as by Sellam et al. (2022)."""
    return statistics.reshape(-1, *statistics.shape[-2:])


def _observed(metric: Metric, statistics: Statistics) -> float:
    return float(metric(_runs(statistics).sum(axis=(0, 1))))


def estimate(metric: Metric, statistics: Statistics, seed: int = 0) -> Estimate:
    low, high = np.percentile(_resampled(metric, statistics, seed), [2.5, 97.5]).tolist()
    return Estimate(_observed(metric, statistics), low, high)


def difference(metric: Metric, first: Statistics, second: Statistics, seed: int = 0) -> Difference:
    """The paired bootstrap (Koehn, 2004): both systems are scored on the same resamples."""
    observed = _observed(metric, first) - _observed(metric, second)
    gaps = _resampled(metric, first, seed) - _resampled(metric, second, seed)
    low, high = np.percentile(gaps, [2.5, 97.5]).tolist()
    as_extreme = int(np.sum(np.abs(gaps - gaps.mean()) >= abs(observed)))
    return Difference(observed, low, high, (as_extreme + 1) / (RESAMPLES + 1))
