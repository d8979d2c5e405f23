"""The English model against BART, on one core."""

from pathlib import Path

import torch
from measuring import Figure, Findings, best_time

import wordorder
from wordorder.corpora.corpus import evenly_spaced
from wordorder.text.files import read_lines

BEAM, SENTENCES = 8, 30


def run(data: Path) -> Findings:
    torch.set_num_threads(1)
    bags = evenly_spaced(read_lines(data / "valid.words.shuffled"), SENTENCES)

    def seconds(name: str) -> float:
        model = wordorder.load_model(name, "cpu")
        wordorder.order("warm up", model)
        return best_time(lambda: wordorder.order_many(bags, model, BEAM, jobs=1), 2) / len(bags)

    ours = seconds("english")
    what = f"`english`, beam {BEAM}, {len(bags)} validation sentences"
    try:
        theirs = seconds("bart")
    except wordorder.ModelError:
        yield Figure(what, f"{ours:.2f} s each", "BART could not be downloaded")
        return
    baseline = f"{theirs:.2f} s for `bart`; {theirs / ours:.1f} times as fast"
    yield Figure(what, f"{ours:.2f} s each", baseline, "5 times", theirs >= 5 * ours)
