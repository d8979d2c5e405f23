"""How long training and ordering take."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from wordorder.corpora.corpus import TASKS
from wordorder.experiments.report.captions import stand_ins
from wordorder.experiments.report.claims import Claim, Timing, not_run, takes_longer
from wordorder.experiments.report.comparisons import BOTH
from wordorder.experiments.report.curves import at_beams
from wordorder.experiments.report.display import Rows, Table
from wordorder.experiments.report.figures import Point, labels, look, show, task_panels
from wordorder.experiments.report.tables import beam_list, recorded
from wordorder.experiments.runs.data import TASK_NAMES
from wordorder.experiments.runs.experiment import Experiment, or_on_stand_in
from wordorder.experiments.runs.models import LSTM, Model
from wordorder.experiments.runs.scores import Score
from wordorder.experiments.runs.store import Result
from wordorder.experiments.runs.systems import System
from wordorder.experiments.runs.timing import repeated
from wordorder.text.keys import Recipe, parameters_of
from wordorder.training.devices import choose_device


@or_on_stand_in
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


def _epoch_times(experiment: Experiment) -> list[Result]:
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
    step = partial(experiment.store.result, "epoch-times", compute=run)
    return repeated(recipe, step, experiment.profile.timed_runs)


@or_on_stand_in
def plot_bleu_by_time(experiment: Experiment, systems: Sequence[System], beams: object) -> None:
    """Each system's validation BLEU against its time on a CPU, a point for each beam."""
    figure, panels = task_panels("Seconds a sentence", "BLEU")
    points = list[Point]()
    for task, panel in panels.items():
        for system in systems:
            if not (runs := at_beams(experiment, system, beam_list(beams))):
                continue
            timings = [experiment.cpu_timing(run, task) for run in runs]
            x = [timing.seconds / timing.value for timing in timings]
            y = [experiment.bleu(run, task, "valid").value for run in runs]
            line = look(system.model.name())
            panel.plot(x, y, label=system.model.name(), **line)
            for n in (0, -1):
                place = {"xytext": (4, -11), "textcoords": "offset points"}
                panel.annotate(str(runs[n].beam), (x[n], y[n]), color=line["color"], **place)
            points += (
                labels(experiment, run, task)
                | {"seconds": x[n], "bleu": y[n], "hardware": timings[n].hardware}
                for n, run in enumerate(runs)
            )
        panel.set_xscale("log")
        panel.xaxis.set_major_formatter("{x:g}")
        panel.margins(0.1)
    panels["words"].legend(frameon=False)
    processors = "; ".join(sorted({point["hardware"] for point in points}))
    show(
        figure,
        "bleu-by-time",
        points,
        alt="Curves of BLEU against seconds a sentence in each task, one for each model.",
        caption="A point for each beam size, with the narrowest and widest labelled. BLEU is on "
        f"{experiment.describe('valid')}. The n-gram model is timed on "
        f"{len(experiment.sentences('valid', 'words')):,} validation sentences, and the others on "
        f"the same {experiment.profile.timed_sentences} of them ({processors}). "
        + stand_ins(experiment, systems),
    )


def claims(experiment: Experiment) -> list[Claim]:
    sizes = experiment.curve_sizes[-1], experiment.curve_sizes[0]
    trainings = (Timing.of(_epoch_times(experiment.with_less_data(n))) for n in sizes)
    what = f"An LSTM's epoch on {sizes[0]:,} sentences, against {sizes[1]:,}"
    costs = [takes_longer(what, *trainings)]
    for system in BOTH:
        wide, what = (
            replace(system, beam=512),
            f"{system.model.name(512)} against {system.name}, Words",
        )
        if experiment.runs(wide):
            both = (Timing.of(experiment.cpu_timings(s, "words")) for s in (wide, system))
            costs.append(takes_longer(what, *both))
        else:
            costs.append(not_run(what, "times"))
    return [Claim("S9", "More data and wider beams cost time", "speed", costs)]
