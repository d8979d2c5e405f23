"""From a state to its features. A feature is a 64-bit key: the sum of its atoms' hashes."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordorder.lm.jit import helper
from wordorder.syntax.templates import ATOMS
from wordorder.syntax.transitions import BEGIN, FIRST_SHIFT, NONE, States, Task

Integers = NDArray[np.int64]
ATOM_COUNT = len(ATOMS)
S0, S1, SURFACE, S2, N0, PADDING = map(ATOMS.index, ("S0.w", "S1.w", "S0-S1", "S2.w", "N0.w", ""))
#: What else is hashed: the bins of a language model's score, and what weights are tied to.
LM_BINS, LM_FLOOR = (20, 10, 5, 2), -12.5
LM_KIND, ARC_KIND, WORD_KIND, TAG_KIND = 64, 96, 97, 98


@helper
def hashed(kind: int, value: int) -> int:
    """The finaliser of SplitMix64."""
    z = np.uint64(value * 128 + kind + 1) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return int(np.int64(z ^ z >> np.uint64(31)))


@helper
def binned(n: int) -> int:
    size = abs(n)
    size = min(size, 5) if size <= 10 else 10 if size <= 20 else 20 if size <= 40 else 40
    return size if n > 0 else -size


@helper
def read_atoms(states: States, state: int, x: Task, atoms: Integers) -> None:
    """Write the value of each of `ATOMS`, or 0 for one that is absent."""
    atoms[:] = 0
    s = states[state]
    _read_subtree(states, s, atoms, S0)
    if s.depth > 1:
        _read_subtree(states, states[s.below], atoms, S1)
        atoms[SURFACE] = binned(s.position - states[s.below].position)
    for n, value in enumerate((s.w1, s.w2, s.w3, s.p1, s.p2, s.p3)):
        atoms[SURFACE + 1 + n] = value
    if x.fixed and s.depth > 1:
        s2 = states[states[s.below].below]
        atoms[S2], atoms[S2 + 1] = s2.word, s2.tag
        for n in range(3):
            item = s.placed + n
            atoms[N0 + 2 * n] = x.words[item, 0] if item < len(x.words) else BEGIN
            atoms[N0 + 2 * n + 1] = x.tag[FIRST_SHIFT + item] if item < len(x.words) else BEGIN


@helper
def _read_subtree(states: States, h: Any, atoms: Integers, at: int) -> None:
    atoms[at], atoms[at + 1] = h.word, h.tag
    for n, child in enumerate((h.left, h.left2, h.right, h.right2)):
        if child != NONE:
            atoms[at + 2 + 2 * n], atoms[at + 3 + 2 * n] = states[child].word, states[child].tag
    for n, child in enumerate((h.left, h.right)):
        if child != NONE:
            atoms[at + 10 + n] = binned(h.position - states[child].position)
    atoms[at + 12], atoms[at + 13] = h.left_children, h.right_children
    atoms[at + 14], atoms[at + 15] = binned(h.left_tokens), binned(h.right_tokens)


@helper
def combine(atoms: Integers, templates: NDArray[np.uint64], features: Integers) -> int:
    """Write the features of the templates that fire, and return how many. Spoils `atoms`."""
    absent = np.uint64(0)
    for n in range(PADDING):
        absent |= np.uint64(atoms[n] == 0) << np.uint64(n)
        atoms[n] = hashed(n, atoms[n])
    count = 0
    for t in range(len(templates)):
        a, b, c, d = templates[t, 0], templates[t, 1], templates[t, 2], templates[t, 3]
        features[count] = atoms[a] + atoms[b] + atoms[c] + atoms[d]
        count += not templates[t, 4] & absent
    return count


@helper
def lm_feature(log_prob: float, n: int) -> int:
    """Which of ``LM_BINS[n]`` equal bins holds the log₁₀ probability; each end has one more."""
    share = log_prob / math.log(10) / LM_FLOOR
    return hashed(LM_KIND + n, -1 if share <= 0 else int(min(share, 1) * LM_BINS[n]))
