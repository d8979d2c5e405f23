"""One sentence through the linearizer: its tree, drawn, and its derivation, step by step."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from wordorder.corpora.corpus import TASKS
from wordorder.corpora.treebanks.trees import ROOT, Tree
from wordorder.experiments.report.captions import stand_ins
from wordorder.experiments.report.claims import Claim
from wordorder.experiments.report.comparisons import NGRAM, PHRASES, leads
from wordorder.experiments.report.display import Listing, Table
from wordorder.experiments.report.figures import (
    COLOURS,
    GREY,
    Point,
    labels,
    legend_above,
    look,
    new_figure,
    show,
    task_panels,
)
from wordorder.experiments.report.tables import bleu_cell, recorded
from wordorder.experiments.report.wording import say
from wordorder.experiments.runs import ledger
from wordorder.experiments.runs.experiment import Experiment, or_on_stand_in
from wordorder.experiments.runs.models import Model, ZGen
from wordorder.experiments.runs.scores import Score, published
from wordorder.experiments.runs.systems import System
from wordorder.syntax.templates import FAMILIES
from wordorder.syntax.transitions import FIRST_SHIFT, LEFT_ARC, oracle
from wordorder.systems.api import order
from wordorder.text.bags import in_order, parse, words_of

ORIGINAL_PASSES = 1, 5, 10


def linearized(experiment: Experiment, sentence: str) -> Tree:
    """What ZGen-64+POS makes of the sentence's bag. Under ``quick``, a sentence of your own is
    given to a tiny one."""
    bag = sorted(parse(sentence))

    def ordered_by(run: Experiment) -> Any:
        example = partial(run.measure, ZGen(pos=True), "bnps", "example", {"bag": bag})
        return example(lambda model: order(bag, model).as_dict()).value

    try:
        with ledger.kept(only_reads=bool(experiment.profile.fallback)):
            found = ordered_by(experiment)
    except ledger.NotStored:
        if ledger.only_reading():
            raise
        say("*The book's linearizer takes long to build, so a tiny one orders this sentence.*")
        found = ordered_by(Experiment("tiny"))
    return Tree(in_order(bag, found["indices"]), found["tags"], found["heads"])


def plot_tree(tree: Tree) -> None:
    """A dependency tree, with its arcs above the items and its tags below."""
    texts = _texts(tree)
    widths = [len(text) + 3 for text in texts]
    x = [sum(widths[:n]) + width / 2 for n, width in enumerate(widths)]
    arcs = sorted((abs(n - head), n, head) for n, head in enumerate(tree.heads) if head != ROOT)
    levels: dict[tuple[int, int], int] = {}
    for _, n, head in arcs:
        low, high = sorted((n, head))
        inside = (level for (a, b), level in levels.items() if low <= a and b <= high)
        levels[low, high] = 1 + max(inside, default=0)
    top = 1 + max(levels.values(), default=0)

    figure = new_figure(0.1 * sum(widths) + 0.5, 0.3 * top + 0.8)
    axes, colour = figure.subplots(), COLOURS["ZGen"]
    for n, head in enumerate(tree.heads):
        height = top if head == ROOT else levels[min(n, head), max(n, head)]
        if head != ROOT:
            leaves = x[head] + (1 if n > head else -1) * 1.5 / height
            axes.plot([leaves, leaves, x[n]], [0, height, height], color=colour, lw=1.2)
        arrow = {"arrowstyle": "-|>", "color": colour, "shrinkA": 0, "shrinkB": 0, "lw": 1.2}
        axes.annotate("", (x[n], 0), (x[n], height), arrowprops=arrow)
        axes.text(x[n], -0.7, texts[n], ha="center", parse_math=False)
        axes.text(x[n], -1.4, tree.tags[n], ha="center", color=GREY, parse_math=False)
    axes.set(xlim=(0, sum(widths)), ylim=(-1.6, top))
    axes.axis("off")
    show(
        figure,
        "tree",
        [
            {"place": n + 1, "item": texts[n], "tag": tree.tags[n], "head": head + 1}
            for n, head in enumerate(tree.heads)
        ],
        alt=f"A dependency tree over: {' '.join(texts)}",
        caption="The order, tags and tree that the model chose. Arrows lead to dependents.",
        is_diagram=True,
    )


def derivation_table(tree: Tree) -> Listing:
    """The oracle's actions for a tree, with the stack after each."""
    texts, rows, placed = _texts(tree), [], 0
    stack: list[str] = []
    for step, action in enumerate(oracle(tree.heads), 1):
        if action >= FIRST_SHIFT:
            name = f"Shift {texts[placed]} as {tree.tags[placed]}"
            stack.append(texts[placed])
            placed += 1
        else:
            dependent = stack.pop(-2 if action == LEFT_ARC else -1)
            name = f"{'Left' if action == LEFT_ARC else 'Right'}-arc: {stack[-1]} → {dependent}"
        rows.append([str(step), name, " | ".join(stack), " | ".join(sorted(texts[placed:]))])
    headings = ["Step", "Action", "Stack", "Unused items"]
    return Listing("The oracle's derivation of that tree.", headings, rows)


def template_table() -> Listing:
    """The families of the linearizer's feature templates."""
    rows = [[name, str(len(family)), " + ".join(family[-1])] for name, family in FAMILIES.items()]
    total = sum(map(len, FAMILIES.values()))
    return Listing(f"The {total} templates.", ["Family", "Templates", "Example"], rows)


@or_on_stand_in
def original_table(experiment: Experiment) -> Table:
    """Our linearizer in the setting where the original program was run on open-wsj."""
    gold, system = experiment.with_less_data(len(experiment.parsing.gold)), System(ZGen(pos=True))

    def cell(passes: int) -> Score:
        run = gold.variant(gold.corpus, syntax=replace(gold.profile.syntax, passes=passes))
        return bleu_cell(run, f"original-zgen-{passes}", system, "bnps", "valid")

    return recorded(
        experiment,
        f"The number of passes goes across. BLEU for Words+BNPs on {experiment.describe('valid')}, "
        f"after training on the {len(experiment.parsing.gold):,} gold trees alone.",
        ["Model", *map(str, ORIGINAL_PASSES)],
        lambda: {(system.name,): list(map(cell, ORIGINAL_PASSES))},
    )


def beside_the_original(experiment: Experiment) -> list[tuple[Score, float | None]]:
    """Each cell of that table, with the original program's BLEU."""
    return [(cell, published(cell)) for cell in original_table(experiment).scores]


def best_pass(experiment: Experiment, model: Model, task: str) -> int:
    """The pass whose weights were kept."""
    report = experiment.training(model, task).value
    return 1 + int(np.argmax(report["valid"])) if report.get("valid") else len(report["right"])


def _curves(experiment: Experiment, systems: Sequence[System], task: str) -> dict[System, Any]:
    """Validation BLEU after each pass."""
    ran = (system for system in systems if system.is_for(task) and experiment.runs(system))
    return {system: experiment.training(system.model, task).value["valid"] for system in ran}


def late_gain(experiment: Experiment, systems: Sequence[System], passes: int) -> float:
    """The most validation BLEU that any of the linearizers gains in its last `passes`."""
    curves = (curve for task in TASKS for curve in _curves(experiment, systems, task).values())
    return float(max(max(curve) - max(curve[:-passes], default=0) for curve in curves))


def plot_bleu_by_pass(experiment: Experiment, systems: Sequence[System]) -> None:
    """Each linearizer's validation BLEU after every pass, beside the n-gram model's."""
    figure, panels = task_panels("Passes over the training trees", "BLEU")
    points = list[Point]()
    for task, panel in panels.items():
        for system, curve in _curves(experiment, systems, task).items():
            line, kept = look(system.model.name()), [best_pass(experiment, system.model, task) - 1]
            panel.plot(range(1, len(curve) + 1), curve, label=system.name, markevery=kept, **line)
            points += (
                labels(experiment, system, task) | {"pass": n, "bleu": bleu}
                for n, bleu in enumerate(curve, 1)
            )
        bar = experiment.bleu(NGRAM, task, "valid").value
        panel.axhline(bar, color=COLOURS["NGram"], ls=":", label=NGRAM.name)
    legend_above(figure, 3, panel=-1)
    show(
        figure,
        "bleu-by-pass",
        points,
        alt="Curves of BLEU against the number of passes, for each linearizer and task.",
        caption=f"BLEU on {experiment.describe('valid')}. A marker shows the pass that is kept. "
        + stand_ins(experiment, systems),
    )


def _texts(tree: Tree) -> list[str]:
    return [" ".join(words_of([item])) for item in tree.items]


def claims(experiment: Experiment) -> list[Claim]:
    with_lm = System(ZGen(pos=True, lm=True, extra=True))
    evidence = leads(experiment, NGRAM, with_lm, "test", PHRASES)
    return [Claim("S6", "The n-gram model beats ZGen with LM features", "syntax", evidence)]
