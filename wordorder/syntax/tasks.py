"""Bags and sentences as the arrays that the compiled search takes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordorder.lm.jit import kernel
from wordorder.syntax.features import ARC_KIND, TAG_KIND, WORD_KIND, hashed
from wordorder.syntax.transitions import FIRST_SHIFT, LEFT_ARC, NONE, RIGHT_ARC, Task


class Entry(NamedTuple):
    """All that the model knows of an item. Items with equal entries are interchangeable."""

    words: tuple[int, ...]
    tags: tuple[int, ...]  # those that it may take
    lm_words: tuple[int, ...] = ()


def shifts_of(entries: Sequence[Entry]) -> list[tuple[int, int]]:
    """The item and the tag of each action from FIRST_SHIFT up."""
    return [(item, tag) for item, entry in enumerate(entries) for tag in entry.tags]


def ordering_task(entries: Sequence[Entry], copies: Sequence[int], shared: bool) -> Task:
    """A shift's weights are tied to the item's last word with its tag."""
    ties = [[(ARC_KIND, arc), (ARC_KIND, arc + 8)] for arc in (LEFT_ARC, RIGHT_ARC)]
    ties += (
        [(WORD_KIND, entries[item].words[-1] << 16 | tag), (TAG_KIND, tag)]
        for item, tag in shifts_of(entries)
    )
    return _task(entries, copies, [both[: 1 + shared] for both in ties], fixed=False)


def parsing_task(entries: Sequence[Entry]) -> Task:
    """Only the next item can be shifted, so all shifts have the same weights."""
    actions = LEFT_ARC, RIGHT_ARC, *[FIRST_SHIFT] * len(entries)
    return _task(entries, [1] * len(entries), [[(ARC_KIND, a)] for a in actions], fixed=True)


def _task(
    entries: Sequence[Entry],
    copies: Sequence[int],
    ties: Sequence[Sequence[tuple[int, int]]],
    fixed: bool,
) -> Task:
    item, tag = zip(*[(NONE, 0)] * FIRST_SHIFT, *shifts_of(entries), strict=True)
    places: dict[tuple[int, int], int] = {}
    columns = [[places.setdefault(tie, len(places)) for tie in some] for some in ties]
    longest = max(len(entry.lm_words) for entry in entries)
    return Task(
        np.array([(*entry.words[::-1], 0, 0)[:3] for entry in entries], np.int32),
        np.array([len(entry.words) for entry in entries], np.int32),
        np.array(copies, np.int16),
        np.array(item, np.int32),
        np.array(tag, np.int32),
        np.array([_key(*tie) for tie in places], np.int64),
        np.array(columns, np.int32),
        np.array([(*entry.lm_words, *[0] * longest)[:longest] for entry in entries], np.int32),
        fixed,
    )


@kernel
def _key(kind: int, value: int) -> int:
    return hashed(kind, value)
