"""Putting real words back into the output of a system that saw only placeholders."""

from collections import defaultdict
from collections.abc import Iterable

from wordorder.errors import InputError, warn
from wordorder.systems.arguments import checked
from wordorder.text.bags import (
    MARKERS,
    OPEN,
    Bag,
    Item,
    Sentence,
    composed,
    generator_for,
    line_of,
    parse_all,
    words_of,
)
from wordorder.text.vocabulary import RARE, UNKNOWN, placeholder


@checked
def restore(
    outputs: Iterable[Sentence], gold: Iterable[Sentence], mapped: Iterable[Sentence], seed: int = 0
) -> list[str]:
    """Replace ``unk``, ``UNK`` and ``N`` in each output, as the authors' script does.

    `mapped` is the `gold` text with placeholders, word for word. Items that look alike there are
    dealt to their places at random, and a phrase is dealt whole, so the gold order does not leak.
    """
    found, true, seen = map(parse_all, (outputs, gold, mapped))
    if not len(found) == len(true) == len(seen):
        counts = f"{len(found):,}, {len(true):,} and {len(seen):,}"
        raise InputError(f"the output, the gold text and the mapped text have {counts} lines")
    if _has_phrases(seen) and not _has_phrases(found):
        warn("the output has no phrase markers, so words are dealt one by one, phrases or not")
        seen = [list(zip(words_of(bag))) for bag in seen]
    lines = []
    for line, three in enumerate(zip(found, true, seen, strict=True), 1):
        try:
            lines.append(line_of(restored(*three, seed)))
        except InputError as error:
            raise InputError(error.cause, line=line) from None
    return lines


def restored(output: Bag, gold: Bag, mapped: Bag, seed: int) -> list[Item]:
    words, looks = words_of(gold), words_of(mapped)
    if len(words) != len(looks) or not all(map(_stands_for, looks, words)):
        raise InputError("the mapped text is not the gold text with placeholders, word for word")
    alike, real = defaultdict(list), iter(words)
    for look in mapped:
        alike[_key(look)].append(tuple(t if t in MARKERS else next(real) for t in look))
    generator = generator_for(sorted(zip(words)), seed)
    for _, items in sorted(alike.items()):
        items.sort()
        generator.shuffle(items)
    if sorted(map(_key, output)) != sorted(map(_key, mapped)):
        raise InputError("the output is not an order of the mapped text's items")
    return [alike[_key(item)].pop() for item in output]


def _stands_for(look: str, word: str) -> bool:
    return look in (placeholder(word), RARE, UNKNOWN) or composed(look) == composed(word)


def _key(item: Item) -> str:
    return composed(" ".join(item))


def _has_phrases(bags: Iterable[Bag]) -> bool:
    return any(item[0] == OPEN for bag in bags for item in bag)
