"""``make publish``: the only writer of the record, which is ``results/open`` and ``models``."""

import logging
import shutil
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from wordorder.errors import DataError, InputError, WordOrderError
from wordorder.experiments.book import cards
from wordorder.experiments.book.notebooks import chapters, one_run, run_notebooks
from wordorder.experiments.book.pages import run_as_published
from wordorder.experiments.report.claims import Claim
from wordorder.experiments.report.verdicts import write_claims
from wordorder.experiments.runs import ledger
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.ledger import Ledger
from wordorder.experiments.runs.own_systems import GROUP, MARK
from wordorder.experiments.runs.scores import Recorded, Score, record_scores
from wordorder.experiments.runs.store import Used, mixed_trainings, read_result
from wordorder.systems.record import book_folder, checkout, models_folder, results_folder
from wordorder.text.files import file_digest, files_under, write_bytes, write_lines
from wordorder.text.progress import duration

logger = logging.getLogger(__name__)
#: Lists every file of the record as ``sha256sum`` does, from the top of the repository.
DIGESTS = "SHA256SUMS"


def publish(pages: Sequence[str] = ()) -> None:
    """Compute what these pages lack, or else all, and copy it into the record."""
    if not (root := checkout()):
        raise InputError("only a clone of the repository can be published to")
    if unknown := sorted({*pages} - {*chapters()}):
        raise InputError(f"there is no notebook {unknown[0]!r}")
    experiment, record = Experiment("open"), results_folder()
    with one_run(time.time()), ledger.kept() as account:
        for name in pages or chapters():
            logger.info("Gathering the results of %s", name)
            run_as_published(name)
        models = cards.entries(experiment)
        used = _to_keep(account)
        if mixed := mixed_trainings(used + (_other_results(record, used) if pages else [])):
            cause = (
                "new results have other weights than these; delete these, and publish every page"
            )
            raise DataError(cause, record / mixed[0])
        cards.write_models(experiment, models, models_folder())
    used = _to_keep(account)
    for each in used:
        if not is_in_record(each):
            write_bytes(_place_in(record, each), [each.path.read_bytes()])
    if not pages:
        for unused in _other_results(record, used):
            unused.path.unlink()
            if not any(unused.path.parent.iterdir()):
                unused.path.parent.rmdir()
    record_scores(record / "scores.csv", published_scores(account), alone=not pages)
    if claims := account.of_type(Claim):
        write_claims(record, claims)
    write_lines(record / "cost.txt", [_cost(record)])
    write_lines(record / DIGESTS, (f"{digest}  {name}" for name, digest in digests(root).items()))


def is_in_record(used: Used) -> bool:
    """A model that was built again, and came out the same, keeps its published report."""
    if used.is_published:
        return True
    place = _place_in(results_folder(), used)
    return place.exists() and read_result(place).weights == used.result.weights


def _to_keep(account: Ledger) -> list[Used]:
    """What was used, with each model's report of its training, which says where it came from."""
    used = [each for each in account.of_type(Used) if each.path.parent.name != GROUP]
    reports: dict[str, Used] = {}
    for each in used:
        if (key := each.path.parent.name) in reports:
            continue
        for path in (results_folder() / key / f"{key}.json", each.path.with_name(f"{key}.json")):
            if path.exists() and read_result(path).weights.get(key) == each.result.weights.get(key):
                is_published = path.is_relative_to(results_folder())
                reports.setdefault(key, Used(path, read_result(path), is_published))
    return [*used, *reports.values()]


def published_scores(account: Ledger) -> list[Score]:
    scores = (score for recorded in account.of_type(Recorded) for score in recorded.scores)
    return [score for score in scores if MARK not in score.system]


def _cost(record: Path) -> str:
    """A sentence for the manual."""
    results = list(map(read_result, record.glob("*/*.json")))
    cpu, gpu = (
        duration(sum(result.seconds for result in results if result.ran_on_cpu == on_cpu))
        for on_cpu in (True, False)
    )
    return f"Computing the record took {cpu} on CPUs, mostly on one core, and {gpu} on a GPU."


def digests(root: Path) -> dict[str, str]:
    files = (file for folder in (results_folder(), models_folder()) for file in files_under(folder))
    return {f.relative_to(root).as_posix(): file_digest(f) for f in files if f.name != DIGESTS}


def _place_in(record: Path, used: Used) -> Path:
    return record / used.path.parent.name / used.path.name


def _other_results(record: Path, used: Sequence[Used]) -> list[Used]:
    others = {*record.glob("*/*.json")} - {_place_in(record, each) for each in used}
    return [Used(path, read_result(path), True) for path in sorted(others)]


def draw(pages: Sequence[str] = ()) -> None:
    """Execute the pages from the record, as the published book."""
    for executed in run_notebooks(pages, "open"):
        shutil.copyfile(executed, book_folder() / "book" / "executed" / executed.name)


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    for each in (logger, logging.getLogger("wordorder")):
        each.setLevel(logging.INFO)
    try:
        publish(sys.argv[1:])
        draw(sys.argv[1:])
    except WordOrderError as error:
        sys.exit(f"error: {error}")
