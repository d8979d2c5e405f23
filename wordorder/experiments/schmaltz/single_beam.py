"""The paper's decoder against the earlier one, which has a single beam."""

from dataclasses import replace

from wordorder.experiments.report.claims import Claim
from wordorder.experiments.report.comparisons import PHRASES, leads
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import NGram
from wordorder.experiments.runs.systems import System


def claims(experiment: Experiment) -> list[Claim]:
    systems = [System(NGram(markers=False), future=future) for future in ("none", "unigram")]
    evidence = [
        leads(experiment, system, replace(system, single_beam=True), "valid", PHRASES)[0]
        for system in systems
    ]
    return [Claim("S10", "A beam for each length beats a single beam", "single_beam", evidence)]
