"""Figures 1 and 2 of Nishida and Nakayama, and where a trained network points."""

from collections.abc import Sequence
from itertools import permutations
from typing import Any

import numpy as np

from wordorder.corpora.corpus import TASKS
from wordorder.embeddings.settings import PointerSettings
from wordorder.embeddings.text import normalised
from wordorder.errors import InputError
from wordorder.experiments.nishida.methods import POINTER
from wordorder.experiments.nishida.study import VectorStudy, needs_vectors
from wordorder.experiments.nishida.tables import describe_vectors
from wordorder.experiments.report import phones
from wordorder.experiments.report.captions import if_tiny
from wordorder.experiments.report.claims import Claim, Evidence, above_zero
from wordorder.experiments.report.comparisons import NGRAM, leads
from wordorder.experiments.report.figures import (
    COLOURS,
    GREY,
    new_figure,
    show,
    tidy,
)
from wordorder.experiments.report.seeds import Measure
from wordorder.experiments.runs.data import TASK_NAMES
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import Pointer
from wordorder.experiments.runs.systems import System
from wordorder.metrics.bleu import bleu_of
from wordorder.metrics.intervals import Runs, contrast
from wordorder.systems.evaluation import bleu_statistics
from wordorder.systems.saved.vectors import Weights
from wordorder.text.vocabulary import END, UNKNOWN_ID

BAG = ("yesterday", "ate", ".", "fish", "john")
#: Syntax allows both, and meaning only the first.
READINGS = ("john ate fish yesterday .", "fish ate john yesterday .")
ENCODER, DECODER = "#E69F00", "#009E73"


def _pointing(
    study: VectorStudy, weights: Weights, orders: Sequence[Sequence[str]], mask_used: bool
) -> Any:
    """Log-probabilities [order, step, word] as the network is led through orders of one length."""
    import torch

    from wordorder.embeddings.pointer.network import PointerNetwork

    numbers = {word: n for n, word in enumerate(weights.counts)}
    settings = study.settings(POINTER)
    assert isinstance(settings, PointerSettings)
    network = PointerNetwork(len(numbers), settings).eval().requires_grad_(False)
    network.load_state_dict({name: torch.as_tensor(array) for name, array in weights.items()})
    bag = torch.tensor([[numbers.get(w, UNKNOWN_ID) for w in (*order, END)] for order in orders])
    in_turn = torch.arange(bag.shape[1]).expand_as(bag)
    return network(bag, bag >= 0, in_turn, mask_used).numpy()


def ranked_orders(study: VectorStudy) -> dict[str, float]:
    """Every order of the paper's example with its probability, the likeliest first."""

    def rank(weights: Weights) -> dict[str, float]:
        orders = list(permutations(BAG))
        totals = np.trace(_pointing(study, weights, orders, mask_used=True), axis1=1, axis2=2)
        return {" ".join(orders[n]): float(np.exp(totals[n])) for n in np.argsort(-totals)}

    # The end is a word of the bag, so the network also gives some chance to stopping too soon.
    chances = study.example(POINTER, "ranked-orders", {"bag": BAG}, rank)
    total = sum(chances.values())
    return {order: chance / total for order, chance in chances.items()}


@needs_vectors
def plot_example(study: VectorStudy) -> None:
    """Nishida and Nakayama's Figure 1: the likeliest orders of their five words."""
    ranked = list(ranked_orders(study).items())
    shown = [(n, *row) for n, row in enumerate(ranked, 1) if n <= 6 or row[0] in READINGS]
    colours = dict(zip(READINGS, (DECODER, ENCODER), strict=True))
    figure = new_figure(7, 0.3 * len(shown) + 1.1)
    panel = figure.subplots()
    bars = panel.barh(
        [f"{order}   ({place})" for place, order, _ in shown],
        [100 * chance for *_, chance in shown],
        color=[colours.get(order, GREY) for _, order, _ in shown],
    )
    panel.bar_label(bars, fmt="%.1f", padding=3)
    panel.invert_yaxis()
    tidy(panel, xlabel="Probability (%)", xmargin=0.2)
    show(
        figure,
        "example-orders",
        [{"order": order, "probability": chance} for order, chance in ranked],
        alt=f"Bars of the probabilities of the likeliest orders. The first is: {ranked[0][0]}",
        caption=f"The paper's Figure 1, from our network: the likeliest of {len(ranked)} orders, "
        "with their ranks. Green is the true sentence, and orange its grammatical but absurd "
        "twin. " + describe_vectors(study),
    )


@needs_vectors
def plot_attention(study: VectorStudy, sentence: str) -> None:
    """Where the trained network points at each step of a sentence."""
    if not (words := normalised(sentence).split()):
        raise InputError("the sentence has no words")

    def attend(weights: Weights) -> Any:
        return np.exp(_pointing(study, weights, [words], False)[0].astype(float)).round(3).tolist()

    chances = np.array(study.example(POINTER, "attention", {"words": words}, attend))
    bag, places = [*words, END], range(len(words) + 1)
    columns = sorted(places, key=bag.__getitem__)
    figure = new_figure(0.36 * len(bag) + 2.6, 0.3 * len(bag) + 1.3)
    panel = figure.subplots()
    image = panel.imshow(chances[:, columns], cmap="Blues", vmin=0, vmax=1, aspect="auto")
    right = np.argsort(columns)
    panel.scatter(right, places, 110, "none", marker="s", edgecolors=COLOURS["LSTM"])
    panel.set_xticks(places, [bag[n] for n in columns], rotation=60, ha="right", parse_math=False)
    panel.set_yticks(places, ["(start)", *words], parse_math=False)
    panel.set(xlabel="The bag", ylabel="The word just placed")
    figure.colorbar(image, label="Probability")
    show(
        figure,
        "attention",
        [
            {"step": step, "just_placed": before, "word": word, "probability": chances[step, n]}
            for step, before in enumerate(["(start)", *words])
            for n, word in enumerate(bag)
        ],
        alt="A heat map of how strongly the network points at each word of the bag, at each step.",
        caption=f"{if_tiny(study.experiment)}Equation 7 at each step, as the network is fed the "
        "true sentence. Squares mark the right next word. Used words are not masked. "
        + describe_vectors(study),
        is_diagram=True,
    )


def plot_architecture() -> None:
    """Nishida and Nakayama's Figure 2: a diagram of the network."""
    figure = new_figure(phones.WIDTH, 3.9)
    axes, truth = figure.subplots(), READINGS[0].split()

    def box(x: float, y: float, text: str, colour: str = "none", size: int = 10) -> Any:
        frame = {
            "boxstyle": "round,pad=0.3",
            "facecolor": colour,
            "edgecolor": "none",
            "alpha": 0.4,
        }
        return axes.text(x, y, text, ha="center", va="center", bbox=frame, size=size)

    def arrow(start: Any, end: Any, colour: str = GREY, width: float = 1) -> None:
        style = {"arrowstyle": "-|>", "color": colour, "lw": width, "patchA": start, "patchB": end}
        axes.annotate("", end.get_position(), start.get_position(), arrowprops=style)

    vectors = {word: box(i, 1, f"$e_{i + 1}$", ENCODER, 15) for i, word in enumerate(BAG)}
    for i, word in enumerate(BAG):
        arrow(box(i, 0, word), vectors[word])
    state = box(0, 3, "$d_0$", DECODER, 15)
    arrow(box(0, 4.1, "the sum of\nall five $e$"), state)
    for j, (previous, word) in enumerate(zip(["(start)", *truth], truth[:3], strict=False), 1):
        arrow(state, state := box(1.15 * j, 3, f"$d_{j}$", DECODER, 15))
        arrow(box(1.15 * j, 4.1, f"reads\n{previous}"), state)
        arrow(state, vectors[word], COLOURS["NGram"], 2.2)
    arrow(state, box(4.3, 3, "…"))
    axes.set(xlim=(-0.6, 4.5), ylim=(-0.3, 4.5))
    axes.axis("off")
    show(
        figure,
        "architecture",
        [],
        alt="A diagram: a chain of decoder states above five words. Arrows from the first three "
        "steps point at john, ate and fish.",
        caption="The network of the paper's Figure 2. Each word of the bag gets a vector, in "
        "orange. The decoder, in green, starts from their sum. At each step it points at one word, "
        "as the blue arrows show, and at the next step it reads that word.",
    )


def claims_as_orderer(experiment: Experiment) -> list[Claim]:
    evidence = [_above_chance(experiment, task) for task in TASKS]
    by_ngram = leads(experiment, System(Pointer()), NGRAM, "test")
    other = {"against the n-gram model, which the paper does not try": by_ngram}
    text = "The network learns to order words"
    return [Claim("N9", text, "pointer", evidence, "against chance", other)]


def _above_chance(experiment: Experiment, task: str) -> Evidence:
    system, gold = System(Pointer()), experiment.sentences("test", task)
    chance = bleu_statistics(experiment.sentences("test", task, "shuffled"), gold, "shuffled")
    bleu = Measure.bleu(experiment, task)
    gap = contrast(bleu_of, [bleu.runs(system, "test")], [Runs(chance)])
    what = f"{system.name} − the shuffled input, {TASK_NAMES[task]}"
    return above_zero(what, bleu.describe(system, NGRAM, "test"), gap)
