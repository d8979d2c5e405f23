"""The functions that users call to order and score sentences."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from wordorder.errors import ModelError
from wordorder.systems.arguments import checked
from wordorder.systems.loader import AnyModel, load_model
from wordorder.systems.orderers.beam import BeamOrderer
from wordorder.systems.orderers.probability import with_probabilities
from wordorder.systems.orderers.protocol import Options, Orderer, check_sizes
from wordorder.systems.ordering import Ordering
from wordorder.text.bags import Bag, Sentence, in_order, parse_all
from wordorder.text.everyday import Notation


@checked
def order(sentence: Sentence, model: AnyModel = None, beam: int = 64, **options: Any) -> Ordering:
    """Order one bag, given as a line of text or a list of words and phrases.

    The options are those of :func:`order_many`, with `item_scores` on.
    """
    return order_many([sentence], model, beam, **{"item_scores": True, **options})[0]


@checked
def order_many(
    sentences: Iterable[Sentence],
    model: AnyModel = None,
    beam: int = 64,
    *,
    future: str | None = None,
    paper: bool = False,
    n_best: int = 1,
    seed: int = 0,
    jobs: int | None = None,
    single_beam: bool = False,
    exact: bool = False,
    tokenize: bool = False,
    separator: str | None = None,
    item_scores: bool = False,
    device: str | None = None,
    min_probability: float | None = None,
) -> list[Ordering]:
    """Order many bags at once.

    :param model: anything that :func:`load_model` takes or returns.
    :param beam: how many hypotheses of each length to keep.
    :param future: ``"matching"``, ``"unigram"`` or ``"none"``; by default, the best for the model.
    :param paper: search as Schmaltz et al. did: with the unigram future cost, no end-of-sentence
        score and no recombination.
    :param n_best: how many orders to return for each bag, at most `beam`.
    :param seed: decides the places of items that the model cannot tell apart.
    :param jobs: how many threads to use; by default, one a core.
    :param single_beam: search as Liu and Zhang did, scoring only the first word of a phrase. It
        is far slower, and is here for comparison.
    :param exact: find the best of all orders. For n-gram models, and at most 18 items.
    :param tokenize: take ordinary prose, and give it back as prose.
    :param separator: what stands between the items of a line, as ``"/"`` does in an exercise.
    :param item_scores: also score each item of the result, if the model is a language model.
    :param device: where to put a neural model that is given as a path.
    :param min_probability: return every order that has at least this probability, and always the
        best. For a model that sees the bag. The beam is widened as needed.
    """
    options = Options(beam, future, paper, n_best, seed, jobs, single_beam, exact, min_probability)
    notation = Notation(tokenize, separator)
    check_sizes(bags := parse_all(lines := list(sentences), notation.parse), options)
    found = orderings(bags, load_model(model, device), options, notation, item_scores)
    return list(map(Ordering.after, found, map(notation.label, lines)))


def orderings(
    bags: Sequence[Bag],
    orderer: Orderer,
    options: Options,
    notation: Notation,
    item_scores: bool = False,
    bar: Any = None,
) -> Iterator[Ordering]:
    """Each bag's ordering, as soon as it is ready."""
    answers = with_probabilities(orderer, bags, options, bar)
    for bag, (found, probabilities) in zip(bags, answers, strict=True):
        parts = []
        if item_scores and isinstance(orderer, BeamOrderer) and not options.single_beam:
            parts = orderer.item_scores([in_order(bag, each.indices) for each in found])
            parts = [scores[:-1] if options.paper else scores for scores in parts]
        yield Ordering.of(bag, found, notation, parts, probabilities)


@checked
def score(
    sentence: Sentence, model: AnyModel = None, device: str | None = None, *, tokenize: bool = False
) -> float:
    """The natural log-probability of a sentence as written, its end included."""
    return score_many([sentence], model, device, tokenize=tokenize)[0]


@checked
def score_many(
    sentences: Iterable[Sentence],
    model: AnyModel = None,
    device: str | None = None,
    *,
    tokenize: bool = False,
) -> list[float]:
    """:func:`score` for many sentences at once."""
    bags, orderer = parse_all(sentences, Notation(tokenize).parse), load_model(model, device)
    if not hasattr(orderer, "score"):
        raise ModelError("this model orders words, but gives sentences no probability")
    return list(orderer.score(bags))
