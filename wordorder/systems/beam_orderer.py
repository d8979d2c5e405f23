"""A language model as an orderer: from the user's items to Algorithm 1 and back."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from wordorder.errors import InputError, warn
from wordorder.lm.ngram import NGramModel
from wordorder.lm.protocol import LanguageModel, Phrase, sentence_log_probs
from wordorder.search import compiled, reference
from wordorder.search.future import FUTURE_COSTS
from wordorder.search.problem import MEMORY_LIMIT, Found, Problem, Settings
from wordorder.systems.orderer import Options, Permutation
from wordorder.text.bags import MARKERS, Bag, generator_for, tokens_of


class BeamOrderer:
    """Orders with the compiled search if the model is an n-gram, else with the reference."""

    def __init__(self, model: LanguageModel) -> None:
        self.model = model

    def order(self, bags: Sequence[Bag], options: Options) -> Iterator[list[Permutation]]:
        settings = settings_for(options)
        encode = cache(self.model.encode)
        encoded = [list(map(encode, bag)) for bag in bags]
        problems = [problem_for(self.model, phrases, options.future) for phrases in encoded]
        for line, problem in enumerate(problems, 1):
            if (needed := self.bytes_needed(problem, settings)) > MEMORY_LIMIT:
                raise InputError(
                    f"a beam of {settings.beam:,} needs {needed / 2**30:.1f} GiB for this line; "
                    f"the limit is {MEMORY_LIMIT / 2**30:.0f} GiB",
                    line=line,
                )
        self._warn_of_mismatch(bags)
        searched = self.search(problems, settings, options)
        for bag, phrases, problem, found in zip(bags, encoded, problems, searched, strict=True):
            copies = _deal(bag, phrases, problem, options.seed)
            yield [Permutation(_indices(order, copies), score) for order, score in found]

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
        self._warn_of_mismatch(sentences)
        encode = cache(self.model.encode)
        return sentence_log_probs(self.model, [list(map(encode, items)) for items in sentences])

    def _warn_of_mismatch(self, bags: Sequence[Bag]) -> None:
        vocabulary = getattr(self.model, "vocabulary", None)
        tokens = Counter(token for bag in bags for token in tokens_of(bag))
        if vocabulary is None or not tokens:
            return
        markers = sum(tokens.pop(marker, 0) for marker in MARKERS)
        if vocabulary.has_markers and not markers:
            warn("the model was trained on text with phrase markers, but the input has none")
        unknown = sum(count for token, count in tokens.items() if vocabulary.is_unknown(token))
        if 2 * unknown > tokens.total():
            warn(f"most words ({unknown:,} of {tokens.total():,}) are unknown to the model")


def settings_for(options: Options) -> Settings:
    if options.n_best > options.beam:
        warn(f"a beam of {options.beam} gives at most that many orders, not {options.n_best}")
    # Recombination keeps the best order safe, but discards the runners-up.
    recombine = not options.paper and options.n_best == 1
    return Settings(options.beam, not options.paper, recombine, options.n_best)


def problem_for(model: LanguageModel, bag: Sequence[Phrase], future: str | None) -> Problem:
    if (future_cost := FUTURE_COSTS.get(future or "unigram")) is None:
        raise InputError(f"the future cost must be {' or '.join(FUTURE_COSTS)}, not {future!r}")
    counts = Counter(bag)
    phrases = sorted(sorted(counts), key=len)
    return Problem(phrases, tuple(map(counts.__getitem__, phrases)), future_cost(model, phrases))


def _deal(bag: Bag, phrases: Sequence[Phrase], problem: Problem, seed: int) -> list[list[int]]:
    """The items behind each of the problem's phrases. Those that the model cannot tell apart
    come in random order, which is the paper's replacement of unknown words."""
    copies: dict[Phrase, list[int]] = {phrase: [] for phrase in problem.phrases}
    for index, phrase in enumerate(phrases):
        copies[phrase].append(index)
    if mixed := [group for group in copies.values() if bag[group[0]] != bag[group[-1]]]:
        generator = generator_for(bag, seed)
        for group in mixed:
            generator.shuffle(group)
    return list(copies.values())


def _indices(order: Sequence[int], copies: list[list[int]]) -> list[int]:
    unused = list(map(iter, copies))
    return [next(unused[phrase]) for phrase in order]
