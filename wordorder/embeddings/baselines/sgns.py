"""Skip-gram with negative sampling (Mikolov et al., 2013), by gensim."""

from collections.abc import Iterator

import numpy as np

from wordorder.embeddings.settings import WindowSettings
from wordorder.embeddings.text import BlockText
from wordorder.embeddings.vectors import Matrix
from wordorder.errors import require
from wordorder.text.vocabulary import END_ID


class _Sentences:
    """gensim goes through its text once an epoch. Its words are our word numbers."""

    def __init__(self, text: BlockText, seed: int) -> None:
        self.text, self.generator = text, np.random.default_rng(seed)

    def __iter__(self) -> Iterator[list[int]]:
        for ids in map(self.text.read, self.generator.permutation(len(self.text.sizes))):
            tokens, ends = ids.tolist(), (np.flatnonzero(ids == END_ID) + 1).tolist()
            yield from (tokens[start:end] for start, end in zip([0, *ends], ends, strict=False))


def train(text: BlockText, settings: WindowSettings, threads: int) -> Matrix:
    require("gensim", "embeddings")
    from gensim.models import Word2Vec

    model = Word2Vec(
        sg=1,
        vector_size=settings.dimension,
        window=settings.window,
        shrink_windows=not settings.plain,
        negative=settings.negatives,
        alpha=settings.rate,
        sample=settings.threshold,
        min_count=0,
        seed=settings.seed % 2**32,
        workers=threads,
    )
    model.build_vocab_from_freq({n: max(1, count) for n, count in enumerate(text.counts.values())})
    sentences = _Sentences(text, settings.seed)
    model.train(sentences, total_words=sum(text.sizes), epochs=settings.epochs)
    return np.asarray(model.wv[list(range(len(text.counts)))])
