"""One sentence as the many bags that people make of it, so that one network takes them all."""

import random
from collections.abc import Callable
from itertools import pairwise

from wordorder.text.bags import Bag, Item, tokens_of, words_of
from wordorder.text.everyday import CLITIC
from wordorder.text.ordinary import ordinary_text

#: People type only short sentences, and only those can be ordered without their punctuation.
SHORT = 18


def loose(sentence: Bag) -> list[Item]:
    return list(zip(words_of(sentence)))


def typed(sentence: Bag) -> list[Item]:
    """As ``--tokenize`` reads prose: *did n't* is one item."""
    items: list[Item] = []
    for word in words_of(sentence):
        before = items[-1][-1] if items else ""
        is_clitic = word != "'" and CLITIC.fullmatch(before + word, len(before))
        items.append((*items.pop(), word) if is_clitic else (word,))
    return items


def unpunctuated(sentence: Bag) -> list[Item]:
    return [item for item in typed(sentence) if any(map(str.isalnum, item[0]))]


def unsplit(sentence: Bag) -> list[Item]:
    """Prose that is cut at its spaces alone."""
    return list(zip(ordinary_text(words_of(sentence)).split()))


def lower_case(items: list[Item]) -> list[Item]:
    return [tuple(map(str.lower, item)) for item in items]


def first_in_lower_case(items: list[Item]) -> list[Item]:
    return items if items[:1] and items[0][0] == "I" else lower_case(items[:1]) + items[1:]


def in_chunks(sentence: Bag, generator: random.Random) -> list[Item]:
    """As a teacher cuts it: some neighbours stay together, and no phrase is marked."""
    items = [tuple(words_of([item])) for item in sentence]
    cuts = [n for n in range(1, len(items)) if generator.random() < 0.7]
    return [tuple(tokens_of(items[a:b])) for a, b in pairwise([0, *cuts, len(items)])]


Style = Callable[[Bag, random.Random], list[Item]]
#: How often each style is drawn. The first three are also those of long sentences.
STYLES: tuple[tuple[float, Style], ...] = (
    (0.30, lambda s, _: list(s)),
    (0.27, lambda s, _: loose(s)),
    (0.20, lambda s, _: typed(s)),
    (0.07, lambda s, _: lower_case(unpunctuated(s))),
    (0.04, lambda s, _: first_in_lower_case(unpunctuated(s))),
    (0.03, lambda s, _: first_in_lower_case(typed(s))),
    (0.02, lambda s, _: unpunctuated(s)),
    (0.03, lambda s, _: unsplit(s)),
    (0.04, in_chunks),
)


def puzzle(sentence: Bag, seed: int) -> list[Item]:
    """The sentence's items, still in order, in the style that the seed draws."""
    generator = random.Random(seed)
    shares, styles = zip(*STYLES[: 3 if len(words_of(sentence)) > SHORT else None], strict=True)
    (style,) = generator.choices(styles, shares)
    return style(sentence, generator) or list(sentence)
