"""Table 2: validation BLEU by beam size."""

from collections.abc import Sequence
from dataclasses import replace

from wordorder.corpora.corpus import TASKS
from wordorder.experiments.report.captions import bleu_caption, on_sample
from wordorder.experiments.report.display import Table
from wordorder.experiments.report.tables import beam_list, bleu_cell, recorded
from wordorder.experiments.runs.data import TASK_NAMES
from wordorder.experiments.runs.experiment import Experiment, or_on_stand_in
from wordorder.experiments.runs.models import LSTM, NGram
from wordorder.experiments.runs.systems import System

#: Each is run on both tasks and at every beam.
TABLE_2 = [
    System(LSTM(), future="none"),
    System(LSTM()),
    System(LSTM(extra=True)),
    System(NGram(), future="none"),
    System(NGram()),
]
BEAMS = (1, 10, 64, 128, 256, 512)


@or_on_stand_in
def table_2(
    experiment: Experiment, beams: object = BEAMS, systems: Sequence[System] = TABLE_2
) -> Table:
    """Table 2 of Schmaltz et al.: validation BLEU by beam size."""
    widths = beam_list(beams)
    return recorded(
        experiment,
        f"Table 2{on_sample(experiment)}. Beam sizes go across. "
        + bleu_caption(experiment, "valid", systems, paper=True),
        ["Task", "Model", *map(str, widths)],
        lambda: {
            (TASK_NAMES[task], system.model.name() + system.remark): [
                bleu_cell(experiment, "schmaltz-2", replace(system, beam=beam), task, "valid")
                for beam in widths
            ]
            for task in reversed(TASKS)
            for system in systems
        },
    )
