"""One profile's word vectors and their tests: what the second paper's notebooks work through."""

import hashlib
from collections.abc import Callable
from copy import copy
from dataclasses import asdict, replace
from functools import cached_property, wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np
from safetensors.numpy import load_file, save

from wordorder.corpora.tagged import Fold, tagging_folds
from wordorder.corpora.treebanks.articles import articles
from wordorder.embeddings.methods import Learned, learn, vectors_of
from wordorder.embeddings.settings import NetworkSettings, PointerSettings, VectorSettings
from wordorder.embeddings.vectors import Matrix, Vectors
from wordorder.experiments.nishida.methods import SGNS, Method
from wordorder.experiments.nishida.text import VectorText
from wordorder.experiments.report.display import Listing
from wordorder.experiments.runs.data import Data
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.store import Recipe, Result, read_result, write_result
from wordorder.text.files import cache_folder, file_digest, locked, write_bytes
from wordorder.training.devices import gpu_name

Weights = dict[str, Matrix]
Rest = ParamSpec("Rest")
Shown = TypeVar("Shown")
NOT_RUN = "The word vectors are not run, as the parameter wikipedia names no file."


class VectorStudy:
    """Steps run only when their result is not stored, or `recompute` is set.

    `data` may give the user's treebank and her text for the vectors. Networks run on `device`.
    """

    def __init__(
        self,
        profile: str = "quick",
        recompute: bool = False,
        data: Data | None = None,
        device: str = "auto",
    ) -> None:
        self.experiment = experiment = Experiment(profile, recompute, data, device)
        self.profile, self.store, self.device = experiment.profile.vectors, experiment.store, device
        source, wikipedia = experiment.data.source, experiment.data.wikipedia
        # The authors' folders have no tags, so the tagging test then keeps to NLTK's sample.
        self.source = source if source and articles(source) else ""
        #: Nothing stands in for Wikipedia in the papers' own setting.
        self.runs = bool(wikipedia) or experiment.profile.corpus != "ptb"
        self.text, self.seeds = VectorText(self.profile, wikipedia), range(self.profile.seeds)

    @cached_property
    def smaller(self) -> "VectorStudy":
        """The same study on part of the text and one seed, where more variants can be afforded."""
        study = copy(self)
        study.seeds = range(1)
        study.text = replace(self.text, one_in=self.profile.smaller_text)
        return study

    @cached_property
    def folds(self) -> list[Fold]:
        return tagging_folds(self.source)[: self.profile.folds]

    @cached_property
    def folds_digest(self) -> str:
        return hashlib.sha256(repr(self.folds).encode()).hexdigest()

    def text_report(self) -> dict[str, Any]:
        return dict(
            self.store.result(
                "corpora", self.text.recipe, lambda: Result.of(self.text.report)
            ).value
        )

    def settings(self, method: Method, seed: int = 0) -> VectorSettings:
        return method.settings(self.profile.methods, seed)

    def recipe(self, method: Method, seed: int) -> Recipe:
        settings, after = self.settings(method, seed), [self.text.recipe.key]
        if self._retrofitted(method):
            after.append(self.recipe(SGNS, seed).key)
        return Recipe(f"vectors-{method.kind or 'random'}", 1, asdict(settings), tuple(after))

    def training(self, method: Method, seed: int) -> Result:
        """A network's losses for each epoch, and how long any method took."""
        recipe = self.recipe(method, seed)
        return self.store.result(recipe.key, recipe, lambda: self._trained(method, seed)[1])

    def measure(
        self,
        method: Method,
        seed: int,
        step: str,
        parameters: dict[str, Any],
        compute: Callable[[Weights], Any],
    ) -> Any:
        """A cached step that uses what a method learned."""
        recipe = Recipe(step, 1, parameters, (self.recipe(method, seed).key,))

        def run() -> Result:
            weights, training = self._trained(method, seed)
            self.training(method, seed)  # so that it is stored while the weights are at hand
            return Result.of(lambda: compute(weights), training.weights, gpu_name(self.device))

        return self.store.result(recipe.after[0], recipe, run).value

    def example(
        self,
        method: Method,
        step: str,
        parameters: dict[str, Any],
        compute: Callable[[Weights], Any],
    ) -> Any:
        """A `measure` of the last seed alone, for a picture or a listing."""
        return self.measure(method, self.seeds[-1], step, parameters, compute)

    def vectors(self, weights: Weights) -> Vectors:
        return vectors_of(self.text.blocks, weights["embedding"])

    def _trained(self, method: Method, seed: int) -> tuple[Weights, Result]:
        """From the user's cache. Stored results of other weights, or another start, are dropped."""
        recipe, start, origin = self.recipe(method, seed), None, {}
        if self._retrofitted(method):
            weights, training = self._trained(SGNS, seed)
            start, origin = weights["embedding"], training.weights
        folder = cache_folder() / "models" / recipe.key
        file, report = folder / "weights.safetensors", folder / "training.json"
        with locked(recipe.key):
            if not report.exists() or read_result(report).weights != origin:
                trained = self._train(method, seed, file, start)
                write_result(report, recipe, replace(trained, weights=origin))
        name = f"vectors-{file_digest(file)[:12]}"
        self.store.drop_other_weights(recipe.key, name)
        return load_file(file), replace(read_result(report), weights=origin | {recipe.key: name})

    def _retrofitted(self, method: Method) -> bool:
        settings = self.settings(method)
        return isinstance(settings, PointerSettings) and settings.needs_sgns

    def _train(self, method: Method, seed: int, file: Path, start: Matrix | None) -> Result:
        text, settings = self.text.blocks, self.settings(method, seed)
        checkpoint = file.with_name("checkpoint")

        def train() -> Any:
            if method.kind:
                learned = learn(text, settings, checkpoint, self.device, start=start)
            else:
                shape = len(text.counts), settings.dimension
                noise = np.random.default_rng(seed).standard_normal(shape, np.float32)
                learned = Learned({"embedding": noise}, [])
            arrays = {name: np.ascontiguousarray(a) for name, a in learned.weights.items()}
            write_bytes(file, [save(arrays)])
            checkpoint.unlink(missing_ok=True)
            return {"epochs": learned.losses}

        gpu = gpu_name(self.device) if isinstance(settings, NetworkSettings) else None
        return Result.of(train, gpu=gpu)


def needs_vectors(
    draw: Callable[Concatenate[VectorStudy, Rest], Shown],
) -> Callable[Concatenate[VectorStudy, Rest], Shown | Listing]:
    """For a table or figure that can only say, without the vectors, that it was not run."""

    @wraps(draw)
    def drawn(study: VectorStudy, /, *rest: Rest.args, **named: Rest.kwargs) -> Shown | Listing:
        return draw(study, *rest, **named) if study.runs else Listing(NOT_RUN, [], [])

    return drawn
