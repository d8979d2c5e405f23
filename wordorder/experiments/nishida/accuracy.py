"""The two tests of a method's vectors, as statistics indexed [seed, unit, right or all]."""

import zlib
from dataclasses import replace
from functools import cache

import numpy as np

from wordorder.embeddings.evaluation.analogy import Question, answer, read_questions
from wordorder.errors import InputError
from wordorder.experiments.nishida.methods import SGNS, Method
from wordorder.experiments.nishida.study import VectorStudy
from wordorder.experiments.runs.constants import changes_to
from wordorder.experiments.runs.experiment import or_on_stand_in
from wordorder.metrics.intervals import (
    Difference,
    Estimate,
    Runs,
    Statistics,
    contrast,
    estimate,
    percentage,
)
from wordorder.systems.saved.vectors import Weights
from wordorder.text.keys import parameters_of
from wordorder.training.devices import choose_device

#: How an analogy's outcome is stored: right, wrong or unanswerable.
MARKS = {True: "1", False: "0", None: "-"}
#: One pair of words in this many is asked for in development, and never in the test.
HELD_OUT = 3
questions = cache(read_questions)


def split_of(question: Question) -> str:
    pair = " ".join(question.words[2:]).lower()
    return "test" if zlib.crc32(pair.encode()) % HELD_OUT else "valid"


@cache
def asked(split: str) -> list[int]:
    """The places of the split's questions."""
    return [n for n, question in enumerate(questions()) if split_of(question) == split]


def statistics(study: VectorStudy, method: Method, test: str, split: str = "test") -> Statistics:
    """`test` is ``pos`` or ``analogy``."""
    if test == "pos":
        return np.stack([_tagging(study, method, seed, split) for seed in study.seeds])
    each = np.stack([_by_last_pair(outcomes(study, method, seed), split) for seed in study.seeds])
    if not each.size:
        raise InputError(
            f"no analogy can be asked with the words of {study.text.description}; give more text"
        )
    return each


def accuracy(study: VectorStudy, method: Method, test: str) -> Estimate:
    found = estimate(percentage, statistics(study, method, test))
    return replace(found, low=max(0.0, found.low))  # Student's interval knows no floor


@or_on_stand_in
def vector_gap(study: VectorStudy, first: Method, second: Method, test: str) -> Difference:
    """The accuracy of `first` minus that of `second`, on the same sentences or questions."""
    a, b = (Runs(statistics(study, method, test)) for method in (first, second))
    # A network that starts from a seed's SGNS vectors shares that seed's luck.
    in_pairs = all(m == SGNS or study.job(m, 0).made_from for m in (first, second))
    return contrast(percentage, [a], [b], in_pairs=in_pairs)


def _tagging(study: VectorStudy, method: Method, seed: int, split: str) -> Statistics:
    """A unit is a sentence."""

    def mistakes(weights: Weights) -> dict[str, list[int]]:
        from wordorder.embeddings.evaluation.tagging import tagging_statistics

        vectors, device = study.vectors(weights), choose_device(study.device)
        splits = tagging_statistics(vectors, study.folds, device, seed, study.profile.tagger)
        return {split: (rows[:, 1] - rows[:, 0]).tolist() for split, rows in splits.items()}

    parameters = {"folds": study.folds_digest, "schedule": parameters_of(study.profile.tagger)}
    parameters |= changes_to("tagging")
    wrong = study.measure(method, seed, "tagging", parameters, mistakes)[split]
    words = np.array([len(sentence) for fold in study.folds for sentence in getattr(fold, split)])
    return np.column_stack([words - wrong, words])


def outcomes(study: VectorStudy, method: Method, seed: int) -> list[bool | None]:
    def marks(weights: Weights) -> str:
        return "".join(MARKS[outcome] for outcome in answer(study.vectors(weights), questions()))

    meanings = {mark: outcome for outcome, mark in MARKS.items()}
    stored = study.measure(method, seed, "analogy", changes_to("analogy"), marks)
    return [meanings[mark] for mark in stored]


def _by_last_pair(results: list[bool | None], split: str) -> Statistics:
    """Questions that end in the same two words stand or fall together, so they are one unit."""
    units: dict[tuple[str, ...], list[bool]] = {}
    for question, result in ((questions()[n], results[n]) for n in asked(split)):
        if result is not None:
            units.setdefault((question.type, *question.words[2:]), []).append(result)
    return np.array([(sum(unit), len(unit)) for unit in units.values()])
