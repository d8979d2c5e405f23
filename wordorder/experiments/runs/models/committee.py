"""A model that is made of others, each with its say."""

from dataclasses import dataclass
from typing import NamedTuple

from wordorder.experiments.runs.data import Material
from wordorder.experiments.runs.models.model import Model, at
from wordorder.systems.orderers.protocol import Options
from wordorder.text.keys import Recipe


class Seat(NamedTuple):
    model: Model
    weight: float = 1
    share: float = 0  # of the beam that it searches with; with none it only judges
    guidance: float = 0  # the weight of its score during the first member's search


@dataclass(frozen=True)
class CommitteeOf(Model):
    label: str
    seats: tuple[Seat, ...]
    moves: int = 0  # of spans, in each round
    neural = serves_both_tasks = True
    has_future_cost, part, code = False, 2**11, ("committee",)

    @property
    def searchers(self) -> list[Model]:
        """What searches for each seat. A guided search is a committee too, scored by the first."""
        first, *rest = (seat.model for seat in self.seats)
        guides = [seat._replace(weight=0, share=0) for seat in self.seats if seat.guidance]
        return [CommitteeOf("Guided", (Seat(first, 1, 1), *guides)) if guides else first, *rest]

    def downloads(self, experiment: Material) -> tuple[str, ...]:
        return tuple(name for seat in self.seats for name in seat.model.downloads(experiment))

    def name(self, beam: int | None = None) -> str:
        return self.label + at(beam) * (beam != Options.beam)

    def recipe(self, experiment: Material, task: str) -> Recipe:
        says = [list(map(float, say)) for _, *say in self.seats]
        keys = (seat.model.recipe(experiment, task).key for seat in self.seats)
        return self._recipe("committee", {"says": says, "moves": self.moves}, *keys)

    def runs(self, experiment: Material, beam: int = 1) -> bool:
        return all(seat.model.runs(experiment, beam) for seat in self.seats)
