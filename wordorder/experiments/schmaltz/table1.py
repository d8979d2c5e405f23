"""Table 1: test BLEU."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np

from wordorder.corpora.corpus import TASKS
from wordorder.corpora.overlap import KINDS, NEW, Seen
from wordorder.experiments.report.captions import on_sample
from wordorder.experiments.report.claims import Claim, Evidence, above_zero, not_run, papers_gap
from wordorder.experiments.report.comparisons import (
    NEURAL,
    NGRAM,
    PHRASES,
    RIVAL,
    STRONGEST,
    TABLES,
    leads,
)
from wordorder.experiments.report.display import Table
from wordorder.experiments.report.seeds import Measure
from wordorder.experiments.report.tables import bleu_table, recorded
from wordorder.experiments.runs.data import SPLIT_NAMES, TASK_NAMES
from wordorder.experiments.runs.experiment import Experiment, or_on_stand_in
from wordorder.experiments.runs.models import LSTM, NGram, ZGen
from wordorder.experiments.runs.scores import Score
from wordorder.experiments.runs.systems import System
from wordorder.metrics.bleu import bleu_of
from wordorder.metrics.intervals import contrast, estimate
from wordorder.text.bags import words_of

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


@or_on_stand_in
def overlap_table(experiment: Experiment) -> Table:
    """How many evaluation sentences are in the training text too."""

    def row(split: str) -> list[Score]:
        found = Counter(_recurrences(experiment, split))
        return [experiment.score("overlap", "", "", split, kind, found[kind]) for kind in KINDS]

    return recorded(
        experiment,
        f"Sentences of {experiment.corpus.name} that recur in its training split.",
        ["Split", "Exact copies", "Near copies", "New"],
        lambda: {(SPLIT_NAMES[split].capitalize(),): row(split) for split in ("valid", "test")},
    )


@or_on_stand_in
def new_sentence_table(experiment: Experiment, systems: Sequence[System] = TABLE_1) -> Table:
    """Table 1 without the test sentences that recur in training."""
    is_new = np.array(_recurrences(experiment, "test")) == NEW
    count = int(is_new.sum())

    def cell(system: System, task: str) -> Score:
        value = None
        if count and experiment.runs(system):
            value = estimate(bleu_of, experiment.statistics(system, task, "test")[is_new])
        return experiment.score("new-sentences", system.name, task, "test", "bleu", value, count)

    return recorded(
        experiment,
        f"BLEU on the {count:,} new ones among {experiment.describe('test')}, with 95% intervals.",
        ["Model", *TASK_NAMES.values()],
        lambda: {(s.name,): [cell(s, t) if s.is_for(t) else None for t in TASKS] for s in systems},
    )


def _recurrences(experiment: Experiment, split: str) -> list[str]:
    seen = Seen(map(words_of, experiment.corpus.sentences("train", "words")))
    return [seen.kind_of(words_of(sentence)) for sentence in experiment.sentences(split, "words")]


def claims(experiment: Experiment) -> list[Claim]:
    test = partial(leads, experiment, split="test")
    with_pos = test(NEURAL, System(ZGen(pos=True)), tasks=PHRASES)

    def beats_syntax(name: str, text: str, system: System, more: list[Evidence]) -> Claim:
        evidence = test(system, RIVAL) + more
        other = {"against our strongest linearizer": test(system, STRONGEST)}
        return Claim(name, text, "table1", evidence, "against our rebuild of ZGen", other, True)

    pairs = (NEURAL, RIVAL), (NEURAL, NGRAM), (NGRAM, RIVAL)
    wider = [_wider_with_phrases(experiment, *pair) for pair in pairs]
    all_gaps = "counting the n-gram model's lead over ZGen, which the paper has larger on Words"
    lstms_gaps = {"for the LSTM's leads alone": wider[:2]}
    neural = test(NEURAL, NGRAM)
    return [
        beats_syntax("S1", "An n-gram model beats ZGen", NGRAM, []),
        beats_syntax("S2", "An LSTM beats ZGen", NEURAL, with_pos),
        Claim("S3", "The LSTM beats the n-gram model", "table1", neural, is_headline=True),
        Claim("S4", "The gaps are smaller on Words", "table1", wider, all_gaps, lstms_gaps),
    ]


def _wider_with_phrases(experiment: Experiment, first: System, second: System) -> Evidence:
    what = f"{first.name} − {second.name}: the gap on Words+BNPs minus the gap on Words"
    words, bnps = (
        papers_gap(TABLES["test"], first.name, second.name, task, "test", "bleu") or 0
        for task in TASKS
    )
    paper = round(bnps - words, 2)
    if not (experiment.runs(first) and experiment.runs(second)):
        return not_run(what, "BLEU", paper)
    loose, phrased = (Measure.bleu(experiment, task) for task in TASKS)
    added = [phrased.runs(first, "test"), loose.runs(second, "test")]
    subtracted = [phrased.runs(second, "test"), loose.runs(first, "test")]
    gap = contrast(bleu_of, added, subtracted)
    return above_zero(what, phrased.describe(first, second, "test"), gap, paper)
