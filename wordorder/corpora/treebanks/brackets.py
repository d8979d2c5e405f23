"""Reading bracketed trees, as in the Treebank's ``.mrg`` files. A node is an ``nltk.Tree``."""

import re
from typing import Any

from wordorder.errors import InputError

EMPTY = "-NONE-"
#: The Treebank's deepest tree has about 40 levels.
MAX_DEPTH = 100


def read_brackets(text: str) -> list[Any]:
    """Each sentence's top labelled node, however the text is cut into lines."""
    from nltk import Tree

    trees, start, is_sound = [], 0, True
    open_nodes: list[Any] = []
    for token in re.finditer(r"\(\s*([^\s()]*)|\)|[^\s()]+", text):
        if not open_nodes:
            start = token.start()
            if token[1] is None:
                raise _error(f"{token[0][:20]!r} is outside any tree", text, start)
        if token[1] is not None:
            open_nodes.append(Tree(token[1], []))
            if len(open_nodes) > MAX_DEPTH:
                cause = f"this tree is unclosed, or deeper than {MAX_DEPTH} levels"
                raise _error(cause, text, start)
        elif token[0] != ")":
            open_nodes[-1].append(token[0])
        else:
            node = open_nodes.pop()
            is_sound &= len(node) == 1 or (len(node) > 1 and str not in map(type, node))
            if open_nodes:
                open_nodes[-1].append(node)
            elif is_sound:
                trees.append(_without_wrapping(node))
            else:
                raise _error("a bracket in this tree holds neither one word nor trees", text, start)
    if open_nodes:
        raise _error("this tree is never closed", text, start)
    return trees


def is_word(node: Any) -> bool:
    return isinstance(node[0], str)


def tagged_words(node: Any) -> list[tuple[str, str]]:
    return [(word, tag) for word, tag in node.pos() if tag != EMPTY]


def _without_wrapping(tree: Any) -> Any:
    while tree.label() in ("", "TOP", "ROOT") and len(tree) == 1 and not is_word(tree):
        tree = tree[0]
    return tree


def _error(cause: str, text: str, place: int) -> InputError:
    return InputError(cause, line=1 + text.count("\n", 0, place))
