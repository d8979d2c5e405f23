"""The claims of Nishida and Nakayama."""

from collections.abc import Sequence
from itertools import product

from wordorder.corpora.corpus import TASKS
from wordorder.experiments.book.claims import NGRAM, leads
from wordorder.experiments.nishida.accuracy import vector_gap
from wordorder.experiments.nishida.baselines import timed
from wordorder.experiments.nishida.methods import (
    BASELINES,
    CWINDOW,
    FULL_SOFTMAX,
    GLOVE,
    LSTM_ENCODER,
    LSTM_LM,
    POINTER,
    SGNS,
    SSG,
    UNRETROFITTED,
    Method,
)
from wordorder.experiments.nishida.study import NOT_RUN, VectorStudy
from wordorder.experiments.nishida.tables import TEST_NAMES, types_won
from wordorder.experiments.report.claims import (
    UNTESTED,
    Claim,
    Evidence,
    above_zero,
    at_least,
    papers_gap,
    takes_longer,
)
from wordorder.experiments.report.tables import TASK_NAMES
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import Pointer
from wordorder.experiments.runs.systems import System
from wordorder.metrics.bleu import bleu_of
from wordorder.metrics.intervals import difference
from wordorder.systems.evaluation import bleu_statistics

TABLES = {"pos": "nishida-1", "analogy": "nishida-2"}
#: How many types of question the paper says that it wins.
WON = {"syntactic": 4, "semantic": 3}


def vector_claims(study: VectorStudy, experiment: Experiment) -> list[Claim]:
    """`experiment` is where the pointer network orders sentences."""

    def beat(firsts: Sequence[Method], seconds: Sequence[Method], test: str) -> list[Evidence]:
        return [_lead(study, *pair, test) for pair in product(firsts, seconds)]

    encoder = [_lead(study.smaller, UNRETROFITTED, LSTM_ENCODER, test) for test in TABLES]
    return [
        Claim(
            "N1",
            "Vectors learned by ordering words tag best",
            "tagging",
            beat([UNRETROFITTED], BASELINES, "pos"),
        ),
        Claim(
            "N2",
            "Methods that use order tag better",
            "tagging",
            beat([SSG, CWINDOW, LSTM_LM], [SGNS, GLOVE], "pos"),
        ),
        Claim(
            "N3",
            "Tagging is better without retrofitting",
            "tagging",
            beat([UNRETROFITTED], [POINTER], "pos"),
        ),
        Claim(
            "N4",
            "Analogies are better with retrofitting",
            "analogy",
            beat([POINTER], [UNRETROFITTED], "analogy"),
        ),
        Claim(
            "N5",
            "The method has the best analogy total",
            "analogy",
            beat([POINTER], BASELINES, "analogy"),
        ),
        Claim("N6", "It wins half of the types of question", "analogy", _types_won(study)),
        Claim("N7", "An LSTM encoder harms the vectors", "penalty", encoder),
        Claim(
            "N8",
            "It trains faster than a full softmax",
            "baselines",
            [_slower(study, FULL_SOFTMAX)],
            [_slower(study, LSTM_LM)],
        ),
        Claim(
            "N9",
            "The network learns to order words",
            "pointer",
            [_above_chance(experiment, task) for task in TASKS],
            leads(experiment, System(Pointer()), NGRAM, "test"),
        ),
    ]


def _lead(study: VectorStudy, first: Method, second: Method, test: str) -> Evidence:
    what = f"{first.name} − {second.name}, {TEST_NAMES[test].lower()}"
    paper = papers_gap(TABLES[test], first.name, second.name, "", "test", test)
    if not study.runs:
        return Evidence(what, NOT_RUN, UNTESTED, "points", paper=paper)
    return above_zero(what, _data(study), vector_gap(study, first, second, test), paper, "points")


def _data(study: VectorStudy) -> str:
    return f"vectors from {study.text.description}"


def _types_won(study: VectorStudy) -> list[Evidence]:
    what = "Types of question on which Pointer leads every baseline"
    if not study.runs:
        return [Evidence(what, NOT_RUN, UNTESTED, "types")]
    return [
        at_least(f"{what}: {kind}", _data(study), won, WON[kind])
        for kind, won in types_won(study).items()
    ]


def _slower(study: VectorStudy, method: Method) -> Evidence:
    what = f"Training {method.name}, against {POINTER.name}"
    if not study.runs:
        return Evidence(what, NOT_RUN, UNTESTED, "times")
    return takes_longer(what, timed(study, method), timed(study, POINTER))


def _above_chance(experiment: Experiment, task: str) -> Evidence:
    system, gold = System(Pointer()), experiment.sentences("test", task)
    chance = bleu_statistics(experiment.sentences("test", task, "shuffled"), gold, "shuffled")
    gap = difference(bleu_of, experiment.statistics(system, task, "test"), chance)
    what = f"{system.name} − the shuffled input, {TASK_NAMES[task]}"
    return above_zero(what, experiment.describe("test"), gap)
