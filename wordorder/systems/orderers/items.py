"""Between the user's items and what a model makes of them."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import chain

from wordorder.errors import warn
from wordorder.text.bags import MARKERS, Bag, generator_for, tokens_of
from wordorder.text.vocabulary import Vocabulary


def deal(
    bag: Bag, encoded: Sequence[Hashable], distinct: Sequence[Hashable], seed: int
) -> list[list[int]]:
    """The items behind each `distinct` encoding. Those that the model cannot tell apart come in
    random order, which is the paper's replacement of unknown words."""
    copies: dict[Hashable, list[int]] = {encoding: [] for encoding in distinct}
    for index, encoding in enumerate(encoded):
        copies[encoding].append(index)
    if mixed := [group for group in copies.values() if bag[group[0]] != bag[group[-1]]]:
        generator = generator_for(bag, seed)
        for group in mixed:
            generator.shuffle(group)
    return list(copies.values())


def indices_of(order: Sequence[int], copies: list[list[int]]) -> list[int]:
    """An order of encodings as an order of the items that were dealt to them."""
    unused = list(map(iter, copies))
    return [next(unused[n]) for n in order]


def warn_of_mismatch(vocabulary: Vocabulary | None, bags: Sequence[Bag]) -> None:
    if vocabulary is None or not (tokens := Counter(chain.from_iterable(map(tokens_of, bags)))):
        return
    markers = sum(tokens.pop(marker, 0) for marker in MARKERS)
    if vocabulary.has_markers and not markers:
        warn("the model was trained on text with phrase markers, but the input has none")
    unknown = sum(count for token, count in tokens.items() if vocabulary.is_unknown(token))
    if 2 * unknown > tokens.total():
        warn(f"most words ({unknown:,} of {tokens.total():,}) are unknown to the model")
