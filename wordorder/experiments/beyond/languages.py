"""The main comparison in other languages, against the freedom of their word order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from wordorder.corpora.languages import LENGTHS, direction_entropy, read_language
from wordorder.experiments.report.captions import stand_ins
from wordorder.experiments.report.claims import Claim, as_good
from wordorder.experiments.report.comparisons import NGRAM, STRONGEST
from wordorder.experiments.report.display import Table
from wordorder.experiments.report.figures import (
    GREY,
    Point,
    look,
    new_figure,
    show,
    tidy,
    with_interval,
)
from wordorder.experiments.report.tables import bleu_cell, recorded
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import Multilingual
from wordorder.experiments.runs.scores import Score
from wordorder.experiments.runs.systems import System
from wordorder.experiments.schmaltz.data import unknown_percent
from wordorder.experiments.schmaltz.little_data import TREES_DO_NOT_PAY
from wordorder.metrics.intervals import Difference

TASK, SPLIT = "words", "test"
MULTILINGUAL = System(Multilingual(), paper=False)


@dataclass
class Languages:
    """An experiment for each of the profile's languages, on treebanks cut to one size."""

    experiment: Experiment

    @cached_property
    def freedom(self) -> dict[str, float]:
        """Each language's, the strictest first."""
        entropies = {name: direction_entropy(name) for name in self.experiment.profile.languages}
        return dict(sorted(entropies.items(), key=lambda pair: pair[1]))

    @cached_property
    def each(self) -> dict[str, Experiment]:
        sizes = self.experiment.profile.language_sentences
        return {
            name: self.experiment.on_small(read_language(name, *sizes)) for name in self.freedom
        }

    def gaps(self, first: System, second: System) -> dict[str, Difference]:
        found = {name: each.gap(first, second, TASK, SPLIT) for name, each in self.each.items()}
        return {name: gap for name, gap in found.items() if gap}

    def correlation(self, first: System, second: System) -> tuple[float, float]:
        """Spearman's, of the gap with freedom; and how often chance would give as high a one."""
        from scipy import stats

        gaps, freedom = (
            list(map(float, self.gaps(first, second).values())),
            [*self.freedom.values()],
        )
        test = stats.permutation_test(
            (gaps,),
            lambda x: stats.spearmanr(x, freedom).statistic,
            permutation_type="pairings",
            alternative="greater",
        )
        return float(test.statistic), float(test.pvalue)

    def describe(self) -> str:
        training, held_out = self.experiment.profile.language_sentences
        return (
            f"Each language has {training:,} training and {held_out:,} test sentences, of "
            f"{LENGTHS[0]} to {LENGTHS[-1]} tokens."
        )


def language_table(languages: Languages) -> Table:
    """Each language's size, unknown words and freedom of word order."""

    def row(name: str, each: Experiment) -> list[Score]:
        sizes = each.corpus.sizes("train")
        return [
            each.score("languages", "", "", "train", "tokens", sizes["tokens"], sizes["sentences"]),
            each.score("languages", "", "", SPLIT, "unknown_percent", unknown_percent(each, SPLIT)),
            each.score("languages", "", "", "train", "entropy", languages.freedom[name], 0),
        ]

    return recorded(
        languages.experiment,
        f"{languages.describe()} Freedom is measured on the whole of the files that they are from.",
        ["Language", "Training tokens", "Unknown test tokens, %", "Freedom, bits"],
        lambda: {(name,): row(name, each) for name, each in languages.each.items()},
    )


def language_bleu_table(languages: Languages, systems: Sequence[System]) -> Table:
    """Languages down, systems across."""
    return recorded(
        languages.experiment,
        f"BLEU for Words, with 95% intervals. {languages.describe()} "
        + stand_ins(languages.experiment, systems),
        ["Language", *(system.name for system in systems)],
        lambda: {
            (name,): [bleu_cell(each, "languages", system, TASK, SPLIT) for system in systems]
            for name, each in languages.each.items()
        },
    )


def one_language_table(languages: Languages, name: str, systems: Sequence[System]) -> Table:
    """Systems down, for one language."""
    each = languages.each[name]
    return recorded(
        languages.experiment,
        f"BLEU for Words on the same {name} test sentences, with 95% intervals. "
        + stand_ins(languages.experiment, systems),
        ["Model", "BLEU"],
        lambda: {(s.name,): [bleu_cell(each, "multilingual", s, TASK, SPLIT)] for s in systems},
    )


def plot_gain_by_freedom(languages: Languages, syntactic: System, rivals: Sequence[System]) -> None:
    """What the syntactic system gains over each rival, by freedom of word order."""
    figure, points = new_figure(8, 3.6), list[Point]()
    (panels,) = figure.subplots(1, len(rivals), sharey=True, squeeze=False)
    for panel, rival in zip(panels, rivals, strict=True):
        colour = look(rival.model.name())["color"]
        for name, gap in languages.gaps(syntactic, rival).items():
            x, each = languages.freedom[name], languages.each[name]
            panel.plot([x, x], [gap.low, gap.high], color=colour, lw=1.2)
            panel.plot(x, gap.value, **look(rival.model.name()))
            place = {
                "xytext": (0, 3),
                "textcoords": "offset points",
                "ha": "center",
                "va": "bottom",
            }
            panel.annotate(name, (x, gap.high), rotation=90, **place)
            pair = f"{syntactic.name} - {rival.name}"
            each.record([each.score("language-gains", pair, TASK, SPLIT, "bleu_gain", gap)])
            points.append(
                {"language": name, "freedom": x, "systems": pair, **with_interval("bleu_gain", gap)}
            )
        panel.axhline(0, color=GREY, lw=1)
        panel.margins(0.1)
        tidy(panel, title=f"Against {rival.name}", xlabel="Freedom of word order, bits")
    low, high = panels[0].get_ylim()  # with room above for the names
    panels[0].set(ylabel="BLEU gained with syntax", ylim=(low, high + 0.4 * (high - low)))
    show(
        figure,
        "gain-by-freedom",
        points,
        alt="For each language, the BLEU gained with syntax against the freedom of its word order.",
        caption=f"{syntactic.name} minus each language model, with paired 95% intervals.",
    )


def claims(experiment: Experiment) -> list[Claim]:
    languages = Languages(experiment)
    evidence = [
        as_good(f"{NGRAM.name} − {STRONGEST.name}, {name}", languages.describe(), gap)
        for name, gap in languages.gaps(NGRAM, STRONGEST).items()
    ]
    reading = "against the n-gram model in other languages"
    return [Claim("S15", TREES_DO_NOT_PAY, "languages", evidence, reading)]
