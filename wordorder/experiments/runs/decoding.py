"""A system's orders of a split: from the store, or else from its model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from wordorder.corpora.corpus import evenly_spaced
from wordorder.corpora.general.everyday import everyday_digest
from wordorder.errors import muted
from wordorder.experiments.runs import ledger
from wordorder.experiments.runs.constants import changes_to
from wordorder.experiments.runs.data import EVERYDAY, FICTION, TASK_NAMES, Material
from wordorder.experiments.runs.models import CommitteeOf, Model
from wordorder.experiments.runs.parts import in_parts
from wordorder.experiments.runs.store import Result
from wordorder.experiments.runs.systems import System
from wordorder.experiments.runs.training import LONG, Job, Ready, Trainer
from wordorder.systems import committee_file
from wordorder.systems.orderers.beam import BeamOrderer
from wordorder.systems.orderers.protocol import Options, Orderer, order_bags
from wordorder.systems.parallel.portable import Choice
from wordorder.text.bags import Bag, in_order, words_of
from wordorder.text.keys import Recipe
from wordorder.text.progress import announce

#: Stored scores are rounded, and a network's sums depend a little on the batch.
TOLERANCE = 0.005
MATCHING = "matching"


@dataclass
class Decoder:
    material: Material
    trainer: Trainer
    opened: dict[tuple[str, str], Ready[Orderer]] = field(default_factory=dict)

    def job(self, model: Model, task: str) -> Job:
        job = Job(
            f"{model.name()} for {TASK_NAMES[task]}",
            model.recipe(self.material, task),
            partial(model.train, self.material, task),
            self.material.device if model.neural else None,
            model.is_quick or self.material.profile.is_tiny,
        )
        if isinstance(model, CommitteeOf):
            members = tuple(self.job(m, task) for m, *_ in model.seats if not m.address)
            convene = partial(self._convene, model, task)
            return replace(job, train=convene, is_quick=True, made_from=members)
        return job

    def _convene(self, model: CommitteeOf, task: str, folder: Path) -> None:
        def entry(member: Model, *say: float) -> committee_file.Entry:
            if member.address:
                return committee_file.Entry(member.address, "", *say)
            key = (job := self.job(member, task)).recipe.key
            return committee_file.Entry(key, self.trainer.trained(job).weights[key], *say)

        committee_file.save(folder, [entry(*seat) for seat in model.seats], model.moves)

    def choice(self, model: Model, task: str, device: str) -> tuple[Choice, dict[str, str]]:
        """The model as `load_model` takes it, and its weights. It is trained if need be."""
        if model.address:
            return Choice((model.address,), device=device), {}
        parts = [self.trainer.trained(self.job(m, task)) for m in model.members or (model,)]
        weights = {key: file for part in parts for key, file in part.weights.items()}
        return Choice(tuple(str(part.folder) for part in parts), device=device), weights

    def open(self, model: Model, task: str, device: str | None = None) -> Ready[Orderer]:
        device = device or self.material.device
        if (key := (model.recipe(self.material, task).key, device)) not in self.opened:
            choice, weights = self.choice(model, task, device)
            orderer = choice.load()
            list(order_bags(orderer, [[]], Options()))  # warm up, so that no step is charged
            if isinstance(orderer, BeamOrderer):
                orderer.warm_up()
            self.opened[key] = Ready(orderer, weights, device if model.neural else None)
        return self.opened[key]

    def step(
        self, model: Model, task: str, step: str, parameters: dict[str, Any], version: int = 1
    ) -> Recipe:
        parts = ["search"]
        parts += [part for part in (MATCHING, FICTION) if part in (step, *parameters.values())]
        parameters = {"sample": self.material.profile.sentences, **parameters, **changes_to(*parts)}
        if split := EVERYDAY.get(parameters.get("split", "")):
            parameters["sentences"] = everyday_digest(split)
        if model.serves_both_tasks:
            parameters["task"] = task
        return Recipe(step, version, parameters, (model.recipe(self.material, task).key,))

    def by_sentence(
        self, recipe: Recipe, compute: Callable[[], Result], prepare: Callable[[], object]
    ) -> Result:
        """A step whose value is lists with an entry a sentence. A sample's can be cut from the
        whole split's, and its seconds are then in proportion."""
        store, size = self.trainer.store, self.material.profile.sentences
        whole = replace(recipe, parameters={**recipe.parameters, "sample": None})
        if size and (stored := store.get(whole.after[0], whole)):
            value = {name: evenly_spaced(each, size) for name, each in stored.value.items()}
            share = len(value["scores"]) / len(stored.value["scores"])
            return replace(stored, value=value, seconds=share * stored.seconds)
        return store.result(recipe.after[0], recipe, compute, prepare)

    def decoding(self, system: System, task: str, split: str) -> Result:
        model, step = system.model, f"order-{split}-{system.beam}"
        recipe = self.step(model, task, step, {"split": split, **system.search})

        def run() -> Result:
            bags = self.material.sentences(split, task, "shuffled")
            self._announce(system, recipe.after[0], bags)
            choice, _ = self.choice(model, task, self.material.device)
            options, size = Options(**system.search), max(1, model.part // system.beam)
            return in_parts(self.open(model, task), choice, bags, options, recipe.key, size)

        result = self.by_sentence(recipe, run, lambda: self.open(model, task))
        ledger.note(Ordered(self, system, task, split, result))
        return result

    def _announce(self, system: System, model: str, bags: Sequence[Bag]) -> None:
        """The time is reckoned from the model's published runs, by the item."""
        rates = [
            result.seconds / parameters["beam"] / sum(map(len, result.value["orders"]))
            for parameters, result in self.trainer.store.published(model, "order-")
            if result.ran_on_cpu
        ]
        if rates and (seconds := median(rates) * system.beam * sum(map(len, bags))) > LONG:
            announce(f"Ordering {len(bags):,} sentences with {system.name}", seconds)


class Ordered(NamedTuple):
    """A ledger's entry for a system's orders of a split."""

    decoder: Decoder
    system: System
    task: str
    split: str
    result: Result

    @property
    def can_be_checked(self) -> bool:
        """Whether the very weights that gave it are at hand, or take only seconds to build."""
        model, trainer = self.system.model, self.decoder.trainer
        if model.address or model.members:
            return False
        job = self.decoder.job(model, self.task)
        if model.is_quick or job.recipe.key in trainer.shipped:
            return True
        return trainer.has(job) and job.file_in(job.folder) in self.result.weights.values()

    def differences(self, sentences: int, longest: int) -> int:
        """Order some of the bags of at most `longest` words again, and count those that come out
        otherwise. Two orders that the model scores alike are a tie, and no difference."""
        material, stored = self.decoder.material, self.result.value
        bags = material.sentences(self.split, self.task, "shuffled")
        short = [n for n, bag in enumerate(bags) if 5 <= len(words_of(bag)) <= longest]
        lines, options = evenly_spaced(short, sentences), Options(**self.system.search)
        orderer = self.decoder.open(self.system.model, self.task).subject
        with muted():
            found = list(order_bags(orderer, [bags[n] for n in lines], options))
        return sum(
            abs(best.score - stored["scores"][n]) > TOLERANCE
            or not self._alike(orderer, bags[n], best.indices, stored["orders"][n])
            for n, (best, *_) in zip(lines, found, strict=True)
        )

    def _alike(self, orderer: Any, bag: Bag, *orders: Sequence[int]) -> bool:
        first, second = (in_order(bag, order) for order in orders)
        if first == second or not isinstance(orderer, BeamOrderer):
            return first == second
        counted = slice(-1 if self.system.paper else None)  # the paper's search leaves out the end
        ours, theirs = (sum(each[counted]) for each in orderer.item_scores([first, second]))
        return abs(ours - theirs) <= TOLERANCE
