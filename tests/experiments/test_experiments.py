import re
from dataclasses import replace

import numpy as np
import pytest
from conftest import ROOT

import wordorder
from wordorder.experiments import (
    GPT2,
    Experiment,
    NGram,
    ShortBags,
    System,
    beam_list,
    default_search,
    leaderboard,
    outcomes,
    sentence_box,
    table_1,
    table_2,
    table_3,
)
from wordorder.experiments.report.display import Listing, Table
from wordorder.experiments.runs.combination import WEIGHTS
from wordorder.experiments.runs.scores import Score, published, read_scores, record_scores


def test_less_data_changes_only_the_training_split(raw_data):
    whole = Experiment("tiny")
    small = whole.with_less_data(240)
    assert small.corpus.sentences("train", "bnps") == whole.corpus.sentences("train", "bnps")[:240]
    assert small.sentences("test", "bnps", "shuffled") == whole.sentences(
        "test", "bnps", "shuffled"
    )
    assert len(small.parsing.training_trees("bnps")) == len(small.parsing.gold) == 240


def test_the_readme_quotes_the_published_scores():
    scores = [score for score in read_scores(ROOT / "results/open/scores.csv") if score.value]
    whole = [s for s in scores if s.table in ("schmaltz-1", "leaderboard")]
    table = {(s.system, s.task): f"{s.value:.1f}" for s in whole}
    rows = re.findall(
        r"\| (\w+-\d+[^|]*) \| ([\d.]+) \| ([\d.]+) \|", (ROOT / "README.md").read_text()
    )
    assert rows
    assert rows == [(name, table[name, "words"], table[name, "bnps"]) for name, _, _ in rows]


def test_the_readme_quotes_the_published_accuracies():
    value = {(s.table, s.system): s.value for s in read_scores(ROOT / "results/open/scores.csv")}
    readme = (ROOT / "README.md").read_text()
    rows = re.findall(r"\| ([^|]+) \| ([\d.]+)% \| ([\d.]+)% \|", readme)
    assert rows
    for name, *quoted in rows:
        assert quoted == [f"{value[table, name]:.1f}" for table in ("nishida-1", "nishida-2")]


def test_tables_keep_names_as_text_and_show_missing_cells(tmp_path):
    missing = Score("t", '<script>, "a"', "words", "c", "test", 1, "bleu", None)
    html = Table("a & b", ["<h>", "x"], {(missing.system,): [missing]})._repr_html_()
    assert "<script>" not in html
    assert "&lt;script&gt;" in html
    assert "not run" in html
    assert "<b" not in Listing("<b>", ["<b>"], [["<b>"]])._repr_html_()
    record_scores(tmp_path / "scores.csv", [missing])
    assert read_scores(tmp_path / "scores.csv") == [missing]


def test_system_names():
    assert System(NGram(), 10, future="none").name == "NGram-10 (no g)"


@pytest.mark.parametrize("beams", ["[1, 10]", "1,10", [10, 1], (1, 10)])
def test_beams_however_papermill_passes_them(beams):
    assert beam_list(beams) == [1, 10]
    assert beam_list(10) == beam_list("10") == [10]
    with pytest.raises(wordorder.InputError):
        beam_list("wide")


@pytest.mark.filterwarnings("ignore::wordorder.WordOrderWarning")
def test_a_combination_is_the_reranker_at_the_weight_that_validation_prefers(raw_data):
    experiment, task = Experiment("tiny"), "words"
    system = System(NGram(2), 5, paper=False, whole_beam=True, reranked_by=NGram(3))
    first, second = (experiment.model(model, task) for model in (NGram(2), NGram(3)))

    def bleu(weight, split):
        bags, orderer = (
            experiment.sentences(split, task, "shuffled"),
            wordorder.reranked(first, second, weight),
        )
        outputs = wordorder.order_many(bags, orderer, 5, future="unigram")
        return wordorder.bleu(outputs, experiment.sentences(split, task)).value

    weight = max(WEIGHTS, key=lambda weight: bleu(weight, "valid"))
    assert weight > 0
    assert experiment.bleu(system, task, "test").value == pytest.approx(bleu(weight, "test"))


def test_a_model_for_both_tasks_keeps_their_results_apart():
    steps = (Experiment("open").step(GPT2, task, "order", {}) for task in ("words", "bnps"))
    assert next(steps).key != next(steps).key


def test_the_later_chapters_redraw_without_a_model(raw_data, no_computing):
    experiment = Experiment("open")
    for task in ("words", "bnps"):
        assert leaderboard(experiment, task).scores
        kinds = outcomes(experiment.sample, default_search(NGram()), task)
        assert (sum(kinds.values()) == 1).all()
        short = ShortBags(experiment, task)
        for system in (System(NGram(), 512), default_search(NGram(), 512)):
            found = np.array(experiment.decoding(system, task, "valid").value["scores"])
            assert (found[short.lines] <= short.optima(system)["scores"]).all()


def test_fiction_is_a_few_hundred_shuffled_sentences(raw_data):
    gold, shuffled = (
        Experiment("open").sentences("fiction", "words", k) for k in ("gold", "shuffled")
    )
    assert len(gold) == 300
    assert gold != shuffled
    assert list(map(sorted, gold)) == list(map(sorted, shuffled))


def test_the_text_box_orders_ordinary_text_and_keeps_it_as_text(toy_folder):
    box = sentence_box("slept The dog.", str(toy_folder))
    words, _, _, button, result = box.children
    for typed, shown in {
        "dog the slept.": "the dog slept.",
        "<sonp> a dog <eonp> slept <i>": "&lt;i&gt;",
        " ": "type some words",
    }.items():
        words.value = typed
        button.click()
        assert shown in result.value


def test_the_published_tables_are_whole(own_results, no_computing):
    whole = Experiment("open")
    cells = [*table_1(whole).scores, *table_2(whole).scores, *table_3(whole).scores]
    assert {(cell.split, cell.sentences) for cell in cells} == {("valid", 1013), ("test", 980)}
    assert sum(bool(published(cell)) for cell in cells) == 18 + 60 + 12
    assert all(cell.value for cell in cells)


def test_a_timing_includes_any_reranker(raw_data, monkeypatch):
    experiment, asked = Experiment("tiny"), []
    system = System(NGram(2), 3, paper=False, whole_beam=True, reranked_by=NGram(3))
    second = experiment.decoder.open(NGram(3), "words", "cpu").subject
    monkeypatch.setattr(second, "score", lambda beam: asked.append(beam) or [0] * len(beam))
    experiment.cpu_timing(replace(system, reranked_by=None), "words")
    assert not asked
    assert experiment.cpu_timing(system, "words").value == len(asked)
