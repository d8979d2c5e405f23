"""The verdict page: every chapter's claims, gathered."""

import pkgutil
from importlib import import_module
from types import ModuleType

from wordorder.experiments import beyond, nishida, schmaltz
from wordorder.experiments.nishida.pointer import claims_as_orderer
from wordorder.experiments.nishida.study import VectorStudy
from wordorder.experiments.report.claims import Claim
from wordorder.experiments.runs.experiment import Experiment


def ordering_claims(experiment: Experiment) -> list[Claim]:
    """The claims of Schmaltz et al., each with our evidence."""
    return _gathered(experiment, schmaltz, beyond)


def vector_claims(study: VectorStudy, experiment: Experiment) -> list[Claim]:
    """The claims of Nishida and Nakayama. `experiment` is where their network orders sentences."""
    return _gathered(study, nishida) + claims_as_orderer(experiment)


def _gathered(run: Experiment | VectorStudy, *parts: ModuleType) -> list[Claim]:
    """A chapter declares its claims in a function of that name. A later chapter may add readings
    to an earlier one's."""
    names = (m.name for p in parts for m in pkgutil.iter_modules(p.__path__, f"{p.__name__}."))
    chapters = (chapter for chapter in map(import_module, names) if hasattr(chapter, "claims"))
    claims: dict[str, Claim] = {}
    for claim in (claim for chapter in chapters for claim in chapter.claims(run)):
        if first := claims.get(claim.id):
            claim = first._replace(other={**first.other, **claim.readings})
        claims[claim.id] = claim
    return sorted(claims.values(), key=lambda claim: int(claim.id[1:]))
