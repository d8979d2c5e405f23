"""One profile's data, models and results: the object that every notebook works through."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from wordorder.corpora.corpus import Corpus, evenly_spaced
from wordorder.corpora.extra_text import ExtraText
from wordorder.corpora.fiction import fiction
from wordorder.errors import InputError
from wordorder.experiments.runs.combination import Combination
from wordorder.experiments.runs.data import Data
from wordorder.experiments.runs.decoding import decode
from wordorder.experiments.runs.models import Model
from wordorder.experiments.runs.own_systems import MARK, Own
from wordorder.experiments.runs.profiles import checkout, profile_named
from wordorder.experiments.runs.scores import SAMPLE, Score, record_scores
from wordorder.experiments.runs.store import Recipe, Result, Store
from wordorder.experiments.runs.systems import System
from wordorder.experiments.runs.training import TrainedModels
from wordorder.metrics.bleu import bleu_of
from wordorder.metrics.intervals import Difference, Estimate, Statistics, difference, estimate
from wordorder.syntax.parsing import Parsing
from wordorder.systems.api import score_many
from wordorder.systems.evaluation import bleu_statistics
from wordorder.systems.orderers.protocol import Options, Orderer, order_bags
from wordorder.text.bags import Item, tokens_of
from wordorder.text.files import cache_folder

SPLIT_NAMES = {"train": "training", "valid": "validation", "test": "test"}
#: A further split, from another corpus. It has no phrases.
FICTION = "fiction"


class Experiment:
    """Steps run only when their result is not stored, or `recompute` is set.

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
        self.profile, self.data, self.device = profile_named(profile), data or Data(), device
        self.is_published = self.profile.published and self.data == Data()
        home = (checkout() if self.is_published else None) or cache_folder()
        self.store = Store(home / "results" / profile, recompute)
        self.trained = TrainedModels(self)
        self._statistics: dict[tuple[str, str, int], Statistics] = {}
        self._own_outputs: dict[tuple[System, str, str], list[list[Item]]] = {}
        self._with_less_data: dict[int, Experiment] = {}
        self._table_suffix = ""

    @cached_property
    def corpus(self) -> Corpus:
        whole, count = self.data.load(self.profile.corpus), self.profile.training_sentences
        if not count or count >= len(whole.sentences("train", "bnps")):
            return whole
        return replace(whole.cut_to(count), name=f"{whole.name}-{count}")

    @property
    def curve_sizes(self) -> list[int]:
        most = len(self.corpus.sentences("train", "bnps"))
        return sorted({min(size, most) for size in self.profile.curve_sizes})

    @cached_property
    def extra_text(self) -> ExtraText:
        return ExtraText(self.corpus, self.profile, self.data.gigaword)

    @cached_property
    def parsing(self) -> Parsing:
        if self.corpus.syntax is None:
            raise InputError(f"{self.corpus.name} has no dependency trees")
        return Parsing(self.corpus, self.corpus.syntax, self.profile)

    @cached_property
    def sample(self) -> "Experiment":
        """The same experiment on the sample of sentences where every beam can be afforded."""
        if not self.profile.wide_sample:
            return self
        return self.on_at_most(self.profile.wide_sample)

    def on_at_most(self, sentences: int) -> "Experiment":
        """The same experiment on a sample of each split."""
        count = min(sentences, self.profile.sentences or sentences)
        sample = self._variant(self.corpus, sentences=count, wide_sample=None)
        sample._table_suffix, sample.trained = SAMPLE, self.trained
        return sample

    def with_less_data(self, sentences: int) -> "Experiment":
        """The same experiment with only the first training `sentences`."""
        if sentences not in self._with_less_data:
            self._with_less_data[sentences] = self.on_small(self.corpus.cut_to(sentences))
        return self._with_less_data[sentences]

    def on_small(self, corpus: Corpus) -> "Experiment":
        """The same experiment on a corpus of a few thousand sentences, with an LSTM to suit."""
        lstm = self.profile.lstm["curve"].for_text_of(corpus.sizes("train")["tokens"])
        return self._variant(corpus, lstm={"main": lstm})

    def _variant(self, corpus: Corpus, **changes: Any) -> "Experiment":
        variant = Experiment(self.profile.name, False, self.data, self.device)
        variant.profile, variant.corpus = replace(self.profile, **changes), corpus
        variant.store = self.store
        return variant

    def sentences(self, split: str, task: str, kind: str = "gold") -> list[list[Item]]:
        """The split's sentences that this profile evaluates on."""
        whole = fiction(kind) if split == FICTION else self.corpus.sentences(split, task, kind)
        return evenly_spaced(whole, self.profile.sentences)

    def describe(self, split: str) -> str:
        """What was evaluated, for a caption."""
        if split == FICTION:
            return f"{len(self.sentences(split, 'words'))} sentences of the Brown corpus's fiction"
        used, whole = (
            len(self.sentences(split, "words")),
            len(self.corpus.sentences(split, "words")),
        )
        amount = (
            f"all {whole:,}" if used == whole else f"a fixed sample of {used:,} of the {whole:,}"
        )
        remark = " (it marks no phrases, so the two tasks are one)" * (not self.corpus.has_phrases)
        return f"{amount} {SPLIT_NAMES[split]} sentences of {self.corpus.name}{remark}"

    def task(self, task: str) -> str:
        """The task whose models and results serve for this one."""
        return task if self.corpus.has_phrases else "words"

    def model(self, model: Model, task: str) -> Orderer:
        """The trained model. Weights live in the user's cache, and never with the results."""
        return self.trained.open(model, self.task(task), self.device).orderer

    def runs(self, system: System) -> bool:
        too_slow = bool(system.model.address and self.profile.wide_sample)  # but on the sample
        models = filter(None, (system.model, system.reranked_by))
        return all(model.runs(self, system.beam) for model in models) and not too_slow

    def training(self, model: Model, task: str) -> Result:
        """What the model's training reported, and how long it took."""
        task = self.task(task)
        recipe = model.recipe(self, task)
        return self.store.result(recipe.key, recipe, lambda: self.trained.train(model, task))

    def extra_text_report(self) -> dict[str, Any]:
        extra = self.extra_text
        return dict(
            self.store.result("corpora", extra.recipe, lambda: Result.of(extra.report)).value
        )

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
        """A cached step that uses a trained model."""
        task = self.task(task)
        recipe = self.step(model, task, step, parameters, version)

        def run() -> Result:
            opened = self.trained.open(model, task, device or self.device)
            return opened.result_of(lambda: compute(opened.orderer))

        return self.store.result(recipe.after[0], recipe, run)

    def step(
        self, model: Model, task: str, step: str, parameters: dict[str, Any], version: int = 1
    ) -> Recipe:
        parameters = {"sample": self.profile.sentences, **parameters}
        if model.serves_both_tasks:
            parameters["task"] = task
        return Recipe(step, version, parameters, (model.recipe(self, task).key,))

    def by_sentence(self, recipe: Recipe, compute: Callable[[], Result]) -> Result:
        """A step whose value is lists with an entry a sentence. A sample's can be cut from the
        whole split's, and its seconds are then in proportion."""
        whole = replace(recipe, parameters={**recipe.parameters, "sample": None})
        if (size := self.profile.sentences) and (stored := self.store.get(whole.after[0], whole)):
            value = {name: evenly_spaced(each, size) for name, each in stored.value.items()}
            share = len(value["scores"]) / len(stored.value["scores"])
            return replace(stored, value=value, seconds=share * stored.seconds)
        return self.store.result(recipe.after[0], recipe, compute)

    def decoding(self, system: System, task: str, split: str) -> Result:
        """The system's order of each shuffled sentence, as indices, and its scores."""
        task = self.task(task)
        if system.reranked_by:
            return Combination(self, system, system.reranked_by, task).decoding(split)
        parameters = {"split": split, **system.search}
        recipe = self.step(system.model, task, f"order-{split}-{system.beam}", parameters)

        def run() -> Result:
            opened = self.trained.open(system.model, task, self.device)
            bags = self.sentences(split, task, "shuffled")
            return decode(opened, bags, Options(**system.search), recipe)

        return self.by_sentence(recipe, run)

    def cpu_timing(self, system: System, task: str) -> Result:
        """The time to order validation sentences on the CPU; the value is how many."""
        count = self.profile.timed_sentences if system.model.neural else None
        bags = evenly_spaced(self.sentences("valid", task, "shuffled"), count)

        def order(orderer: Orderer) -> int:
            return len(list(order_bags(orderer, bags, Options(**system.search))))

        step, parameters = f"time-{system.beam}", {"sentences": len(bags), **system.search}
        return self.measure(system.model, task, step, parameters, order, device="cpu")

    def outputs(self, system: System, task: str, split: str) -> list[list[Item]]:
        if isinstance(own := system.model, Own):
            if (key := (system, task, split)) not in self._own_outputs:
                self._own_outputs[key] = own.outputs(self, task, split, system.beam)
            return self._own_outputs[key]
        orders = self.decoding(system, task, split).value["orders"]
        bags = self.sentences(split, task, "shuffled")
        return [[bag[i] for i in order] for bag, order in zip(bags, orders, strict=True)]

    def statistics(self, system: System, task: str, split: str) -> Statistics:
        """What BLEU needs of each sentence."""
        outputs, gold = self.outputs(system, task, split), self.sentences(split, task)
        if (key := (task, split, hash(tuple(map(tuple, outputs))))) not in self._statistics:
            self._statistics[key] = bleu_statistics(outputs, gold, system.name)
        return self._statistics[key]

    def bleu(self, system: System, task: str, split: str) -> Estimate:
        return estimate(bleu_of, self.statistics(system, task, split))

    def gap(self, first: System, second: System, task: str, split: str) -> Difference | None:
        """The BLEU of `first` minus that of `second`, by the paired bootstrap; None if not run."""
        if not (self.runs(first) and self.runs(second)):
            return None
        both = self.statistics(first, task, split), self.statistics(second, task, split)
        return difference(bleu_of, *both)

    def gold_scores(self, model: Model, task: str, split: str) -> list[float]:
        """The log-probability of each true sentence, its end included."""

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
        corpus = "brown" if split == FICTION else self.corpus.name
        return Score(table, system, task, corpus, split, count, metric, number, *interval)

    def record(self, scores: Sequence[Score]) -> None:
        kept = [score for score in scores if not (self.is_published and MARK in score.system)]
        record_scores(self.store.folder / "scores.csv", kept)
