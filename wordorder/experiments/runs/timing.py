"""Timing a step several times."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from wordorder.experiments.runs.store import Result
from wordorder.text.keys import Recipe

Step = Callable[[Recipe], Result]


def repeated(recipe: Recipe, step: Step, runs: int, warm_up: Step | None = None) -> list[Result]:
    """Several runs follow one that only warms up, or a shorter `warm_up`. Each is stored."""
    if runs == 1:
        return [step(recipe)]
    each = [replace(recipe, parameters={**recipe.parameters, "run": n}) for n in range(runs + 1)]
    (warm_up or step)(each[0])
    return list(map(step, each[1:]))


def middle(results: Sequence[Result]) -> Result:
    return sorted(results, key=lambda result: result.seconds)[len(results) // 2]
