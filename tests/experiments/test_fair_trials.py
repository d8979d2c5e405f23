from dataclasses import replace

import pytest

from wordorder.corpora.overlap import Seen
from wordorder.experiments import LSTM, Experiment, NGram, System, ZGen
from wordorder.experiments.book import cards
from wordorder.experiments.report.comparisons import leads
from wordorder.experiments.report.seeds import seeds_of
from wordorder.experiments.schmaltz.little_data import ON_CHAINS, claims, on_subset, subset_table
from wordorder.experiments.schmaltz.table1 import new_sentence_table, overlap_table
from wordorder.syntax.settings import SyntaxSettings
from wordorder.systems.saved import syntax
from wordorder.systems.saved.folder import read_manifest

pytestmark = pytest.mark.filterwarnings("ignore::wordorder.WordOrderWarning")


@pytest.fixture
def small(own_results):
    tiny = Experiment("tiny")
    return tiny.variant(tiny.corpus.cut_to(80), sentences=10)


@pytest.mark.parametrize(
    ("sentence", "kind"),
    [
        ("up 3 % .", "exact_copies"),
        ("up 4.5 % .", "near_copies"),
        ("a b c d e f g h x", "near_copies"),
        ("a b c d e f g h x y", "new"),
        ("up", "new"),
    ],
)
def test_copies_and_near_copies(sentence, kind):
    assert (
        Seen([["up", "3", "%", "."], ["a", "b", "c", "d", "e", "f", "g", "h", "i"]]).kind_of(
            sentence.split()
        )
        == kind
    )


def test_the_overlap_is_what_a_separate_count_found(raw_data, no_computing):
    experiment = Experiment("open")
    assert [row[0].value for row in overlap_table(experiment).rows.values()] == [24, 21]
    words, _ = new_sentence_table(experiment, [System(NGram())]).scores
    assert words.value == pytest.approx(32.2, abs=0.15)


def test_an_lstm_stops_on_part_of_the_subset_that_the_others_learn_from(small):
    whole, parted, other = (
        on_subset(small, 60, number, model).corpus
        for number, model in ((0, ZGen()), (0, LSTM()), (1, ZGen()))
    )
    learned = whole.sentences("train", "bnps")
    assert len(learned) == 60
    assert parted.sentences("valid", "bnps") + parted.sentences("train", "bnps") == learned
    assert other.sentences("train", "bnps") != learned
    assert parted.sentences("test", "words") == small.corpus.sentences("test", "words")
    assert [list(tree.items) for tree in whole.syntax.trees("train")] == whole.sentences(
        "train", "words"
    )


def test_chains_hold_no_syntax_and_every_subset_counts(small, monkeypatch):
    train, learned = syntax.train, []
    monkeypatch.setattr(syntax, "train", lambda *a: (learned.extend(a[0]), train(*a))[1])
    on_subset(small, 20, 0, ZGen()).training(ON_CHAINS.model, "bnps")
    assert len(learned) == 20
    assert all(head == n - 1 for tree in learned for n, head in enumerate(tree.heads))
    (claim,) = claims(small)
    assert [len(evidence) for evidence in claim.readings.values()] == [2, 2, 2]
    strongest = replace(ON_CHAINS, model=replace(ON_CHAINS.model, chains=False))
    chains, trees, *_ = subset_table(small, [ON_CHAINS, strongest]).scores
    assert claim.evidence[0].ours == pytest.approx(chains.value - trees.value)


def test_a_verdict_takes_the_mean_of_the_seeds(small):
    run = small.variant(small.corpus, lstm_seeds=2)
    lstm, ngram = System(LSTM()), System(NGram())
    a, b = (run.bleu(seed, "words", "test").value for seed in seeds_of(run, lstm))
    (found,) = leads(run, lstm, ngram, "test", ["words"])
    assert a != b
    assert found.ours == pytest.approx((a + b) / 2 - run.bleu(ngram, "words", "test").value)
    assert "2 seeds" in found.data


def test_a_validated_linearizer_is_built_again_without_its_validation(small, tmp_path):
    run = small.variant(small.corpus, most_passes=3)
    assert len(run.training(ZGen(), "bnps").value["valid"]) == 3
    entry = cards._entry(run, System(ZGen()), "bnps")
    syntax.train(run.parsing.training_trees("bnps"), tmp_path, SyntaxSettings(**entry.settings))
    assert read_manifest(tmp_path).file == entry.file


def test_a_timing_is_the_median_of_warm_runs(small):
    run = small.variant(small.corpus, timed_runs=3)
    seconds = sorted(each.seconds for each in run.cpu_timings(System(NGram()), "words"))
    assert run.cpu_timing(System(NGram()), "words").seconds == seconds[1]
    assert len(list(run.store.folder.glob("ngram-*/time-64-*"))) == 4
