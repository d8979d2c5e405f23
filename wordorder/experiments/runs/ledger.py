"""An account of what some work used and made. A table keeps one to say where its cells came from,
and so do `make verify` and `make publish`, for the whole book."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from wordorder.errors import WordOrderError


class NotStored(WordOrderError):
    """A result is lacking where nothing may be computed."""


@dataclass
class Ledger:
    only_reads: bool = False
    #: The models whose keys begin so are trained again, and their results computed again.
    redoes: tuple[str, ...] = ()
    entries: list[Any] = field(default_factory=list)

    def of_type[Entry](self, kind: type[Entry]) -> list[Entry]:
        return [entry for entry in self.entries if isinstance(entry, kind)]


_OPEN: list[Ledger] = []


@contextmanager
def kept(only_reads: bool = False, redoes: tuple[str, ...] = ()) -> Iterator[Ledger]:
    """Ledgers nest. Each gets every entry, and the rules of all apply."""
    _OPEN.append(ledger := Ledger(only_reads, redoes))
    try:
        yield ledger
    finally:
        _OPEN.pop()


def note(entry: object) -> None:
    for ledger in _OPEN:
        ledger.entries.append(entry)


def only_reading() -> bool:
    return any(ledger.only_reads for ledger in _OPEN)


def is_redone(key: str) -> bool:
    return any(key.startswith(ledger.redoes) for ledger in _OPEN)
