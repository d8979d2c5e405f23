"""The tables of word vectors that several chapters use."""

from collections.abc import Sequence

from wordorder.experiments.nishida.accuracy import (
    accuracy,
    asked,
    statistics,
    vector_gap,
)
from wordorder.experiments.nishida.methods import Method
from wordorder.experiments.nishida.study import NOT_RUN, VectorStudy
from wordorder.experiments.report.display import Table
from wordorder.experiments.report.tables import recorded
from wordorder.experiments.runs import ledger
from wordorder.experiments.runs.experiment import or_on_stand_in
from wordorder.experiments.runs.scores import Score
from wordorder.metrics.intervals import Estimate, percentage

TEST_NAMES = {"pos": "Tagging", "analogy": "Analogy"}


def describe_vectors(study: VectorStudy, tests: Sequence[str] = ()) -> str:
    """What a caption must say about the vectors and their `tests`."""
    if not study.runs:
        return NOT_RUN
    sentences = f"{sum(len(fold.test) for fold in study.folds):,} sentences"
    sample = f"{sentences} of NLTK's treebank sample, cross-validated by article"
    remarks = {
        "pos": f"Tagging is on {f'{sentences} of sections 22 to 24' if study.source else sample}.",
        "analogy": "Analogy counts the test questions whose four words all have vectors.",
    }
    vectors = f"The vectors learn from {study.text.description}."
    return " ".join([vectors, *(remarks[test] for test in tests)])


def describe_seeds(study: VectorStudy) -> str:
    if not study.runs:
        return ""
    if len(study.seeds) == 1:
        return "There is one seed, so the 95% intervals leave out the luck of training."
    return f"Figures are means of {len(study.seeds)} seeds. The 95% intervals allow for them."


def vector_cell(
    study: VectorStudy, table: str, system: str, metric: str, value: float | Estimate | None
) -> Score:
    corpus, count = study.text.name, len(asked("test"))
    if metric.startswith("pos"):
        corpus = "ptb" if study.source else "nltk-treebank"
        count = sum(len(fold.test) for fold in study.folds)
    interval = (value.low, value.high) if isinstance(value, Estimate) else (None, None)
    number = None if value is None else float(value)
    ledger.note(score := Score(table, system, "", corpus, "test", count, metric, number, *interval))
    return score


def _accuracy_cell(study: VectorStudy, table: str, method: Method, test: str) -> Score:
    return vector_cell(
        study, table, method.name, test, accuracy(study, method, test) if study.runs else None
    )


@or_on_stand_in
def papers_table(
    study: VectorStudy, number: int, test: str, methods: Sequence[Method], theirs: str
) -> Table:
    def row(method: Method) -> list[Score]:
        table = f"nishida-{number}"
        each = list(percentage(statistics(study, method, test).sum(axis=1))) if seeds else []
        by_seed = [
            vector_cell(study, table, f"{method.name}, seed {seed}", test, value)
            for seed, value in enumerate(each)
        ]
        return [_accuracy_cell(study, table, method, test), *by_seed]

    seeds = study.seeds if study.runs and len(study.seeds) > 1 else []
    return recorded(
        study.experiment,
        f"Table {number} of Nishida and Nakayama. {describe_vectors(study, [test])} "
        f"{describe_seeds(study)} The paper's figures were measured {theirs}.",
        ["Method", "Accuracy (%)", *(f"Seed {seed}" for seed in seeds)],
        lambda: {(method.name,): row(method) for method in methods},
    )


@or_on_stand_in
def vector_table(study: VectorStudy, name: str, methods: Sequence[Method]) -> Table:
    """Methods down, the two tests across."""
    return recorded(
        study.experiment,
        f"Accuracy (%). {describe_vectors(study, [*TEST_NAMES])} {describe_seeds(study)}",
        ["Method", *TEST_NAMES.values()],
        lambda: {
            (m.name,): [_accuracy_cell(study, name, m, t) for t in TEST_NAMES] for m in methods
        },
    )


@or_on_stand_in
def vector_gain_table(
    study: VectorStudy, name: str, pairs: Sequence[tuple[Method, Method]], tests: Sequence[str]
) -> Table:
    """For each pair of methods, the first's accuracy minus the second's."""

    def cell(first: Method, second: Method, test: str) -> Score:
        gap = vector_gap(study, first, second, test) if study.runs else None
        return vector_cell(study, name, f"{first.name} - {second.name}", f"{test}_gain", gap)

    return recorded(
        study.experiment,
        f"Points of accuracy gained, with paired intervals. {describe_seeds(study)}",
        ["Method", "In place of", *(TEST_NAMES[test] for test in tests)],
        lambda: {(a.name, b.name): [cell(a, b, test) for test in tests] for a, b in pairs},
    )
