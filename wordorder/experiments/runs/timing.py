"""Timing a step several times."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from wordorder.experiments.runs.store import Result
from wordorder.text.keys import Recipe


def repeated(recipe: Recipe, step: Callable[[Recipe], Result], runs: int) -> list[Result]:
    """Several runs follow one that only warms up. Each is stored as a step of its own."""
    if runs == 1:
        return [step(recipe)]
    each = (replace(recipe, parameters={**recipe.parameters, "run": n}) for n in range(runs + 1))
    return list(map(step, each))[1:]


def middle(results: Sequence[Result]) -> Result:
    return sorted(results, key=lambda result: result.seconds)[len(results) // 2]
