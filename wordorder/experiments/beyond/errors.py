"""Whose fault a wrong order is: the search's or the model's."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordorder.corpora.corpus import TASKS
from wordorder.experiments.report.claims import Claim, Evidence
from wordorder.experiments.report.comparisons import BOTH, leads
from wordorder.experiments.report.display import Rows, Table
from wordorder.experiments.report.figures import (
    Point,
    labels,
    legend_above,
    look,
    new_figure,
    show,
    tidy,
)
from wordorder.experiments.report.tables import recorded
from wordorder.experiments.runs.data import TASK_NAMES
from wordorder.experiments.runs.decoding import TOLERANCE
from wordorder.experiments.runs.experiment import Experiment, or_on_stand_in
from wordorder.experiments.runs.scores import Score
from wordorder.experiments.runs.systems import System
from wordorder.metrics.bleu import bleu_of
from wordorder.metrics.intervals import Difference, Statistics, difference, estimate, percentage
from wordorder.systems.evaluation import bleu_statistics
from wordorder.systems.orderers.protocol import Options, Orderer, order_bags
from wordorder.text.bags import in_order, words_of

OUTCOMES = {"right": "Right", "search": "Search error", "model": "Model error"}
LENGTHS = {"1–10": 10, "11–15": 15, "16–20": 20, "21–30": 30, "over 30": np.inf}
Flags = NDArray[np.bool_]


def outcomes(
    experiment: Experiment, system: System, task: str, split: str = "test"
) -> dict[str, Flags]:
    """Of each sentence. The system must score the end, as the gold score does."""
    pairs = zip(
        experiment.outputs(system, task, split), experiment.sentences(split, task), strict=True
    )
    right = np.array([words_of(output) == words_of(gold) for output, gold in pairs])
    found = np.array(experiment.decoding(system, task, split).value["scores"])
    lost = experiment.gold_scores(system.model, task, split) > found + TOLERANCE
    return {"right": right, "search": ~right & lost, "model": ~right & ~lost}


def _share(flags: Flags) -> Any:
    return estimate(percentage, np.stack([flags, np.ones_like(flags)], axis=1).astype(np.int64))


@or_on_stand_in
def error_table(experiment: Experiment, systems: Sequence[System]) -> Table:
    """The shares of test sentences that are right, search errors and model errors."""

    def cells(system: System, task: str) -> list[Score]:
        flags = outcomes(experiment, system, task) if experiment.runs(system) else {}
        shares = {kind: _share(flags[kind]) if flags else None for kind in OUTCOMES}
        return [
            experiment.score("errors", system.name, task, "test", f"percent_{kind}", share)
            for kind, share in shares.items()
        ]

    return recorded(
        experiment,
        f"Percentages of {experiment.describe('test')}, with 95% intervals. Each model "
        "has its default search.",
        [
            "Model",
            *(f"{name}: {o.lower()}" for name in TASK_NAMES.values() for o in OUTCOMES.values()),
        ],
        lambda: {
            (system.name,): [c for task in TASKS for c in cells(system, task)] for system in systems
        },
    )


def plot_errors_by_length(experiment: Experiment, systems: Sequence[System]) -> None:
    """The shares of model errors and search errors by the size of the bag."""
    figure, points = new_figure(8, 5.6), list[Point]()
    panels = figure.subplots(2, len(TASKS), sharey=True).flat
    for (kind, task), panel in zip(product(("search", "model"), TASKS), panels, strict=True):
        sizes = list(map(len, experiment.sentences("test", task)))
        group = np.searchsorted(list(LENGTHS.values()), sizes)
        groups = [n for n in range(len(LENGTHS)) if (group == n).sum() >= 5]
        for system in filter(experiment.runs, systems):
            flags, model = outcomes(experiment, system, task)[kind], system.model
            shares = [100 * flags[group == n].mean() for n in groups]
            panel.plot(groups, shares, label=model.name(system.beam), **look(model.name()))
            points += (
                labels(experiment, system, task)
                | {"items": list(LENGTHS)[n], "error": kind, "percent": share}
                for n, share in zip(groups, shares, strict=True)
            )
        panel.set_xticks(groups, [list(LENGTHS)[n] for n in groups])
        title = f"{OUTCOMES[kind]}s, {TASK_NAMES[task]}"
        tidy(panel, title=title, xlabel="Items in the bag", ylim=(-3, 103))
    for panel in figure.axes[:: len(TASKS)]:
        panel.set_ylabel("Percent of sentences")
    legend_above(figure, 5)
    show(
        figure,
        "errors-by-length",
        points,
        alt="Curves of the shares of model errors and of search errors by the size of the bag.",
        caption=f"On {experiment.describe('test')}. Groups of under five sentences are left out.",
    )


class ShortBags:
    """The validation bags that are small enough to be searched exactly."""

    def __init__(self, experiment: Experiment, task: str) -> None:
        self.experiment, self.task, self.limit = experiment, task, experiment.profile.exact_items
        bags = experiment.sentences("valid", task, "shuffled")
        self.lines = [n for n, bag in enumerate(bags) if len(bag) <= self.limit]
        self.bags = [bags[n] for n in self.lines]

    def optima(self, system: System) -> dict[str, list[Any]]:
        """The best of all orders, with or without the end as the system scores them."""
        options = Options(paper=system.paper, future="matching", exact=True)

        def search(orderer: Orderer) -> dict[str, list[Any]]:
            best = [found[0] for found in order_bags(orderer, self.bags, options)]
            return {
                "orders": [b.indices for b in best],
                "scores": [round(b.score, 3) for b in best],
            }

        parameters = {"items": self.limit, "paper": system.paper}
        return dict(
            self.experiment.measure(system.model, self.task, "exact", parameters, search).value
        )

    def missed(self, system: System) -> Flags:
        found = np.array(self.experiment.decoding(system, self.task, "valid").value["scores"])
        return np.asarray(found[self.lines] + TOLERANCE < self.optima(system)["scores"])

    def gain(self, system: System) -> Difference:
        """The BLEU of the best orders, less that of the system's."""
        statistics: Statistics = self.experiment.statistics(system, self.task, "valid")
        pairs = zip(self.bags, self.optima(system)["orders"], strict=True)
        gold = self.experiment.sentences("valid", self.task)
        best = bleu_statistics(
            [in_order(b, order) for b, order in pairs], [gold[n] for n in self.lines]
        )
        return difference(bleu_of, best, statistics[self.lines])


@or_on_stand_in
def exact_table(experiment: Experiment, systems: Sequence[System], beams: Sequence[int]) -> Table:
    """How often each beam misses the best order of a short bag, and what that costs."""
    short = {task: ShortBags(experiment, task) for task in TASKS}

    def cell(system: System, task: str, metric: str) -> Score:
        bags = short[task]
        value = bags.gain(system) if metric == "bleu_gain" else _share(bags.missed(system))
        return experiment.score("exact", system.name, task, "valid", metric, value, len(bags.lines))

    def rows() -> Rows:
        metrics = {
            "percent_missed": "Best order missed, %",
            "bleu_gain": "BLEU gained by exact search",
        }
        return {
            (TASK_NAMES[task], name, "The paper's search" if system.paper else "Our default"): [
                cell(replace(system, beam=beam), task, metric) for beam in beams
            ]
            for task in TASKS
            for metric, name in metrics.items()
            for system in systems
        }

    counts = " and ".join(f"{len(short[task].lines):,} for {TASK_NAMES[task]}" for task in TASKS)
    return recorded(
        experiment,
        f"Beam sizes go across. From {experiment.describe('valid')}, the bags of at most "
        f"{experiment.profile.exact_items} items: {counts}. Intervals are 95% bootstrap ones.",
        ["Task", "Measure", "Search", *map(str, beams)],
        rows,
    )


def claims(experiment: Experiment) -> list[Claim]:
    def widening(narrow: int) -> list[Evidence]:
        pairs = ((replace(s, beam=512), replace(s, beam=narrow)) for s in BOTH)
        return [each for pair in pairs for each in leads(experiment, *pair, "valid")]

    text, other = "Wider beams keep helping", {"from 256 to 512": widening(256)}
    return [Claim("S8", text, "errors", widening(64), "from 64 to 512", other)]
