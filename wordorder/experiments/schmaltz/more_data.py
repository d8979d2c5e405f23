"""The extra text, and what it gains."""

from dataclasses import replace

from wordorder.experiments.report.claims import Claim
from wordorder.experiments.report.comparisons import NEURAL, leads
from wordorder.experiments.report.display import Table
from wordorder.experiments.report.tables import recorded
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import LSTM
from wordorder.experiments.runs.scores import Score
from wordorder.experiments.runs.systems import System


def extra_text_table(experiment: Experiment) -> Table:
    """The training text with and without the extra text."""
    report = experiment.extra_text_report() if experiment.extra_text.available else {}

    def row(system: str, sizes: dict[str, float]) -> list[Score]:
        count = int(sizes.get("sentences", 0))
        cells = [
            experiment.score("extra-text", system, "", "train", metric, sizes.get(metric), count)
            for metric in ("sentences", "tokens", "types")
        ]
        for split in ("valid", "test"):
            count, rate = len(experiment.corpus.sentences(split, "words")), sizes.get(split)
            cells += [
                experiment.score("extra-text", system, "", split, "unknown_percent", rate, count)
            ]
        return cells

    valid = len(experiment.corpus.sentences("valid", "bnps"))
    f1 = experiment.score(
        "extra-text", "Chunker", "bnps", "valid", "f1", report.get("chunker_f1"), valid
    )
    experiment.record([f1])
    return recorded(
        experiment,
        f"The training text, and the share of tokens in the other splits of "
        f"{experiment.corpus.name} that it leaves unknown. {experiment.extra_text.description}",
        ["Text", "Sentences", "Tokens", "Types", "Unknown in validation, %", "In test, %"],
        lambda: {
            ("Training split",): row("LSTM", report.get("without", {})),
            ("Training split+GW",): row("LSTM+GW", report.get("with", {})),
        },
    )


def claims(experiment: Experiment) -> list[Claim]:
    extra = System(LSTM(extra=True))
    narrow = [
        each
        for k in (1, 10)
        for each in leads(experiment, replace(extra, beam=k), replace(NEURAL, beam=k), "valid")
    ]
    evidence = leads(experiment, extra, NEURAL, "test")
    other = {"at beams 1 and 10": narrow}
    return [Claim("S5", "Extra text helps", "more_data", evidence, "at beam 64", other)]
