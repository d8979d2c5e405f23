"""Finding sentences that a training text holds already. Newspapers repeat their boilerplate."""

import re
from collections.abc import Iterable, Sequence

EXACT, NEAR, NEW = KINDS = "exact_copies", "near_copies", "new"
RUN = 8
Words = tuple[str, ...]


class Seen:
    """Numbers aside, a near copy is in the text, or half of its runs of eight words are."""

    def __init__(self, text: Iterable[Sequence[str]]) -> None:
        self.sentences = set(map(tuple, text))
        self.masked = set(map(_masked, self.sentences))
        self.runs = {run for sentence in self.masked for run in _runs(sentence)}

    def kind_of(self, sentence: Sequence[str]) -> str:
        if (words := tuple(sentence)) in self.sentences:
            return EXACT
        runs = _runs(masked := _masked(words))
        mostly_seen = runs and 2 * sum(run in self.runs for run in runs) >= len(runs)
        return NEAR if mostly_seen or masked in self.masked else NEW

    def touches(self, sentence: Sequence[str]) -> bool:
        """Stricter: whether it is in the text, or any of its runs is."""
        masked = _masked(tuple(sentence))
        return masked in self.masked or not self.runs.isdisjoint(_runs(masked))


def _masked(words: Words) -> Words:
    return tuple("0" if re.search(r"\d", word) else word for word in words)


def _runs(words: Words) -> list[Words]:
    return [words[n : n + RUN] for n in range(len(words) - RUN + 1)]
