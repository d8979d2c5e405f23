"""``make verify``: recompute a sample of the published results from the raw data."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from wordorder.corpora.corpus import TASKS
from wordorder.corpora.nltk_data import read_package
from wordorder.experiments.report.tables import bleu_cell
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import NGram
from wordorder.experiments.runs.scores import read_scores
from wordorder.experiments.runs.store import Store
from wordorder.experiments.runs.systems import TABLE_1
from wordorder.text.files import cache_folder

BLEU_TOLERANCE = 0.05


def disagreements(published: Experiment, fresh: Experiment) -> Iterator[str]:
    """Compare the n-gram rows of Table 1: the stored orders, ``scores.csv`` and a new run."""
    listed = {s.cell: s.value for s in read_scores(published.store.folder / "scores.csv")}
    for system in (system for system in TABLE_1 if isinstance(system.model, NGram)):
        for task in TASKS:
            cell = bleu_cell(fresh, "schmaltz-1", system, task, "test")
            stored = published.bleu(system, task, "test").value
            for name, value in (("the stored orders", stored), ("scores.csv", listed[cell.cell])):
                if abs((value or 0) - (cell.value or 0)) > BLEU_TOLERANCE:
                    yield f"{system.name}, {task}: {value} in {name}, but {cell.value} now"


def main() -> int:
    read_package("treebank")
    with TemporaryDirectory() as scratch:
        # An empty cache but for the raw data, so that the corpus and the models are built anew.
        shutil.copytree(cache_folder() / "nltk_data", Path(scratch) / "nltk_data")
        os.environ["WORDORDER_CACHE"] = scratch
        fresh = Experiment("open")
        fresh.store = Store(Path(scratch) / "results")
        problems = list(disagreements(Experiment("open"), fresh))
    print("\n".join(problems) or f"The recomputed results agree within {BLEU_TOLERANCE} BLEU.")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
