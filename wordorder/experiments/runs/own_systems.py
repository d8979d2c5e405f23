"""The user's own rows: a model that she names, or outputs that she made elsewhere.

Her code and files can change unseen, so their results are never stored.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

from wordorder.corpora.corpus import TASKS, evenly_spaced
from wordorder.errors import InputError
from wordorder.experiments.runs.models import Model
from wordorder.experiments.runs.store import Recipe
from wordorder.experiments.runs.systems import System
from wordorder.systems.loader import PRETRAINED, load_model
from wordorder.systems.orderers.own import OWN
from wordorder.systems.orderers.protocol import MAX_BEAM, Options, check_range, order_bags
from wordorder.text.bags import Item, read_bags, without_spare_blanks

if TYPE_CHECKING:
    from wordorder.experiments.runs.experiment import Experiment

#: Ends the name of each such row, so that none is taken for one of ours.
MARK = " (yours)"


@dataclass(frozen=True)
class Own(Model):
    """`place` may hold ``{task}``. If it holds ``{split}``, it names files of outputs."""

    label: str
    place: str

    def name(self, beam: int | None = None) -> str:
        return self.label + MARK

    def recipe(self, experiment: "Experiment", task: str) -> Recipe:
        raise InputError(f"{self.label} can join only tables of BLEU, and Figure 1")

    def lacks(self, task: str, split: str) -> bool:
        is_path = not self.place.startswith((OWN, PRETRAINED))
        return is_path and not Path(self._filled(task, split)).exists()

    def outputs(
        self, experiment: "Experiment", task: str, split: str, beam: int
    ) -> list[list[Item]]:
        place = self._filled(task, split)
        if "{split}" in self.place:
            gold = experiment.corpus.sentences(split, task)
            lines, _ = without_spare_blanks(read_bags(place), gold)
            if len(lines) != (whole := len(gold)):
                raise InputError(f"has {len(lines):,} lines, but the split has {whole:,}", place)
            return evenly_spaced(lines, experiment.profile.sentences)
        bags = experiment.sentences(split, task, "shuffled")
        found = order_bags(load_model(place, experiment.device), bags, Options(beam, paper=True))
        return [[bag[i] for i in best[0].indices] for bag, best in zip(bags, found, strict=True)]

    def _filled(self, task: str, split: str) -> str:
        return self.place.replace("{task}", task).replace("{split}", split)


def own_systems(systems: object, beam: int = 64) -> list[System]:
    """A notebook's `systems` parameter: one place, a list of them, or a dictionary by name."""
    check_range("the beam", beam, 1, MAX_BEAM)
    if isinstance(systems, str):
        systems = [systems] if systems else []
    if isinstance(systems, list | tuple):
        systems = {str(place): place for place in systems}
    if not isinstance(systems, Mapping):
        raise InputError(f"systems must be a model, a list or a dictionary, not {systems!r}")
    models = [Own(" ".join(str(name).split()), str(place)) for name, place in systems.items()]
    for model in models:
        if all(model.lacks(*each) for each in product(TASKS, ("valid", "test"))):
            raise InputError("there is no such model, nor such files of outputs", model.place)
    return [System(model, beam) for model in models]
