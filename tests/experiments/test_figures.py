import csv
import re
from base64 import b64decode

import nbformat
import pytest
from conftest import ROOT

import wordorder
from wordorder.experiments import (
    Experiment,
    Languages,
    NGram,
    System,
    ZGen,
    plot_gain_by_freedom,
    show_findings,
    step_through,
)
from wordorder.experiments.beyond.leaderboard import LEADERBOARD
from wordorder.experiments.report import phones
from wordorder.experiments.report.claims import Claim, above_zero
from wordorder.experiments.report.figures import LOOKS, as_png, legend_above, task_panels
from wordorder.experiments.report.notes import as_csv
from wordorder.experiments.runs.scores import read_scores
from wordorder.experiments.schmaltz.figure1 import OWN_COLOURS


def test_every_system_has_a_colour_and_a_marker_of_its_own():
    assert {system.model.name() for system in LEADERBOARD} <= LOOKS.keys()
    colours, markers = zip(*LOOKS.values(), strict=True)
    assert len({*colours, *OWN_COLOURS}) == len(LOOKS) + len(OWN_COLOURS)
    assert len(set(markers)) == len(LOOKS)


def test_a_figures_data_keeps_words_as_text_and_numbers_as_numbers():
    assert as_csv([{"word": "=1+1", "f": -0.5}]).split() == ["word,f", "'=1+1,-0.5"]


def test_the_data_under_figure_1a_is_the_published_scores():
    cells = nbformat.read(ROOT / "book/executed/figure1.ipynb", 4).cells
    html = "".join(o.data.get("text/html", "") for c in cells for o in c.get("outputs", []))
    encoded = re.search(r'figure-1a\.csv" href="[^,]*,([^"]*)', html)[1]
    rows = csv.DictReader(b64decode(encoded).decode().splitlines())
    scores = [s for s in read_scores(ROOT / "results/open/scores.csv") if s.table == "figure-1a"]
    assert {(r["system"], f"bleu_length_{r['words']}"): float(r["bleu"]) for r in rows} == {
        (s.system, s.metric): s.value for s in scores
    }


@pytest.mark.parametrize(
    "bag", [["the", "dog", "the", "cat", "saw", "."], ["a big dog", "slept", "."]]
)
def test_the_step_through_keeps_the_best_and_ends_where_the_search_does(toy, bag):
    slides = step_through(bag, toy, beam=2).listings
    for slide in slides:
        fates = [row[0] for row in slide.rows]
        assert fates == (["kept"] * 2 + ["dropped"] * len(fates))[: len(fates)]
    assert any(len(slide.rows) > 2 for slide in slides)
    found = wordorder.order(bag, toy, beam=2, paper=True)
    assert slides[-1].rows[0][1:3] == [str(found), f"{found.score:.1f}".replace("-", "−")]


def test_the_step_through_shows_markup_as_text(toy):
    html = step_through("the dog saw <b> .", toy)._repr_html_()
    assert "&lt;b&gt;" in html and "<b>" not in html


def test_figures_of_several_panels_can_have_one(raw_data, capsys):
    claim = Claim("S1", "It helps", "table1", [above_zero("", "", wordorder.Estimate(2, 1, 3))])
    show_findings({"A paper": [claim]}, "")
    strongest = System(ZGen(pos=True, lm=True, shared=True))
    plot_gain_by_freedom(Languages(Experiment("open")), strongest, [System(NGram())])
    shown = capsys.readouterr().out
    assert "A paper: holds 1." in shown and "minus each language model" in shown


@pytest.mark.parametrize(("name", "columns"), [("SSG", 2), ("ZGen-64+LM+POS (shared)", 1)])
def test_a_legend_fits_a_phone_in_as_many_columns_as_it_can(name, columns):
    figure, panels = task_panels("x", "y")
    for _ in range(4):
        panels["words"].plot([0, 1], label=name)
    legend_above(figure, 4)
    phones.make_narrow(figure)
    as_png(figure)
    (legend,) = figure.legends
    assert legend.get_window_extent().width < figure.bbox.width
    assert len({text.get_window_extent().x0 for text in legend.get_texts()}) == columns
