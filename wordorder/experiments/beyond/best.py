"""BART with adapters, and the figures that its chapter sets beside it."""

import numpy as np

from wordorder.experiments.beyond.english import ENGLISH as ENGLISH
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import AdaptedBART
from wordorder.experiments.runs.scores import Score, published
from wordorder.experiments.runs.systems import System

ADAPTED = System(AdaptedBART(), 8, paper=False, whole_beam=True)


def bleu_of_ou(beam: int) -> float | None:
    """What Ou et al. (2022) got for loose words of the Penn Treebank."""
    return published(Score("ou-2022", f"BART-{beam}", "words", "ptb", "test", 0, "bleu", None))


def last_loss(experiment: Experiment, system: System) -> float:
    """On the validation sentences, after the last epoch; NaN if the system is not run."""
    if not experiment.runs(system):
        return np.nan
    return float(experiment.training(system.model, "words").value["epochs"][-1]["valid"])
