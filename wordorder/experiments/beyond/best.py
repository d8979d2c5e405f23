"""BART with adapters, and the steps from its narrow search to a committee."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from wordorder.corpora.corpus import TASKS
from wordorder.experiments.beyond.english import ENGLISH as ENGLISH
from wordorder.experiments.beyond.errors import outcomes
from wordorder.experiments.report.display import Table
from wordorder.experiments.report.tables import recorded
from wordorder.experiments.runs.combination import Pool, alone, tuned_weights
from wordorder.experiments.runs.data import TASK_NAMES
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import AdaptedBART, CommitteeOf, Model, Seat
from wordorder.experiments.runs.scores import Score, published
from wordorder.experiments.runs.systems import System
from wordorder.systems.orderers.protocol import Options

ADAPTED = System(AdaptedBART(), 8, paper=False, whole_beam=True)
#: A committee has the default beam, so that its name alone gives its row.
BEAM = Options.beam
#: What was changed, then the system with the change and the system without.
Steps = Mapping[str, tuple[System, System]]


def bleu_of_ou(beam: int) -> float | None:
    """What Ou et al. (2022) got for loose words of the Penn Treebank."""
    return published(Score("ou-2022", f"BART-{beam}", "words", "ptb", "test", 0, "bleu", None))


def last_loss(experiment: Experiment, system: System) -> float:
    """On the validation sentences, after the last epoch; NaN if the system is not run."""
    if not experiment.runs(system):
        return np.nan
    return float(experiment.training(system.model, "words").value["epochs"][-1]["valid"])


def committee(experiment: Experiment, label: str, seats: Sequence[Seat]) -> System:
    """With the one set of weights that does best on the validation sentences of both tasks."""
    untuned = CommitteeOf(label, tuple(seats))
    pools = [Pool.of(experiment.decoder, untuned, BEAM, task, "valid") for task in TASKS]
    weights = tuned_weights(pools, len(seats))
    tuned = tuple(seat._replace(weight=w) for seat, w in zip(seats, weights, strict=True))
    return System(replace(untuned, seats=tuned), BEAM, paper=False)


def steps(
    experiment: Experiment, main: Model, other: Model, judge: Model, beam: int, moves: int
) -> Steps:
    """`main` and `other` see the bag, and `judge` is a plain language model."""
    narrow, wide, wider = (alone(main, k) for k in (beam // 2, beam, 2 * beam))
    first, second, third = Seat(main, share=beam / BEAM), Seat(other), Seat(judge)
    searching = second._replace(share=first.share)
    by_other = committee(experiment, f"{main.name()}+{other.name()}", [first, second])
    by_judge = committee(experiment, f"{main.name()}+{judge.name()}", [first, third])
    by_both = committee(experiment, "Reranked", [first, second, third])
    pooled = committee(experiment, "Pooled", [first, searching, third])
    assert isinstance(pooled.model, CommitteeOf)
    moved = replace(pooled, model=CommitteeOf("Moved", pooled.model.seats, moves))
    return {
        f"Beam {wide.beam} in place of {narrow.beam}": (wide, narrow),
        f"Beam {wider.beam} in place of {wide.beam}": (wider, wide),
        f"Reranking by {other.name()}": (by_other, wide),
        f"Reranking by {judge.name()}": (by_judge, wide),
        "Reranking by both": (by_both, wide),
        f"Then adding the orders that {other.name()} finds": (pooled, by_both),
        "Then moving spans": (moved, pooled),
    }


def step_table(experiment: Experiment, changes: Steps, task: str) -> Table:
    """What each step gains and costs, and the search errors that it leaves."""

    def cells(first: System, second: System) -> list[Score]:
        count = len(experiment.sentences("valid", task))
        lost = outcomes(experiment, first, task, "valid")["search"]
        values = {
            "bleu_gain": experiment.gap(first, second, task, "valid"),
            "seconds_a_sentence": experiment.decoding(first, task, "valid").seconds / count,
            "percent_search": float(100 * np.mean(lost)),
        }
        name = f"{first.name} - {second.name}"
        return [experiment.score("steps", name, task, "valid", *pair) for pair in values.items()]

    return recorded(
        experiment,
        f"{TASK_NAMES[task]}, on {experiment.describe('valid')}, with paired 95% intervals. The "
        "weights were chosen on these sentences, which flatters the gains a little. The last two "
        "columns describe the system after the step.",
        ["Step", "BLEU gained", "Seconds a sentence", "Search errors, %"],
        lambda: {(label,): cells(*pair) for label, pair in changes.items()},
    )
