"""Differences whose intervals allow for the luck of training a network."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import sqrt

import numpy as np

from wordorder.experiments.report.claims import Basis
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import LSTM
from wordorder.experiments.runs.systems import System
from wordorder.metrics.bleu import bleu_of
from wordorder.metrics.intervals import Difference, Metric, Runs, Spread, Statistics, contrast


def small_lstms(experiment: Experiment) -> list[System]:
    return [System(LSTM(small=n + 1)) for n in range(experiment.profile.small_lstms)]


def seeds_of(experiment: Experiment, system: System) -> list[System]:
    """Only LSTM-64 is trained several times."""
    if system != System(LSTM()):
        return [system]
    return [replace(system, model=LSTM(seed=n)) for n in range(experiment.profile.lstm_seeds)]


@dataclass(frozen=True)
class Measure:
    """A metric, and how to get its statistics for a system on a split."""

    experiment: Experiment
    metric: Metric
    statistics: Callable[[System, str], Statistics]

    @classmethod
    def bleu(cls, experiment: Experiment, task: str) -> "Measure":
        return cls(experiment, bleu_of, lambda s, split: experiment.statistics(s, task, split))

    @property
    def yardstick(self) -> list[System]:
        """The seeds whose spread a network with only one borrows."""
        main = seeds_of(self.experiment, System(LSTM()))
        return main if len(main) > 1 else small_lstms(self.experiment)

    @property
    def spread(self) -> Spread:
        return Spread.of(self.of_all(self.yardstick, "valid").scores(self.metric))

    def of_all(self, systems: list[System], split: str) -> Runs:
        return Runs(np.stack([self.statistics(system, split) for system in systems]))

    def runs(self, system: System, split: str) -> Runs:
        seeds = seeds_of(self.experiment, system)
        borrows = system.model.neural and len(seeds) == 1
        return self.of_all(seeds, split)._replace(spread=self.spread if borrows else None)

    def lead(self, first: System, second: System, split: str) -> Difference | None:
        """Two searches of one network share its luck, so their interval is for that network."""
        if not (self.experiment.runs(first) and self.experiment.runs(second)):
            return None
        a, b = (
            self.of_all([s], split) if first.model == second.model else self.runs(s, split)
            for s in (first, second)
        )
        return contrast(self.metric, [a], [b])

    def describe(self, first: System, second: System, split: str) -> Basis:
        """What the `lead` was measured on, and how it allows for training."""
        data = self.experiment.describe(split)
        networks = [system for system in (first, second) if system.model.neural]
        if not (networks and all(map(self.experiment.runs, (first, second)))):
            return Basis(data)
        if first.model == second.model:
            return Basis(f"{data}; it is for one seed of the network")
        counts = {len(seeds_of(self.experiment, system)) for system in networks}
        if max(counts) > 1:
            data += f", with LSTM-64 as the mean of {max(counts)} seeds"
        if min(counts) > 1:
            return Basis(data)
        kind = "small LSTMs" if self.yardstick == small_lstms(self.experiment) else "LSTM-64"
        variance, seeds = self.spread
        data += f"; a network with one seed is given the spread of {seeds} seeds of {kind}"
        return Basis(data, sqrt(variance))
