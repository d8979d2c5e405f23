"""The tables of how long things take."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from wordorder.corpora.corpus import TASKS
from wordorder.experiments.report.display import Rows, Table
from wordorder.experiments.report.tables import TASK_NAMES, beam_list, recorded
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import LSTM, Model
from wordorder.experiments.runs.scores import Score
from wordorder.experiments.runs.store import Recipe, Result
from wordorder.experiments.runs.systems import System
from wordorder.text.keys import parameters_of
from wordorder.training.devices import choose_device


def ordering_time_table(experiment: Experiment, systems: Sequence[System], beams: object) -> Table:
    """The runs behind Table 2, on whatever hardware made them."""
    widths, sentences = beam_list(beams), len(experiment.sentences("valid", "words"))

    def rows() -> Rows:
        """A model has a row for each kind of hardware that it ran on."""
        made: dict[tuple[str, ...], list[Score | None]] = {}
        for task, system in product(TASKS, systems):
            hardware = ""
            for n, run in enumerate(replace(system, beam=width) for width in widths):
                value = None
                if experiment.runs(run):
                    result = experiment.decoding(run, task, "valid")
                    hardware, value = result.hardware, 1000 * result.seconds / sentences
                label = TASK_NAMES[task], system.model.name(), hardware
                cell = experiment.score("time", run.name, task, "valid", "milliseconds", value)
                made.setdefault(label, [None] * len(widths))[n] = cell
        return made

    return recorded(
        experiment,
        f"Milliseconds a sentence, by beam size, over {experiment.describe('valid')}.",
        ["Task", "Model", "Hardware", *map(str, widths)],
        rows,
    )


def training_time_table(experiment: Experiment, models: Sequence[Model]) -> Table:
    """How long each model took to train, and on what."""
    sentences = len(experiment.corpus.sentences("train", "words"))

    def rows() -> Rows:
        made: dict[tuple[str, ...], list[Score]] = {}
        for model in (model for model in models if model.runs(experiment)):
            results = {task: experiment.training(model, task) for task in TASKS}
            seconds = {task: result.seconds for task, result in results.items()}
            hardware = "; ".join(sorted({result.hardware for result in results.values()}))
            made[model.name(), hardware] = [
                experiment.score(
                    "time", model.name(), task, "train", "seconds", seconds[task], sentences
                )
                for task in TASKS
            ]
        return made

    return recorded(
        experiment, "Seconds of training.", ["Model", "Hardware", *TASK_NAMES.values()], rows
    )


def epoch_time(experiment: Experiment) -> Result:
    """One epoch of the LSTM on Words, on the CPU, timed apart from the model that the book uses."""
    settings = LSTM().settings(experiment)
    once = replace(settings, schedule=replace(settings.schedule, epochs=1))

    def run() -> Result:
        device = choose_device("cpu")
        from wordorder.systems.saved import lstm

        text = experiment.corpus.training_text("words")
        line = text.alike([["."]])
        with TemporaryDirectory() as folder:
            lstm.train(line, line, Path(folder), once, device)  # PyTorch is slow the first time
            return Result.of(lambda: lstm.train(text, line, Path(folder), once, device))

    recipe = Recipe("epoch-time", 1, parameters_of(once), (experiment.corpus.digest,))
    return experiment.store.result("epoch-times", recipe, run)
