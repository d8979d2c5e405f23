"""One system's last beams, reranked by a second model with a weight tuned on validation."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from wordorder.experiments.runs.models import Model
from wordorder.experiments.runs.store import Recipe, Result
from wordorder.experiments.runs.systems import System
from wordorder.metrics.bleu import bleu_of
from wordorder.metrics.intervals import Statistics
from wordorder.systems.evaluation import bleu_statistics

if TYPE_CHECKING:
    from wordorder.experiments.runs.experiment import Experiment

WEIGHTS = (0, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2)


class Combination:
    """Both models' scores are stored for each order, so a new weight costs nothing."""

    def __init__(self, experiment: "Experiment", system: System, second: Model, task: str) -> None:
        self.experiment, self.second, self.task = experiment, second, task
        self.first = replace(system, reranked_by=None)

    def decoding(self, split: str) -> Result:
        return self._with_weight(self.experiment, split, self.weight())

    def weight(self) -> float:
        return max(WEIGHTS, key=lambda w: float(bleu_of(self.tuning_statistics(w).sum(axis=0))))

    def tuning_statistics(self, weight: float) -> Statistics:
        sample = self.experiment.sample
        orders = self._with_weight(sample, "valid", weight).value["orders"]
        bags = sample.sentences("valid", self.task, "shuffled")
        outputs = [[bag[i] for i in order] for bag, order in zip(bags, orders, strict=True)]
        return bleu_statistics(outputs, sample.sentences("valid", self.task))

    def _with_weight(self, experiment: "Experiment", split: str, weight: float) -> Result:
        search = experiment.decoding(self.first, self.task, split)
        second = self._second_scores(experiment, split, search)
        pairs = zip(search.value["beam_scores"], second.value["scores"], strict=True)
        totals = [np.array(ours) + weight * np.array(theirs) for ours, theirs in pairs]
        beams = zip(search.value["beam_orders"], totals, strict=True)
        orders = [beam[scores.argmax()] for beam, scores in beams]
        value = {"orders": orders, "scores": [float(scores.max()) for scores in totals]}
        return replace(search, value=value, seconds=search.seconds + second.seconds)

    def _second_scores(self, experiment: "Experiment", split: str, search: Result) -> Result:
        def score(orderer: Any) -> dict[str, list[list[float]]]:
            bags = experiment.sentences(split, self.task, "shuffled")
            beams = zip(bags, search.value["beam_orders"], strict=True)
            sentences = ([[bag[i] for i in order] for order in beam] for bag, beam in beams)
            return {"scores": [[round(s, 3) for s in orderer.score(beam)] for beam in sentences]}

        def run() -> Result:
            opened = experiment.trained.open(self.second, self.task, experiment.device)
            both = replace(opened, weights=opened.weights | search.weights)
            return both.result_of(lambda: score(opened.orderer))

        first = self.first.model.recipe(experiment, self.task).key
        parameters = {"first": first, "split": split, **self.first.search}
        recipe: Recipe = experiment.step(self.second, self.task, f"rescore-{split}", parameters)
        return experiment.by_sentence(recipe, run)
