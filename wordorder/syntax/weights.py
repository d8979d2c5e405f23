"""The perceptron's weights, in two open hash tables.

A weight belongs to a feature and an action, under the sum of their keys. Most such pairs have
none, so a second table holds 64 bits for each feature, which rule out most actions at once.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordorder.lm.jit import helper, kernel
from wordorder.lm.prefetch import prefetch

EMPTY = 0
#: `moment` is the sum of each change times the step at which it was made, for the average.
PAIR = np.dtype([("key", np.int64), ("weight", np.float32), ("moment", np.float32)])
FEATURE = np.dtype([("key", np.int64), ("actions", np.int64)])
Table = NDArray[Any]
MOST_FULL = 0.7


class Weights(NamedTuple):
    pairs: Table
    features: Table
    used: NDArray[np.int64]  # how many slots of each


@helper
def _first_slot(table: Table, key: int) -> int:
    return key >> 24 & (len(table) - 1)


@helper
def send_for(table: Table, key: int) -> None:
    """Start fetching what `slot_of` will read, so that several waits for memory overlap."""
    prefetch(table, _first_slot(table, key))


@helper
def slot_of(table: Table, key: int) -> Any:
    """The record that holds `key`, or the empty one where it belongs."""
    slot = _first_slot(table, key)
    while table[np.uint64(slot)].key != key and table[np.uint64(slot)].key != EMPTY:
        slot = (slot + 1) & (len(table) - 1)
    return table[np.uint64(slot)]


@helper
def bit_of(action_key: int) -> int:
    return 1 << (action_key & 63)


@helper
def add(weights: Weights, feature: int, action_key: int, change: int, step: int) -> None:
    pair, known = slot_of(weights.pairs, feature + action_key), slot_of(weights.features, feature)
    weights.used[0] += pair.key == EMPTY
    weights.used[1] += known.key == EMPTY
    pair.key, known.key = feature + action_key, feature
    pair.weight += change
    pair.moment += change * step
    known.actions |= bit_of(action_key)


def no_weights() -> Weights:
    return Weights(np.zeros(2, PAIR), np.zeros(2, FEATURE), np.zeros(2, np.int64))


def with_room(weights: Weights, more: int) -> Weights:
    """The same weights, in tables that can take `more` keys."""
    pairs, features = (
        table if used + more < MOST_FULL * len(table) else _rehashed(table, used + more)
        for table, used in zip(weights[:2], weights.used.tolist(), strict=True)
    )
    return Weights(pairs, features, weights.used)


def averaged(weights: Weights, steps: int) -> dict[str, NDArray[Any]]:
    """Each weight's mean over `steps` steps, as flat arrays without the zeros."""
    means = weights.pairs["weight"] - weights.pairs["moment"] / np.float32(steps)
    kept, features = means != 0, weights.features[weights.features["key"] != EMPTY]
    return {
        "pair_keys": weights.pairs["key"][kept],
        "pair_weights": means[kept],
        "feature_keys": features["key"].copy(),
        "feature_actions": features["actions"].copy(),
    }


def from_arrays(arrays: Mapping[str, NDArray[Any]]) -> Weights:
    """The inverse of `averaged`."""
    used = np.array([len(arrays["pair_keys"]), len(arrays["feature_keys"])])
    pairs, features = np.zeros(used[0], PAIR), np.zeros(used[1], FEATURE)
    pairs["key"], pairs["weight"] = arrays["pair_keys"], arrays["pair_weights"]
    features["key"], features["actions"] = arrays["feature_keys"], arrays["feature_actions"]
    return Weights(_rehashed(pairs, used[0]), _rehashed(features, used[1]), used)


def snapshot(weights: Weights) -> dict[str, NDArray[Any]]:
    """The full slots with their places, which decide the order of a model's file."""
    arrays = {"sizes": np.array([len(weights.pairs), len(weights.features)]), "used": weights.used}
    for name, table in (("pairs", weights.pairs), ("features", weights.features)):
        places = np.flatnonzero(table["key"] != EMPTY)
        arrays |= {name: table[places].view(np.int64), f"{name}_places": places}
    return arrays


def restored(arrays: Mapping[str, NDArray[Any]]) -> Weights:
    """The inverse of `snapshot`."""
    pairs, features = map(np.zeros, arrays["sizes"], (PAIR, FEATURE))
    for name, table in (("pairs", pairs), ("features", features)):
        table[arrays[f"{name}_places"]] = arrays[name].view(table.dtype)
    return Weights(pairs, features, arrays["used"].copy())


def _rehashed(records: Table, keys: int) -> Table:
    table = np.zeros(2 ** int(keys / MOST_FULL + 1).bit_length(), records.dtype)
    _insert(table.view(FEATURE), records.view(FEATURE))  # either kind is a key and eight bytes
    return table


@kernel
def _insert(table: Table, records: Table) -> None:
    for record in records:
        if record.key != EMPTY:
            slot = slot_of(table, record.key)
            slot.key, slot.actions = record.key, record.actions
