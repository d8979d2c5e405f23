"""The comparisons of word vectors that claims are made of."""

from collections.abc import Sequence
from itertools import product

from wordorder.experiments.nishida.accuracy import vector_gap
from wordorder.experiments.nishida.methods import Method
from wordorder.experiments.nishida.study import NOT_RUN, VectorStudy
from wordorder.experiments.nishida.tables import TEST_NAMES
from wordorder.experiments.report.claims import UNTESTED, Evidence, above_zero, papers_gap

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
        return Evidence(what, NOT_RUN, UNTESTED, "points", paper=paper)
    return above_zero(
        what, vector_data(study), vector_gap(study, first, second, test), paper, "points"
    )


def vector_data(study: VectorStudy) -> str:
    return f"vectors from {study.text.description}"
