"""The probability of an order given its bag, from a model that sees the bag."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wordorder.errors import InputError
from wordorder.systems.orderers.protocol import Options, Orderer, Permutation, order_bags
from wordorder.text.bags import Bag, composed

Answer = tuple[list[Permutation], list[float]]


def with_probabilities(
    orderer: Orderer, bags: Sequence[Bag], options: Options, bar: Any = None
) -> Iterator[Answer]:
    """Each bag's orders, and their probabilities if the model gives any.

    At most 1/P beginnings of one length can have a probability of P, and no order is likelier than
    its beginning. So a beam of that width loses no order that reaches `min_probability`.
    """
    model, least = getattr(orderer, "model", orderer), options.min_probability
    if options.single_beam or not getattr(model, "sees_the_bag", False):
        if least is not None:
            raise InputError("only a model that sees the bag gives probabilities")
        return ((found, []) for found in order_bags(orderer, bags, options, bar))
    most = options.n_best if least is None or options.n_best > 1 else math.floor(1 / least)
    beam = options.beam if least is None else max(options.beam, math.floor(1 / least))
    is_exact = getattr(model, "writes_only_orders", False)
    wider = replace(options, beam=beam, n_best=most if is_exact else max(beam, most))

    def answer(bag: Bag, found: list[Permutation]) -> Answer:
        scores = np.array([permutation.score for permutation in found])
        if not is_exact:  # some of its probability goes to text that is no order of the bag
            scores -= np.logaddexp.reduce(scores)
        shares = np.exp(scores.clip(max=0) - _log_dealings(model, bag))[:most].tolist()
        kept = max(1, sum(share >= (least or 0) for share in shares))
        return found[:kept], shares[:kept]

    pairs = zip(bags, order_bags(orderer, bags, wider, bar), strict=True)
    return (answer(bag, found) for bag, found in pairs)


def _log_dealings(model: Any, bag: Bag) -> float:
    """In how many ways the items that the model cannot tell apart can be dealt to their places."""

    def log_orders(counts: Counter[Any]) -> float:
        return sum(math.lgamma(count + 1) for count in counts.values())

    items = Counter(composed(" ".join(item)) for item in bag)
    return log_orders(Counter(map(model.encode, bag))) - log_orders(items)
