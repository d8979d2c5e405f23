import json
import shutil
from itertools import combinations, pairwise

import numpy as np
import pytest
from conftest import ROOT
from hypothesis import given, strategies as st
from tiny_transformers import save

import wordorder
from wordorder.experiments import Experiment, NGram
from wordorder.experiments.beyond.steps import Steps
from wordorder.search.span_moves import LONGEST, span_moves
from wordorder.systems import committee_file
from wordorder.systems.orderers.committee import Committee, Member
from wordorder.systems.saved.folder import read_manifest
from wordorder.text.cache import cache_folder

pytestmark = pytest.mark.filterwarnings("ignore::wordorder.WordOrderWarning")
STORED = ROOT / "tests/stored"
BAG = ". dog the saw old cat"


def swaps_of(x):
    return [x[:i] + x[j:k] + x[i:j] + x[k:] for i, j, k in combinations(range(len(x) + 1), 3)]


@given(st.integers(0, 8), st.integers(0, 99))
def test_moves_are_all_swaps_of_neighbouring_spans_in_order_of_their_pair_scores(n, seed):
    generator = np.random.default_rng(seed)
    A, x = generator.normal(size=(n + 1, n + 1)), generator.permutation(n).tolist()
    swaps = sorted(swaps_of(x), key=lambda o: -sum(A[pair] for pair in pairwise([-1, *o, -1])))
    assert list(span_moves(x, A)) == swaps


def test_a_move_in_a_long_line_is_of_limited_reach():
    n = LONGEST + 3
    moves = span_moves(range(n), np.zeros((n + 1, n + 1)))
    assert max(sum(place != item for place, item in enumerate(m)) for m in moves) == LONGEST


@pytest.fixture(scope="module")
def judges(toy, tmp_path_factory):
    gpt2 = f"hf:{save('gpt2', tmp_path_factory.mktemp('gpt2'))}"
    return [*map(wordorder.load_model, (STORED / "seq2seq-1", STORED / "bert-1", gpt2)), toy]


def test_the_pool_is_both_last_beams_ranked_by_the_weighted_sum(judges):
    members = list(map(Member, judges, (1, 0.5, 0.25, 2), (0.5, 0.25, 0, 0)))
    beams = (wordorder.order(BAG, m, k, n_best=k) for m, k in ((judges[0], 4), (judges[1], 2)))
    pool = {order.text for beam in beams for order in beam.n_best}
    scores = {s: sum(m.weight * wordorder.score(s, m.orderer) for m in members) for s in pool}
    found = wordorder.order(BAG, Committee(members), 8, n_best=8).n_best
    assert len(pool) > 4
    assert [order.text for order in found] == sorted(pool, key=scores.get, reverse=True)
    assert {order.text: order.score for order in found} == pytest.approx(scores, abs=1e-3)
    assert wordorder.check_model(Committee(members, moves=2), [BAG, "<sonp> a cat <eonp> ate", "a"])


def test_spans_are_moved_until_no_move_helps(judges, monkeypatch):
    monkeypatch.setattr("wordorder.systems.orderers.committee.ROUNDS", 50)
    members = [Member(judges[0], 0, 1), Member(judges[-1], 1, 0)]
    plain, moved = (wordorder.order(BAG, Committee(members, moves), 1) for moves in (0, 99))
    neighbours = list(map(" ".join, swaps_of(moved.text.split())))
    assert plain.score + 1 < moved.score >= max(wordorder.score_many(neighbours, judges[-1])) - 1e-6


def test_a_pretrained_judge_suggests_moves_and_they_never_lower_the_score(judges):
    members = [Member(judges[1], 0.1, 1), Member(judges[2], 1, 0)]
    plain, moved = (wordorder.order(BAG, Committee(members, moves), 1) for moves in (0, 8))
    assert moved.score > plain.score
    assert moved.score == pytest.approx(wordorder.score(moved.text, Committee(members)), abs=1e-3)


@pytest.fixture
def members_in_the_cache():
    for name in ("bert-1", "ngram-1", "committee-1"):
        shutil.copytree(STORED / name, cache_folder() / "models" / name, dirs_exist_ok=True)


def test_a_stored_committee_orders_as_its_members_say(members_in_the_cache):
    found = wordorder.order(". slept dog the", STORED / "committee-1", beam=8)
    each = json.loads((STORED / "expected.json").read_text())
    assert found.text == "the dog slept ."
    assert found.score == pytest.approx(each["bert-1"][1] + each["ngram-1"][1] / 2, abs=1e-3)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"file": "ngram-0.arpa"}, "needs the model ngram-1"),
        ({"model": "py:sys:exit"}, "needs the model py:sys:exit"),
        ({"model": "committee-1", "file": None}, "needs the model committee-1"),
        ({"share": 0}, "not the file of a committee"),
        ({"weight": "heavy"}, "not the file of a committee"),
    ],
)
def test_a_committee_takes_only_the_models_that_it_was_made_of(
    members_in_the_cache, tmp_path, changes, cause
):
    entry = committee_file.Entry("ngram-1", None, 1, 1)._replace(**changes)
    file = entry.file or read_manifest(STORED / entry.model.replace("py:sys:exit", "ngram-1")).file
    committee_file.save(tmp_path, [entry._replace(file=file)], moves=0)
    with pytest.raises(wordorder.ModelError, match=cause):
        wordorder.load_model(tmp_path)


def test_the_books_stored_pools_give_what_the_saved_committee_does(raw_data):
    experiment = Experiment("tiny")
    steps = Steps(experiment, "words", NGram(2), NGram(3), NGram(4))
    reranked, pooled, moved = steps.reranked(4), steps.pooled(4), steps.moved(4)
    bags, gold = (experiment.sentences("valid", "words", kind) for kind in ("shuffled", "gold"))
    stored = {s: experiment.decoding(s, "words", "valid").value for s in (reranked, pooled, moved)}
    for system in (reranked, pooled):
        assert any(seat.weight for seat in system.model.seats[1:])
        saved = experiment.model(system.model, "words")
        live = [order.score for order in wordorder.order_many(bags, saved, future="none")]
        assert stored[system]["scores"] == pytest.approx(live, abs=0.005)
        true = experiment.gold_scores(system.model, "words", "valid")
        assert true == pytest.approx(wordorder.score_many(gold, saved), abs=0.005)
    gains = np.subtract(stored[moved]["scores"], stored[reranked]["scores"])
    assert gains.min() > -0.005 and gains.max() > 1
    table = steps.table(("Reranked", reranked), {"Pooled": pooled, "Moved": moved})
    before, *after = (s.value for s in table.scores if s.metric == "bleu")
    gains = [s.value for s in table.scores if s.metric == "bleu_gain"]
    assert gains == pytest.approx(np.subtract(after, before))
