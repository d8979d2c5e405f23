import gzip
import shutil
from dataclasses import replace

import numpy as np
import pytest
from conftest import toy_sentences

import wordorder
from wordorder.corpora.english import READERS
from wordorder.corpora.tagged import tagging_folds
from wordorder.embeddings.methods import Learned
from wordorder.embeddings.text import normalised
from wordorder.experiments import (
    POINTER,
    RANDOM,
    SGNS,
    Data,
    VectorStudy,
    analogy_table,
    describe_claim,
    neighbour_table,
    tagging_table,
    with_penalty,
)
from wordorder.experiments.nishida import text as vector_text
from wordorder.experiments.nishida.accuracy import accuracy, outcomes, questions, statistics
from wordorder.experiments.report.display import Table
from wordorder.experiments.runs.profiles import PROFILES
from wordorder.experiments.runs.scores import Score, published
from wordorder.metrics.intervals import Difference, difference, estimate, percentage
from wordorder.text.files import cache_folder


@pytest.fixture
def study(own_results):
    return VectorStudy("tiny")


def test_the_published_tables_are_whole(raw_data, no_computing):
    study = VectorStudy("open")
    for table, cells in ((tagging_table(study), 7), (analogy_table(study), 6)):
        assert sum(bool(published(cell)) for cell in table.scores) == cells
        *trained, floor = (row[0] for row in table.rows.values())
        assert floor.system == RANDOM.name
        assert all(cell.value > floor.value for cell in trained)


def test_the_studys_figures_are_those_of_the_public_functions(study):
    vectors = study.vectors(study._open(SGNS, 0).subject)
    total = wordorder.evaluate_analogy(vectors)["total"]
    assert statistics(study, SGNS, "analogy").sum(axis=(0, 1)).tolist() == [
        total.correct,
        total.answerable,
    ]
    assert total.correct
    assert len(outcomes(study, SGNS, 0)) == len(questions()) == 19_544
    assert 50 < accuracy(study, SGNS, "pos").value < 100


def test_the_pointer_network_starts_from_the_tables_sgns_vectors(study):
    frozen = replace(study.settings(POINTER).schedule, rate=1e-12)
    method = replace(POINTER, changes={"schedule": frozen})
    ours, theirs = (study.smaller._open(m, 0).subject["embedding"] for m in (method, SGNS))
    assert np.allclose(ours, theirs, atol=1e-6)
    assert study.recipe(with_penalty(1), 0) == study.recipe(POINTER, 0)


def test_no_sentence_of_the_tagging_test_is_learned_from(raw_data, monkeypatch):
    tested = " ".join(word for word, _ in tagging_folds()[3].test[0])
    monkeypatch.setattr(vector_text, "read_english", lambda _: [tested, "Another 1 ."])
    text = vector_text.VectorText(replace(PROFILES["open"].vectors, corpora=("brown",)))
    assert tested != normalised(tested)
    assert list(text._english()) == [["another", "7", "."]]


def test_browns_doubled_marks_are_single():
    assert list(READERS["brown"]("Why/wrb ?/. ?/. 1/2/cd")) == ["Why ? 1/2"]


def test_the_paper_profile_reads_the_users_compressed_text(tmp_path):
    with gzip.open(file := tmp_path / "wiki.gz", "wt") as stream:
        stream.write("\n".join(toy_sentences(50)))
    study = VectorStudy("paper", data=Data(source=str(tmp_path), wikipedia=str(file)))
    assert study.text.report()["sentences"] == 50
    assert study.smaller.text.report()["sentences"] == 10
    assert "NLTK" not in study.text.description
    assert not VectorStudy("open", data=Data(wikipedia=str(file))).experiment.is_published


def test_without_wikipedia_the_paper_profile_shows_not_run(raw_data):
    table = tagging_table(VectorStudy("paper"))
    assert "wikipedia names no file" in table.caption
    assert [score.value for score in table.scores] == [None] * 8


def test_intervals_cover_the_luck_of_training():
    lucky, unlucky = (np.tile([right, 10], (500, 1)) for right in (9, 7))
    runs = np.stack([lucky, unlucky])
    assert estimate(percentage, lucky) == wordorder.Estimate(90, 90, 90)
    assert estimate(percentage, runs) == wordorder.Estimate(80, 70, 90)
    gap = difference(percentage, runs, np.stack([unlucky, unlucky]))
    assert (gap.value, gap.low, gap.high) == (10, 0, 20)


@pytest.mark.parametrize(
    ("low", "high", "verdict"), [(1, 2, "holds"), (0, 2, "is inconclusive"), (-2, -1, "fails")]
)
def test_a_claim_needs_an_interval_clear_of_zero(low, high, verdict):
    assert describe_claim(Difference(low, low, high, 1)).startswith(f"**{verdict}**")


def test_tagging_shows_hundredths_and_labels_the_papers_figure():
    cell = Score("nishida-1", "SSG", "", "nltk-treebank", "test", 1, "pos", 93, 92.514, 93.5)
    html = Table("", ["", ""], {("SSG",): [cell]})._repr_html_()
    assert all(text in html for text in ("93.00", "92.51 to 93.50", "Paper 96.94"))


def test_retrained_sgns_vectors_replace_their_results_and_what_started_from_them(
    study, monkeypatch
):
    def learn(text, settings, checkpoint, device, start):
        return Learned({"embedding": np.full(1, next(luck)) if start is None else start + 10}, [])

    def value(method, step="value"):
        return study.measure(method, 7, step, {}, lambda weights: weights["embedding"].item())

    luck = iter([1, 2])
    monkeypatch.setattr("wordorder.experiments.nishida.study.learn", learn)
    assert (value(SGNS), value(POINTER)) == (1, 11)
    shutil.rmtree(cache_folder() / "models" / study.recipe(SGNS, 7).key)
    assert (value(SGNS), value(SGNS, "another"), value(SGNS), value(POINTER)) == (1, 2, 2, 12)
    assert study.training(POINTER, 7).weights.keys() == {
        study.recipe(m, 7).key for m in (SGNS, POINTER)
    }


def test_under_quick_tiny_vectors_answer_what_the_record_cannot(own_results):
    published = ["ate", "walking", "quickly", "larger", "children", "france", "tuesday", "his"]
    for words, is_tiny in ((published, False), (["war"], True)):
        table = neighbour_table(VectorStudy(), [SGNS], words)
        assert table.caption.startswith("These models are tiny") == is_tiny
