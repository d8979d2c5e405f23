"""The comparisons of word vectors that claims and conclusions are made of."""

from collections.abc import Sequence
from itertools import product

from wordorder.experiments.nishida.accuracy import accuracy, vector_gap
from wordorder.experiments.nishida.methods import Method
from wordorder.experiments.nishida.study import NOT_RUN, VectorStudy
from wordorder.experiments.nishida.tables import TEST_NAMES
from wordorder.experiments.report.claims import Evidence, above_zero, not_run, papers_gap
from wordorder.experiments.report.conclusions import Lead
from wordorder.experiments.runs.experiment import or_on_stand_in

#: Where the paper shows each test.
TABLES = {"pos": "nishida-1", "analogy": "nishida-2"}


def beat(
    study: VectorStudy, test: str, firsts: Sequence[Method], seconds: Sequence[Method]
) -> list[Evidence]:
    """Each of the `firsts` against each of the `seconds`."""
    return [_lead(study, *pair, test) for pair in product(firsts, seconds)]


def _lead(study: VectorStudy, first: Method, second: Method, test: str) -> Evidence:
    what = f"{first.name} − {second.name}, {TEST_NAMES[test].lower()}"
    paper = papers_gap(TABLES[test], first.name, second.name, "", "test", test)
    if not study.runs:
        return not_run(what, "points", paper, NOT_RUN)
    gap = vector_gap(study, first, second, test)
    return above_zero(what, vector_data(study), gap, paper, test)


def vector_lead(study: VectorStudy, first: Method, second: Method, test: str) -> Lead:
    gap = vector_gap(study, first, second, test) if study.runs else None
    return Lead(first.name, second.name, f"in {TEST_NAMES[test].lower()}", gap, "points")


@or_on_stand_in
def percent_right(study: VectorStudy, method: Method, test: str) -> str:
    return f"{accuracy(study, method, test).value:.1f}" if study.runs else "(not run)"


def vector_data(study: VectorStudy) -> str:
    seeds = f"{len(study.seeds)} seed{'s' * (len(study.seeds) > 1)}"
    return f"vectors from {study.text.description}, with {seeds}"
