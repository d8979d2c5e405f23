"""The second paper's tables, and the comparisons behind its claims."""

from collections.abc import Mapping, Sequence
from itertools import chain

from wordorder.embeddings.evaluation.analogy import Tally, tallies
from wordorder.experiments.nishida.accuracy import (
    accuracy,
    outcomes,
    questions,
    statistics,
    vector_gap,
)
from wordorder.experiments.nishida.methods import BASELINES, POINTER, RANDOM, TRAINED, Method
from wordorder.experiments.nishida.study import NOT_RUN, VectorStudy, needs_vectors
from wordorder.experiments.report.display import Table
from wordorder.experiments.report.tables import recorded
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
        "analogy": "Analogy counts only questions whose four words all have vectors.",
    }
    vectors = f"The vectors learn from {study.text.description}."
    return " ".join([vectors, *(remarks[test] for test in tests)])


def describe_seeds(study: VectorStudy) -> str:
    if not study.runs:
        return ""
    if len(study.seeds) == 1:
        return "There is one seed, so the 95% intervals leave out the luck of training."
    return f"Figures are means of {len(study.seeds)} seeds, which the 95% intervals resample too."


def _cell(
    study: VectorStudy, table: str, system: str, metric: str, value: float | Estimate | None
) -> Score:
    corpus, count = study.text.name, len(questions())
    if metric.startswith("pos"):
        corpus = "ptb" if study.source else "nltk-treebank"
        count = sum(len(fold.test) for fold in study.folds)
    interval = (value.low, value.high) if isinstance(value, Estimate) else (None, None)
    number = None if value is None else float(value)
    return Score(table, system, "", corpus, "test", count, metric, number, *interval)


def _accuracy_cell(study: VectorStudy, table: str, method: Method, test: str) -> Score:
    return _cell(
        study, table, method.name, test, accuracy(study, method, test) if study.runs else None
    )


def _papers_table(study: VectorStudy, number: int, test: str, theirs: str) -> Table:
    def row(method: Method) -> list[Score]:
        table = f"nishida-{number}"
        each = list(percentage(statistics(study, method, test).sum(axis=1))) if seeds else []
        by_seed = [
            _cell(study, table, f"{method.name}, seed {seed}", test, value)
            for seed, value in zip(seeds, each, strict=False)
        ]
        return [_accuracy_cell(study, table, method, test), *by_seed]

    seeds = study.seeds if study.runs and len(study.seeds) > 1 else []
    return recorded(
        study.experiment,
        f"Table {number}. {describe_vectors(study, [test])} {describe_seeds(study)} Figures marked "
        f"Paper are those of Nishida and Nakayama, {theirs}.",
        ["Method", "Accuracy (%)", *(f"Seed {seed}" for seed in seeds)],
        lambda: {(method.name,): row(method) for method in (*TRAINED, RANDOM)},
    )


def tagging_table(study: VectorStudy) -> Table:
    """Nishida and Nakayama's Table 1: each method's tagging accuracy."""
    return _papers_table(study, 1, "pos", "with vectors from Wikipedia, on the Penn Treebank")


def analogy_table(study: VectorStudy) -> Table:
    """Nishida and Nakayama's Table 2: each method's accuracy on the analogy questions."""
    return _papers_table(study, 2, "analogy", "with vectors from Wikipedia")


def question_types(study: VectorStudy) -> dict[str, dict[Method, Tally]]:
    """Each trained method's tally over all seeds, for each type of question and the total."""
    asked = questions() * len(study.seeds)
    each = {
        method: tallies(asked, [*chain(*(outcomes(study, method, s) for s in study.seeds))])
        for method in TRAINED
    }
    return {name: {method: each[method][name] for method in TRAINED} for name in each[TRAINED[0]]}


def types_won(study: VectorStudy) -> dict[str, int]:
    """How many types of question Pointer answers better than every baseline, by any margin."""
    won = [
        name.startswith("gram")
        for name, each in question_types(study).items()
        if name != "total" and all(each[POINTER].correct > each[m].correct for m in BASELINES)
    ]
    return {"syntactic": won.count(True), "semantic": won.count(False)}


@needs_vectors
def analogy_types_table(study: VectorStudy) -> Table:
    """Each method's accuracy on each type of analogy question."""

    def row(name: str, results: Mapping[Method, Tally]) -> list[Score | None]:
        shared, table = results[TRAINED[0]], f"analogy-{name}"
        cells = [
            _cell(study, table, "", "answerable", shared.answerable // len(study.seeds)),
            _cell(study, table, "", "coverage", shared.coverage),
            *(
                _cell(study, table, method.name, "analogy", tally.accuracy)
                for method, tally in results.items()
                if tally.accuracy is not None
            ),
        ]
        count = shared.questions // len(study.seeds)
        blanks = [None] * (2 + len(results) - len(cells))
        return [*(cell._replace(sentences=count) for cell in cells), *blanks]

    return recorded(
        study.experiment,
        f"Accuracy (%) by type of question. {describe_vectors(study, ['analogy'])} Coverage is "
        "those questions' share of all. Types named gram are syntactic, and the others semantic.",
        ["Type", "Questions", "Coverage (%)", *(method.name for method in TRAINED)],
        lambda: {(name,): row(name, results) for name, results in question_types(study).items()},
    )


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


def vector_gain_table(
    study: VectorStudy, name: str, pairs: Sequence[tuple[Method, Method]], tests: Sequence[str]
) -> Table:
    """For each pair of methods, the first's accuracy minus the second's."""

    def cell(first: Method, second: Method, test: str) -> Score:
        gap = vector_gap(study, first, second, test) if study.runs else None
        return _cell(study, name, f"{first.name} - {second.name}", f"{test}_gain", gap)

    return recorded(
        study.experiment,
        f"Points of accuracy gained, over a paired bootstrap interval. {describe_seeds(study)}",
        ["Method", "In place of", *(TEST_NAMES[test] for test in tests)],
        lambda: {(a.name, b.name): [cell(a, b, test) for test in tests] for a, b in pairs},
    )
