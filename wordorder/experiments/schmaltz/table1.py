"""Table 1: test BLEU."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from wordorder.experiments.report.captions import on_sample
from wordorder.experiments.report.claims import Claim, Evidence, above_zero, not_run, papers_gap
from wordorder.experiments.report.comparisons import NEURAL, NGRAM, PHRASES, RIVAL, TABLES, leads
from wordorder.experiments.report.display import Table
from wordorder.experiments.report.tables import bleu_table
from wordorder.experiments.runs.experiment import Experiment, or_on_stand_in
from wordorder.experiments.runs.models import LSTM, NGram, ZGen
from wordorder.experiments.runs.systems import System
from wordorder.metrics.bleu import bleu_of
from wordorder.metrics.intervals import difference

TABLE_1 = [
    System(ZGen()),
    System(ZGen(pos=True), phrases_only=True),
    System(NGram(), 64, future="none"),
    System(NGram(), 64),
    System(NGram(), 512),
    System(LSTM(), 64),
    System(LSTM(), 512),
    System(ZGen(pos=True, lm=True, extra=True), phrases_only=True),
    System(LSTM(extra=True), 64),
    System(LSTM(extra=True), 512),
]


@or_on_stand_in
def table_1(
    experiment: Experiment, own: Sequence[System] = (), systems: Sequence[System] = TABLE_1
) -> Table:
    """Table 1 of Schmaltz et al.: the test BLEU of its `systems`, and of any of your `own`."""
    title = f"Table 1{on_sample(experiment)}."
    return bleu_table(experiment, "schmaltz-1", title, [*systems, *own], "test")


def claims(experiment: Experiment) -> list[Claim]:
    test = partial(leads, experiment, split="test")
    with_pos = test(NEURAL, System(ZGen(pos=True)), tasks=PHRASES)
    return [
        Claim("S1", "An n-gram model beats ZGen", "table1", test(NGRAM, RIVAL)),
        Claim("S2", "An LSTM beats ZGen", "table1", test(NEURAL, RIVAL) + with_pos),
        Claim("S3", "The LSTM beats the n-gram model", "table1", test(NEURAL, NGRAM)),
        Claim(
            "S4",
            "The LSTM's leads are smaller on Words",
            "table1",
            [_wider_with_phrases(experiment, NEURAL, other) for other in (RIVAL, NGRAM)],
            [_wider_with_phrases(experiment, NGRAM, RIVAL)],
        ),
    ]


def _wider_with_phrases(experiment: Experiment, first: System, second: System) -> Evidence:
    what = f"{first.name} − {second.name}: that with BNPs, less that on Words"
    words, bnps = (
        papers_gap(TABLES["test"], first.name, second.name, task, "test", "bleu") or 0
        for task in ("words", "bnps")
    )
    paper = round(bnps - words, 2)
    if not (experiment.runs(first) and experiment.runs(second)):
        return not_run(what, "BLEU", paper)
    with_phrases, without = (
        np.hstack([experiment.statistics(system, task, "test") for system in (first, second)])
        for task in ("bnps", "words")
    )
    gap = difference(
        lambda both: np.subtract(*map(bleu_of, np.split(both, 2, -1))), with_phrases, without
    )
    return above_zero(what, experiment.describe("test"), gap, paper)
