"""The object that every notebook works through: a front for data, training and decoding."""

import inspect
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial, wraps
from typing import Any, Concatenate, Protocol, Self

import numpy as np

from wordorder.corpora.corpus import Corpus, evenly_spaced
from wordorder.errors import InputError
from wordorder.experiments.runs import ledger
from wordorder.experiments.runs.combination import Pool, reranking, tuned_weights
from wordorder.experiments.runs.data import EVERYDAY, FICTION, Data, Material
from wordorder.experiments.runs.decoding import Decoder
from wordorder.experiments.runs.models import CommitteeOf, Model
from wordorder.experiments.runs.own_systems import Own
from wordorder.experiments.runs.profiles import Profile, profile_for
from wordorder.experiments.runs.scores import SAMPLE, Recorded, Score, record_scores
from wordorder.experiments.runs.store import Result, Store
from wordorder.experiments.runs.systems import System
from wordorder.experiments.runs.timing import Step, middle, repeated
from wordorder.experiments.runs.training import Ready, Trainer
from wordorder.metrics.bleu import bleu_of
from wordorder.metrics.intervals import Difference, Estimate, Statistics, difference, estimate
from wordorder.systems.api import score_many
from wordorder.systems.evaluation import bleu_statistics
from wordorder.systems.loader import reranked
from wordorder.systems.orderers.protocol import Options, Orderer, order_bags
from wordorder.systems.record import results_folder
from wordorder.text.bags import Item, in_order, tokens_of
from wordorder.text.cache import cache_folder
from wordorder.text.keys import Recipe


class HasStandIn(Protocol):
    @property
    def stand_in(self) -> Self | None: ...


def or_on_stand_in[Run: HasStandIn, **Rest, Made](
    make: Callable[Concatenate[Run, Rest], Made],
) -> Callable[Concatenate[Run, Rest], Made]:
    """Under ``quick``, what cannot be made from stored results is made on a cheaper stand-in."""

    @wraps(make)
    def made(*positional: Any, **named: Any) -> Made:
        arguments = inspect.signature(make).bind(*positional, **named)
        run, *rest = arguments.args
        if run.stand_in is None or ledger.only_reading():
            return make(*positional, **named)
        with suppress(ledger.NotStored), ledger.kept(only_reads=True):
            return make(*positional, **named)
        return make(run.stand_in, *rest, **arguments.kwargs)

    return made


class Experiment(Material):
    """A step runs only if neither the published record nor the cache has its result.

    With `recompute`, every model is trained again and every step run again, into the cache.
    `data` is whatever the user brings in place of the profile's. Neural models run on `device`.
    """

    def __init__(
        self,
        profile: str = "quick",
        recompute: bool = False,
        data: Data | None = None,
        device: str = "auto",
    ) -> None:
        if not isinstance(recompute, bool):
            raise InputError(f"recompute must be True or False, not {recompute!r}")
        data = data or Data()
        chosen = profile_for(profile, data.is_the_books and not recompute)
        record = results_folder() if chosen.published else None
        store = Store(cache_folder() / "results" / profile, recompute, record)
        self._assemble(chosen, data, device, Trainer(store))

    def _assemble(
        self,
        profile: Profile,
        data: Data,
        device: str,
        trainer: Trainer,
        corpus: Corpus | None = None,
        table_suffix: str = "",
    ) -> None:
        super().__init__(profile, data, device, trainer.store.is_current, corpus)
        self.store, self.trainer, self.decoder = trainer.store, trainer, Decoder(self, trainer)
        self.is_published, self._table_suffix = (
            profile.published and data.is_the_books,
            table_suffix,
        )
        self._statistics: dict[tuple[str, str, int], Statistics] = {}
        self._with_less_data: dict[int, Experiment] = {}

    def variant(self, corpus: Corpus, table_suffix: str = "", **changes: Any) -> "Experiment":
        """The same experiment on this corpus, with `changes` to its profile."""
        profile = replace(self.profile, **changes)
        made = _Variant(profile, self.data, self.device, self.trainer, corpus, table_suffix)
        if table_suffix == SAMPLE:  # it has the same models, and one copy in memory is enough
            made.decoder.opened = self.decoder.opened
        return made

    @cached_property
    def sample(self) -> "Experiment":
        """The same experiment on the sample of sentences where every system can be afforded."""
        return self.on_at_most(self.profile.wide_sample) if self.profile.wide_sample else self

    @cached_property
    def stand_in(self) -> "Experiment | None":
        if not (size := self.profile.fallback):
            return None
        # What ran only on the wider sample cannot be cut down to this one, so it is left out.
        return self.variant(self.corpus, SAMPLE, sentences=size, wide_sample=size, fallback=None)

    def on_at_most(self, sentences: int) -> "Experiment":
        """The same experiment on a sample of each split."""
        count = min(sentences, self.profile.sentences or sentences)
        return self.variant(self.corpus, SAMPLE, sentences=count, wide_sample=None)

    def with_less_data(self, sentences: int) -> "Experiment":
        """The same experiment with only the first training `sentences`."""
        if sentences not in self._with_less_data:
            self._with_less_data[sentences] = self.on_small(self.corpus.cut_to(sentences))
        return self._with_less_data[sentences]

    def on_small(self, corpus: Corpus) -> "Experiment":
        """The same experiment on a corpus of a few thousand sentences, with an LSTM to suit."""
        lstm = self.profile.lstm["curve"].for_text_of(corpus.sizes("train")["tokens"])
        return self.variant(corpus, lstm={"main": lstm}, lstm_seeds=1, most_passes=None)

    def model(self, model: Model, task: str) -> Orderer:
        """The trained model: the shipped one, or else the one in the user's cache."""
        return self.decoder.open(model, self.task(task)).subject

    def runs(self, system: System) -> bool:
        too_slow = bool(system.model.address and self.profile.wide_sample)  # but on the sample
        models = filter(None, (system.model, system.reranked_by))
        return all(model.runs(self, system.beam) for model in models) and not too_slow

    def training(self, model: Model, task: str) -> Result:
        """What the model's training reported, and how long it took."""
        return self.trainer.report(self.decoder.job(model, self.task(task)))

    def extra_text_report(self) -> dict[str, Any]:
        extra = self.extra_text
        stored = self.store.result("corpora", extra.recipe, lambda: Result.of(extra.report))
        return dict(stored.value)

    def measure(
        self,
        model: Model,
        task: str,
        step: str,
        parameters: dict[str, Any],
        compute: Callable[[Orderer], Any],
        version: int = 1,
        device: str | None = None,
    ) -> Result:
        """A stored step that uses a trained model."""
        recipe = self.step(model, task := self.task(task), step, parameters, version)
        return self.trainer.measure(recipe, lambda: self.decoder.open(model, task, device), compute)

    def step(
        self, model: Model, task: str, step: str, parameters: dict[str, Any], version: int = 1
    ) -> Recipe:
        return self.decoder.step(model, task, step, parameters, version)

    def decoding(self, system: System, task: str, split: str) -> Result:
        """The system's order of each shuffled sentence, as indices, and its scores."""
        task, model = self.task(task), system.model
        if system.reranked_by:
            weights = tuned_weights([reranking(self.sample.decoder, system, task, "valid")], 2)
            return reranking(self.decoder, system, task, split).decoding(weights)
        # A committee's weights are tuned there, so those scores are stored already.
        if split == "valid" and isinstance(model, CommitteeOf) and not model.moves:
            pool = Pool.of(self.decoder, model, system.beam, task, split)
            return pool.decoding([seat.weight for seat in model.seats])
        return self.decoder.decoding(system, task, split)

    def cpu_timing(self, system: System, task: str) -> Result:
        """The time to order validation sentences on the CPU; the value is how many."""
        return middle(self.cpu_timings(system, task))

    def cpu_timings(self, system: System, task: str) -> list[Result]:
        count = None if system.model.is_quick else self.profile.timed_sentences
        bags = evenly_spaced(self.sentences("valid", task, "shuffled"), count)
        task, parameters = self.task(task), {"sentences": len(bags), **system.search}
        if second := system.reranked_by:
            parameters["reranked_by"] = second.recipe(self, task).key

        def ready() -> Ready[Orderer]:
            first = self.decoder.open(system.model, task, "cpu")
            if not second:
                return first
            other = self.decoder.open(second, task, "cpu")
            return Ready(reranked(first.subject, other.subject), first.weights | other.weights)

        def order(some: list[list[Item]], orderer: Orderer) -> int:
            return len(list(order_bags(orderer, some, Options(**system.search))))

        def on(some: list[list[Item]]) -> Step:
            return partial(self.trainer.measure, ready=ready, compute=partial(order, some))

        recipe = self.step(system.model, task, f"time-{system.beam}", parameters)
        return repeated(recipe, on(bags), self.profile.timed_runs, on(bags[:1]) if count else None)

    def outputs(self, system: System, task: str, split: str) -> list[list[Item]]:
        """The system's order of each of the split's `sentences`."""
        if isinstance(system.model, Own):
            return system.model.outputs(self, self.store, task, split, system.beam)
        orders = self.decoding(system, task, split).value["orders"]
        pairs = zip(self.sentences(split, task, "shuffled"), orders, strict=True)
        return [in_order(bag, order) for bag, order in pairs]

    def statistics(self, system: System, task: str, split: str) -> Statistics:
        """What BLEU needs of each sentence."""
        outputs, gold = self.outputs(system, task, split), self.sentences(split, task)
        if (key := (task, split, hash(tuple(map(tuple, outputs))))) not in self._statistics:
            self._statistics[key] = bleu_statistics(outputs, gold, system.name)
        return self._statistics[key]

    @or_on_stand_in
    def bleu(self, system: System, task: str, split: str) -> Estimate:
        return estimate(bleu_of, self.statistics(system, task, split))

    @or_on_stand_in
    def gap(self, first: System, second: System, task: str, split: str) -> Difference | None:
        """The BLEU of `first` minus that of `second`, by the paired bootstrap; None if not run."""
        if not (self.runs(first) and self.runs(second)):
            return None
        both = self.statistics(first, task, split), self.statistics(second, task, split)
        return difference(bleu_of, *both)

    def gold_scores(self, model: Model, task: str, split: str) -> list[float]:
        """The log-probability of each true sentence, its end included."""
        if isinstance(model, CommitteeOf):
            each = [self.gold_scores(seat.model, task, split) for seat in model.seats]
            return list(np.dot([seat.weight for seat in model.seats], each))

        def score(orderer: Orderer) -> list[float]:
            return [round(s, 4) for s in score_many(self.sentences(split, task), orderer)]

        return list(self.measure(model, task, f"score-{split}", {"split": split}, score).value)

    def perplexity(self, model: Model, task: str, split: str) -> float:
        """Per token, counting phrase markers and each sentence's end."""
        tokens = sum(len(tokens_of(sentence)) + 1 for sentence in self.sentences(split, task))
        return math.exp(-sum(self.gold_scores(model, task, split)) / tokens)

    def score(
        self,
        table: str,
        system: str,
        task: str,
        split: str,
        metric: str,
        value: float | Estimate | None,
        sentences: int | None = None,
    ) -> Score:
        """A cell of a table. Unless told, it covers the sentences that the profile evaluates."""
        interval = (value.low, value.high) if isinstance(value, Estimate) else (None, None)
        count = len(self.sentences(split, "words")) if sentences is None else sentences
        number = None if value is None else float(value)
        table += self._table_suffix
        others = {FICTION: "brown"} | dict.fromkeys(EVERYDAY, "everyday")
        corpus = others.get(split, self.corpus.name)
        score = Score(table, system, task, corpus, split, count, metric, number, *interval)
        ledger.note(score)
        return score

    def record(self, scores: Sequence[Score]) -> None:
        """Add these cells to the cache's ``scores.csv``."""
        ledger.note(Recorded(scores))
        record_scores(self.store.folder / "scores.csv", scores)


class _Variant(Experiment):
    def __init__(self, *parts: Any) -> None:
        self._assemble(*parts)
