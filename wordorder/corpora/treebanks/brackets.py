"""Reading bracketed trees, as in the Treebank's ``.mrg`` files. A node is an ``nltk.Tree``."""

import re
from typing import Any

from wordorder.errors import InputError

EMPTY = "-NONE-"
#: The Treebank's deepest tree has about 40 levels.
MAX_DEPTH = 100


def read_brackets(text: str) -> list[Any]:
    """Each sentence's top labelled node, however the text is cut into lines."""
    trees, depth, start = [], 0, 0
    for token in re.finditer(r"[()]|[^\s()]+", text):
        if depth == 0:
            start = token.start()
            if token[0] != "(":
                raise _error(f"{token[0][:20]!r} is outside any tree", text, start)
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        if depth > MAX_DEPTH:
            raise _error(f"this tree is unclosed, or deeper than {MAX_DEPTH} levels", text, start)
        if depth == 0:
            if (tree := _tree(text[start : token.end()])) is None:
                raise _error("a bracket in this tree holds neither one word nor trees", text, start)
            trees.append(tree)
    if depth:
        raise _error("this tree is never closed", text, start)
    return trees


def is_word(node: Any) -> bool:
    return isinstance(node[0], str)


def tagged_words(node: Any) -> list[tuple[str, str]]:
    return [(word, tag) for word, tag in node.pos() if tag != EMPTY]


def _tree(text: str) -> Any:
    from nltk import Tree

    tree = Tree.fromstring(text, leaf_pattern=r"[^\s()]+", node_pattern=r"[^\s()]+")
    if not _well_formed(tree):
        return None
    while tree.label() in ("", "TOP", "ROOT") and len(tree) == 1 and not is_word(tree):
        tree = tree[0]
    return tree


def _well_formed(node: Any) -> bool:
    if any(isinstance(child, str) for child in node):
        return len(node) == 1
    return len(node) > 0 and all(map(_well_formed, node))


def _error(cause: str, text: str, place: int) -> InputError:
    return InputError(cause, line=1 + text.count("\n", 0, place))
