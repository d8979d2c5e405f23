"""Does a model keep the promises of its protocol? Searches and tables rely on them unchecked."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, permutations

from wordorder.errors import InputError, ModelError, muted
from wordorder.lm.protocol import LanguageModel, Phrase, States, Word
from wordorder.systems.arguments import checked
from wordorder.systems.loader import AnyModel, load_model
from wordorder.systems.orderers.beam import BeamOrderer
from wordorder.systems.orderers.protocol import Options, Orderer, Permutation, order_bags
from wordorder.text.bags import Bag, Sentence, parse_all

SAMPLES = (
    "the cat saw the dog .",
    "<sonp> The company <eonp> expects <sonp> a loss <eonp> .",
    "Zzyzx qwfp 1,234 naïve",
    "yes",
)
#: Networks round differently from batch to batch.
TOLERANCE = 1e-3
Promise = tuple[str, Callable[[], bool]]


@checked
def check_model(
    model: AnyModel, sentences: Iterable[Sentence] = SAMPLES, device: str | None = None
) -> list[str]:
    """Try a `LanguageModel` or an `Orderer` on short `sentences`, and list the promises it kept.

    The first that it breaks is a ``ModelError``.
    """
    if not (bags := list(filter(None, parse_all(sentences)))):
        raise InputError("there are no words to check the model on")
    orderer, kept = load_model(model, device), []
    promises = _of_an_orderer(orderer, bags)
    if type(orderer) is BeamOrderer:
        promises = chain(_of_a_language_model(orderer.model, bags), promises)
    for promise, holds in promises:
        try:
            with muted():
                held = holds()
        except Exception as error:
            cause = " ".join(f"{type(error).__name__}: {error}".split())
            raise ModelError(f"checking that {promise}: {cause}") from error
        if not held:
            raise ModelError(f"the model breaks the promise that {promise}")
        kept.append(promise)
    return kept


def _of_a_language_model(model: LanguageModel, bags: Sequence[Bag]) -> Iterator[Promise]:
    def encodes() -> bool:
        first, again = ([model.encode(item) for bag in bags for item in bag] for _ in range(2))
        sorted(set(first))
        return first == again and all(isinstance(phrase, tuple) and phrase for phrase in first)

    yield "encode gives an item the same tuple of hashable, sortable words each time", encodes
    encoded = [sorted(map(model.encode, bag)) for bag in bags]
    words = [[*chain(*phrases), model.end] for phrases in encoded]

    def row(state: States, candidates: Sequence[Word]) -> list[float]:
        (scores,) = model.log_probs(state, [candidates])
        return list(map(float, scores))

    def after(bag: Sequence[Phrase], history: Sequence[Word]) -> States:
        state = model.start([bag])
        for word in history:
            state = model.advance(state, [word])
        return state

    def histories(n: int) -> list[Sequence[Word]]:
        return [(), *zip(words[n][:-1][:6]), *permutations(words[n][:-1][:4], 2)]

    def normalised() -> bool:
        for n, bag in enumerate(encoded):
            distinct = list(dict.fromkeys(words[n]))
            for scores in (row(after(bag, history), distinct) for history in histories(n)):
                if len(scores) != len(distinct) or not all(map(math.isfinite, scores)):
                    return False
                if sum(math.exp(min(score, 1)) for score in scores) > 1 + TOLERANCE:
                    return False
        return True

    def leaves_states_alone() -> bool:
        for bag, each in zip(encoded, words, strict=True):
            state = model.start([bag])
            for word in each[:-1]:
                before, following = row(state, each), model.advance(state, [word])
                if not _close(before, row(state, each)):
                    return False
                state = following
        return True

    def batches() -> bool:
        states = model.advance(model.start(encoded), [each[0] for each in words])
        together = model.log_probs(states, [each[-2:] for each in words])
        alone = (row(after(b, w[:1]), w[-2:]) for b, w in zip(encoded, words, strict=True))
        return _close([float(score) for scores in together for score in scores], [*chain(*alone)])

    def keys_tell_the_truth() -> bool:
        for n, bag in enumerate(encoded):
            seen: dict[object, list[float]] = {}
            for state in (after(bag, history) for history in histories(n)):
                if keys := model.keys(state):
                    later = model.advance(state, words[n][:1])
                    scores = row(state, words[n]) + row(later, words[n])
                    if not _close(seen.setdefault(keys[0], scores), scores):
                        return False
        return True

    def has_unigrams() -> bool:
        return all(-math.inf < model.unigram_log_prob(word) <= 0 for word in chain(*words))

    yield "log_probs gives each candidate a finite natural log-probability", normalised
    yield "advance leaves the states that it is given as they are", leaves_states_alone
    yield "a batch of states scores as each does alone", batches
    yield "states with equal keys score what follows alike", keys_tell_the_truth
    yield "unigram_log_prob is finite, and at most 0", has_unigrams


def _of_an_orderer(orderer: Orderer, bags: Sequence[Bag]) -> Iterator[Promise]:
    def run(some: Sequence[Bag], n_best: int = 1) -> list[list[Permutation]]:
        return list(order_bags(orderer, some, Options(beam=4, n_best=n_best)))

    def ranked() -> bool:
        scores = [[float(found.score) for found in best] for best in run(bags, n_best=3)]
        in_order = all(len(s) <= 3 and s == sorted(s, reverse=True) for s in scores)
        return in_order and not any(map(math.isnan, chain(*scores)))

    def independent() -> bool:
        together, alone = run(bags), [run([bag])[0] for bag in reversed(bags)][::-1]
        return [[*best[0].indices] for best in together] == [[*best[0].indices] for best in alone]

    yield (
        "each bag, even an empty one, gets a permutation of its items",
        lambda: all(run([*bags, []])),
    )
    yield "an n-best list has at most n orders, the best first", ranked
    yield "a bag's order is the same each time, whatever the other bags", independent


def _close(first: Sequence[float], second: Sequence[float]) -> bool:
    return all(abs(a - b) <= TOLERANCE for a, b in zip(first, second, strict=True))
