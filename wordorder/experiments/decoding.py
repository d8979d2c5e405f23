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
    """The best order of each bag, as indices, its score and any heads."""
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
    value = {name: [best[i][name] for i in range(len(bags))] for name in best[0]}
    seconds = round(sum(part.seconds for part in parts), 3)
    return replace(parts[-1], value=value, seconds=seconds)


def _best(orderer: Orderer, bags: Sequence[Bag], options: Options) -> list[dict[str, Any]]:
    return [
        {"orders": best.indices, "scores": round(best.score, 3)}
        | ({} if best.heads is None else {"heads": best.heads})
        for best, *_ in order_bags(orderer, bags, options)
    ]
