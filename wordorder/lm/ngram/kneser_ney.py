"""Interpolated modified Kneser–Ney (Chen and Goodman, 1999), with the conventions of KenLM's
``lmplz`` (Heafield et al., 2013)."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordorder.errors import warn
from wordorder.lm.ngram.arpa import IMPOSSIBLE, Arpa, NGrams
from wordorder.text.numbered import Ids, NumberedText
from wordorder.text.vocabulary import END_ID, START_ID

Integers = NDArray[np.integer]
Floats = NDArray[np.float64]
FALLBACK_DISCOUNTS = np.array([0, 0.5, 1, 1.5])


@dataclass
class Counts:
    """The n-grams of one order. `context` and `suffix` are rows of the order below."""

    words: NDArray[np.int32]
    context: Ids  # the n-gram without its last word
    suffix: Ids  # the n-gram without its first word
    count: Integers


def count_ngrams(text: NumberedText, order: int) -> list[Counts]:
    """Every n-gram up to `order`. Below the top order, the count is of distinct words seen
    before the n-gram, unless it starts a sentence."""
    size = len(text.words)
    nothing = np.zeros(size, np.int32)
    unigrams = np.arange(size, dtype=np.int32)[:, None]
    orders = [Counts(unigrams, nothing, nothing, np.bincount(text.ids, minlength=size))]
    row_at = text.ids.copy()  # the row of the n-gram that ends at each token
    ends = np.arange(len(text.ids), dtype=np.int32)
    for _ in range(1, order):
        ends = ends[text.ids[ends] != END_ID] + 1
        context, last, rows, count = _distinct_pairs(row_at[ends - 1], text.ids[ends], size)
        suffix = np.empty_like(context)
        suffix[rows] = row_at[ends]
        row_at[ends] = rows

        lower = orders[-1]
        predecessors = np.bincount(suffix, minlength=len(lower.count))
        lower.count = np.where(lower.words[:, 0] == START_ID, lower.count, predecessors)
        words = np.column_stack([lower.words[context], last])
        orders.append(Counts(words, context, suffix, count))
    orders[0].count[START_ID] = 0
    return orders


def _distinct_pairs(left: Ids, right: Ids, size: int) -> list[Ids]:
    """Their two halves, sorted; each given pair's row among them; and their counts."""
    pairs = left.astype(np.int64) * size + right
    keys, rows, count = np.unique(pairs, return_inverse=True, return_counts=True)
    return [column.astype(np.int32) for column in (*np.divmod(keys, size), rows, count)]


def discounts(count: Integers) -> Floats | None:
    """What to take from a count of 0, 1, 2, and 3 or more. None if the text cannot say."""
    seen = np.bincount(np.minimum(count, 5), minlength=6)  # seen[k] n-grams have count k
    k = np.arange(1, 4)
    if not seen[k].all():
        return None
    amounts = k - (k + 1) * seen[1] / (seen[1] + 2 * seen[2]) * seen[k + 1] / seen[k]
    return np.insert(amounts, 0, 0.0) if (amounts >= 0).all() else None


def interpolate(
    count: Integers, context: Integers, contexts: int, lower: Floats, discount: Floats
) -> tuple[Floats, Floats]:
    """p(w | c) for each n-gram, and the weight b(c) that each context leaves to the order below."""
    taken = discount[np.minimum(count, 3)]
    total = np.bincount(context, count, contexts)
    weight = np.where(total > 0, np.bincount(context, taken, contexts) / np.maximum(total, 1), 1)
    return (count - taken) / total[context] + weight[context] * lower, weight


def estimate(text: NumberedText, order: int) -> Arpa:
    orders = count_ngrams(text, order)
    probabilities = [_uniform(len(text.words))]
    weights, fell_back = [], []
    for n, grams in enumerate(orders, 1):
        if (discount := discounts(grams.count)) is None:
            discount = FALLBACK_DISCOUNTS
            fell_back.append(str(n))
        lower = probabilities[-1]
        probability, weight = interpolate(
            grams.count, grams.context, len(lower), lower[grams.suffix], discount
        )
        probabilities.append(probability)
        weights.append(weight)
    if fell_back:
        warn(
            "the text is too small or too repetitive to estimate the discounts of order "
            f"{', '.join(fell_back)}; using 0.5, 1 and 1.5"
        )
    probabilities[1][START_ID] = 1  # given, never predicted
    weights.append(np.ones(len(orders[-1].count)))
    levels = zip(orders, probabilities[1:], weights[1:], strict=True)
    return Arpa(
        text.words,
        [NGrams(g.words, _log10(p), _log10(b), (g.context, g.suffix)) for g, p, b in levels],
    )


def unigram_log_probs(counts: Mapping[str, int]) -> dict[str, float]:
    """The order-1 model, in natural logs: the source of the paper's future cost."""
    count = np.array(list(counts.values()))
    discount = discounts(count)
    discount = FALLBACK_DISCOUNTS if discount is None else discount
    probability, _ = interpolate(count, np.zeros_like(count), 1, _uniform(len(count)), discount)
    return dict(zip(counts, (_log10(probability) * np.log(10)).tolist(), strict=True))


def _uniform(words: int) -> Floats:
    return np.array([1 / (words - 1)])  # every word but <s>


def _log10(probability: Floats) -> Floats:
    """In place, as a large model has no room for a copy."""
    return np.log10(probability.clip(min=10**IMPOSSIBLE, out=probability), out=probability)
