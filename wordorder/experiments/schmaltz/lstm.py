"""The LSTM: its size, and averages of several."""

from wordorder.experiments.report.claims import Claim
from wordorder.experiments.report.comparisons import NEURAL, leads
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import LSTM, AverageOfSmall
from wordorder.experiments.runs.systems import System


def claims(experiment: Experiment) -> list[Claim]:
    small, average = System(LSTM(small=1)), System(AverageOfSmall(experiment.profile.small_lstms))
    evidence = [e for more in (NEURAL, average) for e in leads(experiment, more, small, "valid")]
    return [Claim("S14", "Larger or averaged LSTMs gain more", "lstm", evidence)]
