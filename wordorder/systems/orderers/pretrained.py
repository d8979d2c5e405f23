"""Transformers as orderers."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import pairwise

from wordorder.lm.transformer.causal import CausalModel
from wordorder.lm.transformer.model import TransformerModel
from wordorder.search.problem import Problem, Settings
from wordorder.systems.orderers.neural import NeuralOrderer
from wordorder.systems.orderers.protocol import Options, Permutation
from wordorder.systems.orderers.reranker import rescored
from wordorder.text.bags import Bag
from wordorder.training.devices import limited_threads


class TransformerOrderer(NeuralOrderer):
    model: TransformerModel

    def check(self, problem: Problem, settings: Settings, line: int) -> None:
        self.model.check_length(self.model.pieces_needed(problem.bag), line)
        super().check(problem, settings, line)

    def score(self, sentences: Sequence[Bag]) -> list[float]:
        for line, sentence in enumerate(sentences, 1):
            bag = list(map(self.model.encode, sentence))
            self.model.check_length(self.model.pieces_needed(bag), line)
        return super().score(sentences)


class GuidedOrderer(TransformerOrderer):
    """It has one future cost, whatever the other members of its committee are told to use."""

    def order(self, bags: Sequence[Bag], options: Options) -> Iterator[list[Permutation]]:
        return super().order(bags, replace(options, future=None))


class CausalOrderer(TransformerOrderer):
    """An item's spacing, and so its pieces, can depend on what comes before it. The search
    ignores that, and its last beam is then scored as it would be printed."""

    model: CausalModel

    def order(self, bags: Sequence[Bag], options: Options) -> Iterator[list[Permutation]]:
        def as_printed(sentences: list[Bag], _: list[float]) -> list[float]:
            texts = list(map(self.model.as_printed, sentences))
            with limited_threads(options.jobs):
                return copy(self.model).text_log_probs(texts, with_end=not options.paper)

        return rescored(super().order, as_printed, bags, options)

    def score(self, sentences: Sequence[Bag]) -> list[float]:
        texts = list(map(self.model.as_printed, sentences))
        for line, text in enumerate(texts, 1):
            self.model.check_length(1 + len(text), line)
        return copy(self.model).text_log_probs(texts, with_end=True)

    def item_scores(self, sentences: Sequence[Bag]) -> list[list[float]]:
        """An item's is what it adds to the score of the text so far, as printed."""

        def scores(sentence: Bag) -> list[float]:
            texts = [self.model.as_printed(sentence[: n + 1]) for n in range(len(sentence))]
            so_far = copy(self.model).text_log_probs(texts, with_end=False) if texts else []
            return [b - a for a, b in pairwise([0.0, *so_far, *self.score([sentence])])]

        return list(map(scores, sentences))
