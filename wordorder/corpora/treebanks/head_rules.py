"""Dependency trees from bracketed ones, by head rules after Yamada and Matsumoto (2003)."""

import re
from itertools import chain
from typing import Any

from wordorder.corpora.treebanks.brackets import EMPTY, is_word, tagged_words
from wordorder.corpora.treebanks.trees import ROOT, Tree

#: For each kind of phrase: the end to search from, and the children to look for, best first.
#: Failing those, the head is the first child from that end that is not punctuation.
RULES = {
    "ADJP": "right NNS QP NN $ ADVP JJ VBN VBG ADJP JJR NP JJS DT FW RBR RBS SBAR RB",
    "ADVP": "left RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN",
    "CONJP": "left CC RB IN",
    "FRAG": "left",
    "LST": "left LS :",
    "NAC": "right NN NNS NNP NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW",
    "NP": "right POS|NN|NNP|NNPS|NNS NX JJR CD JJ JJS RB QP NP",
    "NX": "right POS|NN|NNP|NNPS|NNS NX JJR CD JJ JJS RB QP NP",
    "PP": "left IN TO VBG VBN RP FW",
    "PRT": "left RP",
    "QP": "right $ IN NNS NN JJ RB DT CD QP JJR JJS",
    "RRC": "left VP NP ADVP ADJP PP",
    "S": "right TO IN VP S SBAR ADJP UCP NP",
    "SBAR": "right WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG",
    "SBARQ": "right SQ S SINV SBARQ FRAG",
    "SINV": "right VBZ VBD VBP VB MD VP S SINV ADJP NP",
    "SQ": "right VBZ VBD VBP VB MD VP SQ",
    "UCP": "left",
    "VP": "left VBD VBN MD VBZ VB VBG VBP VP ADJP NN NNS NP",
    "WHADJP": "right CC WRB JJ ADJP",
    "WHADVP": "left CC WRB",
    "WHNP": "right WDT WP WP$ WHADJP WHPP WHNP",
    "WHPP": "left IN TO FW",
}
PUNCTUATION = {",", ".", ":", "``", "''", "-LRB-", "-RRB-"}


def by_head_rules(node: Any) -> Tree:
    words = tagged_words(node)
    heads: list[int] = []

    def head_word(node: Any) -> int | None:
        if is_word(node):
            if node.label() == EMPTY:
                return None
            heads.append(ROOT)
            return len(heads) - 1
        children = [(_kind(c), word) for c in node if (word := head_word(c)) is not None]
        if not children:
            return None
        head = _chosen(_kind(node), children)
        for _, word in children:
            if word != head:
                heads[word] = head
        return head

    head_word(node)
    return Tree([(word,) for word, _ in words], [tag for _, tag in words], heads)


def _kind(node: Any) -> str:
    """``NP`` for ``NP-SBJ-1``."""
    return str(re.split(r"(?<=.)[-=|](?=.)", node.label())[0])


def _chosen(kind: str, children: list[tuple[str, int]]) -> int:
    end, *wanted = RULES.get(kind, "right").split()
    in_turn = children if end == "left" else children[::-1]
    found = (word for kinds in wanted for child, word in in_turn if child in kinds.split("|"))
    others = (word for child, word in in_turn if child not in PUNCTUATION)
    return next(chain(found, others), in_turn[0][1])
