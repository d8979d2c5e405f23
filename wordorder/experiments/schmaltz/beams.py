"""The future cost."""

from dataclasses import replace

from wordorder.experiments.report.claims import Claim
from wordorder.experiments.report.comparisons import BOTH, leads
from wordorder.experiments.runs.experiment import Experiment


def claims(experiment: Experiment) -> list[Claim]:
    evidence = [e for s in BOTH for e in leads(experiment, s, replace(s, future="none"), "valid")]
    return [Claim("S7", "The future cost helps", "beams", evidence)]
