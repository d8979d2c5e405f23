import math
from itertools import permutations

import numpy as np
import pytest

import wordorder
from wordorder.experiments import Experiment
from wordorder.experiments.beyond.english import ENGLISH, TEST, VALID, Guesses, exact


@pytest.fixture(scope="module")
def english():
    return wordorder.load_model("english", "cpu")


def test_the_shipped_models_probabilities_sum_to_one(english):
    orders = {*permutations(["the", "the", "dog", "saw", "cat"])}
    scores = wordorder.score_many(map(" ".join, orders), english)
    assert sum(map(math.exp, scores)) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("text", ["I love my dog.", "i love my dog", "Do you like Zorblax?"])
def test_it_needs_no_capitals_punctuation_or_known_words(english, text):
    backwards = " ".join(reversed(text.split()))
    assert wordorder.order(backwards, english, 8, tokenize=True).text == text


def test_it_loses_little_to_rounding(raw_data, no_computing):
    last = Experiment("open").training(ENGLISH.model, "words").value["epochs"][-1]
    assert last["rounded"] < last["valid"] + 0.005


def test_exact_matches_are_counted_as_a_reader_would(raw_data, no_computing):
    sample = Experiment("open").sample
    pairs = zip(
        sample.outputs(ENGLISH, "words", TEST), sample.sentences(TEST, "words"), strict=True
    )
    assert exact(sample, ENGLISH).value == pytest.approx(100 * np.mean([a == b for a, b in pairs]))


def test_the_calibration_plot_rests_on_the_models_own_probabilities(raw_data, english):
    experiment = Experiment("open")
    bags = experiment.sentences(VALID, "words", "shuffled")[:5]
    ours = [found.probability for found in wordorder.order_many(bags, english, ENGLISH.beam)]
    assert Guesses.of(experiment, VALID).probability[:5] == pytest.approx(ours, abs=0.005)


def test_guesses_are_grouped_by_probability():
    guesses = Guesses(np.array([1, 0, 0.9, 0.1, 0.5]), np.array([True, False, False, False, True]))
    groups = [(group.expected, group.found) for group in guesses.binned()]
    assert groups == [(5, 0), (50, 100), (95, 50)]
