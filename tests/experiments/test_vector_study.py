import gzip
import shutil
from dataclasses import replace

import numpy as np
import pytest
from conftest import assert_refused, toy_sentences
from safetensors.numpy import save_file

import wordorder
from wordorder.corpora.english import READERS
from wordorder.corpora.tagged import tagging_folds
from wordorder.embeddings.methods import Learned
from wordorder.embeddings.settings import SQUARED_PENALTY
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
    ranked_orders,
    tagging_table,
    with_penalty,
)
from wordorder.experiments.book import cards, vector_cards
from wordorder.experiments.nishida import text as vector_text, tuning
from wordorder.experiments.nishida.accuracy import accuracy, asked, outcomes, questions, statistics
from wordorder.experiments.nishida.methods import GLOVE, TRAINED_ON, UNPENALISED, epochs_of
from wordorder.experiments.nishida.more_text import plot_lead_by_text
from wordorder.experiments.nishida.penalty import distance_moved, movement_table, plot_movement
from wordorder.experiments.report.display import Table
from wordorder.experiments.runs.profiles import PROFILES
from wordorder.experiments.runs.scores import Score, published
from wordorder.metrics.intervals import Difference
from wordorder.text.cache import cache_folder


@pytest.fixture
def study(own_results):
    return VectorStudy("tiny")


def test_the_published_tables_are_whole(raw_data, no_computing):
    study = VectorStudy("open")
    for table, cells in ((tagging_table(study), 7), (analogy_table(study), 6)):
        assert sum(bool(published(cell)) for cell in table.scores) == cells
        *trained, floor = (row[0] for row in table.rows.values())
        assert floor.system == RANDOM.name
        assert all(cell.value > floor.value >= floor.low >= 0 for cell in trained)


def test_the_books_settings_are_those_that_its_tuning_chose(raw_data, no_computing):
    study = VectorStudy("open")
    chosen = {m.name: tuning.tune(study.smaller, m).choice.changes for m in tuning.TUNED}
    assert study.profile.chosen == chosen
    assert chosen[POINTER.name]["squared_penalty"] == SQUARED_PENALTY


def test_the_orders_of_the_papers_example_share_all_the_probability(raw_data, no_computing):
    chances = ranked_orders(VectorStudy("open"))
    assert (len(chances), sum(chances.values())) == (120, pytest.approx(1))


def test_the_studys_figures_are_those_of_the_public_functions(study):
    vectors = study.vectors(study.open(SGNS, 0).subject)
    total = wordorder.evaluate_analogy(vectors)["total"]
    both = (
        statistics(study, SGNS, "analogy", split).sum(axis=(0, 1)) for split in ("valid", "test")
    )
    assert sum(both).tolist() == [total.correct, total.answerable]
    assert total.correct
    assert len(outcomes(study, SGNS, 0)) == len(questions()) == 19_544
    assert 50 < accuracy(study, SGNS, "pos").value < 100


def test_the_pointer_network_starts_from_the_tables_sgns_vectors(study):
    frozen = replace(study.settings(POINTER).schedule, rate=1e-12)
    method = replace(POINTER, changes={"schedule": frozen})
    ours, theirs = (study.smaller.open(m, 0).subject["embedding"] for m in (method, SGNS))
    assert np.allclose(ours, theirs, atol=1e-6)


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


def test_no_answer_of_the_test_is_asked_for_in_development():
    valid, test = (
        {" ".join(questions()[n].words[2:]).lower() for n in asked(split)}
        for split in ("valid", "test")
    )
    assert not valid & test
    assert 0.25 < len(valid) / len(valid | test) < 0.4
    assert len({questions()[n].type for n in asked("test")}) == 14


def test_what_tuning_chose_reaches_a_methods_variants():
    methods = PROFILES["paper"].vectors.methods
    chosen = {"Pointer": {"epochs": 4, "squared_penalty": 0.3}, "SGNS": {"epochs": 20}}
    ours, printed, free, longer = (
        m.settings(methods, 0, chosen) for m in (POINTER, with_penalty(1), UNPENALISED, TRAINED_ON)
    )
    assert (epochs_of(ours), ours.penalty, ours.squared_penalty) == (4, 0, 0.3)
    assert (epochs_of(printed), printed.penalty, printed.squared_penalty) == (4, 1, 0)
    assert (free.sgns_start, free.squared_penalty, epochs_of(longer)) == (True, 0, 24)


@pytest.mark.parametrize(
    ("by_epochs", "chosen", "levelled"),
    [({5: 90, 10: 90.05, 20: 89}, 5, True), ({5: 90, 10: 91, 20: 92, 40: 93}, 40, False)],
)
def test_tuning_sees_only_development_data_and_stops_when_it_levels_off(
    study, monkeypatch, by_epochs, chosen, levelled
):
    def scripted(study, method, test, split):
        assert split == "valid"
        tagging = by_epochs[method.changes["epochs"]] - (method.changes["x_max"] != 10)
        return np.array([[[100 * tagging if test == "pos" else 0, 10_000]]])

    monkeypatch.setattr(tuning, "statistics", scripted)
    study.profile = replace(study.profile, doublings=3)
    found = tuning.tune(study, GLOVE)
    assert found.choice.changes == {"epochs": chosen, "x_max": 10}
    assert ([t.changes["epochs"] for t in found.curve], found.has_levelled_off) == (
        list(by_epochs),
        levelled,
    )


def test_the_printed_penalty_holds_vectors_that_the_authors_lets_move(study, capsys):
    part = study.smaller
    strong, light, free = (
        distance_moved(part, m) for m in (POINTER.but("", squared_penalty=1), POINTER, UNPENALISED)
    )
    assert distance_moved(part, with_penalty(1)) < strong < light < free
    assert movement_table(part, [POINTER]).scores[0].value == light
    assert [row[-1][:6] for row in tuning.trial_table(part, [SGNS]).rows].count("chosen") == 1
    plot_movement(part)
    tuning.plot_development(part, [SGNS])
    plot_lead_by_text(study, [SGNS])
    assert capsys.readouterr().out.count("Data (CSV)") == 3


def test_shipped_vectors_open_by_name_and_give_the_studys_answers(study, clone, cli):
    entries = vector_cards.entries(study)
    cards.write_models(study.experiment, entries, clone / "models")
    assert "ssg-vectors (SSG)" in cli("models").out
    ours, theirs = (
        wordorder.load_vectors("sgns-vectors"),
        study.vectors(study.open(SGNS, 0).subject),
    )
    assert (ours.words, ours.matrix.tolist()) == (theirs.words, theirs.matrix.tolist())
    steps = 127 * ours.matrix / abs(ours.matrix).max(axis=1, keepdims=True)
    assert np.allclose(steps, steps.round(), atol=1e-3)
    assert not list(vector_cards.wrong_answers(study))
    assert cli("evaluate", "analogy", "ssg-vectors").status == 0
    assert_refused(cli("order", "-m", "pointer-vectors", stdin="a b"), "word vectors")
    (clone / "models/ssg-vectors" / entries["ssg-vectors"].file).write_bytes(b"damaged")
    assert_refused(cli("evaluate", "analogy", "ssg-vectors"), "git checkout")


def test_vectors_that_the_first_release_cached_still_open(study):
    folder, _ = study.experiment.trainer.trained(study.job(RANDOM, 3))
    expected = study.open(RANDOM, 3).subject
    for file in [*folder.glob("*.safetensors"), folder / "model.json"]:
        file.unlink()
    save_file(dict(expected), folder / "weights.safetensors")
    found = study.vectors(study.open(RANDOM, 3).subject)
    assert found.matrix.tolist() == study.vectors(expected).matrix.tolist()


@pytest.mark.parametrize(
    ("low", "high", "verdict"), [(1, 2, "holds"), (0, 2, "is inconclusive"), (-2, -1, "fails")]
)
def test_a_claim_needs_an_interval_clear_of_zero(low, high, verdict):
    assert describe_claim(Difference(low, low, high, 1)).startswith(f"**{verdict}**")


def test_tagging_shows_hundredths_and_labels_the_papers_figure():
    cell = Score("nishida-1", "SSG", "", "nltk-treebank", "test", 1, "pos", 93, 92.514, 93.5)
    html = Table("", ["", ""], {("SSG",): [cell]})._repr_html_()
    assert all(text in html for text in ("93.00", "92.51 to 93.50", ">Paper</th>", ">96.94</td>"))


def test_retrained_sgns_vectors_replace_their_results_and_what_started_from_them(
    study, monkeypatch
):
    def learn(text, settings, checkpoint, device, start):
        return Learned(
            {"embedding": np.full(1, next(luck), "f") if start is None else start + 10}, []
        )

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
