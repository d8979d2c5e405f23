"""The n-gram model and its search, on one core."""

import math
import os
import shutil
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from measuring import Curve, Figure, Findings, Rate, best_time, command
from texts import by_length

import wordorder
from wordorder.corpora.corpus import evenly_spaced
from wordorder.corpora.nltk_data import read_package
from wordorder.experiments import TASK_NAMES
from wordorder.search import compiled
from wordorder.search.problem import Settings
from wordorder.systems.orderers.beam import problem_for
from wordorder.text.bags import parse_all
from wordorder.text.cache import cache_folder
from wordorder.text.files import read_lines

BEAMS = [1, 4, 16, 64, 256, 1024, 4096]


def training(data: Path) -> Findings:
    wordorder.train_ngram(data / "valid.words.gold", data / "words")  # compiles, the first time
    for task, name in TASK_NAMES.items():
        seconds, size = command("train", "ngram", data / f"train.{task}.gold", "-o", data / task)
        ours, met = f"{seconds:.1f} s, {size:.0f} MB", seconds < 10 and size < 500
        yield Figure(f"`train ngram`, {name}", ours, "", "under 10 s, 500 MB", met)


def start_up(data: Path) -> Findings:
    (data / "one.txt").write_text("rose sharply The . yesterday shares company 's\n")
    for name in ("treebank", "conll2000"):
        read_package(name)

    def from_empty_caches(*files: str) -> list[float]:
        with TemporaryDirectory() as empty:
            caches = {"WORDORDER_CACHE": f"{empty}/ours", "NUMBA_CACHE_DIR": f"{empty}/numba"}
            shutil.copytree(cache_folder() / "nltk_data", f"{empty}/ours/nltk_data")
            with patch.dict(os.environ, caches):
                return [command("order", data / file, "--jobs", 1)[0] for file in files]

    rounds = [from_empty_caches("one.txt", "one.txt", "valid.words.shuffled") for _ in range(2)]
    first, second, many = map(min, zip(*rounds, strict=True))
    yield Figure("`order`, of one line", f"{second:.1f} s", "", "under 2 s", second < 2)
    what, baseline = (
        "The very first, which builds the default model",
        f"{first / second:.0f} times that",
    )
    yield Figure(what, f"{first:.0f} s", baseline, "10 times", first <= 10 * second)
    yield Figure("The first of a long file, which compiles the search", f"{many:.0f} s")


def search(model: wordorder.LanguageModel, bags: list[list[str]], beam: int) -> None:
    for bag in bags:
        problem = problem_for(model, [(model.ids[word],) for word in bag], "unigram")
        compiled.search(model, problem, Settings(beam, end_of_sentence=False, recombine=False))


def mapped_bags(data: Path) -> list[list[str]]:
    return [sorted(line.split()) for line in read_lines(data / "valid.words.mapped")]


def against_plain_python(data: Path) -> Findings:
    if not find_spec("kenlm"):
        yield Figure("The search against plain Python", "not run: it needs kenlm")
        return
    import kenlm
    import plain_python

    orderer, bags = wordorder.load_model(data / "words"), mapped_bags(data)
    model, config = orderer.model, kenlm.Config()
    config.show_progress, config.arpa_complain = False, kenlm.ARPALoadComplain.NONE
    plain = kenlm.Model(str(next((data / "words").glob("*.arpa"))), config)
    unigram = {word: model.unigram_log_prob(i) / math.log(10) for word, i in model.ids.items()}
    lines = read_lines(data / "valid.words.shuffled")
    rounds = [  # in turns, as a shared machine's speed drifts
        (
            best_time(lambda: [plain_python.order(plain, unigram, bag, 64) for bag in bags], 1),
            best_time(partial(search, model, bags, 64), 9),
            best_time(partial(wordorder.order_many, lines, orderer, paper=True, jobs=1), 9),
        )
        for _ in range(2)
    ]
    theirs, ours, whole = map(min, zip(*rounds, strict=True))
    what = f"Ordering {len(bags):,} lines of Words, with the paper's search at beam 64"
    baseline = f"{theirs:.0f} s in plain Python; {theirs / whole:.0f} times as fast"
    yield Figure(what, f"{whole:.2f} s", baseline, "240 times", theirs >= 240 * whole)
    baseline = f"{theirs / ours:.0f} times as fast"
    yield Figure(
        "Of which the search itself", f"{ours:.2f} s", baseline, "200 times", theirs >= 200 * ours
    )


def growth(data: Path) -> Findings:
    model, bags = wordorder.load_model(data / "words").model, evenly_spaced(mapped_bags(data), 200)
    each = {beam: best_time(partial(search, model, bags, beam)) / len(bags) for beam in BEAMS}
    yield Curve("beam", "NGram", BEAMS, list(each.values()))
    ratio, baseline = each[4096] / each[64], f"{1000 * each[64]:.2f} ms at beam 64"
    ours = f"{1000 * each[4096]:.1f} ms a sentence"
    yield Figure(
        "Beam 4,096", ours, f"{baseline}; {ratio:.0f} times", "linear: 64 times", ratio <= 64
    )

    groups = by_length([line.split() for line in read_lines(data / "valid.words.mapped")], 100)
    seconds = [best_time(partial(search, model, g, 64), 9) / len(g) for g in groups.values()]
    yield Curve("sentence", "NGram", list(groups), seconds)


def default_search(data: Path) -> Findings:
    for task, name in TASK_NAMES.items():
        orderer = wordorder.load_model(data / task)
        bags = parse_all(read_lines(data / f"valid.{task}.shuffled"))
        order = partial(wordorder.order_many, bags, orderer, jobs=1)
        ours, theirs = best_time(order, 7), best_time(partial(order, 512, paper=True), 7)
        baseline = f"{theirs:.2f} s for the paper's at 512; {ours / theirs:.0%} of that"
        what = f"The default search at beam 64, {name}"
        yield Figure(what, f"{ours:.2f} s", baseline, "25%", 4 * ours <= theirs)
        yield Rate(f"NGram beams, {task}", 512 * len(bags) / theirs)


def run(data: Path) -> Findings:
    for benchmark in (training, start_up, against_plain_python, growth, default_search):
        yield from benchmark(data)
