"""A language model as an orderer: from the user's items to Algorithm 1 and back."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from wordorder.errors import InputError
from wordorder.lm.ngram import NGramModel
from wordorder.lm.protocol import LanguageModel, Phrase, sentence_log_probs
from wordorder.search import compiled, reference
from wordorder.search.future import FUTURE_COSTS
from wordorder.search.problem import Found, Problem, Settings
from wordorder.search.single_beam import WholePhrases
from wordorder.systems.items import deal, indices_of, warn_of_mismatch
from wordorder.systems.orderer import Options, Permutation, check_memory
from wordorder.text.bags import Bag


class BeamOrderer:
    """Orders with the compiled search if the model is an n-gram, else with the reference."""

    def __init__(self, model: LanguageModel) -> None:
        self.model = model

    def order(self, bags: Sequence[Bag], options: Options) -> Iterator[list[Permutation]]:
        if options.single_beam:
            whole = BeamOrderer(WholePhrases(self.model))
            yield from whole.order(bags, replace(options, single_beam=False))
            return
        settings = settings_for(options)
        encode = cache(self.model.encode)
        encoded = [list(map(encode, bag)) for bag in bags]
        problems = [problem_for(self.model, phrases, options.future) for phrases in encoded]
        for line, problem in enumerate(problems, 1):
            check_memory(self.bytes_needed(problem, settings), settings.beam, line)
        warn_of_mismatch(getattr(self.model, "vocabulary", None), bags)
        searched = self.search(problems, settings, options)
        for bag, phrases, problem, found in zip(bags, encoded, problems, searched, strict=True):
            copies = deal(bag, phrases, problem.phrases, options.seed)
            yield [Permutation(indices_of(order, copies), score) for order, score in found]

    def search(
        self, problems: Sequence[Problem], settings: Settings, options: Options
    ) -> Iterable[list[Found]]:
        if isinstance(self.model, NGramModel):
            return compiled.search_all(self.model, problems, settings, options.jobs)
        return (reference.search(self.model, problem, settings) for problem in problems)

    def bytes_needed(self, problem: Problem, settings: Settings) -> int:
        search = compiled if isinstance(self.model, NGramModel) else reference
        return int(search.bytes_needed(problem, settings))

    def score(self, sentences: Sequence[Bag]) -> list[float]:
        """The natural log-probability of each sentence as written, its end included."""
        warn_of_mismatch(getattr(self.model, "vocabulary", None), sentences)
        encode = cache(self.model.encode)
        return sentence_log_probs(self.model, [list(map(encode, items)) for items in sentences])


def settings_for(options: Options) -> Settings:
    # Recombination keeps the best order safe, but discards the runners-up.
    recombine = not options.paper and options.n_best == 1
    return Settings(options.beam, not options.paper, recombine, options.n_best)


def problem_for(model: LanguageModel, bag: Sequence[Phrase], future: str | None) -> Problem:
    if (future_cost := FUTURE_COSTS.get(future or "unigram")) is None:
        raise InputError(f"the future cost must be {' or '.join(FUTURE_COSTS)}, not {future!r}")
    counts = Counter(bag)
    phrases = sorted(sorted(counts), key=len)
    return Problem(phrases, tuple(map(counts.__getitem__, phrases)), future_cost(model, phrases))
