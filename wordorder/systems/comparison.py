"""Systems' outputs side by side: BLEU, paired tests, exact match, lengths and distortion."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from io import StringIO

import numpy as np
from tabulate import tabulate

from wordorder.errors import InputError, located
from wordorder.metrics.alignment import distortion_of, exact_matches, long_range
from wordorder.metrics.bleu import LENGTH_GROUPS, bleu_of
from wordorder.metrics.intervals import Difference, Estimate, difference, estimate, percentage
from wordorder.systems.arguments import checked
from wordorder.systems.evaluation import bleu_statistics
from wordorder.text.bags import Bag, Sentence, parse_all, words_of
from wordorder.text.escaping import as_plain_html, for_latex, for_spreadsheet


@dataclass(frozen=True)
class Compared:
    bleu: Estimate
    gain: Difference | None
    by_length: dict[str, Estimate]
    far: Estimate | None  # over the lines that are permutations
    exact: Estimate  # the percentage of sentences that are wholly right


@dataclass(frozen=True)
class Comparison:
    """It prints as a table. ``systems[name]`` has the fields ``bleu``, ``gain`` (over the first
    system), ``by_length``, ``far`` (the percentage of words that moved half the sentence) and
    ``exact`` (the percentage of sentences that are wholly right)."""

    systems: dict[str, Compared]
    lengths: dict[str, int]  # how many sentences each group has

    def as_csv(self) -> str:
        """A row for each figure."""
        text, sentences = StringIO(), sum(self.lengths.values())
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(["system", "metric", "words", "sentences", "value", "low", "high", "p"])
        for name, system in self.systems.items():
            whole = {"bleu": system.bleu, "bleu_gain": system.gain, "far_percent": system.far}
            whole["exact_percent"] = system.exact
            rows = [(metric, "all", sentences, score) for metric, score in whole.items()]
            rows += [("bleu", g, self.lengths[g], score) for g, score in system.by_length.items()]
            for *labels, score in rows:
                if score:
                    p = f"{score.p_value:.3f}" if isinstance(score, Difference) else ""
                    numbers = (f"{n:.2f}" for n in (score.value, score.low, score.high))
                    writer.writerow([for_spreadsheet(name), *labels, *numbers, p])
        return text.getvalue().rstrip("\n")

    def as_latex(self) -> str:
        tables = ([list(map(for_latex, row)) for row in table] for table in self._tables())
        return "\n\n".join(_drawn(table, "latex_raw") for table in tables)

    def __str__(self) -> str:
        return "\n\n".join(_drawn(table, "simple") for table in self._tables())

    def _repr_html_(self) -> str:
        tables = "".join(_drawn(table, "html") for table in self._tables())
        return as_plain_html(tables)

    def _tables(self) -> list[list[list[str]]]:
        overall = [
            [
                "System",
                "BLEU (95% interval)",
                "Gain over the first",
                "p",
                "Moved far, %",
                "Exact, %",
            ]
        ]
        by_length = [["BLEU by words", *self.lengths]]
        for name, s in self.systems.items():
            p = f"{s.gain.p_value:.3f}" if s.gain else ""
            overall.append(
                [name, _cell(s.bleu), _cell(s.gain, "+"), p, _cell(s.far), _cell(s.exact)]
            )
            by_length.append([name, *(f"{score.value:.2f}" for score in s.by_length.values())])
        return [overall, [*by_length, ["Sentences", *map(str, self.lengths.values())]]]


@checked
def compare(
    references: Iterable[Sentence], outputs: Mapping[str, Iterable[Sentence]], seed: int = 0
) -> Comparison:
    """Compare the systems' `outputs`, by name. Each is tested against the first."""
    if not outputs:
        raise InputError("there are no outputs to compare")
    gold = parse_all(references)
    lengths = np.array([max(1, len(words_of(sentence))) for sentence in gold])
    groups = {
        name: (low <= lengths) & (lengths <= high) for name, (low, high) in LENGTH_GROUPS.items()
    }
    groups = {name: chosen for name, chosen in groups.items() if chosen.any()}
    systems, first = {}, None
    for name, sentences in outputs.items():
        with located(name := str(name)):
            found = parse_all(sentences)
            statistics = bleu_statistics(found, gold, name)
        systems[name] = Compared(
            estimate(bleu_of, statistics, seed),
            None if first is None else difference(bleu_of, statistics, first, seed),
            {
                group: estimate(bleu_of, statistics[chosen], seed)
                for group, chosen in groups.items()
            },
            _moved_far(found, gold, seed),
            estimate(percentage, exact_matches(found, gold), seed),
        )
        first = statistics if first is None else first
    return Comparison(systems, {name: int(chosen.sum()) for name, chosen in groups.items()})


def _moved_far(outputs: Sequence[Bag], references: Sequence[Bag], seed: int) -> Estimate | None:
    counts = np.array(
        [distortion_of(*pair, at_random=False) for pair in zip(outputs, references, strict=True)]
    )
    return estimate(long_range, counts[counts.any(axis=1)], seed) if counts.any() else None


def _cell(score: Estimate | None, sign: str = "") -> str:
    return (
        f"{score.value:{sign}.2f} ({score.low:{sign}.2f} to {score.high:{sign}.2f})"
        if score
        else ""
    )


def _drawn(table: list[list[str]], form: str) -> str:
    sides = ["left", *["right"] * (len(table[0]) - 1)]
    return str(tabulate(table[1:], table[0], form, disable_numparse=True, colalign=sides))
