import csv
from itertools import permutations

import pytest
from conftest import ROOT

from wordorder.corpora.corpus import TASKS
from wordorder.experiments import (
    Experiment,
    VectorStudy,
    ordering_claims,
    record_claims,
    vector_claims,
)
from wordorder.experiments.report.claims import (
    Claim,
    Timing,
    above_zero,
    as_good,
    at_least,
    takes_longer,
)
from wordorder.experiments.report.comparisons import leads
from wordorder.experiments.report.seeds import small_lstms
from wordorder.experiments.runs.scores import read_scores
from wordorder.metrics.intervals import Estimate


@pytest.mark.parametrize(
    ("intervals", "verdict"),
    [
        ([(1, 2), (0.1, 9)], "holds"),
        ([(1, 2), (0, 2)], "inconclusive"),
        ([(-2, 1)], "inconclusive"),
        ([(-2, 0.9), None, (-1, 2)], "no useful gain"),
        ([(1, 2), (-9, 1), None, (-2, -1)], "fails"),
        ([(1, 2), (-1, 1), None], "not tested"),
    ],
)
def test_the_least_favourable_comparison_decides(intervals, verdict):
    evidence = [above_zero("", "", i and Estimate(sum(i) / 2, *i)) for i in intervals]
    other = {"worse": [above_zero("", "", Estimate(-5, -6, -4))], "alike": evidence}
    claim = Claim("", "", "", evidence, "plain", other)
    assert claim.weakest.verdict == verdict
    assert claim.dissent == ({} if verdict == "fails" else {"worse": "fails"})


def test_doing_as_well_allows_the_margin():
    gaps = (Estimate(0, *interval) for interval in ((-0.9, -0.5), (-1.5, 2), (-3, -1.1)))
    assert [as_good("", "", gap).verdict for gap in gaps] == ["holds", "inconclusive", "fails"]


def test_no_lstm_beats_one_that_differs_only_in_its_seed(raw_data, no_computing):
    experiment = Experiment("open")
    pairs = list(permutations(small_lstms(experiment), 2))
    assert any(
        experiment.gap(*pair, t, "valid").low > 0 for pair in pairs for t in ("words", "bnps")
    )
    assert "holds" not in [e.verdict for pair in pairs for e in leads(experiment, *pair, "valid")]


def test_timings_and_counts():
    two, repeats = Timing([2], "one"), ([1], [3], [4], [5, 5, 3])
    verdicts = [takes_longer("", Timing(seconds, "one"), two).verdict for seconds in repeats]
    assert verdicts == ["fails", "inconclusive", "holds", "inconclusive"]
    assert takes_longer("", Timing([9], "another"), two).verdict == "not tested"
    assert [at_least("", "", n, 3).verdict for n in (2, 3)] == ["fails", "holds"]


def test_the_published_verdicts_follow_from_the_stored_results(own_results, no_computing):
    experiment, file = Experiment("open"), own_results / "open/claims.csv"
    claims = ordering_claims(experiment) + vector_claims(VectorStudy("open"), experiment)
    record_claims(experiment, claims)
    assert file.read_bytes() == (ROOT / "results/open/claims.csv").read_bytes()

    rows = {row["id"]: row for row in csv.DictReader(file.read_text("utf-8").splitlines())}
    assert list(rows) == [f"S{n}" for n in range(1, 16)] + [f"N{n}" for n in range(1, 10)]
    assert [n for n, row in rows.items() if row["headline"] == "yes"] == [
        "S1",
        "S2",
        "S3",
        "N1",
        "N5",
    ]
    readings = (evidence for claim in claims for evidence in claim.readings.values())
    assert [e.what for evidence in readings for e in evidence if e.ours is None] == []
    assert all((ROOT / "notebooks" / f"{claim.chapter}.ipynb").exists() for claim in claims)
    # The papers' texts state these margins.
    stated = {c.id: [e.paper for e in c.evidence] for c in claims}
    assert (stated["S2"][1:], stated["N3"], min(stated["N1"])) == ([11.5, 10.1], [0.03], 0.07)

    scores = read_scores(ROOT / "results/open/scores.csv")
    table = {(s.system, s.task): s.value for s in scores if s.table == "schmaltz-1"}
    seeds = {t: [s.value for s in scores if (s.table, s.task) == ("seeds", t)] for t in TASKS}
    assert [len(each) for each in seeds.values()] == [3, 3]
    words, bnps = (sum(seeds[t]) / 3 - table["NGram-64", t] for t in TASKS)
    assert claims[3].evidence[1].ours == pytest.approx(bnps - words, abs=1e-3)
