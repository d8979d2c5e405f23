"""A picture of the reference search's beams on one short sentence."""

from wordorder.errors import ModelError
from wordorder.experiments.plots import COLOURS, GREY, new_figure, show
from wordorder.search.reference import beam_search, g
from wordorder.systems.beam_orderer import BeamOrderer, problem_for, settings_for
from wordorder.systems.orderer import Options, Orderer
from wordorder.text.bags import Sentence, parse, words_of


def plot_beams(sentence: Sentence, model: Orderer, beam: int = 3, future: str = "unigram") -> None:
    """A column for each beam and a box for each hypothesis, under the paper's search."""
    if not isinstance(model, BeamOrderer):
        raise ModelError("only a language model has beams to draw")
    bag = parse(sentence)
    encoded = list(map(model.model.encode, bag))
    problem = problem_for(model.model, encoded, future)
    beams = beam_search(model.model, problem, settings_for(Options(beam, paper=True)))
    texts = [" ".join(words_of([bag[encoded.index(phrase)]])) for phrase in problem.phrases]
    places = {b.y: (m, -k) for m, column in enumerate(beams) for k, b in enumerate(column)}
    best = beams[-1][0].y

    figure = new_figure(1.05 * len(beams), 0.7 * beam + 0.5)
    axes = figure.subplots()
    for hypothesis in (b for column in beams for b in column):
        y = hypothesis.y
        on_best = y == best[: len(y)]
        colour, width = (COLOURS["NGram"], 2) if on_best else (GREY, 0.8)
        label = f"{texts[y[-1]] if y else '(start)'}\n{hypothesis.s + g(hypothesis, problem):.1f}"
        box = {"boxstyle": "round", "facecolor": "white", "edgecolor": colour, "linewidth": width}
        axes.text(*places[y], label, ha="center", va="center", bbox=box, parse_math=False)
        if y:
            axes.plot(*zip(places[y[:-1]], places[y], strict=True), color=colour, lw=width)
    axes.set(xlim=(-0.5, len(beams) - 0.5), ylim=(0.5 - beam, 0.5), yticks=[], frame_on=False)
    axes.set_xticks(range(len(beams)), [f"$B_{{{m}}}$" for m in range(len(beams))])
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    cost = "no future cost" if future == "none" else f"the {future} future cost"
    show(
        figure,
        f"Beams of size {beam} with {cost}. A box gives the last word placed and f + g; a line "
        "leads to its parent. The path to the best full order is thick and blue.",
    )
