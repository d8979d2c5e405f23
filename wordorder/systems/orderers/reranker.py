"""A second opinion on the orders that a search ends with."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from wordorder.errors import InputError, ModelError, muted
from wordorder.systems.orderers.items import warn_of_mismatch
from wordorder.systems.orderers.protocol import Options, Orderer, Permutation
from wordorder.text.bags import Bag, in_order


def rescored(
    search: Callable[[Sequence[Bag], Options], Iterator[list[Permutation]]],
    new_scores: Callable[[list[Bag], list[float]], Sequence[float]],
    bags: Sequence[Bag],
    options: Options,
) -> Iterator[list[Permutation]]:
    """Search for the whole last beam, and rank its sentences again, given their old scores."""
    beams = search(bags, replace(options, n_best=options.beam))
    for line, (bag, beam) in enumerate(zip(bags, beams, strict=True), 1):
        sentences: list[Bag] = [in_order(bag, found.indices) for found in beam]
        try:
            scores = new_scores(sentences, [found.score for found in beam])
        except InputError as error:
            raise InputError(error.cause, line=line) from None
        ranked = sorted(zip(scores, beam, strict=True), key=lambda pair: -pair[0])
        yield [found._replace(score=score) for score, found in ranked[: options.n_best]]


class Reranker:
    """The score is that of the `first` model plus `weight` times that of the `second`."""

    def __init__(self, first: Orderer, second: Any, weight: float) -> None:
        if not hasattr(second, "score"):
            raise ModelError("the second model gives sentences no probability, so it cannot rerank")
        if not 0 <= weight < math.inf:
            raise InputError(f"the weight must be a number from 0 up, not {weight!r}")
        self.first, self.second, self.weight = first, second, weight

    def order(self, bags: Sequence[Bag], options: Options) -> Iterator[list[Permutation]]:
        warn_of_mismatch(getattr(getattr(self.second, "model", None), "vocabulary", None), bags)
        return rescored(self.first.order, self._combined, bags, options)

    def _combined(self, sentences: list[Bag], scores: list[float]) -> list[float]:
        with muted():  # said once, above
            pairs = zip(scores, self.second.score(sentences), strict=True)
        return [first + self.weight * second for first, second in pairs]
