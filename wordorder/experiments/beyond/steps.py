"""The ways to search BART better: what each gains on validation, and what it costs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from wordorder.experiments.beyond.best import ADAPTED, ENGLISH
from wordorder.experiments.beyond.errors import outcomes
from wordorder.experiments.report.display import Table
from wordorder.experiments.report.tables import bleu_cell, recorded
from wordorder.experiments.runs.combination import Pool, alone, tuned_weights
from wordorder.experiments.runs.data import TASK_NAMES
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import GPT2, CommitteeOf, Model, Seat
from wordorder.experiments.runs.scores import Score
from wordorder.experiments.runs.systems import System
from wordorder.metrics.intervals import Estimate
from wordorder.systems.orderers.protocol import Options

#: A committee has the default beam, and its members have shares of it.
BEAM = Options.beam
#: How many moves of spans are tried in a round, and the weight of a guide during the search.
MOVES, GUIDANCE = 16, 0.3


@dataclass(frozen=True)
class Steps:
    """Systems whose weights are tuned on the task's validation sentences. `main` and `other` see
    the bag, and `judge` is a plain language model."""

    experiment: Experiment
    task: str
    main: Model = ADAPTED.model
    other: Model = ENGLISH.model
    judge: Model = GPT2

    def alone(self, beam: int) -> System:
        return alone(self.main, beam)

    def reranked(self, beam: int, *judges: Model) -> System:
        return self._tuned("reranked", beam, *map(Seat, judges or (self.judge,)))

    def pooled(self, beam: int) -> System:
        return self._tuned("pooled", beam, Seat(self.judge), Seat(self.other, share=beam / BEAM))

    def moved(self, beam: int) -> System:
        """With the weights of `reranked`."""
        model = self._committee("reranked", beam, Seat(self.judge))
        moving = replace(model, label=model.label.replace("reranked", "moved"), moves=MOVES)
        return System(moving, BEAM, paper=False)

    def guided(self, beam: int) -> System:
        return self._tuned("guided", beam, Seat(self.judge, guidance=GUIDANCE))

    def seconds(self, system: System) -> float:
        """A sentence; NaN if the system is not run."""
        if not self.experiment.runs(system):
            return np.nan
        run = self.experiment.decoding(system, self.task, "valid")
        return run.seconds / len(run.value["orders"])

    def search_errors(self, system: System) -> float:
        """As a percentage of the sentences; NaN if the system is not run."""
        if not self.experiment.runs(system):
            return np.nan
        return float(100 * outcomes(self.experiment, system, self.task, "valid")["search"].mean())

    def table(self, start: tuple[str, System], changes: Mapping[str, System]) -> Table:
        """Each of the `changes`, against the system that they all `start` from."""
        experiment, task, (label, before) = self.experiment, self.task, start
        name = f"steps-from-{before.name}"

        def cells(system: System) -> list[Score | None]:
            def cell(metric: str, value: float | Estimate | None) -> Score:
                return experiment.score(name, system.name, task, "valid", metric, value)

            ran, gain = experiment.runs(system), experiment.gap(system, before, task, "valid")
            return [
                None if system == before else cell("bleu_gain", gain),
                bleu_cell(experiment, name, system, task, "valid"),
                cell("seconds_a_sentence", self.seconds(system) if ran else None),
                cell("percent_search", self.search_errors(system) if ran else None),
            ]

        return recorded(
            experiment,
            f"{TASK_NAMES[task]}, on {experiment.describe('valid')}, with 95% intervals. Each gain "
            "is over the first row, and its interval is paired. Seconds are for one sentence.",
            ["System", "Gain", "BLEU", "Seconds", "Search errors, %"],
            lambda: {(text,): cells(system) for text, system in {label: before, **changes}.items()},
        )

    def _tuned(self, how: str, beam: int, *others: Seat) -> System:
        return System(self._committee(how, beam, *others), BEAM, paper=False)

    def _committee(self, how: str, beam: int, *others: Seat) -> CommitteeOf:
        names = "+".join([self.main.name(beam), *(seat.model.name() for seat in others)])
        model = CommitteeOf(f"{names}, {how}", (Seat(self.main, share=beam / BEAM), *others))
        if not model.runs(self.experiment, beam):
            return model
        pool = Pool.of(self.experiment.decoder, model, BEAM, self.task, "valid")
        pairs = zip(model.seats, tuned_weights([pool], len(model.seats)), strict=True)
        return replace(model, seats=tuple(seat._replace(weight=w) for seat, w in pairs))
