"""Where each cell of a table came from, and the live check of those that were read."""

from collections.abc import Mapping

from wordorder.experiments.runs.decoding import Ordered
from wordorder.experiments.runs.ledger import Ledger
from wordorder.experiments.runs.own_systems import MARK
from wordorder.experiments.runs.scores import Score
from wordorder.experiments.runs.store import Used

#: Each origin's mark, and what a table's note says of cells that have it.
READ, CHECKED, DIFFERS, COMPUTED = "", "✓", "✗", "*"
MEANINGS = {
    READ: "read from the published results",
    CHECKED: "read from the published results, and checked: a few sentences were ordered again "
    "just now, with the same result",
    DIFFERS: "read from the published results, but a sentence that was ordered again just now "
    "came out otherwise",
    COMPUTED: "computed when this page was run",
}
#: The live check keeps to sentences of at most this many words, so that it takes seconds.
SHORT = 10


def origins_in(account: Ledger, sentences: int) -> dict[Score, str]:
    """A cell rests on the results used since the cell before it, or else on the same as that one.
    So many `sentences` of each published decoding are ordered again, if its model is at hand."""
    origins, origin, used, ordered = {}, COMPUTED, [], []
    for entry in list(account.entries):
        if isinstance(entry, Used):
            used.append(entry)
        elif isinstance(entry, Ordered):
            ordered.append(entry)
        elif isinstance(entry, Score) and entry.value is not None:
            if entry.system.endswith(MARK) or not all(each.is_published for each in used):
                origin = COMPUTED
            elif used:
                origin = _after_checking(ordered, sentences)
            origins[entry], used, ordered = origin, [], []
    return origins


def _after_checking(decodings: list[Ordered], sentences: int) -> str:
    if not (sentences and decodings and all(map(_is_at_hand, decodings))):
        return READ
    return DIFFERS if any(each.differences(sentences, SHORT) for each in decodings) else CHECKED


def _is_at_hand(ordered: Ordered) -> bool:
    """A first run fetches no large model, nor has Binder the memory for one."""
    return ordered.can_be_checked and not ordered.system.model.downloads(ordered.decoder.material)


def note_on(origins: Mapping[Score, str]) -> str:
    present = [origin for origin in MEANINGS if origin in origins.values()]
    if len(present) == 1:
        return f"Every cell was {MEANINGS[present[0]]}."
    subjects = {mark: f"Cells marked {mark}" if mark else "Unmarked cells" for mark in present}
    return " ".join(f"{subjects[mark]} were {MEANINGS[mark]}." for mark in present)
