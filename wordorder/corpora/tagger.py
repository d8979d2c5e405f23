"""NLTK's averaged perceptron tagger, trained from nothing: its ready-made one has seen the WSJ."""

import random
from collections.abc import Iterable, Sequence
from typing import Any


def trained_tagger(
    sentences: Iterable[tuple[Sequence[str], Iterable[str]]], passes: int, seed: int = 0
) -> Any:
    """`sentences` gives the words of each, and their labels."""
    from nltk.tag import PerceptronTagger

    tagger, state = PerceptronTagger(load=False), random.getstate()
    labelled = [list(zip(words, labels, strict=True)) for words, labels in sentences if words]
    random.seed(seed)  # NLTK shuffles with the global generator
    try:
        tagger.train(labelled, nr_iter=passes)
    finally:
        random.setstate(state)
    return tagger
