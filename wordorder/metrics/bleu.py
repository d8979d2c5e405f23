"""BLEU-4 as the script used by Schmaltz et al. computes it."""

import string
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from wordorder.errors import InputError

ORDER = 4
#: The lengths of sentence, in words, by which we break BLEU down.
LENGTH_GROUPS = {"1 to 10": (1, 10), "11 to 20": (11, 20), "21 to 30": (21, 30)}
LENGTH_GROUPS |= {"31 to 40": (31, 40), "Over 40": (41, 10**6)}
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
#: Shared, as it remembers its lines, and many outputs have the same references.
_TOKENIZE = Tokenizer13a()  # type: ignore[no-untyped-call]


def sentence_statistics(outputs: Sequence[str], references: Sequence[str]) -> NDArray[np.int64]:
    """One row a sentence: matches and n-grams of orders 1 to 4, then the reference's length."""
    if len(outputs) != len(references):
        raise InputError(
            f"the output has {len(outputs):,} lines, but the reference has {len(references):,}"
        )
    if not any(references):
        raise InputError("the reference has no words")
    return np.array(list(map(_statistics, outputs, references)), np.int64)


@lru_cache(2**16)  # systems often agree on a sentence, and tables on a system
def _statistics(output: str, reference: str) -> tuple[int, ...]:
    ours, theirs = _ngrams(output), _remembered_ngrams(reference)
    matches = (
        sum(min(a[g], b[g]) for g in a.keys() & b) for a, b in zip(ours, theirs, strict=True)
    )
    return *matches, *map(Counter.total, ours), theirs[0].total()


def _ngrams(line: str) -> list[Counter[tuple[str, ...]]]:
    # The script folds case after tokenising, and only in ASCII; sacrebleu's option does neither.
    words = str(_TOKENIZE(line)).translate(_ASCII_LOWER).split()
    later = [words[n:] for n in range(ORDER)]
    return [Counter(zip(*later[: n + 1], strict=False)) for n in range(ORDER)]


_remembered_ngrams = lru_cache(2**11)(_ngrams)


def bleu_of(totals: NDArray[np.int64]) -> NDArray[np.float64]:
    """BLEU, 0 to 100, of summed statistics in the last axis.

    This differs from sacrebleu only on tiny texts, which it scores 0: here an order with no
    n-grams has precision 1, and a text with no matches is smoothed like any other.
    """
    matches, ngrams, reference_length = totals[..., :ORDER], totals[..., ORDER:-1], totals[..., -1]
    smoothed = np.where(matches > 0, matches, 0.5 ** np.cumsum(matches == 0, axis=-1))
    precisions = np.where(ngrams > 0, smoothed / np.maximum(ngrams, 1), 1.0)
    length = ngrams[..., 0]
    brevity = np.exp(np.minimum(0, 1 - reference_length / np.maximum(length, 1))) * (length > 0)
    return np.asarray(100 * brevity * np.exp(np.log(precisions).mean(axis=-1)))
