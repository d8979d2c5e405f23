"""The claims of Schmaltz et al. Each is tested on the split where the paper shows it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wordorder.corpora.corpus import TASKS
from wordorder.experiments.report.claims import (
    Claim,
    Evidence,
    above_zero,
    not_run,
    papers_gap,
    takes_longer,
)
from wordorder.experiments.report.tables import TASK_NAMES
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import LSTM, AverageOfSmall, NGram, ZGen
from wordorder.experiments.runs.systems import System
from wordorder.experiments.schmaltz.speed import epoch_time
from wordorder.experiments.schmaltz.table3 import RIVAL, attachment_gap, distortion_gap, length_gap
from wordorder.metrics.bleu import LENGTH_GROUPS, bleu_of
from wordorder.metrics.intervals import Estimate, difference

NGRAM, NEURAL, EXTRA = System(NGram()), System(LSTM()), System(LSTM(extra=True))
BOTH, WORDS, PHRASES = (NGRAM, NEURAL), ["words"], ["bnps"]
WITH_POS, WITH_LM = System(ZGen(pos=True)), System(ZGen(pos=True, lm=True, extra=True))
TABLES = {"test": "schmaltz-1", "valid": "schmaltz-2"}


def ordering_claims(experiment: Experiment) -> list[Claim]:
    """The claims of Schmaltz et al., each with our evidence."""

    def test(first: System, second: System, tasks: Sequence[str] = TASKS) -> list[Evidence]:
        return leads(experiment, first, second, "test", tasks)

    def valid(first: System, second: System, tasks: Sequence[str] = TASKS) -> list[Evidence]:
        return leads(experiment, first, second, "valid", tasks)

    small, average = System(LSTM(small=1)), System(AverageOfSmall(experiment.profile.small_lstms))
    plain = [System(NGram(markers=False), future=future) for future in ("none", "unigram")]
    return [
        Claim("S1", "An n-gram model beats ZGen", "table1", test(NGRAM, RIVAL)),
        Claim(
            "S2",
            "An LSTM beats ZGen",
            "table1",
            test(NEURAL, RIVAL) + test(NEURAL, WITH_POS, PHRASES),
        ),
        Claim("S3", "The LSTM beats the n-gram model", "table1", test(NEURAL, NGRAM)),
        Claim(
            "S4",
            "The LSTM's leads are smaller on Words",
            "table1",
            [_wider_with_phrases(experiment, NEURAL, other) for other in (RIVAL, NGRAM)],
            [_wider_with_phrases(experiment, NGRAM, RIVAL)],
        ),
        Claim(
            "S5",
            "Extra text helps",
            "more_data",
            test(EXTRA, NEURAL),
            [
                e
                for k in (1, 10)
                for e in valid(replace(EXTRA, beam=k), replace(NEURAL, beam=k), WORDS)
            ],
        ),
        Claim(
            "S6",
            "The n-gram model beats ZGen with LM features",
            "syntax",
            test(NGRAM, WITH_LM, PHRASES),
        ),
        Claim(
            "S7",
            "The future cost helps",
            "beams",
            [e for s in BOTH for e in valid(s, replace(s, future="none"))],
        ),
        Claim(
            "S8",
            "Wider beams keep helping",
            "errors",
            [e for s in BOTH for e in valid(replace(s, beam=512), s)],
            valid(replace(NGRAM, beam=512), replace(NGRAM, beam=256), PHRASES),
        ),
        Claim("S9", "More data and wider beams cost time", "speed", _costs(experiment)),
        Claim(
            "S10",
            "A beam for each length beats a single beam",
            "single_beam",
            [e for s in plain for e in valid(s, replace(s, single_beam=True), PHRASES)],
        ),
        Claim(
            "S11",
            "The LSTM leads ZGen at every length",
            "figure1",
            _by_length(experiment, NEURAL),
            valid(replace(NEURAL, beam=1), RIVAL, PHRASES),
        ),
        Claim("S12", "The LSTM moves fewer words far", "figure1", [_fewer_long_moves(experiment)]),
        Claim("S13", "Models without syntax recover more true arcs", "table3", _arcs(experiment)),
        Claim(
            "S14",
            "Larger or averaged LSTMs gain more",
            "lstm",
            valid(NEURAL, small) + valid(average, small),
        ),
        Claim(
            "S15",
            "Trees do not pay, even with little data",
            "little_data",
            _with_least_data(experiment),
        ),
    ]


def leads(
    experiment: Experiment, first: System, second: System, split: str, tasks: Sequence[str] = TASKS
) -> list[Evidence]:
    return [
        above_zero(
            _versus(first, second, task),
            experiment.describe(split),
            experiment.gap(first, second, task, split),
            papers_gap(TABLES[split], first.name, second.name, task, split, "bleu"),
        )
        for task in tasks
    ]


def _versus(first: System, second: System, task: str) -> str:
    return f"{first.name} − {second.name}, {TASK_NAMES[task]}"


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


def _costs(experiment: Experiment) -> list[Evidence]:
    sizes = experiment.curve_sizes[-1], experiment.curve_sizes[0]
    trainings = (epoch_time(experiment.with_less_data(n)) for n in sizes)
    what = f"An LSTM's epoch on {sizes[0]:,} sentences, against {sizes[1]:,}"
    costs = [takes_longer(what, *trainings)]
    for system in BOTH:
        wide, what = (
            replace(system, beam=512),
            f"{system.model.name(512)} against {system.name}, Words",
        )
        if experiment.runs(wide):
            costs.append(
                takes_longer(what, *(experiment.cpu_timing(s, "words") for s in (wide, system)))
            )
        else:
            costs.append(not_run(what, "times"))
    return costs


def _by_length(experiment: Experiment, system: System) -> list[Evidence]:
    what, data = _versus(system, RIVAL, "bnps"), experiment.describe("valid")
    gaps = {
        name: length_gap(experiment, system, "bnps", *group)
        for name, group in LENGTH_GROUPS.items()
    }
    found = [
        above_zero(f"{what}, length {name.lower()}", data, gap) for name, gap in gaps.items() if gap
    ]
    return found or [not_run(what, "BLEU")]


def _fewer_long_moves(experiment: Experiment) -> Evidence:
    more = distortion_gap(experiment, NEURAL, "bnps")
    fewer = Estimate(-more.value, -more.high, -more.low) if more else None
    what = f"Words moved half the sentence or more: {_versus(RIVAL, NEURAL, 'bnps')}"
    return above_zero(what, experiment.describe("valid"), fewer, unit="points")


def _arcs(experiment: Experiment) -> list[Evidence]:
    return [
        above_zero(
            _versus(system, RIVAL, task),
            experiment.describe("valid"),
            attachment_gap(experiment, system, task),
            papers_gap("schmaltz-3", system.name, RIVAL.name, task, "valid", "uas"),
            "UAS",
        )
        for system in BOTH
        for task in TASKS
    ]


def _with_least_data(experiment: Experiment) -> list[Evidence]:
    size, strongest = experiment.curve_sizes[0], System(ZGen(pos=True, lm=True, shared=True))
    each = leads(experiment.with_less_data(size), NEURAL, strongest, "test")
    return [e._replace(what=f"{e.what}, from {size:,} sentences") for e in each]
