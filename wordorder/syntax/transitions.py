"""Arc-standard transitions over a bag, and the oracle that turns a tree into them.

A state describes only S0, the top of its stack. The rest of the stack, and S0's children, are
earlier states, named by their row in one array. So a transition copies one row and changes it.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordorder.corpora.treebanks.trees import ROOT
from wordorder.lm.jit import helper

#: Actions are numbers. Those from FIRST_SHIFT up each shift one item with one tag.
LEFT_ARC, RIGHT_ARC, FIRST_SHIFT = 0, 1, 2
#: Words and tags are numbered from BEGIN + 1. 0 is an absent or unknown one.
BEGIN, NONE = 1, -1

_FIELDS = (
    *("previous", "action"),  # how this state was reached
    *("depth", "below"),  # the stack: its height, and the state whose S0 is our S1
    *("word", "tag", "position"),  # S0, and where its last token is in the output
    *("left", "left2", "right", "right2"),  # its outermost children, and the next outermost
    *("left_children", "right_children", "left_tokens", "right_tokens", "size"),
    *("placed", "tokens", "w1", "w2", "w3", "p1", "p2", "p3"),  # the output, and how it ends
    "context",  # the state of a language model that has read the output
)
STATE = np.dtype([(name, np.int32) for name in _FIELDS])
States = NDArray[Any]


class Task(NamedTuple):
    """One bag, and the actions that it allows."""

    words: NDArray[np.int32]  # [item, 3]: its last word, and the two before that
    length: NDArray[np.int32]  # [item], in tokens
    copies: NDArray[np.int16]  # [item]
    item: NDArray[np.int32]  # [action]
    tag: NDArray[np.int32]  # [action]
    keys: NDArray[np.int64]  # the distinct keys to which weights are tied
    columns: NDArray[np.int32]  # [action, n]: the places of the action's keys
    lm_words: NDArray[np.int32]  # [item, n]: its words to a language model, if there is one
    fixed: bool  # for parsing: the items must be shifted in their own order


@helper
def start(new: Any) -> None:
    new.previous = new.below = new.left = new.left2 = new.right = new.right2 = NONE
    new.word = new.tag = new.w1 = new.p1 = BEGIN


@helper
def apply(states: States, old: int, action: int, new: int, x: Task) -> None:
    """Make ``states[new]`` the state that `action` leads to from ``states[old]``."""
    states[new] = states[old]
    states[new].previous, states[new].action = old, action
    if action == LEFT_ARC:
        left_arc(states, old, states[new])
    elif action == RIGHT_ARC:
        right_arc(states, old, states[new])
    else:
        shift(old, states[new], x, x.item[action], x.tag[action])


@helper
def shift(old: int, new: Any, x: Task, item: int, tag: int) -> None:
    """Push an unused item, and append it to the output."""
    new.below, new.depth = old, new.depth + 1
    new.placed, new.tokens = new.placed + 1, new.tokens + x.length[item]
    new.word, new.tag, new.position, new.size = x.words[item, 0], tag, new.tokens, x.length[item]
    new.left = new.left2 = new.right = new.right2 = NONE
    new.left_children = new.right_children = new.left_tokens = new.right_tokens = 0
    for back in range(min(3, x.length[item]) - 1, -1, -1):
        new.w1, new.w2, new.w3 = x.words[item, back], new.w1, new.w2
        new.p1, new.p2, new.p3 = tag, new.p1, new.p2


@helper
def left_arc(states: States, old: int, new: Any) -> None:
    """S1 becomes a dependent of S0."""
    s0 = states[old]
    s1 = states[s0.below]
    new.below, new.depth, new.size = s1.below, s0.depth - 1, s0.size + s1.size
    new.left, new.left2 = s0.below, s0.left
    new.left_children, new.left_tokens = s0.left_children + 1, s0.left_tokens + s1.size


@helper
def right_arc(states: States, old: int, new: Any) -> None:
    """S0 becomes a dependent of S1, which is then the top."""
    s0 = states[old]
    s1 = states[s0.below]
    new.below, new.depth, new.size = s1.below, s0.depth - 1, s0.size + s1.size
    new.right, new.right2 = old, s1.right
    new.right_children, new.right_tokens = s1.right_children + 1, s1.right_tokens + s0.size
    new.word, new.tag, new.position = s1.word, s1.tag, s1.position
    new.left, new.left2 = s1.left, s1.left2
    new.left_children, new.left_tokens = s1.left_children, s1.left_tokens


def oracle(heads: Sequence[int]) -> list[int]:
    """The 2N − 1 actions that build a projective tree; FIRST_SHIFT + n shifts item n.

    A head takes its right dependents first and then its left ones, nearest first.
    """
    on_right = Counter(head for node, head in enumerate(heads) if head < node)
    actions, stack = [], []
    for node in range(len(heads)):
        actions.append(FIRST_SHIFT + node)
        stack.append(node)
        while len(stack) > 1 and not on_right[stack[-1]]:
            s1, s0 = stack[-2:]
            if heads[s1] == s0:
                actions.append(LEFT_ARC)
                del stack[-2]
            elif heads[s0] == s1:
                actions.append(RIGHT_ARC)
                on_right[s1] -= 1
                del stack[-1]
            else:
                break
    return actions


def heads_of(actions: Sequence[int]) -> list[int]:
    """The tree that these actions build, over the items in the order of their shifts."""
    heads: list[int] = []
    stack: list[int] = []
    for action in actions:
        if action >= FIRST_SHIFT:
            stack.append(len(heads))
            heads.append(ROOT)
        else:
            dependent = stack.pop(-2 if action == LEFT_ARC else -1)
            heads[dependent] = stack[-1]
    return heads
