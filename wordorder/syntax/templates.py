"""The feature templates, as data. A template is a tuple of atoms, and fires if all are there.

S0 and S1 are the top two items of the stack. ``l`` and ``r`` are their outermost children, and
``l2`` and ``r2`` the next outermost. ``w`` is a word and ``p`` a tag. ``w1`` is the last word of
the output, and N0 the next word of a sentence that is being parsed.
"""

from collections.abc import Sequence
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

Template = tuple[str, ...]
HEADS, CHILDREN = ("S0", "S1"), ("l", "l2", "r", "r2")
VALENCIES = ("left_children", "right_children", "left_tokens", "right_tokens")


def _either(*nodes: str) -> list[Template]:
    """Every choice of word or tag for each node."""
    return list(product(*((f"{node}.w", f"{node}.p") for node in nodes)))


def _pairs(a: str, b: str) -> list[Template]:
    return [*_either(a, b), *((*pair, f"{a}-{b}") for pair in _either(a, b))]


def _triples(a: str, b: str) -> list[Template]:
    return list(combinations((f"{a}.w", f"{a}.p", f"{b}.w", f"{b}.p"), 3))


#: ZGen's, in its revision of November 2015.
FAMILIES: dict[str, list[Template]] = {
    "Single": [t for h in HEADS for c in ("", *CHILDREN) for t in _either(h + c)],
    "Head and child": [t for h in HEADS for c in "lr" for t in _pairs(h, h + c)],
    "Head and child, triples": [t for h in HEADS for c in "lr" for t in _triples(h, h + c)],
    "Valency": [(*t, f"{h}.{v}") for h in HEADS for t in _either(h) for v in VALENCIES],
    "Siblings": [(f"{c}.{a}", f"{c}2.{a}") for c in ("S0l", "S1r") for a in "wp"],
    "Stack pair": _pairs("S0", "S1"),
    "Stack triples": _triples("S0", "S1"),
    "Surface": [(f"{a}1", f"{a}2", f"{a}3")[:n] for a in "wp" for n in (1, 2, 3)],
}
LINEARIZING = [template for family in FAMILIES.values() for template in family]

#: A parser can also see the words to come, after Huang and Sagae (2010).
PARSING = [
    *LINEARIZING,
    *(t for node in ("N0", "N1", "S2") for t in _either(node)),
    *(t for pair in (("S0", "N0"), ("N0", "N1"), ("S1", "N0")) for t in _either(*pair)),
    *((*t, third) for t in _either("S0", "S1") for third in ("N0.p", "S2.p")),
    *((*t, "N0.p", "N1.p") for t in _either("S0")),
    *((*t, "S1.p", f"{h}{c}.p") for t in _either("S0") for h in HEADS for c in "lr"),
    *((f"{h}.p", f"{h}{c}.p", f"{h}{c}2.p") for h in HEADS for c in "lr"),
    *((f"{h}.w", f"{h}.p") for h in (*HEADS, "N0")),
    ("N0.p", "N1.p", "N2.p"),
    ("S0.p", "S1.p", "N0.w"),
    ("S0.p", "S1.p", "N0.p", "N1.p"),
    ("S0.w", "S0.p", "S1.w", "S1.p"),
]


def _atoms_of(h: str) -> list[str]:
    nodes = (f"{h}{c}.{a}" for c in ("", *CHILDREN) for a in "wp")
    return [*nodes, f"{h}-{h}l", f"{h}-{h}r", *(f"{h}.{v}" for v in VALENCIES)]


#: In the order in which `features.read_atoms` writes them. Saved weights depend on this order.
ATOMS = [
    *_atoms_of("S0"),
    *_atoms_of("S1"),
    *("S0-S1", "w1", "w2", "w3", "p1", "p2", "p3"),
    *(f"{node}.{a}" for node in ("S2", "N0", "N1", "N2") for a in "wp"),
    "",  # pads a template to four atoms
]


def numbered(templates: Sequence[Template]) -> NDArray[np.uint64]:
    """A row for each template: the places of its four atoms, and then those as a bit mask."""
    rows = [[ATOMS.index(atom) for atom in (*t, "", "", "")[:4]] for t in templates]
    return np.array([[*row, sum(1 << place for place in set(row))] for row in rows], np.uint64)
