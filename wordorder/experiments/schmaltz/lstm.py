"""The LSTM: its size, and averages of several."""

from wordorder.corpora.corpus import TASKS
from wordorder.experiments.report.claims import Claim, Evidence, above_zero
from wordorder.experiments.report.comparisons import NEURAL
from wordorder.experiments.report.seeds import Measure, small_lstms
from wordorder.experiments.runs.data import TASK_NAMES
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import AverageOfSmall
from wordorder.experiments.runs.systems import System
from wordorder.metrics.bleu import bleu_of
from wordorder.metrics.intervals import contrast


def claims(experiment: Experiment) -> list[Claim]:
    small = small_lstms(experiment)

    def gain(system: System, task: str) -> Evidence:
        bleu = Measure.bleu(experiment, task)
        gap = contrast(bleu_of, [bleu.runs(system, "valid")], [bleu.of_all(small, "valid")])
        what = f"{system.name} − the mean score of {len(small)} small LSTMs, {TASK_NAMES[task]}"
        return above_zero(what, bleu.describe(system, small[0], "valid"), gap)

    larger, averaged = (
        [gain(system, task) for task in TASKS]
        for system in (NEURAL, System(AverageOfSmall(len(small))))
    )
    return [Claim("S14", "Larger or averaged LSTMs gain more", "lstm", larger + averaged)]
