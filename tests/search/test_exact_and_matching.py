import itertools

import numpy as np
import pytest
from conftest import assert_refused
from hypothesis import given, settings, strategies as st
from scipy.optimize import linear_sum_assignment
from test_batched_search import MODELS
from test_search import item, problem

import wordorder
from wordorder.search import exact, matching, pairs
from wordorder.search.problem import Found, Settings
from wordorder.systems.orderers.beam import problem_of
from wordorder.text.bags import parse

pytestmark = pytest.mark.filterwarnings("ignore::wordorder.WordOrderWarning")


@settings(max_examples=60)
@given(st.lists(item, max_size=6), st.booleans())
def test_exact_search_equals_brute_force(toy, toy_with_markers, items, marked):
    model = toy_with_markers if marked else toy
    best = max(wordorder.score_many(itertools.permutations(items), model))
    result = wordorder.order(items, model, beam=1, future="none", exact=True)
    assert result.score == best == wordorder.score(result, model)


def test_exact_search_equals_brute_force_on_eight_items_from_nothing(toy):
    items = ["the", "big dog", "a", "cat", "saw", "ate", ".", "John"]
    best = max(wordorder.score_many(itertools.permutations(items), toy))
    assert (
        exact.search(toy.model, problem(toy, items), Settings(1, True, True), Found([], -1e9)).score
        == best
    )


@given(st.lists(item, max_size=12), st.integers(1, 200), st.booleans())
def test_no_beam_beats_exact_search(toy, items, beam, paper):
    best = wordorder.order(items, toy, beam=1, paper=paper, exact=True)
    assert best.score >= wordorder.order(items, toy, beam, paper=paper).score


@given(st.lists(item, max_size=6))
def test_the_bounds_lose_nothing_that_the_first_pass_missed(toy, monkeypatch, items):
    monkeypatch.setattr(exact, "FIRST_WIDTH", 1)
    best = max(wordorder.score_many(itertools.permutations(items), toy))
    assert wordorder.order(items, toy, beam=1, future="none", exact=True).score == best


def test_exact_search_stops_short_of_its_memory_limit(toy, monkeypatch):
    monkeypatch.setattr(exact, "MOST_WAYS", 2)
    with pytest.raises(wordorder.InputError, match="1 GiB"):
        exact.search(
            toy.model, problem(toy, [*"abc", "dog"]), Settings(1, True, True), Found([], -1e9)
        )


def test_exact_search_refuses_what_it_cannot_do(cli, toy_folder):
    flags, limit = ["order", "-m", toy_folder, "--exact"], exact.MAX_EXACT_ITEMS
    assert cli(*flags, stdin="the dog " * (limit // 2)).status == 0
    assert_refused(
        cli(*flags, stdin="a dog\n" + "dog " * (limit + 1)), "line 2", f"limit is {limit}"
    )
    assert_refused(cli(*flags, "--n-best", 2, stdin="a dog"), "n-best")
    with pytest.raises(wordorder.InputError, match="n-gram"):
        wordorder.order("a dog", MODELS[0], exact=True)


@settings(max_examples=40)
@given(st.lists(item, min_size=1, max_size=6))
def test_the_fast_pair_scores_equal_the_plain_ones(toy, toy_with_markers, items):
    for model in (toy.model, toy_with_markers.model, *MODELS[:2]):
        x = problem_of(list(map(model.encode, parse(items))))
        expected = pairs.plain(model, x.phrases, x.bag)
        assert pairs.pair_scores(model, x.phrases, x.counts) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_the_potentials_balance_rows_and_columns(seed):
    generator = np.random.default_rng(seed)
    A, counts = generator.uniform(-6, 0, (7, 7)), np.append(generator.integers(1, 4, 6), 1.0)
    u, v = matching.potentials(A, counts, 1.0)
    weights = np.exp(A - u[:, None] - v) * np.where(np.eye(7), 1 - 1 / counts, 1)
    assert weights @ counts == pytest.approx(1, abs=1e-3)
    assert counts @ weights == pytest.approx(1, abs=1e-3)


def test_at_a_low_temperature_they_price_the_best_assignment():
    A = np.random.default_rng(0).uniform(-6, 0, (6, 6))
    u, v = matching.potentials(A, np.ones(6), 0.1)
    allowed = A - 1e6 * np.eye(6)
    assert (u + v).sum() == pytest.approx(A[linear_sum_assignment(-allowed)].sum(), abs=0.3)


def test_impossible_pairs_leave_the_cost_finite():
    A = np.array([[-1.0, -np.inf, -np.inf], [-np.inf, -1, -np.inf], [-900.0, -np.inf, -1]])
    assert np.isfinite(matching.potentials(A, np.ones(3), 0.5)).all()


def test_the_default_cost_is_matching_except_in_the_papers_search(toy):
    line = "a the big old dog cat saw ate fish . yesterday John"

    def scores(**options):
        return [wordorder.order(line, toy, beam, **options).score for beam in (1, 2, 3)]

    assert scores() == scores(future="matching") != scores(future="unigram")
    assert (
        scores(paper=True)
        == scores(paper=True, future="unigram")
        != scores(paper=True, future="matching")
    )
