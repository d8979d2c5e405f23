"""Table 2: the analogy questions, in all and by type."""

from collections.abc import Mapping, Sequence
from functools import partial

from wordorder.embeddings.evaluation.analogy import Tally, tallies
from wordorder.experiments.nishida.accuracy import asked, outcomes, questions
from wordorder.experiments.nishida.evidence import beat, vector_data
from wordorder.experiments.nishida.methods import (
    BASELINES,
    POINTER,
    RANDOM,
    TRAINED,
    TRAINED_ON,
    UNPENALISED,
    UNRETROFITTED,
    Method,
)
from wordorder.experiments.nishida.study import NOT_RUN, VectorStudy, needs_vectors
from wordorder.experiments.nishida.tables import describe_vectors, papers_table, vector_cell
from wordorder.experiments.report.claims import Claim, Evidence, at_least, not_run
from wordorder.experiments.report.display import Table
from wordorder.experiments.report.tables import recorded
from wordorder.experiments.runs.scores import Score

#: How many types of question the paper says that it wins.
WON = {"syntactic": 4, "semantic": 3}


def analogy_table(study: VectorStudy, methods: Sequence[Method] = (*TRAINED, RANDOM)) -> Table:
    """Nishida and Nakayama's Table 2: each method's accuracy on the analogy questions."""
    return papers_table(study, 2, "analogy", methods, "with vectors from Wikipedia")


def question_types(study: VectorStudy) -> dict[str, dict[Method, Tally]]:
    """Each trained method's tally over all seeds, for each type of question and the total."""

    def tally(method: Method) -> dict[str, Tally]:
        by_seed = [outcomes(study, method, seed) for seed in study.seeds]
        tested = [questions()[n] for n in asked("test")] * len(by_seed)
        return tallies(tested, [results[n] for results in by_seed for n in asked("test")])

    each = {method: tally(method) for method in TRAINED}
    return {name: {method: each[method][name] for method in TRAINED} for name in each[TRAINED[0]]}


def types_won(study: VectorStudy) -> dict[str, int]:
    """How many types of question Pointer answers better than every baseline, by any margin."""

    def is_won(each: Mapping[Method, Tally]) -> bool:
        return all((each[POINTER].accuracy or 0) > (each[m].accuracy or 0) for m in BASELINES)

    types = question_types(study).items()
    won = [name.startswith("gram") for name, each in types if name != "total" and is_won(each)]
    return {"syntactic": won.count(True), "semantic": won.count(False)}


@needs_vectors
def analogy_types_table(study: VectorStudy) -> Table:
    """Each method's accuracy on each type of analogy question."""

    def row(name: str, results: Mapping[Method, Tally]) -> list[Score | None]:
        shared, table = results[TRAINED[0]], f"analogy-{name}"
        cells = [
            vector_cell(study, table, "", "answerable", shared.answerable // len(study.seeds)),
            vector_cell(study, table, "", "coverage", shared.coverage),
            *(
                vector_cell(study, table, method.name, "analogy", tally.accuracy)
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
        "their share of all the test questions. Types named gram are syntactic, and the others "
        "semantic.",
        ["Type", "Questions", "Coverage (%)", *(method.name for method in TRAINED)],
        lambda: {(name,): row(name, results) for name, results in question_types(study).items()},
    )


def claims(study: VectorStudy) -> list[Claim]:
    beats = partial(beat, study, "analogy", [POINTER])
    from_sgns = {"from an SGNS start": beats([UNPENALISED])}
    with_control = {"against SGNS trained as long": beats([TRAINED_ON])}
    return [
        Claim(
            "N4",
            "Analogies are better with retrofitting",
            "analogy",
            beats([UNRETROFITTED]),
            "from a random start",
            from_sgns,
        ),
        Claim(
            "N5",
            "The method has the best analogy total",
            "analogy",
            beats(BASELINES),
            "against the paper's baselines",
            with_control,
            is_headline=True,
        ),
        Claim(
            "N6",
            "It wins about half of the syntactic types of question, and of the semantic ones",
            "analogy",
            _types_won(study),
        ),
    ]


def _types_won(study: VectorStudy) -> list[Evidence]:
    what = "Types of question on which Pointer leads every baseline"
    if not study.runs:
        return [not_run(what, "types", why=NOT_RUN)]
    return [
        at_least(f"{what}: {kind}", vector_data(study), won, WON[kind])
        for kind, won in types_won(study).items()
    ]
