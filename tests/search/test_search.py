import itertools
import math
import random

import numpy as np
import pytest
from conftest import toy_sentences
from hypothesis import given, settings, strategies as st

import wordorder
from wordorder.search import compiled, reference
from wordorder.search.future import FutureCost
from wordorder.search.problem import Problem, Settings
from wordorder.systems.orderers.beam import problem_for
from wordorder.text.bags import parse

pytestmark = pytest.mark.filterwarnings("ignore::wordorder.WordOrderWarning")
word = st.sampled_from(["the", "a", "big", "dog", "cat", "saw", ".", "John", "zebra", "gnu", "7"])
phrase = st.lists(word, min_size=1, max_size=3).map(" ".join)
item = word | word | phrase | phrase.map("<sonp> {} <eonp>".format)
futures = st.sampled_from(["none", "unigram", "matching"])


def problem(orderer, items, future="unigram"):
    return problem_for(orderer.model, list(map(orderer.model.encode, parse(items))), future)


def plain(found):
    return [(list(order), score) for order, score in found]


@given(st.lists(item, max_size=5), st.booleans(), futures, st.booleans())
def test_an_unpruned_beam_equals_brute_force(toy, toy_with_markers, items, marked, future, merge):
    model = toy_with_markers if marked else toy
    best = max(wordorder.score_many(itertools.permutations(items), model))
    for search in (reference.search, compiled.search):
        found = search(model.model, problem(model, items, future), Settings(120, True, merge))
        assert found[0].score == best


def test_an_n_best_list_is_the_top_of_all_orders(toy):
    items = ["the", "the", "big dog", "saw", "cat"]
    scores = wordorder.score_many(set(itertools.permutations(items)), toy)
    result = wordorder.order(items, toy, beam=120, n_best=25)
    assert [o.score for o in result.n_best] == sorted(scores, reverse=True)[:25]
    assert [o.score for o in result.n_best] == wordorder.score_many(result.n_best, toy)
    assert len({o.text for o in result.n_best}) == 25


@settings(max_examples=400)
@given(
    st.lists(item, max_size=10),
    st.booleans(),
    st.sampled_from(["none", "unigram", "matching", "random"]),
    st.builds(Settings, st.integers(1, 12), st.booleans(), st.booleans(), st.integers(1, 12)),
)
def test_compiled_equals_reference(toy, toy_with_markers, items, marked, future, options):
    model = toy_with_markers if marked else toy
    x = problem(model, items, "none" if future == "random" else future)
    if future == "random":
        costs = np.random.default_rng(0).integers(-8, 0, (2, len(x.phrases))) / 2
        x = Problem(x.phrases, x.counts, FutureCost(*costs))
    assert plain(compiled.search(model.model, x, options)) == plain(
        reference.search(model.model, x, options)
    )


def test_compiled_equals_reference_on_more_than_64_distinct_items(toy):
    words = ["the", "a", "big", "old", "dog", "cat", "saw", "ate", "."]
    x = problem(toy, [f"{a} {b}" for a in words for b in words] + words)
    options = Settings(3, True, True)
    assert len(x.phrases) == 90
    assert plain(compiled.search(toy.model, x, options)) == plain(
        reference.search(toy.model, x, options)
    )


def test_the_paper_search_does_not_score_the_end(toy):
    model = toy.model
    end = model.log_probs(model.advance(model.start([[]]), model.encode(("John",))), [[model.end]])
    paper, default = wordorder.order("John", toy, paper=True), wordorder.order("John", toy)
    assert default.score == paper.score + end[0][0] == wordorder.score("John", toy)


def test_recombination_leaves_no_two_hypotheses_with_one_future(toy):
    x = problem(toy, "the dog saw a big cat yesterday .")

    def repeats(recombine):
        beams = reference.beam_search(toy.model, x, Settings(50, True, recombine))
        return sum(len(beam) - len({(b.R, b.h[0]) for b in beam}) for beam in beams)

    assert repeats(True) == 0 < repeats(False)


def test_the_future_cost_counts_every_copy(toy):
    x = problem(toy, "the the dog")
    the, dog = (toy.model.unigram_log_prob(toy.model.ids[word]) for word in ("the", "dog"))
    start = reference.Hypothesis((), x.counts, 0.0, None)
    assert reference.g(start, x) == pytest.approx(2 * the + dog)


@given(
    st.lists(item | st.text("xyÉ猫🙂", min_size=1), max_size=12), st.randoms(), st.integers(0, 9)
)
def test_the_result_is_a_permutation_that_ignores_arrival_order(toy, items, generator, seed):
    result = wordorder.order(items, toy, beam=3, seed=seed)
    assert sorted(result.indices) == list(range(len(items)))
    assert result.items == [items[i] for i in result.indices]
    assert (
        wordorder.order(generator.sample(items, len(items)), toy, 3, seed=seed).text == result.text
    )


def test_other_lines_and_jobs_change_nothing(toy):
    lines = [f"{line} x y z" for line in toy_sentences(100, seed=2)]
    alone = [wordorder.order(line, toy) for line in lines]
    for jobs in (1, 2, 5):
        assert wordorder.order_many(lines[::-1], toy, jobs=jobs) == alone[::-1]


def test_unknown_words_are_dealt_evenly_by_the_seed(toy):
    texts = [wordorder.order("x y z", toy, seed=seed).text for seed in range(300)]
    assert all(30 < texts.count(" ".join(p)) < 70 for p in itertools.permutations("xyz"))


def test_accents_match_however_they_are_composed(toy):
    result = wordorder.order("cafe\u0301 slept x y . the", toy)
    composed = wordorder.order("café slept x y . the", toy)
    assert (result.indices, result.score) == (composed.indices, composed.score)
    assert "cafe\u0301" in result.items


def test_markers_are_not_scored_by_a_model_without_them(toy):
    result = wordorder.order("slept . <sonp> the dog <eonp>", toy)
    assert result.text == "<sonp> the dog <eonp> slept ."
    assert result.score == wordorder.score("the dog slept .", toy)


def test_warnings_of_a_mismatched_model(toy, toy_with_markers):
    with pytest.warns(wordorder.WordOrderWarning, match="phrase markers"):
        wordorder.order("the dog", toy_with_markers)
    with pytest.warns(wordorder.WordOrderWarning, match="4 of 5") as caught:
        wordorder.order_many(["猫 が", "寝 た ."], toy)
    assert len(caught) == 1


def test_a_model_of_ones_own():
    class Alphabet(wordorder.LanguageModel):
        end = "~"

        def encode(self, item):
            return item

        def start(self, bags):
            return ["`"] * len(bags)

        def advance(self, states, words):
            return list(words)

        def log_probs(self, states, candidates):
            pairs = zip(states, candidates, strict=True)
            return [[-math.log1p(abs(ord(w) - ord(h) - 1)) for w in ws] for h, ws in pairs]

    assert (
        wordorder.order(random.Random(0).sample("abcdefg", 7), Alphabet()).text == "a b c d e f g"
    )


@given(st.lists(item, max_size=5), futures)
def test_a_single_beam_scores_only_the_first_word_of_a_phrase(toy, items, future):
    def first_words_score(order):
        lm, state, total = toy.model, toy.model.start([[]]), 0
        for phrase in [*map(lm.encode, parse(order)), (lm.end,)]:
            total += lm.log_probs(state, [phrase[:1]])[0][0]
            for w in phrase:
                state = lm.advance(state, [w])
        return total

    result = wordorder.order(items, toy, beam=120, future=future, single_beam=True)
    assert result.score == max(map(first_words_score, itertools.permutations(items)))
    assert result.score == first_words_score(result.items)


@given(st.lists(word, max_size=9), st.integers(1, 5))
def test_a_single_beam_is_the_usual_search_on_loose_words(toy, words, beam):
    assert wordorder.order(words, toy, beam, single_beam=True) == wordorder.order(words, toy, beam)


def test_short_lines_do_not_wait_for_the_compiler_and_many_do(toy, monkeypatch):
    lines = toy_sentences(30)
    toy.warm_up()
    expected, compiled_search, calls = wordorder.order_many(lines, toy), compiled.search, []
    monkeypatch.setattr(compiled, "is_ready", lambda _: False)
    monkeypatch.setattr(compiled, "_candidates_left", 20_000)
    monkeypatch.setattr(compiled, "search", lambda *a: calls.append(a) or compiled_search(*a))
    assert wordorder.order_many(lines[:3], toy) == expected[:3]
    assert not calls
    assert [wordorder.order(line, toy) for line in lines] == expected
    assert 0 < len(calls) < len(lines)
