"""Every system side by side: its BLEU and its time."""

import math

from wordorder.experiments.beyond.best import ADAPTED
from wordorder.experiments.beyond.english import ENGLISH, TEST, exact_cell
from wordorder.experiments.beyond.pretrained import PRETRAINED
from wordorder.experiments.report.captions import stand_ins
from wordorder.experiments.report.display import Listing, Rows, Table
from wordorder.experiments.report.figures import (
    GREY,
    Point,
    labels,
    legend_above,
    look,
    new_figure,
    show,
    tidy,
    with_interval,
)
from wordorder.experiments.report.tables import bleu_cell, recorded
from wordorder.experiments.runs.data import TASK_NAMES
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import LSTM, NGram, Pointer, ZGen
from wordorder.experiments.runs.scores import Score
from wordorder.experiments.runs.systems import System, default_search
from wordorder.systems.named import named_models
from wordorder.systems.orderers.protocol import Options

#: With what each has learned from.
LEADERBOARD = {
    System(ZGen()): "Treebank, with trees",
    System(
        ZGen(pos=True, lm=True, extra=True), phrases_only=True
    ): "Treebank, with trees; extra text",
    System(ZGen(pos=True, lm=True, shared=True)): "Treebank, with trees",
    System(Pointer()): "Treebank",
    System(NGram(), 64): "Treebank",
    System(NGram(), 512): "Treebank",
    default_search(NGram(), 64): "Treebank",
    default_search(NGram(), 512): "Treebank",
    System(LSTM(), 64): "Treebank",
    System(LSTM(), 512): "Treebank",
    System(LSTM(extra=True), 64): "Treebank; extra text",
    System(LSTM(extra=True), 512): "Treebank; extra text",
    default_search(LSTM(extra=True)): "Treebank; extra text",
    PRETRAINED[0]: "Web pages",
    PRETRAINED[1]: "Web pages, code",
    ENGLISH: "Books, web pages; then treebank and general English",
    ADAPTED: "Books, news, web pages; then treebank, newswire and general English",
}
NOT_SHIPPED = "Its weights are not shipped."
TIMING = (
    "Seconds are for one sentence on a CPU. They come from several machines, mostly on one core, "
    "so trust gaps of ten times and not of two."
)


def ranking(experiment: Experiment, task: str) -> list[System]:
    """The systems that were run, best first on the test sample that they share."""
    sample = experiment.sample
    systems = [s for s in LEADERBOARD if s.is_for(task) and sample.runs(s)]
    return sorted(systems, key=lambda system: -sample.bleu(system, task, "test").value)


def seconds_a_sentence(experiment: Experiment, system: System, task: str) -> float:
    """Of the run itself, or if that had a GPU, of the model's timing on a CPU."""
    sample = experiment.sample
    if (run := sample.decoding(system, task, "test")).ran_on_cpu:
        return run.seconds / len(sample.sentences("test", task))
    timing = experiment.cpu_timing(system, task)
    return float(timing.seconds / timing.value)


def leaderboard(experiment: Experiment, task: str) -> Table:
    """Every system's test BLEU and time, the best first."""
    sample, has_everyday = experiment.sample, task == "words"

    def cells(system: System) -> list[Score]:
        ran = sample.runs(system)
        seconds = seconds_a_sentence(experiment, system, task) if ran else None
        splits = dict.fromkeys((sample, experiment))
        row = [
            *(bleu_cell(each, "leaderboard", system, task, "test") for each in splits),
            sample.score("leaderboard", system.name, task, "test", "seconds_a_sentence", seconds),
        ]
        if has_everyday:
            row.append(exact_cell(sample, system))
        return row

    def rows() -> Rows:
        systems = dict.fromkeys([*ranking(experiment, task), *LEADERBOARD])
        return {(s.name, LEADERBOARD[s]): cells(s) for s in systems if s.is_for(task)}

    scores = ["BLEU"] if sample is experiment else ["BLEU, sample", "BLEU, whole split"]
    last = (
        f"The last column is the share put in exactly the true order, of {sample.describe(TEST)}. "
    )
    return recorded(
        experiment,
        f"{TASK_NAMES[task]}, ranked on {sample.describe('test')}, with 95% bootstrap intervals. "
        f"{TIMING} {last * has_everyday}{stand_ins(experiment, LEADERBOARD)}",
        ["System", "Learned from", *scores, "Seconds", *["Everyday, %"] * has_everyday],
        rows,
    )


def command(experiment: Experiment, system: System, task: str) -> str | None:
    """What gives the system's outputs, if its model has a name or an address."""
    model, key = system.model, system.model.recipe(experiment, task).key
    names = (name for name, named in named_models().items() if named.key == key)
    if not (name := model.address or next(names, None)):
        return None
    flags = f" --beam {system.beam}" * (system.beam != Options.beam)
    if model.has_future_cost:
        is_implied = system.paper and system.future == "unigram"
        flags += " --paper" * system.paper + f" --future {system.future}" * (not is_implied)
    return f"wordorder order data/test.{task}.shuffled -m {name}{flags}"


def command_table(experiment: Experiment, task: str) -> Listing:
    """The command of each row."""
    return Listing(
        f"The commands for {TASK_NAMES[task]}.",
        ["System", "Command"],
        [[s.name, command(experiment, s, task) or NOT_SHIPPED] for s in ranking(experiment, task)],
    )


def unbeaten(experiment: Experiment, task: str) -> list[System]:
    """The systems that are faster than every better one, the best first."""
    found, fastest = [], math.inf
    for system in ranking(experiment, task):
        if (seconds := seconds_a_sentence(experiment, system, task)) < fastest:
            found.append(system)
            fastest = seconds
    return found


def plot_leaderboard(experiment: Experiment, task: str) -> None:
    """Every system's test BLEU against its time."""
    figure, points = new_figure(8, 5), dict[System, Point]()
    panel, drawn = figure.subplots(), set[str]()
    for system in ranking(experiment, task):
        name, seconds = system.model.name(), seconds_a_sentence(experiment, system, task)
        dot, bleu = look(name), experiment.sample.bleu(system, task, "test")
        panel.vlines(seconds, bleu.low, bleu.high, dot["color"], lw=1, alpha=0.4)
        label = None if name in drawn else name
        panel.plot(seconds, bleu.value, ls="", label=label, **dot | {"ms": dot["ms"] + 2})
        drawn.add(name)
        measured = {**with_interval("bleu", bleu), "seconds": seconds}
        points[system] = labels(experiment, system, task) | measured
    front = [(points[s]["seconds"], points[s]["bleu"]) for s in unbeaten(experiment, task)]
    panel.step(*zip(*front, strict=True), color=GREY, lw=1, ls=":", zorder=1)
    tidy(panel, xlabel="Seconds a sentence", ylabel=f"BLEU, {TASK_NAMES[task]}", xscale="log")
    panel.xaxis.set_major_formatter("{x:g}")
    legend_above(figure, 4)
    show(
        figure,
        f"leaderboard-{task}",
        list(points.values()),
        alt=f"Each system's BLEU against its time. {next(iter(points)).name} has the most BLEU.",
        caption="A model has a point for each way of searching it. The dotted line is the best "
        f"BLEU to be had in a given time. On {experiment.sample.describe('test')}, with 95% "
        f"bootstrap intervals. {TIMING}",
    )
