"""The published systems' orders, as text."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path

from wordorder.corpora.corpus import TASKS
from wordorder.experiments.beyond.better_search import SMALL_LSTM
from wordorder.experiments.beyond.leaderboard import LEADERBOARD
from wordorder.experiments.report.seeds import seeds_of
from wordorder.experiments.runs import ledger
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import LSTM, AverageOfSmall, NGram, Pointer, ZGen
from wordorder.experiments.runs.scores import SAMPLE
from wordorder.experiments.runs.systems import System, default_search
from wordorder.experiments.schmaltz.table1 import TABLE_1
from wordorder.experiments.schmaltz.table2 import BEAMS, TABLE_2
from wordorder.text.bags import line_of
from wordorder.text.files import FilePath, write_lines


def systems(experiment: Experiment) -> list[System]:
    """Those of the BLEU tables. Not every one was run on every split and task."""
    by_beam = (replace(system, beam=beam) for system in TABLE_2 for beam in BEAMS)
    models = (*AverageOfSmall(4).members, AverageOfSmall(4), ZGen(pos=True, lm=True, shared=True))
    decoders = (
        System(NGram(markers=False), future=future, single_beam=single)
        for future, single in product(("none", "unigram"), (False, True))
    )
    seeds = seeds_of(experiment, System(LSTM()))
    others = [*seeds, *map(System, models), default_search(SMALL_LSTM)]
    others += [System(Pointer(), 1), *decoders]
    return list(dict.fromkeys([*TABLE_1, *by_beam, *LEADERBOARD, *others]))


def write_outputs(folder: FilePath) -> None:
    """As ``SYSTEM.SPLIT.TASK.txt``, beside ``gold.SPLIT.TASK.txt``. A system that ran only on a
    sample has the split ``test-sample`` or ``valid-sample``."""
    whole, files = Experiment("open"), {}
    for system, split, task in product(systems(whole), ("valid", "test"), TASKS):
        for experiment, part in ((whole, split), (whole.sample, split + SAMPLE)):
            with suppress(ledger.NotStored), ledger.kept(only_reads=True):
                outputs = experiment.outputs(system, task, split)
                name = re.sub(r"[ (),]+", "_", system.name).rstrip("_")
                files[f"{name}.{part}.{task}.txt"] = outputs
                files[f"gold.{part}.{task}.txt"] = experiment.sentences(split, task)
                break
    for name, sentences in files.items():
        write_lines(Path(folder, name), map(line_of, sentences))
