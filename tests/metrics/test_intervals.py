import numpy as np
import pytest
from hypothesis import example, given, strategies as st
from scipy import stats

from wordorder.metrics import intervals
from wordorder.metrics.intervals import Runs, Spread, contrast, difference, estimate, percentage


def trainings(*rights):
    """Every sentence of a training scores alike, so all the doubt is in the seeds."""
    return np.array([np.tile([right, 100], (20, 1)) for right in rights])


def test_seeds_alone_give_students_and_welchs_intervals():
    a, b = (90, 93, 97), (80, 81, 86)
    pairs = [
        (estimate(percentage, trainings(*a)), stats.ttest_1samp(a, 0)),
        (
            difference(percentage, trainings(*a), trainings(*b)),
            stats.ttest_ind(a, b, equal_var=False),
        ),
        (
            contrast(percentage, [Runs(trainings(*a))], [Runs(trainings(*b))], in_pairs=True),
            stats.ttest_rel(a, b),
        ),
    ]
    for ours, theirs in pairs:
        assert (ours.low, ours.high) == pytest.approx(theirs.confidence_interval())
    assert pairs[1][0].p_value == pytest.approx(pairs[1][1].pvalue)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1, max_size=12))
@example([(5, 0), (3, 3)])
def test_the_p_value_is_small_just_when_the_interval_is_clear_of_zero(rights):
    first, second = (np.array([[n, 5] for n in each]) for each in zip(*rights, strict=True))
    gap = difference(percentage, first, second)
    assert gap.p_value >= 0.05 if gap.low <= 0 <= gap.high else gap.p_value < 0.053


def test_one_better_sentence_of_two_is_missed_by_a_quarter_of_the_resamples():
    gap = difference(percentage, np.array([[5, 5], [3, 5]]), np.array([[0, 5], [3, 5]]))
    assert gap.p_value == pytest.approx(2 * 0.25, abs=0.06)


def test_two_single_trainings_share_the_freedom_of_a_borrowed_spread():
    a, b = (Runs(trainings(right), Spread(variance=2, trainings=4)) for right in (90, 80))
    assert contrast(percentage, [a], [b]).high == pytest.approx(10 + 2 * stats.t.ppf(0.975, 3))


def test_three_seeds_of_equal_systems_rarely_seem_to_differ(monkeypatch):
    monkeypatch.setattr(intervals, "RESAMPLES", 100)
    generator = np.random.default_rng(0)

    def system():
        right = generator.binomial(20, generator.normal(0.6, 0.02, (3, 1)), (3, 100))
        return np.stack([right, np.full_like(right, 20)], axis=2)

    gaps = [difference(percentage, system(), system()) for _ in range(400)]
    assert 0 < np.mean([not gap.low < 0 < gap.high for gap in gaps]) < 0.06
