"""``scores.csv``, a row for each cell of our tables, and the papers' figures in the same shape."""

import csv
import json
from collections.abc import Sequence
from functools import cache
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from wordorder.errors import DataError
from wordorder.text.cache import locked
from wordorder.text.escaping import for_spreadsheet, from_spreadsheet
from wordorder.text.files import read_lines, write_lines

#: Kept beside the file, in ``scores.json``, so that the CSV holds nothing but the table.
FORMAT = 1
#: Ends the name of a table that is drawn again on a sample of the sentences.
SAMPLE = "-sample"


class Score(NamedTuple):
    """`value` is None if the cell was not run. `low` and `high` bound a 95% interval."""

    table: str
    system: str
    task: str
    corpus: str
    split: str
    sentences: int
    metric: str
    value: float | None
    low: float | None = None
    high: float | None = None

    @property
    def cell(self) -> tuple[str, ...]:
        return self.table, self.system, self.task, self.split, self.metric


class Recorded(NamedTuple):
    """A ledger's entry for the cells that a table or a figure shows."""

    scores: Sequence[Score]


def read_scores(path: Path) -> list[Score]:
    def score(row: list[str]) -> Score:
        table, system, task, corpus, split, sentences, metric = map(from_spreadsheet, row[:7])
        value, low, high = (float(number) if number else None for number in row[7:])
        return Score(table, system, task, corpus, split, int(sentences), metric, value, low, high)

    try:
        stamp = path.with_suffix(".json")
        if stamp.exists() and json.loads(stamp.read_bytes())["format"] > FORMAT:
            raise DataError("these scores are from a newer wordorder: upgrade it", path)
        return list(map(score, filter(None, csv.reader(read_lines(path)[1:]))))
    except (ValueError, KeyError, TypeError, csv.Error):
        raise DataError(
            "these scores are damaged; delete the file to record them again", path
        ) from None


def record_scores(path: Path, scores: Sequence[Score], alone: bool = False) -> None:
    """Add these rows, replacing earlier rows for the same cells, or if `alone` all of them."""
    with locked("scores"):
        earlier = read_scores(path) if path.exists() else []
        cells = {(score.corpus, score.cell): score for score in (*earlier, *scores)}
        if alone:  # in their old order, so that a change is easy to see
            ours = {(score.corpus, score.cell) for score in scores}
            cells = {cell: score for cell, score in cells.items() if cell in ours}
        text = StringIO()
        writer = csv.writer(text)
        writer.writerow(Score._fields)
        for score in sorted(cells.values(), key=lambda score: score.table):
            numbers = (
                "" if n is None else f"{n:.0f}" if n.is_integer() else f"{n:.6g}" for n in score[7:]
            )
            writer.writerow([*(for_spreadsheet(str(label)) for label in score[:7]), *numbers])
        write_lines(path.with_suffix(".json"), [json.dumps({"format": FORMAT})])
        write_lines(path, text.getvalue().splitlines())


def published(score: Score) -> float | None:
    """The paper's own figure for the same cell, on its own data, if it gives one."""
    return _published().get(score._replace(table=score.table.removesuffix(SAMPLE)).cell)


@cache
def _published() -> dict[tuple[str, ...], float | None]:
    return {s.cell: s.value for s in read_scores(Path(__file__).with_name("published.csv"))}
