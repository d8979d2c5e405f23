"""The lab's model, the checks of its exercises, and its race."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import islice, product
from typing import Any

from wordorder.corpora.corpus import evenly_spaced
from wordorder.errors import InputError
from wordorder.experiments.report.display import Listing
from wordorder.experiments.report.wording import say
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import NGram
from wordorder.lm.protocol import word_log_probs
from wordorder.systems.api import order_many
from wordorder.systems.evaluation import bleu
from wordorder.text.bags import words_of

Exercise = Callable[..., Any]
#: Where hypotheses tie for a beam's last place, two right searches may part ways.
AGREEMENT = 0.9


class Lab:
    """The n-gram model, a word at a time: `start` is h₀, and `step` gives log q and δ."""

    def __init__(self, experiment: Experiment) -> None:
        self.corpus, self.orderer = experiment.corpus, experiment.model(NGram(), "words")
        self._model: Any = getattr(self.orderer, "model")  # noqa: B009 (not every orderer has one)
        self._number = cache(lambda word: self._model.encode((word,))[0])
        self.start = self._model.start([[]])[0]

    def step(self, state: int, word: str) -> tuple[float, int]:
        states, words = [state], [self._number(word)]
        return self._model.log_probs(states, [words])[0][0], self._model.advance(states, words)[0]

    def unigram(self, word: str) -> float:
        return float(self._model.unigram_log_prob(self._number(word)))

    def check_score(self, yours: Exercise, solution: Exercise) -> Exercise:
        """Returns whichever was checked: `yours`, unless it returns nothing yet."""
        score = _written(yours, solution, ["The"])
        for words in self._bags():
            if abs((found := score(words)) - (true := self._score(words))) > 1e-6:
                raise InputError(f"for {words} you get {found:.3f}, and the library {true:.3f}")
        say("The scores agree with the library's.")
        return score

    def check_search(self, yours: Exercise, solution: Exercise, future: str) -> Exercise:
        search, cases = (
            _written(yours, solution, ["The"], 1),
            list(product(self._bags(), (1, 3, 10))),
        )
        if len(faults := list(self._faults(search, cases, future))) > (1 - AGREEMENT) * len(cases):
            raise InputError(f"{len(faults)} of {len(cases)} searches differ. {faults[0]}")
        say(f"{len(cases) - len(faults)} of {len(cases)} searches score as the library's do.")
        return search

    def _faults(self, search: Exercise, cases: Sequence[Any], future: str) -> Iterator[str]:
        for bag, beam in cases:
            if sorted(words := list(search(list(bag), beam))) != sorted(bag):
                raise InputError(f"{words} is not an order of {bag}")
            (best,) = order_many([bag], self.orderer, beam, paper=True, future=future)
            if abs((score := self._score(words)) - best.score) > 1e-6:
                yours, ours = (
                    f"{' '.join(words)!r} ({score:.2f})",
                    f"{best.text!r} ({best.score:.2f})",
                )
                yield f"At beam {beam} you find {yours}, and the library {ours}."

    def _bags(self) -> list[list[str]]:
        """Short ones in which no two words look alike to the model."""
        bags = map(words_of, self.corpus.sentences("valid", "words", "shuffled"))
        return list(
            islice((b for b in bags if 6 <= len({*map(self._number, b)}) == len(b) <= 14), 20)
        )

    def _score(self, words: Sequence[str]) -> float:
        return sum(word_log_probs(self._model, [[(self._number(w),) for w in words]])[0][:-1])

    def race(self, searches: dict[str, Exercise], beams: Sequence[int] = (1, 10)) -> Listing:
        gold, shuffled = (
            list(map(words_of, evenly_spaced(self.corpus.sentences("valid", "words", kind), 50)))
            for kind in ("gold", "shuffled")
        )
        library = partial(order_many, shuffled, self.orderer, jobs=1)
        runners: dict[str, Exercise] = {
            name: partial(lambda search, beam: [search(list(b), beam) for b in shuffled], search)
            for name, search in searches.items()
        }
        runners |= {
            "The library, as in the paper": partial(library, paper=True),
            "Its default": library,
        }
        library(1)  # compiles, the first time

        def row(beam: int, name: str) -> list[str]:
            start = time.perf_counter()
            outputs = runners[name](beam)
            each = 1000 * (time.perf_counter() - start) / len(gold)
            return [str(beam), name, f"{bleu(outputs, gold).value:.1f}", f"{each:.1f}"]

        return Listing(
            f"{len(gold)} validation sentences of {self.corpus.name}, so BLEU is rough.",
            ["Beam", "Search", "BLEU", "Milliseconds a sentence"],
            [row(*each) for each in product(beams, runners)],
        )


def _written(yours: Exercise, solution: Exercise, *example: Any) -> Exercise:
    if yours(*example) is not None:
        return yours
    say("Yours returns nothing yet, so the solution stands in for it.")
    return solution
