"""Last beams, ranked by several models. Every model's score of every order is stored, so a new
set of weights costs nothing."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any, Self

import numpy as np

from wordorder.experiments.runs.decoding import Decoder
from wordorder.experiments.runs.models import CommitteeOf, Model
from wordorder.experiments.runs.store import Result
from wordorder.experiments.runs.systems import System
from wordorder.experiments.runs.training import Ready
from wordorder.metrics.bleu import bleu_of
from wordorder.systems.evaluation import bleu_statistics
from wordorder.systems.orderers.committee import beam_of
from wordorder.systems.orderers.protocol import Orderer
from wordorder.text.bags import in_order

WEIGHTS = (0, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2)


def alone(model: Model, beam: int) -> System:
    """A member's own search, as a committee runs it."""
    return System(model, beam, "none", paper=False, whole_beam=True)


class Pool:
    """The orders in the whole last beams of some `searches`, as the `judges` score them."""

    def __init__(
        self,
        decoder: Decoder,
        searches: Sequence[System],
        judges: Sequence[Model],
        task: str,
        split: str,
    ) -> None:
        self.decoder, self.task, self.split = decoder, task, split
        self._searches: list[Result] = []
        self._judging = np.zeros(len(judges))  # seconds, which are spared at a weight of 0
        found = [self._judged(search, judges) for search in searches]
        orders, scores = (zip(*each, strict=True) for each in zip(*found, strict=True))
        self._orders = [[order for beam in beams for order in beam] for beams in orders]
        self._scores = list(map(np.concatenate, scores))

    @classmethod
    def of(cls, decoder: Decoder, committee: CommitteeOf, beam: int, task: str, split: str) -> Self:
        seats = zip(committee.searchers, committee.seats, strict=True)
        searches = [alone(model, beam_of(seat.share, beam)) for model, seat in seats if seat.share]
        return cls(decoder, searches, [seat.model for seat in committee.seats], task, split)

    def decoding(self, weights: Sequence[float]) -> Result:
        """The best order of each sentence, given a weight for each judge."""
        totals = [scores @ weights for scores in self._scores]
        orders = [pool[each.argmax()] for pool, each in zip(self._orders, totals, strict=True)]
        judging = float(self._judging @ np.sign(weights))
        return replace(
            self._searches[0],
            value={"orders": orders, "scores": [float(each.max()) for each in totals]},
            seconds=sum(search.seconds for search in self._searches) + judging,
        )

    def bleu(self, weights: Sequence[float]) -> float:
        material, orders = self.decoder.material, self.decoding(weights).value["orders"]
        outputs = list(map(in_order, material.sentences(self.split, self.task, "shuffled"), orders))
        gold = material.sentences(self.split, self.task)
        return float(bleu_of(bleu_statistics(outputs, gold).sum(axis=0)))

    def _judged(self, system: System, judges: Sequence[Model]) -> tuple[list[Any], list[Any]]:
        """Each sentence's last beam, and its scores with a column for each judge."""
        self._searches.append(search := self.decoder.decoding(system, self.task, self.split))
        columns, model = [], system.model
        for n, judge in enumerate(judges):
            if judge == (model.seats[0].model if isinstance(model, CommitteeOf) else model):
                columns.append(search.value["beam_scores"])
            else:
                rescoring = self._rescored(system, search, judge)
                self._judging[n] += rescoring.seconds
                columns.append(rescoring.value["scores"])
        return search.value["beam_orders"], list(map(np.transpose, zip(*columns, strict=True)))

    def _rescored(self, system: System, search: Result, judge: Model) -> Result:
        decoder, task, split = self.decoder, self.task, self.split

        def score(orderer: Any) -> dict[str, list[list[float]]]:
            bags = decoder.material.sentences(split, task, "shuffled")
            beams = zip(bags, search.value["beam_orders"], strict=True)
            sentences = ([in_order(bag, order) for order in beam] for bag, beam in beams)
            return {"scores": [[round(s, 3) for s in orderer.score(beam)] for beam in sentences]}

        def ready() -> Ready[Orderer]:
            opened = decoder.open(judge, task)
            return replace(opened, weights=opened.weights | search.weights)

        first = system.model.recipe(decoder.material, task).key
        parameters = {"first": first, "split": split, **system.search}
        recipe = decoder.step(judge, task, f"rescore-{split}", parameters)
        return decoder.by_sentence(recipe, lambda: ready().measured(score), ready)


def reranking(decoder: Decoder, system: System, task: str, split: str) -> Pool:
    """The pool of a system that is `reranked_by` a second model."""
    judges = [model for model in (system.model, system.reranked_by) if model]
    return Pool(decoder, [replace(system, reranked_by=None)], judges, task, split)


def tuned_weights(pools: Sequence[Pool], judges: int) -> list[float]:
    """The first judge's is 1. The others' change in turn, while the pools' total BLEU rises."""

    @cache
    def bleu(weights: tuple[float, ...]) -> float:
        return sum(pool.bleu(weights) for pool in pools)

    best, before = (1.0, *[0.0] * (judges - 1)), None
    while best != before:
        before = best
        for n in range(1, judges):
            best = max([best, *((*best[:n], w, *best[n + 1 :]) for w in WEIGHTS)], key=bleu)
    return list(best)
