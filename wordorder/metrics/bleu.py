"""BLEU-4 as the script used by Schmaltz et al. computes it."""

import string
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from wordorder.errors import InputError

ORDER = 4
#: The lengths of sentence, in words, by which we break BLEU down.
LENGTH_GROUPS = {"1 to 10": (1, 10), "11 to 20": (11, 20), "21 to 30": (21, 30)}
LENGTH_GROUPS |= {"31 to 40": (31, 40), "Over 40": (41, 10**6)}
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
#: Shared, as it remembers its lines, and many outputs have the same references.
_TOKENIZE = Tokenizer13a()  # type: ignore[no-untyped-call]
_COUNTER = BLEU(tokenize="none", effective_order=True)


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
    # The script folds case after tokenising, and only in ASCII; sacrebleu's option does neither.
    ours, theirs = (str(_TOKENIZE(line)).translate(_ASCII_LOWER) for line in (output, reference))
    score = _COUNTER.sentence_score(ours, [theirs])
    return *score.counts, *score.totals, score.ref_len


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
