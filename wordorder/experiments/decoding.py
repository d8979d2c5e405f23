"""Ordering a split in parts, so that a stopped run resumes."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from wordorder.experiments.store import Recipe, Result, Store
from wordorder.experiments.trained import Opened
from wordorder.systems.orderer import Options, Orderer, order_bags
from wordorder.text.bags import Bag, tokens_of
from wordorder.text.files import cache_folder, locked

#: Sentences times beam in one part: some minutes of a neural model on a CPU.
PART = 2**14


def decode(opened: Opened, bags: Sequence[Bag], options: Options, recipe: Recipe) -> Result:
    """The best order of each bag, as indices, and its score."""
    run = Recipe(recipe.key, 1, opened.weights, ())
    store = Store(cache_folder() / "unfinished" / run.key)
    by_length = sorted(range(len(bags)), key=lambda i: len(tokens_of(bags[i])))
    size, parts = max(1, PART // options.beam), []
    with locked(run.key):
        for first in range(0, len(bags), size):
            some = [bags[i] for i in by_length[first : first + size]]
            order = partial(_best, opened.orderer, some, options)
            part = Recipe("part", 1, {"first": first, "size": size}, (run.key,))
            parts.append(store.result("", part, partial(opened.result_of, order)))
        shutil.rmtree(store.folder)
    best = dict(zip(by_length, (found for part in parts for found in part.value), strict=True))
    orders, scores = zip(*(best[i] for i in range(len(bags))), strict=True)
    seconds = round(sum(part.seconds for part in parts), 3)
    return replace(parts[-1], value={"orders": [*orders], "scores": [*scores]}, seconds=seconds)


def _best(orderer: Orderer, bags: Sequence[Bag], options: Options) -> list[Any]:
    return [(best.indices, round(best.score, 3)) for best, *_ in order_bags(orderer, bags, options)]
