import itertools
import logging
import shutil
from dataclasses import dataclass, replace

import pytest
from conftest import record_of, toy_sentences

import wordorder
from wordorder.experiments import GPT2, Experiment, NGram, System, bleu_table, default_search
from wordorder.experiments.report.origins import CHECKED, COMPUTED, DIFFERS, READ
from wordorder.experiments.runs import constants, ledger
from wordorder.experiments.runs.data import Data
from wordorder.experiments.runs.models import LSTM, ZGen
from wordorder.experiments.runs.parts import in_parts
from wordorder.experiments.runs.store import Result, Store, Used, write_result
from wordorder.experiments.runs.training import Ready
from wordorder.systems.parallel.portable import Choice
from wordorder.systems.saved import ngram
from wordorder.text.bags import parse_all
from wordorder.text.cache import cache_folder
from wordorder.text.keys import Recipe, parameters_of
from wordorder.text.settings import added


def test_a_key_depends_on_the_whole_recipe():
    recipe = Recipe("step", 1, {"a": 1, "b": 2}, ("data",))
    changes = [{"step": "other"}, {"version": 2}, {"parameters": {"a": 2, "b": 2}}, {"after": ()}]
    assert len({recipe.key, *(replace(recipe, **change).key for change in changes)}) == 5
    assert replace(recipe, parameters={"b": 2, "a": 1}).key == recipe.key


def test_a_new_setting_enters_a_key_only_once_it_is_changed():
    @dataclass
    class Part:
        new: int = added(0)

    @dataclass
    class Settings:
        part: Part
        old: int = 1

    assert parameters_of(Settings(Part())) == {"part": {}, "old": 1}
    assert parameters_of(Settings(Part(2))) == {"part": {"new": 2}, "old": 1}


def test_the_constants_of_a_result_are_in_its_key(raw_data, monkeypatch):
    def keys():
        experiment = Experiment("open")
        systems = default_search(NGram()), System(NGram()), System(GPT2), System(ZGen())
        return [experiment.step(s.model, "words", "order", s.search).key for s in systems]

    assert constants.changes_to(*constants.PARTS) == {}
    before = keys()
    for name, value, changed in [
        ("search.future.TEMPERATURE", 0.7, [0]),
        ("lm.transformer.causal.OPENING", "!", [2]),
        ("syntax.parser.BEAM", 8, [3]),
        ("experiments.runs.constants.PARTS", constants.PARTS | {"search": (2, {})}, [0, 1, 2, 3]),
    ]:
        with monkeypatch.context() as patch:
            patch.setattr(f"wordorder.{name}", value)
            assert [n for n, key in enumerate(keys()) if key != before[n]] == changed


def test_the_record_comes_first_unless_its_weights_are_others(tmp_path):
    recipe, store = Recipe("step", 1, {}, ()), Store(tmp_path / "cache", record=tmp_path / "record")
    for home, value in (("record", "old"), ("cache", "new")):
        path = tmp_path / home / "model" / f"{recipe.key}.json"
        write_result(path, recipe, Result.of(lambda: value, {"model": value}))
    assert store.get("model", recipe).value == "old"
    store.weights["model"] = "new"
    assert store.get("model", recipe).value == "new"
    store.weights["model"] = "newer"
    assert store.get("model", recipe) is None
    assert len(list(tmp_path.glob("*/model/*"))) == 2


@dataclass(frozen=True)
class Fickle(NGram):
    """Every training gives other weights, as a network's does."""

    trainings = itertools.count(1)

    def train(self, experiment, task, folder):
        text = experiment.corpus.cut_to(100 + next(self.trainings)).training_text(task)
        return {"ngrams": ngram.train(text, folder, self.order)}


@pytest.mark.filterwarnings("ignore:most words")
def test_recompute_trains_again_once(own_results):
    def weights(experiment):
        return [experiment.decoding(System(Fickle(6), k), "words", "valid").weights for k in (1, 2)]

    first, same, again = (weights(Experiment("tiny", redo)) for redo in (False, False, True))
    assert first == same
    assert again[0] == again[1] != first[0]


@pytest.mark.filterwarnings("ignore:most words")
def test_a_table_never_mixes_trainings_and_the_record_stays(clone, own_results):
    before, experiment = record_of(clone), Experiment("open").with_less_data(240)
    for task in ("words", "bnps"):
        shutil.rmtree(experiment.decoder.job(Fickle(), task).folder, ignore_errors=True)
    published = bleu_table(experiment, "t", "", [System(Fickle())], "test").scores[0]
    both = [System(Fickle(), k) for k in (64, 2)]
    for run in (experiment, Experiment("open").with_less_data(240)):
        table = bleu_table(run, "t", "", both, "test")
        assert set(table.origins.values()) == {COMPUTED}
        assert table.scores[0].value != published.value
    assert (
        bleu_table(Experiment("open").with_less_data(240), "t", "", both[:1], "test").scores[0]
        == published
    )
    assert record_of(clone) == before
    for task in ("words", "bnps"):
        shutil.rmtree(experiment.decoder.job(Fickle(), task).folder)


def test_a_new_beam_uses_the_shipped_model(clone, own_results, monkeypatch):
    monkeypatch.delattr("wordorder.systems.saved.lstm.train")
    before, sample = record_of(clone), Experiment("open").on_at_most(20)
    new, old = (sample.decoding(System(LSTM(), k), "words", "valid") for k in (2, 10))
    assert new.weights == old.weights
    assert record_of(clone) == before


def test_a_sample_of_stored_orders_is_what_ordering_the_sample_gives(own_results):
    stored, fresh = Experiment("open"), Experiment("open", recompute=True)
    decodings = (e.sample.decoding(System(NGram(), 10), "bnps", "valid") for e in (stored, fresh))
    with ledger.kept() as account:
        assert next(decodings).value == next(decodings).value
    assert [used.is_published for used in account.of_type(Used)] == [True, False, False]


def test_a_stopped_decoding_resumes(toy):
    class Failing:
        asked = 0

        def order(self, bags, options):
            self.asked += 1
            if self.asked == 3:
                raise KeyboardInterrupt
            return toy.order(bags, options)

    bags, ready = parse_all(toy_sentences(7)), Ready(Failing(), {})
    arguments = ready, Choice(), bags, wordorder.Options(), "stopped", 2
    with pytest.raises(KeyboardInterrupt):
        in_parts(*arguments)
    orders = in_parts(*arguments).value["orders"]
    assert orders == [result.indices for result in wordorder.order_many(bags, toy)]
    assert ready.subject.asked == 4 + 1


def test_long_work_is_announced_with_its_time(own_results, monkeypatch, caplog):
    def stop(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(ZGen, "train", stop)
    monkeypatch.setattr("wordorder.experiments.runs.decoding.in_parts", stop)
    for model in (ZGen(), LSTM()):
        with pytest.raises(KeyboardInterrupt), caplog.at_level(logging.WARNING):
            Experiment("open").decoding(System(model, 1000), "words", "test")
    training, ordering = caplog.messages
    assert training == "Training ZGen for Words. That takes about 39 minutes."
    assert ordering.startswith("Ordering 980 sentences with LSTM-1000. That takes about")


def test_quick_shows_the_books_cells_and_checks_those_that_it_can(own_results):
    systems = [System(ZGen()), System(NGram()), System(LSTM())]
    quick, book = (bleu_table(Experiment(p), "t", "", systems, "test") for p in ("quick", "open"))
    assert quick.scores == book.scores
    assert [quick.origins[cell] for cell in quick.scores[::2]] == [READ, CHECKED, CHECKED]
    assert set(book.origins.values()) == {READ}
    assert "Cells marked ✓ were read" in repr(quick)
    assert "tiny" not in quick.caption


def test_the_live_check_notices_other_outputs(own_results, monkeypatch):
    monkeypatch.setattr("wordorder.systems.orderers.beam.indices_of", lambda o, _: [*range(len(o))])
    table = bleu_table(Experiment(), "t", "", [System(NGram())], "test")
    assert set(table.origins.values()) == {DIFFERS}


def test_quick_draws_a_table_that_lacks_a_cell_on_a_sample(own_results):
    experiment, systems = Experiment(), [System(NGram(), 64), System(NGram(), 3)]
    table = bleu_table(experiment, "t", "", systems, "valid")
    assert {(cell.table, cell.sentences) for cell in table.scores} == {("t-sample", 50)}
    assert [table.origins[cell] for cell in table.scores[::2]] == [CHECKED, COMPUTED]
    assert experiment.bleu(systems[1], "words", "valid").value == table.scores[2].value
    assert bleu_table(experiment, "t", "", systems[:1], "valid").scores[0].sentences == 1013


def test_a_new_beam_trains_no_lstm_and_keeps_the_widest_cells(own_results, monkeypatch):
    monkeypatch.delattr("wordorder.systems.saved.lstm.train")
    systems = [System(LSTM(extra=True), 512), System(LSTM(), 2), System(LSTM(extra=True), 2)]
    table = bleu_table(Experiment(), "t", "", systems, "valid")
    assert [table.origins[cell] for cell in table.scores] == [CHECKED] * 2 + [COMPUTED] * 4


@pytest.mark.filterwarnings("ignore::wordorder.WordOrderWarning")
def test_quick_on_other_data_is_tiny_and_says_so(own_results, tmp_path):
    (tmp_path / "all.txt").write_text("\n".join(toy_sentences(200)))
    table = bleu_table(Experiment(data=Data(str(tmp_path))), "t", "", [System(NGram())], "test")
    assert table.caption.startswith("These models are tiny")
    assert not Experiment(data=Data("open-wsj")).profile.is_tiny
    assert (cache_folder() / "results/quick/scores.csv").exists()
