"""Treebank tokens as the ordinary text that pretrained models have read."""

import re
from collections.abc import Iterable

SPELLINGS = {
    "``": '"',
    "''": '"',
    "`": "'",
    "-LRB-": "(",
    "-RRB-": ")",
    "-LCB-": "{",
    "-RCB-": "}",
    "-LSB-": "[",
    "-RSB-": "]",
}
NO_SPACE_BEFORE = re.compile(r"[.,;:!?%)\]}”’…]+|''|-R[RCS]B-|(?i:n['’]t|['’](s|re|ve|ll|d|m)?)")
NO_SPACE_AFTER = re.compile(r"[(\[{“‘„‚¿¡#£€]|``?|-L[RCS]B-|[A-Z]{0,2}\$")
#: Of these the first opens, as French has «so» and German »so«.
EITHER_WAY = frozenset('"«»')
#: German closes with the marks that English opens with.
CLOSERS = {"„": "“", "‚": "‘"}


def spelling(token: str) -> str:
    """The token as it is printed, after its space if it takes one."""
    printed = SPELLINGS.get(token) or re.sub(r"\\([/*])", r"\1", token)
    return printed if NO_SPACE_BEFORE.fullmatch(token) else f" {printed}"


def ordinary_text(tokens: Iterable[str]) -> str:
    """The tokens as they are printed in the middle of a line, so mostly with a space first."""
    text, joined, quoting, words = "", False, False, list(tokens)
    closers = {CLOSERS[token] for token in words if token in CLOSERS}
    for token in words:
        printed, opens = spelling(token), bool(NO_SPACE_AFTER.fullmatch(token))
        if token in EITHER_WAY:
            opens = quoting = not quoting
        if token in closers or (token in EITHER_WAY and not quoting):
            joined, opens = True, False
        text += printed.lstrip(" ") if joined else printed
        joined = opens
    return text
