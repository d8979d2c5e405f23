"""Ordering a split in parts, so that a stopped run resumes and a cluster can share it."""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from wordorder.experiments.book.on_cluster import SCHEDULER
from wordorder.experiments.runs.store import Recipe, Result, Store
from wordorder.experiments.runs.training import Opened
from wordorder.systems.orderers.protocol import Options, Orderer, Permutation, order_bags
from wordorder.systems.parallel.portable import Parcel
from wordorder.text.bags import Bag, tokens_of
from wordorder.text.files import cache_folder
from wordorder.training.devices import gpu_name

#: Sentences times beam in one part: some minutes on a CPU.
PART, TRANSFORMER_PART = 2**14, 2**9


def decode(opened: Opened, bags: Sequence[Bag], options: Options, recipe: Recipe) -> Result:
    """The best order of each bag, as indices, its score, and any heads or n-best list."""
    run = Recipe(recipe.key, 1, opened.weights, ())
    store = Store(cache_folder() / "unfinished" / run.key)
    is_slow = hasattr(getattr(opened.orderer, "model", None), "context")
    part_size = TRANSFORMER_PART if is_slow else PART
    by_length = sorted(range(len(bags)), key=lambda i: len(tokens_of(bags[i])))
    size = max(1, part_size // options.beam)
    shards = {first: by_length[first : first + size] for first in range(0, len(bags), size)}
    names = {n: Recipe("part", 1, {"first": n, "size": size}, (run.key,)) for n in shards}
    missing = [n for n in shards if not store.get("", names[n])]
    for n, done in _ordered(opened, options, ((n, [bags[i] for i in shards[n]]) for n in missing)):
        store.put("", names[n], done)
    parts = [part for name in names.values() if (part := store.get("", name))]
    shutil.rmtree(store.folder)
    best = dict(zip(by_length, (found for part in parts for found in part.value), strict=True))
    value = {name: [best[i][name] for i in range(len(bags))] for name in best[0]}
    seconds = round(sum(part.seconds for part in parts), 3)
    return replace(parts[-1], value=value, seconds=seconds)


def _ordered(
    opened: Opened, options: Options, shards: Iterable[tuple[int, list[Bag]]]
) -> Iterator[tuple[int, Result]]:
    if not (address := os.environ.get(SCHEDULER)):
        return ((n, _part(opened.weights, options, opened.orderer, bags)) for n, bags in shards)
    from wordorder.systems.parallel.cluster import spread

    return spread(address, Parcel(opened.choice, partial(_part, opened.weights, options)), shards)


def _part(weights: dict[str, str], options: Options, orderer: Orderer, bags: list[Bag]) -> Result:
    """Timed where it runs, so that the result names that machine."""
    device = getattr(getattr(orderer, "model", None), "device", None)
    gpu = gpu_name(str(device)) if device else None
    return Result.of(lambda: _best(orderer, bags, options), weights, gpu)


def _best(orderer: Orderer, bags: Sequence[Bag], options: Options) -> list[dict[str, Any]]:
    return [
        {"orders": best.indices, "scores": round(best.score, 3)}
        | ({} if best.heads is None else {"heads": best.heads})
        | (_whole_beam([best, *others]) if options.n_best > 1 else {})
        for best, *others in order_bags(orderer, bags, options)
    ]


def _whole_beam(beam: Sequence[Permutation]) -> dict[str, Any]:
    scores = [round(found.score, 3) for found in beam]
    return {"beam_orders": [found.indices for found in beam], "beam_scores": scores}
