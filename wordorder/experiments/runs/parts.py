"""Ordering a split in parts, so that a stopped run resumes and a cluster can share it."""

import os
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from wordorder.experiments.runs.store import Result, read_result, write_result
from wordorder.experiments.runs.training import Ready
from wordorder.systems.orderers.protocol import Options, Orderer, Permutation, order_bags
from wordorder.systems.parallel.portable import Choice, Parcel
from wordorder.text.bags import Bag, tokens_of
from wordorder.text.cache import cache_folder, is_undamaged, sealed
from wordorder.text.keys import Recipe
from wordorder.text.progress import progress

#: Tells a notebook's kernel where to send its parts.
SCHEDULER = "WORDORDER_SCHEDULER"
Part = tuple[int, list[Bag]]


def in_parts(
    ready: Ready[Orderer],
    choice: Choice,
    bags: Sequence[Bag],
    options: Options,
    key: str,
    size: int,
) -> Result:
    """The best order of each bag, as indices, its score, and any heads or n-best list. `choice`
    is the same model by name, for a cluster. A part has `size` sentences."""
    run = Recipe(key, 1, ready.weights, ())
    folder = cache_folder() / "unfinished" / run.key
    by_length = sorted(range(len(bags)), key=lambda i: len(tokens_of(bags[i])))
    paths = {first: folder / f"{first}-{size}.json" for first in range(0, len(bags), size)}
    missing = [
        (first, [bags[i] for i in by_length[first : first + size]])
        for first, path in paths.items()
        if not is_undamaged(path)
    ]
    for first, done in _ordered(ready, choice, options, missing):
        with sealed(paths[first]):
            write_result(paths[first], run, done)
    parts = list(map(read_result, paths.values()))
    shutil.rmtree(folder)
    best = dict(zip(by_length, (found for part in parts for found in part.value), strict=True))
    value = {name: [best[i][name] for i in range(len(bags))] for name in best[0]}
    seconds = round(sum(part.seconds for part in parts), 3)
    return replace(parts[-1], value=value, seconds=seconds)


def _ordered(
    ready: Ready[Orderer], choice: Choice, options: Options, parts: Sequence[Part]
) -> Iterator[tuple[int, Result]]:
    order = partial(_part, ready.weights, ready.device, options)
    with progress("Ordering", sum(len(bags) for _, bags in parts), "sentences") as bar:
        if address := os.environ.get(SCHEDULER):
            from wordorder.systems.parallel.cluster import spread

            yield from spread(address, Parcel(choice, order), parts)
        else:
            yield from ((first, order(ready.subject, bags, bar)) for first, bags in parts)


def _part(
    weights: dict[str, str],
    device: str | None,
    options: Options,
    orderer: Orderer,
    bags: list[Bag],
    bar: Any = None,
) -> Result:
    """Timed where it runs, so that the result names that machine."""
    return Ready(orderer, weights, device).measured(lambda _: _best(orderer, bags, options, bar))


def _best(
    orderer: Orderer, bags: Sequence[Bag], options: Options, bar: Any
) -> list[dict[str, Any]]:
    return [
        {"orders": best.indices, "scores": round(best.score, 3)}
        | ({} if best.heads is None else {"heads": best.heads})
        | (_whole_beam([best, *others]) if options.n_best > 1 else {})
        for best, *others in order_bags(orderer, bags, options, bar)
    ]


def _whole_beam(beam: Sequence[Permutation]) -> dict[str, Any]:
    scores = [round(found.score, 3) for found in beam]
    return {"beam_orders": [found.indices for found in beam], "beam_scores": scores}
