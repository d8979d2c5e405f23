"""The n-gram model: its size, and the check against KenLM."""

import importlib.util
import math
from contextlib import suppress

from wordorder.corpora.corpus import TASKS
from wordorder.experiments.report.display import Table
from wordorder.experiments.report.tables import recorded
from wordorder.experiments.runs import ledger
from wordorder.experiments.runs.data import TASK_NAMES
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import NGram
from wordorder.experiments.runs.scores import Score
from wordorder.lm.ngram.kenlm_binary import KenLMModel
from wordorder.systems.api import score_many
from wordorder.systems.orderers.protocol import Orderer
from wordorder.systems.saved.folder import read_manifest
from wordorder.text.bags import line_of


def ngram_table(experiment: Experiment, model: NGram) -> Table:
    """How many n-grams of each order the model holds."""

    def row(task: str) -> list[Score]:
        sentences = len(experiment.corpus.sentences("train", task))
        return [
            experiment.score("ngrams", model.name(), task, "train", f"{n}-grams", count, sentences)
            for n, count in enumerate(experiment.training(model, task).value["ngrams"], 1)
        ]

    return recorded(
        experiment,
        f"The n-grams of the {model.order}-gram models of {experiment.corpus.name}.",
        ["Task", *(f"{n}-grams" for n in range(1, model.order + 1))],
        lambda: {(name,): row(task) for task, name in TASK_NAMES.items()},
    )


def kenlm_table(experiment: Experiment, model: NGram) -> Table:
    """KenLM reads our ARPA file, and both programs score every validation sentence."""
    installed = importlib.util.find_spec("kenlm") is not None

    def cell(task: str) -> Score:
        def largest_error(orderer: Orderer) -> float:
            sentences = experiment.sentences("valid", task, "mapped")
            folder = experiment.trainer.trained(experiment.decoder.job(model, task)).folder
            kenlm = KenLMModel(folder / read_manifest(folder).file).model
            return max(
                float(abs(ours / math.log(10) - kenlm.score(line_of(sentence))))
                for sentence, ours in zip(sentences, score_many(sentences, orderer), strict=True)
            )

        error = None
        with suppress(ledger.NotStored), ledger.kept(only_reads=not installed):
            error = experiment.measure(model, task, "kenlm", {}, largest_error).value
        return experiment.score("kenlm", model.name(), task, "valid", "log10_error", error)

    return recorded(
        experiment,
        f"The largest gap between our log10 score and KenLM's over {experiment.describe('valid')}."
        + ("" if installed else " The kenlm package is not installed here."),
        ["Model", *TASK_NAMES.values()],
        lambda: {(model.name(),): [cell(task) for task in TASKS]},
    )
