"""The result that users get."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import starmap, zip_longest
from typing import Any

from wordorder.systems.orderers.protocol import Permutation
from wordorder.systems.ordering_view import as_html
from wordorder.text.bags import Bag, in_order
from wordorder.text.everyday import Notation


@dataclass(frozen=True)
class Ordering:
    """The user's own items in a new order. It prints as the sentence, and iterates over them.

    ``items[n]`` is the input's item ``indices[n]``. For a language model, `score` is a natural
    log-probability. `runners_up` are the next best orders, where more than one was asked for.
    From a syntactic model, ``items[n]`` has the tag ``tags[n]`` and depends on
    ``items[heads[n]]``, or is the root if that head is −1. From :func:`order` with a language
    model, `item_scores` holds each item's part of the score, and then the end's if that counts.
    From a model that sees the bag, `probability` is that of this order among the bag's orders.
    """

    items: list[str]
    indices: list[int]
    score: float
    text: str
    runners_up: tuple["Ordering", ...] = ()
    heads: Sequence[int] | None = None
    tags: Sequence[str] | None = None
    item_scores: Sequence[float] | None = field(default=None, compare=False)
    probability: float | None = field(default=None, compare=False)

    @classmethod
    def of(
        cls,
        bag: Bag,
        permutations: Sequence[Permutation],
        notation: Notation,
        item_scores: Sequence[Sequence[float]] = (),
        probabilities: Sequence[float] = (),
    ) -> "Ordering":
        def one(
            permutation: Permutation, parts: Sequence[float] | None, p: float | None
        ) -> "Ordering":
            indices, score, heads, tags = permutation
            items = in_order(bag, indices)
            printed, text = notation.items(items), notation.sentence(items)
            return cls(printed, list(indices), score, text, (), heads, tags, parts, p)

        best, *others = starmap(one, zip_longest(permutations, item_scores, probabilities))
        return replace(best, runners_up=tuple(others)) if others else best

    def after(self, label: str) -> "Ordering":
        """With the number of its exercise in front of its text."""
        if not label:
            return self
        others = tuple(other.after(label) for other in self.runners_up)
        return replace(self, text=label + self.text, runners_up=others)

    @property
    def n_best(self) -> list["Ordering"]:
        """This order and its runners-up, best first."""
        return [self, *self.runners_up]

    def as_dict(self) -> dict[str, Any]:
        """A line of ``wordorder order --jsonl``."""
        entries = [
            {"text": o.text, "items": o.items, "indices": o.indices, "score": o.score}
            | ({} if o.heads is None else {"heads": o.heads, "tags": o.tags})
            | ({} if o.probability is None else {"probability": o.probability})
            for o in self.n_best
        ]
        return {**entries[0], "n_best": entries}

    def __iter__(self) -> Iterator[str]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, index: int) -> str:
        return self.items[index]

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return "\n".join(f"<Ordering {o.text!r}, score {o.score:.2f}>" for o in self.n_best)

    def _repr_html_(self) -> str:
        return as_html(self)
