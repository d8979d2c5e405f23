"""The models that start from one on the Hugging Face Hub."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from wordorder.corpora.general.everyday import everyday
from wordorder.corpora.general.mixture import GeneralText, Mixture
from wordorder.experiments.runs.constants import REVISIONS
from wordorder.experiments.runs.data import Material
from wordorder.experiments.runs.models.model import Model, at
from wordorder.lm.bert_pointer.settings import BertPointerSettings
from wordorder.text.bags import MARKERS, Item, line_of, parse_all
from wordorder.text.keys import Recipe, if_changed, parameters_of
from wordorder.training.devices import choose_device


def _if_moved(repository: str, revision: str) -> dict[str, str]:
    return if_changed(revision=(revision, REVISIONS.get(repository, "main")))


class _FromTheHub(Model):
    neural = serves_both_tasks = True

    def runs(self, experiment: Material, beam: int = 1) -> bool:
        return experiment.profile.pretrained


@dataclass(frozen=True)
class Pretrained(_FromTheHub):
    """A language model from the Hugging Face Hub, as it comes."""

    label: str
    repository: str
    revision: str = "main"
    part, code = 2**9, ("causal",)

    @property
    def address(self) -> str:
        return f"hf:{self.repository}@{self.revision}"

    def downloads(self, experiment: Material) -> tuple[str, ...]:
        return (self.repository,)

    def name(self, beam: int | None = None) -> str:
        return f"{self.label}{at(beam)}"

    def recipe(self, experiment: Material, task: str) -> Recipe:
        data = experiment.corpus.digest  # which its results depend on
        parameters = {"repository": self.repository} | _if_moved(self.repository, self.revision)
        return self._recipe(self.label.lower(), parameters, data)


GPT2 = Pretrained("GPT2", "openai-community/gpt2", REVISIONS["openai-community/gpt2"])
SMOLLM2 = Pretrained(
    "SmolLM2", "HuggingFaceTB/SmolLM2-135M", REVISIONS["HuggingFaceTB/SmolLM2-135M"]
)


@dataclass(frozen=True)
class BART(_FromTheHub):
    """Fine-tuned to read the bag."""

    has_future_cost, part, code = False, 2**9, ("seq2seq",)

    def name(self, beam: int | None = None) -> str:
        return f"BART{at(beam)}"

    def recipe(self, experiment: Material, task: str) -> Recipe:
        settings = parameters_of(experiment.profile.seq2seq)
        return self._recipe("bart", settings, experiment.corpus.digest)

    def train(self, experiment: Material, task: str, folder: Path) -> Any:
        device = choose_device(experiment.device)
        from wordorder.systems.saved import seq2seq

        text, valid = (experiment.corpus.sentences(split, "bnps") for split in ("train", "valid"))
        settings = experiment.profile.seq2seq
        settings = replace(settings, base=pinned(settings.base))
        return {"epochs": seq2seq.train(text, valid, folder, settings, device)}


@dataclass(frozen=True)
class AdaptedBART(BART):
    """BART with low-rank adapters, which are small enough to ship."""

    general_text: bool = True

    def downloads(self, experiment: Material) -> tuple[str, ...]:
        return (experiment.profile.adapter.base,)

    def name(self, beam: int | None = None) -> str:
        return f"BART{at(beam)} (adapter{', treebank only' * (not self.general_text)})"

    def text(self, experiment: Material) -> GeneralText:
        mixture = experiment.profile.adapter_text if self.general_text else Mixture()
        return GeneralText(experiment.corpus, mixture)

    def recipe(self, experiment: Material, task: str) -> Recipe:
        settings = parameters_of(experiment.profile.adapter)
        return self._recipe("bart-adapter", settings, self.text(experiment).recipe.key)

    def train(self, experiment: Material, task: str, folder: Path) -> Any:
        device, text = choose_device(experiment.device), self.text(experiment)
        from wordorder.systems.saved import seq2seq

        settings = replace(adapter := experiment.profile.adapter, base=pinned(adapter.base))
        own, extra, valid = text.own(), text.extra(), experiment.corpus.sentences("valid", "bnps")
        epochs = seq2seq.train(parse_all(own), valid, folder, settings, device, parse_all(extra))
        return {"epochs": epochs, "own": _sizes(own), "extra": _sizes(extra)}


@dataclass(frozen=True)
class English(_FromTheHub):
    """The pointer network on a pretrained encoder. Each field takes one of its parts away."""

    general_text: bool = True
    pretrained: bool = True
    sees_used: bool = False
    has_future_cost, part, code = False, 2**12, ("bert",)

    def name(self, beam: int | None = None) -> str:
        remarks = {
            "treebank only": not self.general_text,
            "no pretraining": not self.pretrained,
            "seeing used words": self.sees_used,
        }
        listed = ", ".join(remark for remark, applies in remarks.items() if applies)
        return f"English{at(beam)}" + f" ({listed})" * bool(listed)

    def settings(self, experiment: Material) -> BertPointerSettings:
        settings = experiment.profile.english
        return replace(settings, pretrained=self.pretrained, sees_used=self.sees_used)

    def text(self, experiment: Material) -> GeneralText:
        mixture = experiment.profile.english_text if self.general_text else Mixture()
        return GeneralText(experiment.corpus, mixture)

    def recipe(self, experiment: Material, task: str) -> Recipe:
        settings = parameters_of(self.settings(experiment))
        return self._recipe("english", settings, self.text(experiment).recipe.key)

    def train(self, experiment: Material, task: str, folder: Path) -> Any:
        device, text = choose_device(experiment.device), self.text(experiment)
        from wordorder.systems.saved import bert

        settings = self.settings(experiment)
        settings = replace(settings, base=pinned(settings.base))
        own, extra, valid = text.own(), text.extra(), list(map(line_of, self.valid(experiment)))
        epochs = bert.train(own, extra, valid, folder, settings, device)
        return {"epochs": epochs, "own": _sizes(own), "extra": _sizes(extra)}

    def valid(self, experiment: Material) -> list[list[Item]]:
        return [*experiment.corpus.sentences("valid", "bnps"), *everyday("valid")]


@dataclass(frozen=True)
class Multilingual(English):
    """The same network on a multilingual encoder, for a small corpus in any language."""

    general_text: bool = False

    def name(self, beam: int | None = None) -> str:
        return f"Multilingual{at(beam)}"

    def settings(self, experiment: Material) -> BertPointerSettings:
        return experiment.profile.multilingual.for_text_of(
            experiment.corpus.sizes("train")["tokens"]
        )

    def valid(self, experiment: Material) -> list[list[Item]]:
        return experiment.corpus.sentences("valid", "bnps")


def pinned(base: str) -> str:
    return f"{base}@{REVISIONS[base]}" if base in REVISIONS else base


def _sizes(lines: list[str]) -> dict[str, int]:
    words = sum(token not in MARKERS for line in lines for token in line.split())
    return {"sentences": len(lines), "tokens": words}
