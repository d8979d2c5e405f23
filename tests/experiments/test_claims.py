import csv

import pytest
from conftest import ROOT

from wordorder.experiments import (
    Experiment,
    VectorStudy,
    ordering_claims,
    record_claims,
    vector_claims,
)
from wordorder.experiments.report.claims import Claim, above_zero, at_least, takes_longer
from wordorder.experiments.runs.scores import read_scores
from wordorder.experiments.runs.store import Result
from wordorder.metrics.intervals import Estimate


@pytest.mark.parametrize(
    ("intervals", "verdict"),
    [
        ([(1, 2), (0.1, 9)], "holds"),
        ([(1, 2), (0, 2)], "inconclusive"),
        ([(-2, 0)], "inconclusive"),
        ([(1, 2), (-9, 1), None, (-2, -1)], "fails"),
        ([(1, 2), (-1, 1), None], "not tested"),
    ],
)
def test_the_least_favourable_comparison_decides(intervals, verdict):
    evidence = [above_zero("", "", i and Estimate(sum(i) / 2, *i)) for i in intervals]
    aside = above_zero("", "", Estimate(-5, -6, -4))
    assert Claim("", "", "", evidence, [aside]).weakest.verdict == verdict


def test_timings_and_counts():
    def timing(seconds, hardware="one"):
        return Result(None, seconds, hardware, {}, "", {})

    verdicts = [takes_longer("", timing(n), timing(2)).verdict for n in (1, 3, 4)]
    assert verdicts == ["fails", "inconclusive", "holds"]
    assert takes_longer("", timing(9), timing(1, "another")).verdict == "not tested"
    assert [at_least("", "", n, 3).verdict for n in (2, 3)] == ["fails", "holds"]


def test_the_published_verdicts_follow_from_the_stored_results(own_results, no_computing):
    experiment, file = Experiment("open"), own_results / "open/claims.csv"
    claims = ordering_claims(experiment) + vector_claims(VectorStudy("open"), experiment)
    record_claims(experiment, claims)
    assert file.read_bytes() == (ROOT / "results/open/claims.csv").read_bytes()

    rows = {row["id"]: row for row in csv.DictReader(file.read_text("utf-8").splitlines())}
    assert list(rows) == [f"S{n}" for n in range(1, 16)] + [f"N{n}" for n in range(1, 10)]
    assert all(row["verdict"] != "not tested" for row in rows.values())
    assert all((ROOT / "notebooks" / f"{claim.chapter}.ipynb").exists() for claim in claims)
    # The papers' texts state these margins.
    stated = {c.id: [e.paper for e in c.evidence] for c in claims}
    assert (stated["S2"][1:], stated["N3"], min(stated["N1"])) == ([11.5, 10.1], [0.03], 0.1)

    scores = read_scores(ROOT / "results/open/scores.csv")
    table = {(s.system, s.task): s.value for s in scores if s.table == "schmaltz-1"}
    words, bnps = (table["LSTM-64", t] - table["NGram-64", t] for t in ("words", "bnps"))
    assert claims[3].evidence[1].ours == pytest.approx(bnps - words, abs=1e-3)
