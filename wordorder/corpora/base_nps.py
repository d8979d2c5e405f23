"""Sentences with their base noun phrases, from bracketed trees and from chunks."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from wordorder.text.bags import CLOSE, OPEN, Item


def from_trees(text: str) -> list[list[Item]]:
    """Read Treebank ``.mrg`` text. A base NP is an NP below the root with no NP inside it."""
    from nltk import Tree

    sentences = []
    for tree in Tree.fromstring(f"(FILE {text})"):
        while tree.label() in ("", "TOP", "ROOT") and len(tree) == 1:
            tree = tree[0]
        sentences.append(list(_items(tree, is_root=True)))
    return sentences


def _items(node: Any, is_root: bool = False) -> Iterator[Item]:
    noun_phrases = list(node.subtrees(lambda tree: tree.label().startswith("NP")))
    is_base_np = not is_root and len(noun_phrases) == 1 and noun_phrases[0] is node
    if is_base_np or isinstance(node[0], str):
        if words := [word for word, tag in node.pos() if tag != "-NONE-"]:
            yield (OPEN, *words, CLOSE) if is_base_np else tuple(words)
    else:
        for child in node:
            yield from _items(child)


def chunk_rows(text: str) -> list[list[list[str]]]:
    """Read CoNLL-2000 text: a word, its tag and its chunk label on each line."""
    blocks = re.split(r"\n\s*\n", text.strip())
    return [[line.split() for line in block.splitlines()] for block in blocks]


def from_chunks(text: str) -> list[list[Item]]:
    return list(map(_chunk_items, chunk_rows(text)))


def _chunk_items(rows: Sequence[Sequence[str]]) -> list[Item]:
    chunks: list[tuple[bool, str, list[str]]] = []  # is it an NP; its first tag; its words
    for word, tag, label in rows:
        if label == "I-NP" and chunks and chunks[-1][0]:
            chunks[-1][2].append(word)
        else:
            chunks.append((label.endswith("-NP"), tag, [word]))

    # Two corrections toward the trees: "[Jo 's] old dog", and no phrase for "which".
    items: list[Item] = []
    for is_np, tag, words in chunks:
        if is_np and tag == "POS" and items and items[-1][0] == OPEN:
            items[-1] = (*items[-1][:-1], words.pop(0), CLOSE)
        if is_np and tag not in ("POS", "WDT", "WP", "WP$"):
            items.append((OPEN, *words, CLOSE))
        else:
            items += zip(words)
    return items
