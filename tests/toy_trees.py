"""Random dependency trees, and a toy treebank."""

import random
from itertools import combinations

from conftest import toy_sentences
from hypothesis import strategies

from wordorder.corpora.treebanks.trees import Tree, collapsed
from wordorder.text.bags import parse, words_of

TAGS = {"the": "D", "a": "D", "big": "A", "old": "A", "yesterday": "R", ".": "."}
TAGS |= dict.fromkeys(["slept", "ate", "saw"], "V")


def toy_trees(count, seed=0, markers=False):
    trees = []
    for items in map(parse, toy_sentences(count, seed, markers)):
        words = words_of(items)
        tags = [TAGS.get(word, "N") for word in words]
        verb = tags.index("V")
        heads = [
            tags.index("N", n) if tag in "DA" else -1 if tag == "V" else verb
            for n, tag in enumerate(tags)
        ]
        trees.append(collapsed(Tree(list(zip(words)), tags, heads), items))
    return trees


def as_conll(trees):
    def row(n, item, tag, head):
        return f"{n}\t{' '.join(item)}\t_\t{tag}\t_\t_\t{head + 1}\tdep\t_\t_\n"

    numbers = range(1, 1000)
    return "".join("".join(map(row, numbers, t.items, t.tags, t.heads)) + "\n" for t in trees)


@strategies.composite
def any_heads(draw, longest=9):
    generator = random.Random(draw(strategies.integers(0, 10**6)))
    nodes = list(range(draw(strategies.integers(1, longest))))
    generator.shuffle(nodes)
    heads = {node: generator.choice(nodes[:n] or [-1]) for n, node in enumerate(nodes)}
    return [heads[node] for node in sorted(nodes)]


def is_projective_tree(heads):
    """One root, no cycle, and no two arcs that cross, the root's included."""
    tops = list(range(len(heads)))
    for _ in heads:
        tops = [-1 if top == -1 else heads[top] for top in tops]
    arcs = [sorted(arc) for arc in enumerate(heads)]
    crossing = any(a < c < b < d or c < a < d < b for (a, b), (c, d) in combinations(arcs, 2))
    return list(heads).count(-1) == 1 and set(tops) == {-1} and not crossing
