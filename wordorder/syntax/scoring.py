"""Scoring every action after a state.

The states of one search share most of their features. So a feature's weights for all of the
bag's actions are gathered into a row once, and scoring a state is adding up rows.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordorder.lm.jit import helper, kernel
from wordorder.lm.ngram.trie import Trie, step
from wordorder.syntax.features import ATOM_COUNT, LM_BINS, combine, lm_feature, read_atoms
from wordorder.syntax.transitions import FIRST_SHIFT, NONE, States, Task
from wordorder.syntax.weights import Weights, bit_of, send_for, slot_of

ROWS = 2**14


class Model(NamedTuple):
    weights: Weights
    templates: NDArray[np.uint64]
    lm: Trie


class Scorer(NamedTuple):
    """Room to work in. A feature with weights has one place among the rows, and evicts another."""

    atoms: NDArray[np.int64]
    features: NDArray[np.int64]
    feature_of_row: NDArray[np.int64]
    rows: NDArray[np.float32]  # [row, key]
    totals: NDArray[np.float32]  # [key]
    columns: NDArray[np.uint64]  # the keys for which one feature may have weights


@kernel
def new_scorer(model: Model, x: Task) -> Scorer:
    width = (len(x.keys) + 7) // 8 * 8  # whole vector registers
    return Scorer(
        np.empty(ATOM_COUNT, np.int64),
        np.empty(len(model.templates) + 1, np.int64),
        np.zeros(ROWS, np.int64),
        np.empty((ROWS, width), np.float32),
        np.empty(width, np.float32),
        np.empty(width, np.uint64),
    )


@helper
def look_at(scorer: Scorer, model: Model, x: Task, states: States, state: int) -> None:
    """Add up the rows of the state's features, ready for `score`."""
    read_atoms(states, state, x, scorer.atoms)
    totals, rows = scorer.totals, scorer.rows
    totals[:] = 0
    features = scorer.features[: combine(scorer.atoms, model.templates, scorer.features)]
    for feature in features:
        send_for(model.weights.features, feature)
    for feature in features:
        row = _row_of(scorer, model.weights, x, feature)
        if row != NONE:
            for column in range(len(totals)):
                totals[column] += rows[np.uint64(row), column]


@helper
def score(scorer: Scorer, model: Model, x: Task, context: int, action: int) -> float:
    """What the action adds to the score of the state that was last looked at."""
    total = 0.0
    for column in x.columns[action]:
        total += scorer.totals[column]
    if action >= FIRST_SHIFT and x.lm_words.size:
        log_prob, _ = step(model.lm, context, x.lm_words[x.item[action], 0])
        for n in range(len(LM_BINS)):
            row = _row_of(scorer, model.weights, x, lm_feature(log_prob, n))
            if row != NONE:
                for column in x.columns[action]:
                    total += scorer.rows[row, column]
    return total


@helper
def _row_of(scorer: Scorer, weights: Weights, x: Task, feature: int) -> int:
    """NONE if the feature has no weights."""
    row = np.uint64(feature & (ROWS - 1))
    if scorer.feature_of_row[row] != feature:
        actions = slot_of(weights.features, feature).actions
        if not actions:
            return NONE
        scorer.feature_of_row[row] = feature
        _gather(scorer, weights, x, feature, actions, row)
    return int(np.int64(row))


@helper
def _gather(
    scorer: Scorer, weights: Weights, x: Task, feature: int, actions: int, row: np.uint64
) -> None:
    columns, count = scorer.columns, 0
    for column, key in enumerate(x.keys):
        columns[count] = column
        count += actions & bit_of(key) != 0  # with no branch, as none could be foreseen
    for column in columns[:count]:
        send_for(weights.pairs, feature + x.keys[column])
    scorer.rows[row] = 0
    for column in columns[:count]:
        scorer.rows[row, column] = slot_of(weights.pairs, feature + x.keys[column]).weight
