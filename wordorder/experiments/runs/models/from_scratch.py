"""The models that learn all they know from the book's own text."""

from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from wordorder.corpora.treebanks.trees import as_chain
from wordorder.embeddings.text import BlockText
from wordorder.experiments.runs.data import Material
from wordorder.experiments.runs.models.model import Model, at
from wordorder.lm.lstm.settings import LSTMSettings
from wordorder.syntax.settings import SyntaxSettings
from wordorder.systems.kinds import KINDS
from wordorder.systems.saved import ngram, syntax
from wordorder.text.bags import tokens_of
from wordorder.text.keys import Recipe, if_changed, parameters_of
from wordorder.training.devices import choose_device


@dataclass(frozen=True)
class NGram(Model):
    """A Kneser-Ney model of the training text."""

    order: int = 5
    markers: bool = True  # False to learn from the words alone, whatever the task
    is_quick, code = True, ("ngram",)

    def name(self, beam: int | None = None) -> str:
        remark = "" if self.markers else " without markers"
        return f"{'N' if self.order == 5 else self.order}Gram{at(beam)}{remark}"

    def recipe(self, experiment: Material, task: str) -> Recipe:
        parameters = {"task": task, "order": self.order} | ({} if self.markers else {"markers": 0})
        return self._recipe(f"ngram-{task}", parameters, experiment.corpus.digest)

    def train(self, experiment: Material, task: str, folder: Path) -> Any:
        text = experiment.corpus.training_text(task if self.markers else "words")
        return {"ngrams": ngram.train(text, folder, self.order)}


@dataclass(frozen=True)
class LSTM(Model):
    """The profile's LSTM; with `extra` text; or its `small` one, of which there are several."""

    extra: bool = False
    small: int = 0  # which one, from 1
    seed: int = 0  # for training the same one again
    neural, code = True, ("lstm",)

    def name(self, beam: int | None = None) -> str:
        which = f" (small {self.small})" * bool(self.small) + f" (seed {self.seed})" * bool(
            self.seed
        )
        return f"LSTM{at(beam)}{'+GW' * self.extra}{which}"

    def settings(self, experiment: Material, task: str = "words") -> LSTMSettings:
        variant = "gw" if self.extra else "small" if self.small else "main"
        settings = (each := experiment.profile.lstm).get(f"{variant}-{task}", each[variant])
        return replace(settings, seed=settings.seed + self.seed + max(0, self.small - 1))

    def recipe(self, experiment: Material, task: str) -> Recipe:
        text = experiment.extra_text.recipe.key if self.extra else experiment.corpus.digest
        parameters = {"task": task, **parameters_of(self.settings(experiment, task))}
        if parameters["sampled_words"] is None:
            del parameters["sampled_words"]
        return self._recipe(f"lstm{'-gw' * self.extra}-{task}", parameters, text)

    def train(self, experiment: Material, task: str, folder: Path) -> Any:
        device = choose_device(experiment.device)
        from wordorder.systems.saved import lstm

        if self.extra:
            text, extra = experiment.extra_text.training_text(task)
        else:
            text, extra = experiment.corpus.training_text(task), 0
        valid = text.alike(map(tokens_of, experiment.corpus.sentences("valid", task)))
        settings = self.settings(experiment, task)
        return {"epochs": lstm.train(text, valid, folder, settings, device, extra)}

    def runs(self, experiment: Material, beam: int = 1) -> bool:
        widest = experiment.profile.widest_lstm_beam or beam
        return beam <= widest and (not self.extra or experiment.extra_text.available)


@dataclass(frozen=True)
class AverageOfSmall(Model):
    """The average of the first `count` small LSTMs."""

    count: int
    neural = True

    @property
    def members(self) -> tuple[Model, ...]:
        return tuple(LSTM(small=n) for n in range(1, self.count + 1))

    def name(self, beam: int | None = None) -> str:
        return f"LSTM{at(beam)} (average of {self.count} small)"

    def recipe(self, experiment: Material, task: str) -> Recipe:
        keys = tuple(member.recipe(experiment, task).key for member in self.members)
        return self._recipe(f"average-{task}", {}, *keys)

    def runs(self, experiment: Material, beam: int = 1) -> bool:
        return self.members[0].runs(experiment, beam)


@dataclass(frozen=True)
class Pointer(Model):
    """The second paper's network, trained to order the first paper's corpus."""

    neural, has_future_cost, code = True, False, ("pointer",)

    def name(self, beam: int | None = None) -> str:
        return f"Pointer{at(beam)}"

    def recipe(self, experiment: Material, task: str) -> Recipe:
        parameters = {"task": task, **parameters_of(experiment.profile.pointer)}
        parameters |= if_changed(rounded=(experiment.profile.rounded_pointer, False))
        return self._recipe(f"pointer-{task}", parameters, experiment.corpus.digest)

    def train(self, experiment: Material, task: str, folder: Path) -> Any:
        device = choose_device(experiment.device)
        from wordorder.systems.saved import pointer

        text = experiment.corpus.training_text(task)
        valid = text.alike(map(tokens_of, experiment.corpus.sentences("valid", task)))
        blocks, profile = BlockText.of(text, valid), experiment.profile
        epochs = pointer.train(blocks, folder, profile.pointer, device, profile.rounded_pointer)
        return {"epochs": epochs}


@dataclass(frozen=True)
class ZGen(Model):
    """Our linearizer: with the `pos` dictionary, `lm` features from a model that may read the
    `extra` text too, or weights `shared` between the words of a tag. With `chains` it learns
    from trees that say nothing: each item hangs from the one before it."""

    pos: bool = False
    lm: bool = False
    extra: bool = False
    shared: bool = False
    chains: bool = False
    has_future_cost, code = False, ("linearizer",)

    def name(self, beam: int | None = None) -> str:
        parts = {"+LM": self.lm, "+GW": self.extra, "+POS": self.pos, " (shared)": self.shared}
        parts[", on chains"] = self.chains
        return f"ZGen{at(beam)}{''.join(part for part, used in parts.items() if used)}"

    def settings(self, experiment: Material) -> SyntaxSettings:
        profile = experiment.profile
        passes = profile.most_passes or profile.syntax.passes
        return replace(
            profile.syntax, passes=passes, dictionary=self.pos, lm=self.lm, shared=self.shared
        )

    def recipe(self, experiment: Material, task: str) -> Recipe:
        data = [experiment.parsing.recipe, *([experiment.extra_text.recipe] if self.extra else [])]
        parameters = {"task": task, **parameters_of(self.settings(experiment))}
        validated = bool(experiment.profile.most_passes)
        parameters |= if_changed(chains=(self.chains, False), validated=(validated, False))
        return self._recipe(f"zgen-{task}", parameters, *(recipe.key for recipe in data))

    def train(self, experiment: Material, task: str, folder: Path) -> Any:
        extra = experiment.extra_text.tokens("words") if self.extra else []
        trees = experiment.parsing.training_trees(task)
        if self.chains:
            trees = list(map(as_chain, trees))
        valid = experiment.sentences("valid", task) if experiment.profile.most_passes else []
        return syntax.train(trees, folder, self.settings(experiment), extra, valid)

    def runs(self, experiment: Material, beam: int = 1) -> bool:
        has_text = not self.extra or experiment.extra_text.available
        return has_text and experiment.corpus.syntax is not None


@dataclass(frozen=True)
class OfKind(Model):
    """Any kind that learns from text, as ``wordorder train`` makes it of the training split."""

    label: str
    kind: str

    def name(self, beam: int | None = None) -> str:
        return f"{self.label}{at(beam)}"

    def recipe(self, experiment: Material, task: str) -> Recipe:
        parameters = {"task": task, **parameters_of(KINDS[self.kind].settings)}
        return self._recipe(f"{self.kind}-{task}", parameters, experiment.corpus.digest)

    def train(self, experiment: Material, task: str, folder: Path) -> Any:
        resolve_name(KINDS[self.kind].train)(experiment.corpus.sentences("train", task), folder)
