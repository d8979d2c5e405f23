"""Several models as one orderer: some search, all judge, and the best order is then edited."""

import math
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordorder.errors import InputError, muted
from wordorder.search.pairs import pair_scores
from wordorder.search.span_moves import span_moves
from wordorder.systems.orderers.beam import problem_of
from wordorder.systems.orderers.protocol import Options, Permutation
from wordorder.text.bags import Bag, Item, in_order

#: Spans are moved until a round finds nothing better, or for so many rounds.
ROUNDS = 4
Judged = dict[tuple[Item, ...], Permutation]


class Member(NamedTuple):
    orderer: Any
    weight: float
    share: float  # of the beam that it searches with; with none it only judges
    guidance: float = 0  # the weight of its score during the first member's search


def beam_of(share: float, beam: int) -> int:
    return math.ceil(share * beam)


class Committee:
    """An order's score is the weighted sum of its log-probabilities under the `members`. Each
    round tries so many `moves`, which the last member suggests."""

    def __init__(self, members: Sequence[Member], moves: int = 0) -> None:
        self.members, self.moves = members, moves
        self.searchers = [member.orderer for member in members]
        if guide := next((member for member in members if member.guidance), None):
            from wordorder.lm.transformer.guided import Guided
            from wordorder.systems.orderers.pretrained import GuidedOrderer

            guided = Guided(members[0].orderer.model, guide.orderer.model, guide.guidance)
            self.searchers[0] = GuidedOrderer(guided)

    def order(self, bags: Sequence[Bag], options: Options) -> Iterator[list[Permutation]]:
        searches = [
            searcher.order(bags, replace(options, beam=beam, n_best=beam))
            for searcher, member in zip(self.searchers, self.members, strict=True)
            if (beam := beam_of(member.share, options.beam))
        ]
        for line, (bag, *beams) in enumerate(zip(bags, *searches, strict=True), 1):
            try:
                judged = self._judged(bag, (found.indices for beam in beams for found in beam))
                if self.moves and len(bag) > 1:
                    self._move_spans(bag, judged)
            except InputError as error:
                raise InputError(error.cause, line=line) from None
            yield sorted(judged.values(), key=lambda found: -found.score)[: options.n_best]

    def score(self, sentences: Sequence[Bag]) -> list[float]:
        total = np.zeros(len(sentences))
        with muted():
            for orderer, weight, *_ in self.members:
                if weight:
                    total += weight * np.array(orderer.score(sentences))
        return list(map(float, total))

    def _judged(self, bag: Bag, orders: Iterable[Sequence[int]]) -> Judged:
        distinct = {tuple(in_order(bag, order)): order for order in orders}
        scored = map(Permutation, distinct.values(), self.score(list(distinct)))
        return dict(zip(distinct, scored, strict=True))

    def _move_spans(self, bag: Bag, judged: Judged) -> None:
        A, edited = self._pair_scores(bag), None
        for _ in range(ROUNDS):
            if (best := max(judged.values(), key=lambda found: found.score)) is edited:
                break
            new = (o for o in span_moves(best.indices, A) if tuple(in_order(bag, o)) not in judged)
            judged |= self._judged(bag, islice(new, self.moves))
            edited = best

    def _pair_scores(self, bag: Bag) -> NDArray[np.float64]:
        model = copy(self.members[-1].orderer.model)  # a network may keep what it reads
        phrases = list(map(model.encode, bag))
        x = problem_of(phrases)
        rows = [*map(x.phrases.index, phrases), -1]
        return pair_scores(model, x.phrases, x.counts)[np.ix_(rows, rows)]
