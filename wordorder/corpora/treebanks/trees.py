"""Dependency trees over the items of a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from wordorder.text.bags import OPEN, Bag, item_of_each_word, words_of

ROOT = -1
PHRASE_TAG = "NP"


@dataclass(frozen=True)
class Tree:
    """Item n has the tag ``tags[n]``, and depends on item ``heads[n]`` or on the ROOT."""

    items: Bag
    tags: Sequence[str]
    heads: Sequence[int]


def ancestors(heads: Sequence[int], node: int) -> list[int]:
    """Nearest first. On a cycle, the list stops when it is as long as the sentence."""
    found: list[int] = []
    while (node := heads[node]) != ROOT and len(found) < len(heads):
        found.append(node)
    return found


def projective(tree: Tree) -> Tree:
    """The tree with one root and no crossing arcs, as arc-standard transitions need.

    Later roots attach to the first. Then the shortest arc that passes over a word outside its
    head's subtree is lifted to the head's head, until none is left (Nivre and Nilsson, 2005).
    """
    root = tree.heads.index(ROOT)
    heads = [root if head == ROOT and n != root else head for n, head in enumerate(tree.heads)]
    while True:
        above = [set(ancestors(heads, node)) for node in range(len(heads))]
        crossing = [
            (abs(node - head), node)
            for node, head in enumerate(heads)
            if head != ROOT
            and any(head not in above[n] for n in range(min(node, head) + 1, max(node, head)))
        ]
        if not crossing:
            return tree if heads == list(tree.heads) else replace(tree, heads=heads)
        _, node = min(crossing)
        heads[node] = heads[heads[node]]


def collapsed(tree: Tree, items: Bag) -> Tree:
    """A tree over words as a tree over `items`. A phrase takes the head of its highest word,
    and the dependents of all its words."""
    item_of = item_of_each_word(items)
    deepest_first = sorted(range(len(item_of)), key=lambda n: -len(ancestors(tree.heads, n)))
    highest = [word for _, word in sorted({item_of[n]: n for n in deepest_first}.items())]
    heads = [ROOT if tree.heads[word] == ROOT else item_of[tree.heads[word]] for word in highest]
    tags = [PHRASE_TAG if items[item_of[n]][0] == OPEN else tree.tags[n] for n in highest]
    return Tree(items, tags, heads)


def over_words(tree: Tree) -> Tree:
    """The reverse of `collapsed`: the words of an item take its tag, and its last word heads it."""
    item_of = item_of_each_word(tree.items)
    last = {item: word for word, item in enumerate(item_of)} | {ROOT: ROOT}
    heads = [last[tree.heads[i] if last[i] == word else i] for word, i in enumerate(item_of)]
    return Tree(list(zip(words_of(tree.items))), [tree.tags[i] for i in item_of], heads)


def as_chain(tree: Tree) -> Tree:
    """The same items and tags, with each item hanging from the one before it."""
    return replace(tree, heads=[ROOT, *range(len(tree.items) - 1)])


def keeping(tree: Tree, kept: Sequence[bool]) -> Tree:
    """The tree without some items. An orphan takes its nearest ancestor that is kept."""
    places = {old: new for new, old in enumerate(n for n, keep in enumerate(kept) if keep)}
    heads = [next((places[a] for a in ancestors(tree.heads, n) if kept[a]), ROOT) for n in places]
    return Tree([tree.items[n] for n in places], [tree.tags[n] for n in places], heads)
