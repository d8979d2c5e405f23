"""One profile's word vectors and their tests: what the second paper's notebooks work through."""

import hashlib
from collections.abc import Callable
from functools import cached_property, partial, wraps
from pathlib import Path
from typing import Any, Concatenate

import numpy as np
from safetensors.numpy import load_file

from wordorder.corpora.tagged import Fold, tagging_folds
from wordorder.corpora.treebanks.articles import articles
from wordorder.embeddings.methods import Learned, learn
from wordorder.embeddings.settings import NetworkSettings, PointerSettings, VectorSettings
from wordorder.embeddings.vectors import Vectors, vectors_of
from wordorder.experiments.nishida.methods import SGNS, Method
from wordorder.experiments.nishida.text import VectorText
from wordorder.experiments.report.display import Listing
from wordorder.experiments.runs.constants import changes_to
from wordorder.experiments.runs.data import Data
from wordorder.experiments.runs.experiment import Experiment, or_on_stand_in
from wordorder.experiments.runs.store import Result
from wordorder.experiments.runs.training import Job, Ready
from wordorder.systems.saved import vectors as saved
from wordorder.systems.saved.folder import MANIFEST, read_manifest
from wordorder.systems.saved.vectors import Weights
from wordorder.text.files import file_digest
from wordorder.text.keys import Recipe, if_changed, parameters_of

#: The first release kept vectors in this one file, with no manifest.
FIRST_FILE = "weights.safetensors"
NOT_RUN = "The word vectors are not run, as the parameter wikipedia names no file."


class VectorStudy:
    """A step runs only if neither the published record nor the cache has its result.

    With `recompute`, all vectors are trained again, into the cache. `data` may give the user's
    treebank and her text for the vectors. Networks run on `device`.
    """

    def __init__(
        self,
        profile: str = "quick",
        recompute: bool = False,
        data: Data | None = None,
        device: str = "auto",
    ) -> None:
        self._assemble(Experiment(profile, recompute, data, device))

    @staticmethod
    def beside(experiment: Experiment) -> "VectorStudy":
        """The study with this experiment's profile, data and store."""
        return _Part(experiment, 1, 0)

    def _assemble(self, experiment: Experiment, one_in: int = 1, seeds: int = 0) -> None:
        self.experiment, self.profile = experiment, experiment.profile.vectors
        self.store, self.device = experiment.store, experiment.device
        source, wikipedia = experiment.data.source, experiment.data.wikipedia
        # The authors' folders have no tags, so the tagging test then keeps to NLTK's sample.
        self.source = source if source and articles(source) else ""
        #: Nothing stands in for Wikipedia in the papers' own setting.
        self.runs = bool(wikipedia) or experiment.profile.corpus != "ptb"
        self.text = VectorText(self.profile, wikipedia, one_in)
        self.seeds = range(seeds or self.profile.seeds)

    @cached_property
    def smaller(self) -> "VectorStudy":
        """The same study on part of the text and one seed, where more variants can be afforded."""
        return self.on_part(self.profile.smaller_text, seeds=1)

    def on_part(self, one_in: int, seeds: int = 0) -> "VectorStudy":
        """The same study on one sentence in so many, with so many `seeds` or else all."""
        return _Part(self.experiment, one_in, seeds)

    @cached_property
    def stand_in(self) -> "VectorStudy | None":
        """Under ``quick``, tiny vectors stand in for those of the book that are not shipped."""
        if not self.experiment.profile.fallback:
            return None
        tiny = VectorStudy("tiny", device=self.device)
        return tiny.on_part(self.text.one_in)

    @cached_property
    def folds(self) -> list[Fold]:
        return tagging_folds(self.source)[: self.profile.folds]

    @cached_property
    def folds_digest(self) -> str:
        return hashlib.sha256(repr(self.folds).encode()).hexdigest()

    def text_report(self) -> dict[str, Any]:
        stored = self.store.result("corpora", self.text.recipe, lambda: Result.of(self.text.report))
        return dict(stored.value)

    def shown_seed(self, method: Method) -> int:
        return self.profile.shown_seeds.get(method.name, self.seeds[-1])

    def settings(self, method: Method, seed: int = 0) -> VectorSettings:
        return method.settings(self.profile.methods, seed, self.profile.chosen)

    def recipe(self, method: Method, seed: int) -> Recipe:
        settings, after = self.settings(method, seed), [self.text.recipe.key]
        if self._retrofitted(method):
            after.append(self.recipe(SGNS, seed).key)
        parameters = parameters_of(settings) | changes_to("vectors")
        parameters |= if_changed(rounded=(self.profile.rounded, False))
        return Recipe(f"vectors-{method.kind or 'random'}", 1, parameters, tuple(after))

    def training(self, method: Method, seed: int) -> Result:
        """A network's losses for each epoch, and how long any method took."""
        return self.experiment.trainer.report(self.job(method, seed))

    def measure(
        self,
        method: Method,
        seed: int,
        step: str,
        parameters: dict[str, Any],
        compute: Callable[[Weights], Any],
    ) -> Any:
        """A stored step that uses what a method learned."""
        recipe = Recipe(step, 1, parameters, (self.recipe(method, seed).key,))
        return self.experiment.trainer.measure(
            recipe, lambda: self.open(method, seed), compute
        ).value

    def example(
        self,
        method: Method,
        step: str,
        parameters: dict[str, Any],
        compute: Callable[[Weights], Any],
    ) -> Any:
        """A `measure` of one seed alone, for a picture or a listing."""
        return self.measure(method, self.shown_seed(method), step, parameters, compute)

    def vectors(self, weights: Weights) -> Vectors:
        return vectors_of(
            getattr(weights, "counts", {}) or self.text.blocks.counts, weights["embedding"]
        )

    def open(self, method: Method, seed: int) -> Ready[Weights]:
        folder, weights = self.experiment.trainer.trained(self.job(method, seed))
        if (folder / MANIFEST).exists():
            return Ready(saved.load(folder), weights, self.device)
        arrays = load_file(folder / FIRST_FILE)
        return Ready(Weights(arrays, self.text.blocks.counts), weights, self.device)

    def job(self, method: Method, seed: int) -> Job:
        return Job(
            f"the vectors of {method.name}",
            self.recipe(method, seed),
            partial(self._train, method, seed),
            self.device if isinstance(self.settings(method), NetworkSettings) else None,
            self.experiment.profile.is_tiny,
            (self.job(SGNS, seed),) if self._retrofitted(method) else (),
            _file_in,
        )

    def _retrofitted(self, method: Method) -> bool:
        settings = self.settings(method)
        return isinstance(settings, PointerSettings) and settings.needs_sgns

    def _train(self, method: Method, seed: int, folder: Path) -> Any:
        text, settings = self.text.blocks, self.settings(method, seed)
        if method.kind:
            start = (
                self.open(SGNS, seed).subject["embedding"] if self._retrofitted(method) else None
            )
            learned = learn(text, settings, folder / "checkpoint", self.device, start=start)
        else:
            shape = len(text.counts), settings.dimension
            noise = np.random.default_rng(seed).standard_normal(shape, np.float32)
            learned = Learned({"embedding": noise}, [])
        weights = Weights(learned.weights, text.counts)
        saved.save(weights, parameters_of(settings), folder, self.profile.rounded)
        (folder / "checkpoint").unlink(missing_ok=True)
        return {"epochs": learned.losses}


class _Part(VectorStudy):
    def __init__(self, experiment: Experiment, one_in: int, seeds: int) -> None:
        self._assemble(experiment, one_in, seeds)


def _file_in(folder: Path) -> str:
    if (folder / MANIFEST).exists():
        return read_manifest(folder).file
    return f"vectors-{file_digest(folder / FIRST_FILE)[:12]}"


def needs_vectors[**Rest, Shown](
    draw: Callable[Concatenate[VectorStudy, Rest], Shown],
) -> Callable[Concatenate[VectorStudy, Rest], Shown | Listing]:
    """For a table or figure that can only say, without the vectors, that it was not run."""

    @wraps(draw)
    def drawn(study: VectorStudy, /, *rest: Rest.args, **named: Rest.kwargs) -> Shown | Listing:
        return draw(study, *rest, **named) if study.runs else Listing(NOT_RUN, [], [])

    return or_on_stand_in(drawn)
