"""The functions that users call to set a task and to mark the answers."""

from collections.abc import Iterable

from wordorder.errors import warn
from wordorder.metrics.bleu import bleu_of, sentence_statistics
from wordorder.metrics.intervals import Difference, Estimate, Statistics, difference, estimate
from wordorder.text.bags import Sentence, composed, parse, parse_all, shuffle_all, words_of


def shuffle(sentence: Sentence, seed: int = 0) -> list[str]:
    """The sentence's items in a random order. Phrases move whole."""
    return [" ".join(item) for item in shuffle_all([parse(sentence)], seed)[0]]


def bleu(outputs: Iterable[Sentence], references: Iterable[Sentence], seed: int = 0) -> Estimate:
    """Corpus BLEU, 0 to 100, as the authors' script gives it. Phrase markers are ignored."""
    return estimate(bleu_of, bleu_statistics(outputs, references), seed)


def bleu_difference(
    first: Iterable[Sentence],
    second: Iterable[Sentence],
    references: Iterable[Sentence],
    seed: int = 0,
) -> Difference:
    """The BLEU of `first` minus that of `second`, with a paired interval and p-value."""
    gold = parse_all(references)
    return difference(bleu_of, bleu_statistics(first, gold), bleu_statistics(second, gold), seed)


def bleu_statistics(outputs: Iterable[Sentence], references: Iterable[Sentence]) -> Statistics:
    found, gold = _plain_lines(outputs), _plain_lines(references)
    statistics = sentence_statistics(found, gold)
    pairs = enumerate(zip(found, gold, strict=True), 1)
    if odd := [line for line, (a, b) in pairs if sorted(a.split()) != sorted(b.split())]:
        warn(
            f"{len(odd):,} of {len(gold):,} output lines are not permutations of their "
            f"references; the first is line {odd[0]}"
        )
    return statistics


def _plain_lines(sentences: Iterable[Sentence]) -> list[str]:
    bags = parse_all([sentences] if isinstance(sentences, str) else sentences)
    return [composed(" ".join(words_of(bag))) for bag in bags]
