"""``make verify``: does every published figure follow from the record, and that from the models?"""

import argparse
import csv
import math
import re
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from wordorder.errors import WordOrderError
from wordorder.experiments.book.notebooks import chapters, one_run
from wordorder.experiments.book.pages import run_as_published
from wordorder.experiments.book.publish import DIGESTS, digests, is_in_record, published_scores
from wordorder.experiments.book.vector_cards import wrong_answers
from wordorder.experiments.nishida.study import VectorStudy
from wordorder.experiments.report.claims import Claim
from wordorder.experiments.report.verdicts import write_claims
from wordorder.experiments.runs import ledger
from wordorder.experiments.runs.data import TASK_NAMES
from wordorder.experiments.runs.decoding import Ordered
from wordorder.experiments.runs.ledger import Ledger
from wordorder.experiments.runs.scores import Score, read_scores
from wordorder.experiments.runs.store import Used
from wordorder.systems.named import named_models
from wordorder.systems.record import book_folder, models_folder, results_folder
from wordorder.systems.saved import vectors
from wordorder.text.files import own_lines

#: How many sentences of each decoding are ordered again, and the most words in one.
SENTENCES, LONGEST = 5, 20


def verify(pages: Sequence[str] = (), retrain: Sequence[str] = ()) -> tuple[list[str], list[str]]:
    """The faults found in these pages, or else in the whole book, and what was not run again.
    The models whose keys begin with one of `retrain` are trained again."""
    faults = []
    with one_run(time.time()), ledger.kept(not retrain, tuple(retrain)) as account:
        for name in pages or chapters():
            try:
                run_as_published(name)
            except (WordOrderError, LookupError, TypeError, ValueError) as error:
                faults.append(f"The page {name} could not be drawn: {error}")
    faults += _altered_files(account)
    if not retrain:
        new = {each.path for each in account.of_type(Used) if not is_in_record(each)}
        faults += (f"{path.parent.name}/{path.name} is not in the record" for path in sorted(new))
    faults += _wrong_cells(published_scores(account), not (pages or faults), bool(retrain))
    faults += _wrong_verdicts(account.of_type(Claim), bool(retrain))
    decodings = {_name_of(each): each for each in account.of_type(Ordered)}
    checked = {name: each for name, each in decodings.items() if each.can_be_checked}
    faults += filter(None, (_wrong_orders(*each) for each in checked.items()))
    faults += _wrong_vectors()
    again = {model.key for model in named_models().values() if model.kind == vectors.KIND}
    again |= {key for each in checked.values() for key in each.result.weights}
    return faults, list(_not_run_again(account, again))


def _name_of(ordered: Ordered) -> str:
    material = ordered.decoder.material
    learned = len(material.corpus.sentences("train", ordered.task))
    where = f"{material.describe(ordered.split)}, trained on {learned:,}"
    return f"{ordered.system.name}, {TASK_NAMES[ordered.task]} ({where})"


def _altered_files(account: Ledger) -> Iterator[str]:
    root = book_folder()
    lines = (line.split("  ", 1) for line in own_lines(results_folder() / DIGESTS))
    listed, found = {name: digest for digest, name in lines}, digests(root)
    rows = _rows_by_file(account)
    for name in sorted(listed.keys() | found.keys()):
        if listed.get(name) != found.get(name):
            state = "is missing" if name not in found else "is not as it was published"
            behind = sorted(rows[root / name] | rows[(root / name).parent])
            yield f"{name} {state}" + f". It is behind {'; '.join(behind)}" * bool(behind)


def _rows_by_file(account: Ledger) -> defaultdict[Path, set[str]]:
    """The rows that rest on each result, and on each shipped model's folder."""
    rows: defaultdict[Path, set[str]] = defaultdict(set)
    for name, model in named_models().items():
        rows[models_folder() / name].add(
            ", ".join(filter(None, [model.row, TASK_NAMES.get(model.task)]))
        )
    for used, after in pairwise(account.entries):
        if isinstance(used, Used) and isinstance(after, Ordered | Score):
            rows[used.path].add(_name_of(after) if isinstance(after, Ordered) else _label(after))
    return rows


def _label(score: Score) -> str:
    parts = score.system, TASK_NAMES.get(score.task), score.corpus, score.split, score.metric
    return f"{', '.join(filter(None, parts))} in the table {score.table}"


def _wrong_cells(scores: Sequence[Score], are_all: bool, retrained: bool) -> Iterator[str]:
    """Another training need only come within the published interval."""
    listed = {(s.corpus, s.cell): s for s in read_scores(results_folder() / "scores.csv")}
    for now in {(s.corpus, s.cell): s for s in scores}.values():
        if not (then := listed.pop((now.corpus, now.cell), None)):
            yield f"{_label(now)} is not in scores.csv"
        elif retrained:
            if now.value and then.low and then.high and not then.low <= now.value <= then.high:
                yield f"{_label(now)} is now {now.value:g}, outside {then.low:g} to {then.high:g}"
        elif now.sentences != then.sentences or not all(map(_close, now[-3:], then[-3:])):
            yield f"{_label(now)} is {_figures(then)} in scores.csv, but {_figures(now)} now"
    if are_all:
        yield from (f"{_label(s)} is in scores.csv, but on no page" for s in listed.values())


def _close(now: float | None, then: float | None) -> bool:
    """The file has six digits."""
    return (
        now is then
        if now is None or then is None
        else math.isclose(now, then, rel_tol=2e-5, abs_tol=1e-12)
    )


def _figures(score: Score) -> str:
    interval = "" if score.low is None else f" ({score.low:g} to {score.high:g})"
    return "not run" if score.value is None else f"{score.value:g}{interval}"


def _wrong_verdicts(claims: Sequence[Claim], retrained: bool) -> Iterator[str]:
    def rows(folder: Path) -> dict[str, object]:
        each = csv.DictReader(own_lines(folder / "claims.csv"))
        return {row["id"]: row["verdict"] if retrained else row for row in each}

    if claims:
        with TemporaryDirectory() as folder:
            write_claims(Path(folder), claims)
            now, then = rows(Path(folder)), rows(results_folder())
        for name in sorted(now.keys() | then.keys()):
            if now.get(name) != then.get(name):
                yield f"Claim {name} is {then.get(name)} in claims.csv, but {now.get(name)} now"


def _wrong_orders(name: str, ordered: Ordered) -> str:
    try:
        wrong = ordered.differences(SENTENCES, LONGEST)
    except (WordOrderError, LookupError) as error:
        return f"{name} could not be run again: {error}"
    return f"{name}: {wrong} of {SENTENCES} sentences come out otherwise now" * bool(wrong)


def _wrong_vectors() -> list[str]:
    try:
        return list(wrong_answers(VectorStudy("open")))
    except WordOrderError as error:
        return [f"The shipped vectors could not be tested again: {error}"]


def _not_run_again(account: Ledger, again: set[str]) -> Iterator[str]:
    """By the kind of model, which is how its key begins."""
    keys = {each.path.parent.name for each in account.of_type(Used) if each.is_published}
    kinds = Counter(key.rpartition("-")[0] for key in keys - again if re.search(r"-\w{12}$", key))
    for kind, count in sorted(kinds.items()):
        yield f"{kind} ({count})"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", metavar="NOTEBOOK", help="only these")
    parser.add_argument("--retrain", nargs="*", default=[], metavar="KIND", help="such as zgen")
    faults, skipped = verify(**vars(parser.parse_args()))
    if skipped:
        print("These models were not run again, as they are neither shipped nor quick to build.")
        print(f"RETRAIN=NAME trains any of them again: {', '.join(skipped)}.")
    print("\n".join(faults) or "Every cell, verdict and file agrees, and so do the new orders.")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
