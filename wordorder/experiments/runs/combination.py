"""One system's last beams, reranked by a second model with a weight tuned on validation."""

from dataclasses import replace
from typing import Any

import numpy as np

from wordorder.experiments.runs.decoding import Decoder
from wordorder.experiments.runs.models import Model
from wordorder.experiments.runs.store import Result
from wordorder.experiments.runs.systems import System
from wordorder.experiments.runs.training import Ready
from wordorder.metrics.bleu import bleu_of
from wordorder.metrics.intervals import Statistics
from wordorder.systems.evaluation import bleu_statistics
from wordorder.systems.orderers.protocol import Orderer
from wordorder.text.bags import in_order

WEIGHTS = (0, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2)


class Combination:
    """Both models' scores are stored for each order, so a new weight costs nothing. The weight is
    chosen on the validation sentences of the `tuning` decoder."""

    def __init__(self, tuning: Decoder, system: System, second: Model, task: str) -> None:
        self.tuning, self.second, self.task = tuning, second, task
        self.first = replace(system, reranked_by=None)

    def decoding(self, decoder: Decoder, split: str) -> Result:
        return self._with_weight(decoder, split, self.weight())

    def weight(self) -> float:
        return max(WEIGHTS, key=lambda w: float(bleu_of(self.tuning_statistics(w).sum(axis=0))))

    def tuning_statistics(self, weight: float) -> Statistics:
        orders = self._with_weight(self.tuning, "valid", weight).value["orders"]
        bags = self.tuning.material.sentences("valid", self.task, "shuffled")
        outputs = list(map(in_order, bags, orders))
        return bleu_statistics(outputs, self.tuning.material.sentences("valid", self.task))

    def _with_weight(self, decoder: Decoder, split: str, weight: float) -> Result:
        search = decoder.decoding(self.first, self.task, split)
        second = self._second_scores(decoder, split, search)
        pairs = zip(search.value["beam_scores"], second.value["scores"], strict=True)
        totals = [np.array(ours) + weight * np.array(theirs) for ours, theirs in pairs]
        beams = zip(search.value["beam_orders"], totals, strict=True)
        orders = [beam[scores.argmax()] for beam, scores in beams]
        value = {"orders": orders, "scores": [float(scores.max()) for scores in totals]}
        return replace(search, value=value, seconds=search.seconds + second.seconds)

    def _second_scores(self, decoder: Decoder, split: str, search: Result) -> Result:
        def score(orderer: Any) -> dict[str, list[list[float]]]:
            bags = decoder.material.sentences(split, self.task, "shuffled")
            beams = zip(bags, search.value["beam_orders"], strict=True)
            sentences = ([in_order(bag, order) for order in beam] for bag, beam in beams)
            return {"scores": [[round(s, 3) for s in orderer.score(beam)] for beam in sentences]}

        def ready() -> Ready[Orderer]:
            second = decoder.open(self.second, self.task)
            return replace(second, weights=second.weights | search.weights)

        first = self.first.model.recipe(decoder.material, self.task).key
        parameters = {"first": first, "split": split, **self.first.search}
        recipe = decoder.step(self.second, self.task, f"rescore-{split}", parameters)
        return decoder.by_sentence(recipe, lambda: ready().measured(score), ready)
