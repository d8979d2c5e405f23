"""The baseline: Algorithm 1 as one would write it in Python over kenlm, with no cleverness."""

import heapq
from collections import Counter

import kenlm


def order(model: kenlm.Model, unigram: dict[str, float], bag: list[str], beam: int) -> list[str]:
    """Order single words. `unigram` holds log10 probabilities for the future cost."""
    start = kenlm.State()
    model.BeginSentenceWrite(start)
    hypotheses = [(sum(unigram[word] for word in bag), [], dict(Counter(bag)), start)]
    for _ in bag:
        candidates = []
        for rank, words, remaining, state in hypotheses:
            for word in remaining:
                after = kenlm.State()
                gain = model.BaseScore(state, word, after) - unigram[word]
                rest = remaining.copy()
                rest[word] -= 1
                if not rest[word]:
                    del rest[word]
                candidates.append((rank + gain, [*words, word], rest, after))
        hypotheses = heapq.nlargest(beam, candidates, key=lambda hypothesis: hypothesis[0])
    return hypotheses[0][1]
