"""Bootstrap intervals and paired tests for any metric of summed sentence statistics."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordorder.errors import check_range

Statistics = NDArray[np.int64]
Metric = Callable[[Statistics], NDArray[np.float64]]
RESAMPLES = 1000
MOST_REMEMBERED = 20_000  # sentences, whose resamples are kept for the next table


@dataclass(frozen=True)
class Estimate:
    """A score, `value`, and its 95% bootstrap interval over sentences, from `low` to `high`."""

    value: float
    low: float
    high: float

    def __float__(self) -> float:
        return self.value

    def __str__(self) -> str:
        return f"{self.value:.2f} (95% interval {self.low:.2f} to {self.high:.2f})"


@dataclass(frozen=True)
class Difference(Estimate):
    """One system's score minus another's on the same sentences: its `value`, its 95% interval
    from `low` to `high`, and a two-sided `p_value`."""

    p_value: float


def percentage(totals: Statistics) -> NDArray[np.float64]:
    """The metric for statistics whose last axis holds how many are right, and of how many."""
    return np.asarray(100 * totals[..., 0] / totals[..., 1])


class Spread(NamedTuple):
    """How much a score varies from one training to the next, as judged from a few of them."""

    variance: float
    trainings: int

    @classmethod
    def of(cls, scores: Sequence[float] | NDArray[np.float64]) -> "Spread":
        return cls(float(np.var(scores, ddof=1)), len(scores))


class Runs(NamedTuple):
    """A system's statistics, indexed [sentence, statistic], or with the training first if there
    are several. A single training may borrow the `spread` of a like system's."""

    statistics: Statistics
    spread: Spread | None = None

    @property
    def each(self) -> Statistics:
        return self.statistics.reshape(-1, *self.statistics.shape[-2:])

    def scores(self, metric: Metric) -> NDArray[np.float64]:
        return metric(self.each.sum(axis=1))

    def resampled(self, metric: Metric, seed: int) -> NDArray[np.float64]:
        """The mean score of the trainings on each resample of the sentences."""
        each, n = self.each.astype(float), self.each.shape[1]  # floats are faster, and still exact
        drawn = _remembered_draws(n, seed) if n <= MOST_REMEMBERED else _draws(n, seed)
        totals = np.hstack([times.astype(float) @ each for times in drawn])
        return np.asarray(metric(totals.astype(self.each.dtype)).mean(axis=0))


def _draws(n: int, seed: int) -> Iterator[NDArray[np.uint8]]:
    """How often each of n sentences is in each resample, for some resamples at a time."""
    generator = np.random.default_rng(seed)
    rows = (np.bincount(generator.integers(n, size=n), minlength=n) for _ in range(RESAMPLES))
    while some := list(islice(rows, max(1, 2**16 // n))):
        yield np.array(some, np.uint8)


@lru_cache(4)
def _remembered_draws(n: int, seed: int) -> list[NDArray[np.uint8]]:
    return list(_draws(n, seed))


def estimate(metric: Metric, statistics: Statistics, seed: int = 0) -> Estimate:
    found = contrast(metric, [Runs(statistics)], [], seed)
    return Estimate(found.value, found.low, found.high)


def difference(metric: Metric, first: Statistics, second: Statistics, seed: int = 0) -> Difference:
    """The paired bootstrap (Koehn, 2004): both systems are scored on the same resamples."""
    return contrast(metric, [Runs(first)], [Runs(second)], seed)


def contrast(
    metric: Metric,
    added: Sequence[Runs],
    subtracted: Sequence[Runs],
    seed: int = 0,
    in_pairs: bool = False,
) -> Difference:
    """Some systems' mean scores less others'. Trainings go `in_pairs` if the n-th of each system
    share their luck, as when they learn from the same random subset."""
    check_range("the seed", seed, 0, 2**63 - 1)
    terms = [*((1, runs) for runs in added), *((-1, runs) for runs in subtracted)]
    scores = [sign * runs.scores(metric) for sign, runs in terms]
    value = float(sum(each.mean() for each in scores))
    gaps = np.sum([sign * runs.resampled(metric, seed) for sign, runs in terms], axis=0)
    weights = Counter(runs.spread for _, runs in terms if runs.spread and len(runs.each) == 1)
    luck = [(n * spread.variance, spread.trainings) for spread, n in weights.items()]
    several = (each for each in ([np.sum(scores, axis=0)] if in_pairs else scores) if len(each) > 1)
    luck += ((variance / n, n) for variance, n in map(Spread.of, several))
    if any(variance for variance, _ in luck):
        return _with_training(value, float(gaps.var()), luck)
    low, high = np.percentile(gaps, [2.5, 97.5]).tolist()
    # Read from the same tails as the interval, so that the two agree.
    in_smaller_tail = int(min(np.sum(gaps <= 0), np.sum(gaps >= 0)))
    return Difference(value, low, high, min(1.0, (2 * in_smaller_tail + 1) / (RESAMPLES + 1)))


def _with_training(
    value: float, of_sentences: float, luck: Sequence[tuple[float, int]]
) -> Difference:
    """Variances add. Those of training are known from a few seeds only, and resampling so few
    would understate them. So this is Student's interval, with the degrees of freedom of Welch and
    Satterthwaite."""
    from scipy.stats import t

    total = of_sentences + sum(variance for variance, _ in luck)
    freedom = total**2 / sum(variance**2 / (trainings - 1) for variance, trainings in luck)
    reach = float(t.ppf(0.975, freedom)) * math.sqrt(total)
    p_value = float(2 * t.sf(abs(value) / math.sqrt(total), freedom))
    return Difference(value, value - reach, value + reach, p_value)
