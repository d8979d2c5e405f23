"""One profile's data, models and results: the object that every notebook works through."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from wordorder.corpora.corpus import Corpus, evenly_spaced
from wordorder.corpora.named import load_corpus
from wordorder.errors import InputError
from wordorder.experiments.models import Model
from wordorder.experiments.profiles import checkout, profile_named
from wordorder.experiments.scores import Score, record_scores
from wordorder.experiments.store import Recipe, Result, Store, read_result, write_result
from wordorder.experiments.systems import System
from wordorder.metrics.intervals import Difference, Estimate
from wordorder.systems.api import score_many
from wordorder.systems.evaluation import bleu, bleu_difference
from wordorder.systems.folder import read_manifest
from wordorder.systems.loader import load_model
from wordorder.systems.orderer import Options, Orderer, order_bags
from wordorder.text.bags import Item, tokens_of
from wordorder.text.files import cache_folder, locked

SPLIT_NAMES = {"train": "training", "valid": "validation", "test": "test"}


class Experiment:
    """Steps run only when their result is not stored, or `recompute` is set.

    `source` is the folder of the user's Penn Treebank, for the ``paper`` profile.
    """

    def __init__(self, profile: str = "quick", recompute: bool = False, source: str = "") -> None:
        if not isinstance(recompute, bool):
            raise InputError(f"recompute must be True or False, not {recompute!r}")
        self.profile, self.source = profile_named(profile), source
        home = (checkout() if self.profile.published else None) or cache_folder()
        self.store = Store(home / "results" / profile, recompute)
        self._opened: dict[str, tuple[Orderer, str, Result]] = {}

    @cached_property
    def corpus(self) -> Corpus:
        return load_corpus(self.profile.corpus, self.source)

    def sentences(self, split: str, task: str, kind: str = "gold") -> list[list[Item]]:
        """The split's sentences that this profile evaluates on."""
        return evenly_spaced(self.corpus.sentences(split, task, kind), self.profile.sentences)

    def describe(self, split: str) -> str:
        """What was evaluated, for a caption."""
        used, whole = (
            len(self.sentences(split, "words")),
            len(self.corpus.sentences(split, "words")),
        )
        amount = (
            f"all {whole:,}" if used == whole else f"a fixed sample of {used:,} of the {whole:,}"
        )
        return f"{amount} {SPLIT_NAMES[split]} sentences of {self.corpus.name}"

    def model(self, model: Model, task: str) -> Orderer:
        """The trained model. Weights live in the user's cache, and never with the results."""
        return self._open(model, task)[0]

    def model_folder(self, model: Model, task: str) -> Path:
        return cache_folder() / "models" / model.recipe(self, task).key

    def _open(self, model: Model, task: str) -> tuple[Orderer, str, Result]:
        recipe = model.recipe(self, task)
        if recipe.key not in self._opened:
            folder = self.model_folder(model, task)
            report = folder / "training.json"
            with locked(recipe.key):
                if not report.exists():
                    write_result(report, recipe, Result.of(lambda: model.train(self, task, folder)))
            weights, orderer = read_manifest(folder).file, load_model(folder)
            self.store.drop_other_weights(recipe.key, weights)
            list(order_bags(orderer, [[]], Options()))  # compile now, so that no step is charged
            self._opened[recipe.key] = orderer, weights, read_result(report)
        return self._opened[recipe.key]

    def training(self, model: Model, task: str) -> Result:
        """What the model's training reported, and how long it took."""
        recipe = model.recipe(self, task)
        if stored := self.store.get(recipe.key, recipe):
            return stored
        _, weights, report = self._open(model, task)
        return self.store.put(recipe.key, recipe, replace(report, weights=weights))

    def measure(
        self,
        model: Model,
        task: str,
        step: str,
        parameters: dict[str, Any],
        compute: Callable[[Orderer], Any],
        version: int = 1,
    ) -> Result:
        """A cached step that uses a trained model."""
        group = model.recipe(self, task).key
        recipe = Recipe(step, version, {**parameters, "sample": self.profile.sentences}, (group,))
        if stored := self.store.get(group, recipe):
            return stored
        orderer, weights, _ = self._open(model, task)
        return self.store.put(group, recipe, Result.of(lambda: compute(orderer), weights))

    def decoding(self, system: System, task: str, split: str) -> Result:
        """The system's order of each shuffled sentence, as indices, and its scores."""
        search = {"beam": system.beam, "future": system.future, "paper": system.paper, "seed": 0}
        options = Options(**search)  # type: ignore[arg-type]
        bags = self.sentences(split, task, "shuffled")

        def decode(orderer: Orderer) -> dict[str, Any]:
            best = [found[0] for found in order_bags(orderer, bags, options)]
            return {
                "orders": [indices for indices, _ in best],
                "scores": [round(score, 3) for _, score in best],
            }

        step = f"order-{split}-{system.beam}"
        return self.measure(system.model, task, step, {"split": split, **search}, decode)

    def outputs(self, system: System, task: str, split: str) -> list[list[Item]]:
        orders = self.decoding(system, task, split).value["orders"]
        bags = self.sentences(split, task, "shuffled")
        return [[bag[i] for i in order] for bag, order in zip(bags, orders, strict=True)]

    def bleu(self, system: System, task: str, split: str) -> Estimate:
        return bleu(self.outputs(system, task, split), self.sentences(split, task))

    def gap(self, first: System, second: System, task: str, split: str) -> Difference:
        """The BLEU of `first` minus that of `second`, by the paired bootstrap."""
        outputs = self.outputs(first, task, split), self.outputs(second, task, split)
        return bleu_difference(*outputs, self.sentences(split, task))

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
        return Score(table, system, task, self.corpus.name, split, count, metric, number, *interval)

    def record(self, scores: Sequence[Score]) -> None:
        record_scores(self.store.folder / "scores.csv", scores)
