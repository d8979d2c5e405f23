"""Sentences with their base noun phrases: from bracketed trees, chunks and dependency trees."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from wordorder.corpora.treebanks.brackets import EMPTY, is_word, read_brackets, tagged_words
from wordorder.corpora.treebanks.trees import Tree, ancestors
from wordorder.text.bags import CLOSE, OPEN, Item, words_of

#: In universal tags: what heads a noun phrase, and what may stand before and after the head.
NOUNS = {"NOUN", "PROPN", "PRON"}
BEFORE_NOUN, AFTER_NOUN = {"DET", "ADJ", "NUM", *NOUNS}, {"ADJ", "NUM", "PROPN"}


def from_trees(text: str) -> list[list[Item]]:
    return [list(items_of(tree)) for tree in read_brackets(text)]


def items_of(node: Any, is_root: bool = True) -> Iterator[Item]:
    """A base NP is an NP below the root with no NP inside it."""
    if not is_root and _is_base_np(node):
        if words := [word for word, _ in tagged_words(node)]:
            yield (OPEN, *words, CLOSE)
    elif is_word(node):
        yield from ((word,) for word, _ in tagged_words(node))
    else:
        for child in node:
            yield from items_of(child, is_root=False)


def drop_as_the_authors_did(root: Any) -> None:
    """Inside a base NP, their script loses the siblings that follow an empty element. This turns
    those words into empty elements."""
    for phrase in root.subtrees(lambda node: node is not root and _is_base_np(node)):
        for node in phrase.subtrees(lambda node: not is_word(node)):
            if EMPTY in (labels := [child.label() for child in node]):
                for sibling in node[labels.index(EMPTY) :]:
                    for word in sibling.subtrees(is_word):
                        word.set_label(EMPTY)


def _is_base_np(node: Any) -> bool:
    def is_np(node: Any) -> bool:
        return bool(node.label().startswith("NP"))

    return is_np(node) and sum(1 for _ in node.subtrees(is_np)) == 1


def from_dependencies(tree: Tree, tags: Sequence[str]) -> list[Item]:
    """A noun, by these universal `tags`, with the unbroken run of its modifiers on each side."""
    above = [ancestors(tree.heads, n) for n in range(len(tags))]
    phrase_of: list[int | None] = [None] * len(tags)
    for noun in sorted(range(len(tags)), key=lambda n: len(above[n])):
        if tags[noun] not in NOUNS or phrase_of[noun] is not None:
            continue
        phrase_of[noun] = noun
        before, after = range(noun - 1, -1, -1), range(noun + 1, len(tags))
        for side, wanted in ((before, BEFORE_NOUN), (after, AFTER_NOUN)):
            for n in side:
                if tags[n] not in wanted or noun not in above[n] or phrase_of[n] is not None:
                    break
                phrase_of[n] = noun
    items: list[Item] = []
    for noun_or_none, run in groupby(zip(phrase_of, tree.items, strict=True), lambda pair: pair[0]):
        words = words_of(item for _, item in run)
        items += zip(words) if noun_or_none is None else [(OPEN, *words, CLOSE)]
    return items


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
