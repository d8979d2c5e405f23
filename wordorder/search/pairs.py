"""A[i, j], the log-probability of phrase j after phrase i alone.

One more row is the start of the sentence, and one more column its end. As with Algorithm 1,
there is a plain version, a compiled one for n-gram models, and one in tensors. A model for
which these cost too much may bring an estimate of its own.
"""

from collections.abc import Sequence
from itertools import accumulate, chain, groupby, islice, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from wordorder.lm.jit import kernel
from wordorder.lm.ngram.model import NGramModel
from wordorder.lm.ngram.trie import ROOT, Trie, step
from wordorder.lm.protocol import LanguageModel, Phrase, read_phrase
from wordorder.text.vocabulary import END_ID, START_ID

if TYPE_CHECKING:
    from wordorder.lm.neural import NeuralModel

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
PAIRS_AT_ONCE = 256


def pair_scores(model: Any, phrases: Sequence[Phrase], counts: Sequence[int]) -> Floats:
    if isinstance(model, NGramModel):
        return _compiled(model.arrays, *flattened([*phrases, (END_ID,)]))
    bag = sorted(chain.from_iterable([p] * n for p, n in zip(phrases, counts, strict=True)))
    if hasattr(model, "pair_scores"):
        return np.asarray(model.pair_scores(phrases))
    return (_in_tensors if getattr(model, "takes_tensors", False) else plain)(model, phrases, bag)


def flattened(phrases: Sequence[Phrase]) -> tuple[Integers, Integers]:
    """Words and bounds, for compiled code: phrase i is ``words[bounds[i]:bounds[i + 1]]``."""
    words = np.fromiter(chain.from_iterable(phrases), np.int64)
    return words, np.fromiter(accumulate(map(len, phrases), initial=0), np.int64)


def plain(model: LanguageModel, phrases: Sequence[Phrase], bag: Sequence[Phrase]) -> Floats:
    start = model.start([bag])
    nothing = model.without_context(start) if hasattr(model, "without_context") else start
    states = [*(read_phrase(model, nothing, phrase)[1] for phrase in phrases), start]
    return np.array(
        [
            [
                *(read_phrase(model, h, p)[0] for p in phrases),
                float(model.log_probs(h, [[model.end]])[0][0]),
            ]
            for h in states
        ],
        float,
    )


@kernel
def _compiled(trie_arrays: Any, words: Integers, bounds: Integers) -> Floats:
    trie, n = Trie(*trie_arrays), len(bounds) - 1
    A = np.zeros((n, n))
    for i in range(n):
        after = ROOT
        for position in range(bounds[i], bounds[i + 1]):
            after = step(trie, after, words[position] if i < n - 1 else START_ID)[1]
        for j in range(n):
            state = after
            for position in range(bounds[j], bounds[j + 1]):
                log_prob, state = step(trie, state, words[position])
                A[i, j] += log_prob
    return A


def _in_tensors(model: "NeuralModel", phrases: Sequence[Phrase], bag: Sequence[Phrase]) -> Floats:
    n, start = len(phrases) + 1, model.start([bag])
    states = start.repeat(n, 1)
    states[:-1] = model.without_context(start)
    for d in range(len(phrases[-1])):
        rows = [i for i, phrase in enumerate(phrases) if len(phrase) > d]
        states[rows] = model.advance(states[rows], [phrases[i][d] for i in rows])
    firsts = [*(phrase[0] for phrase in phrases), model.end]
    A = model.log_probs(states, [firsts] * n).double()
    for _, alike in groupby(range(n - 1), key=lambda j: len(phrases[j])):
        while columns := list(islice(alike, max(1, PAIRS_AT_ONCE // n))):
            after = states.repeat_interleave(len(columns), dim=0)
            for read, scored in pairwise(zip(*(phrases[j] for j in columns), strict=True)):
                after = model.advance(after, list(read) * n)
                A[:, columns] += model.log_probs(after, [[w] for w in scored] * n).view(n, -1)
    return A.cpu().numpy()
