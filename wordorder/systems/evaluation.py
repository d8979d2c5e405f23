"""The functions that users call to set a task and to mark the answers."""

from collections import Counter
from collections.abc import Iterable

from wordorder.errors import warn
from wordorder.metrics.bleu import bleu_of, sentence_statistics
from wordorder.metrics.intervals import Difference, Estimate, Statistics, difference, estimate
from wordorder.systems.arguments import checked
from wordorder.text.bags import Bag, Item, Sentence, parse_all, plain_lines, words_of
from wordorder.text.everyday import Notation
from wordorder.text.vocabulary import NUMBER, RARE, RARE_CAPITAL


@checked
def shuffle(
    sentence: Sentence, seed: int = 0, *, tokenize: bool = False, separator: str | None = None
) -> list[str]:
    """The sentence's items in a random order. Phrases move whole."""
    notation = Notation(tokenize, separator, is_ordered=True)
    return list(
        map(
            notation.shuffled_item,
            notation.shuffled(parse_all([sentence], notation.parse), seed)[0],
        )
    )


@checked
def bleu(outputs: Iterable[Sentence], references: Iterable[Sentence], seed: int = 0) -> Estimate:
    """Corpus BLEU, 0 to 100, as the authors' script gives it. Phrase markers are ignored."""
    return estimate(bleu_of, bleu_statistics(_parsed(outputs), _parsed(references)), seed)


@checked
def bleu_difference(
    first: Iterable[Sentence],
    second: Iterable[Sentence],
    references: Iterable[Sentence],
    seed: int = 0,
) -> Difference:
    """The BLEU of `first` minus that of `second`, with a paired interval and p-value."""
    gold = parse_all(references)
    one, other = (bleu_statistics(_parsed(outputs), gold) for outputs in (first, second))
    return difference(bleu_of, one, other, seed)


def bleu_statistics(
    outputs: Iterable[Bag], references: Iterable[Bag], name: str = "the output"
) -> Statistics:
    found, gold = plain_lines(outputs), plain_lines(references)
    statistics = sentence_statistics(found, gold)
    pairs = enumerate(zip(found, gold, strict=True), 1)
    if _has_placeholders(found, gold):
        warn(
            f"{name} still holds unk, UNK or N, so its score is not comparable with others; "
            "put the words back with `wordorder restore`, and score against the gold text"
        )
    elif odd := [line for line, (a, b) in pairs if not _same_words(a, b)]:
        warn(
            f"{len(odd):,} of {len(gold):,} lines of {name} are not permutations of their "
            f"references; the first is line {odd[0]}"
        )
    return statistics


def _has_placeholders(outputs: list[str], references: list[str]) -> bool:
    found, gold = (Counter(" ".join(lines).split()) for lines in (outputs, references))
    return bool(
        found[RARE] or found[RARE_CAPITAL] or found[NUMBER] > gold[NUMBER]
    )  # N is a word too


def _same_words(first: str, second: str) -> bool:
    """As tokens, or else as prose, in which punctuation sticks to its new neighbour."""

    def as_prose(line: str) -> list[str]:
        prose = Notation(tokenize=True)
        return sorted(prose.item((word,)) for word in words_of(prose.parse(line)))

    return sorted(first.split()) == sorted(second.split()) or as_prose(first) == as_prose(second)


def _parsed(sentences: Iterable[Sentence]) -> list[list[Item]]:
    return parse_all([sentences] if isinstance(sentences, str) else sentences)
