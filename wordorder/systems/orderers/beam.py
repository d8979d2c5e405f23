"""A language model as an orderer: from the user's items to Algorithm 1 and back."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import Any

import numpy as np

from wordorder.lm.ngram.kenlm_binary import KenLMModel
from wordorder.lm.ngram.model import NGramModel
from wordorder.lm.protocol import LanguageModel, Phrase, sentence_log_probs, word_log_probs
from wordorder.search import compiled, exact, reference
from wordorder.search.future import FUTURE_COSTS, FutureCost
from wordorder.search.problem import Found, Problem, Settings
from wordorder.search.single_beam import WholePhrases
from wordorder.systems.orderers.items import deal, indices_of, warn_of_mismatch
from wordorder.systems.orderers.protocol import Options, Permutation, check_memory
from wordorder.systems.orderers.threads import on_threads
from wordorder.text.bags import Bag


class BeamOrderer:
    """Orders with the compiled search if the model is an n-gram, else with the reference."""

    def __init__(self, model: LanguageModel) -> None:
        self.model = model
        self._beam_search: Any = compiled if isinstance(model, NGramModel) else reference
        self.can_search_exactly = isinstance(model, NGramModel | KenLMModel)

    def order(self, bags: Sequence[Bag], options: Options) -> Iterator[list[Permutation]]:
        if options.single_beam:
            whole = BeamOrderer(WholePhrases(self.model))
            yield from whole.order(bags, replace(options, single_beam=False))
            return
        settings = settings_for(options)
        encode = cache(self.model.encode)
        encoded = [list(map(encode, bag)) for bag in bags]
        problems = list(map(problem_of, encoded))
        for line, problem in enumerate(problems, 1):
            self.check(problem, settings, line)
        warn_of_mismatch(getattr(self.model, "vocabulary", None), bags)
        searched = self.search(problems, settings, options)
        for bag, phrases, problem, found in zip(bags, encoded, problems, searched, strict=True):
            copies = deal(bag, phrases, problem.phrases, options.seed)
            yield [Permutation(indices_of(order, copies), score) for order, score in found]

    def search(
        self, problems: Sequence[Problem], settings: Settings, options: Options
    ) -> Iterable[list[Found]]:
        model, future = self.model, future_for(self.model, options)
        engine = self._beam_search
        if engine is compiled and not compiled.is_worth_it(problems, settings):
            engine = reference

        def search_one(problem: Problem) -> list[Found]:
            problem = with_future(model, problem, future)
            found: list[Found] = engine.search(model, problem, settings)
            return [exact.search(model, problem, settings, found[0])] if options.exact else found

        if engine is compiled and not options.exact:
            return on_threads(search_one, problems, options.jobs, at_once=2**12 // settings.beam)
        return map(search_one, problems)

    def warm_up(self) -> None:
        """Do any compiling now, so that no later search is charged for it."""
        if isinstance(model := self.model, NGramModel):
            problem = problem_for(model, [(model.end,), (model.end, model.end)], "matching")
            compiled.search(model, problem, settings_for(Options()))

    def check(self, problem: Problem, settings: Settings, line: int) -> None:
        """Refuse a line that is too large, before any time is spent on the others."""
        check_memory(self._beam_search.bytes_needed(problem, settings), settings.beam, line)

    def score(self, sentences: Sequence[Bag]) -> list[float]:
        """The natural log-probability of each sentence as written, its end included."""
        warn_of_mismatch(getattr(self.model, "vocabulary", None), sentences)
        encode = cache(self.model.encode)
        return sentence_log_probs(self.model, [list(map(encode, items)) for items in sentences])

    def item_scores(self, sentences: Sequence[Bag]) -> list[list[float]]:
        """Each sentence's score, taken apart: one for each item, and then one for the end."""
        model = copy(self.model)  # a network may keep what it reads of the bags
        encoded = [list(map(model.encode, items)) for items in sentences]
        scores = map(iter, word_log_probs(model, encoded))
        return [
            [sum(islice(words, length)) for length in (*map(len, phrases), 1)]
            for phrases, words in zip(encoded, scores, strict=True)
        ]


def settings_for(options: Options) -> Settings:
    # Recombination keeps the best order safe, but discards the runners-up.
    recombine = not options.paper and options.n_best == 1
    return Settings(options.beam, not options.paper, recombine, options.n_best)


def future_for(model: LanguageModel, options: Options) -> str:
    best = "unigram" if options.paper else getattr(model, "best_future", "unigram")
    return options.future or best


def problem_of(bag: Sequence[Phrase]) -> Problem:
    """With no future cost yet, as a network takes time over that."""
    counts = Counter(bag)
    phrases, zeros = sorted(sorted(counts), key=len), np.zeros(len(counts))
    return Problem(phrases, tuple(map(counts.__getitem__, phrases)), FutureCost(zeros, zeros))


def with_future(model: LanguageModel, x: Problem, future: str) -> Problem:
    return Problem(x.phrases, x.counts, FUTURE_COSTS[future](model, x.phrases, x.counts))


def problem_for(model: LanguageModel, bag: Sequence[Phrase], future: str) -> Problem:
    return with_future(model, problem_of(bag), future)
