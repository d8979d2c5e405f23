"""Training and opening a large n-gram model."""

import os
import shutil
from importlib.util import find_spec
from pathlib import Path
from unittest.mock import patch

import texts
from measuring import Curve, Figure, Findings, Rate, command, python

from wordorder.text.files import stream_lines

TOKENS = [250_000, 790_000, 2_500_000, 7_900_000, 25_000_000]


def run(data: Path) -> Findings:
    with patch.dict(os.environ, WORDORDER_CACHE=str(data / "cache")):  # a trie is gigabytes
        yield from training(data, data / "large")
        shutil.rmtree(data / "cache")
        yield from foreign(data, next((data / "large").glob("*.arpa")))


def training(data: Path, model: Path) -> Findings:
    command("train", "ngram", data / "train.words.gold", "-o", model)  # compiles, the first time
    shutil.rmtree(data / "cache")
    command("order", data / "valid.words.shuffled", "-m", model)  # likewise
    runs = [command("train", "ngram", texts.varied(data, n), "-o", model) for n in TOKENS]
    yield Curve("corpus", "NGram", TOKENS, [seconds for seconds, _ in runs])
    (tenth, _), (seconds, size) = runs[-3], runs[-1]
    header = iter(stream_lines(next(model.glob("*.arpa"))).__next__, "")
    ngrams = sum(int(line.partition("=")[2] or 0) for line in header)
    what = f"`train ngram`, 25 million tokens, {ngrams / 1e6:.0f} million n-grams"
    baseline, met = f"{tenth:.1f} s for a tenth of the text", seconds < 180 and size < 6000
    yield Figure(what, _cost(seconds, size), baseline, "under 180 s, 6 GB", met)
    yield Rate("NGram tokens", TOKENS[-1] / seconds)

    first, size = command("order", texts.bags(data, 1), "-m", model)
    baseline, met = f"{first / seconds:.2f} of its training", first <= 0.3 * seconds
    yield Figure("The first `order` with that model", _cost(first, size), baseline, "0.3", met)


def foreign(data: Path, arpa: Path) -> Findings:
    seconds, size = command("order", texts.bags(data, 1), "-m", arpa)
    what, baseline, met = "The first with an ARPA file of that size from elsewhere", "", None
    if find_spec("kenlm"):
        theirs = python("-c", "import kenlm, sys; kenlm.Model(sys.argv[1])", arpa)
        baseline = f"{_cost(*theirs)} for KenLM to open it; {seconds / theirs[0]:.1f} times"
        met = seconds <= 2 * theirs[0] and size <= 4000
    yield Figure(what, _cost(seconds, size), baseline, "2 times, 4 GB", met)


def _cost(seconds: float, megabytes: float) -> str:
    return f"{seconds:.0f} s, {megabytes / 1000:.1f} GB"
