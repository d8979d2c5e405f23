"""The batched search, on one core."""

from functools import partial
from pathlib import Path
from unittest.mock import patch

import torch
from measuring import Curve, Figure, Findings, best_time, command
from texts import by_length

import wordorder
from wordorder.corpora.corpus import evenly_spaced
from wordorder.experiments import TASK_NAMES
from wordorder.lm import integer_products
from wordorder.systems.orderers.beam import BeamOrderer
from wordorder.systems.record import models_folder
from wordorder.text.files import read_lines, write_lines

SHIPPED = {"words": models_folder() / "lstm", "bnps": models_folder() / "lstm-bnps"}
BEAMS = [1, 4, 16, 64, 256, 1024]


def briefly_trained(data: Path, task: str, device: str) -> Path:
    """Of the authors' size. Trained, as its scores decide how soon a phrase can be dropped."""
    folder = data / f"lstm-{task}-paper"
    if not (folder / "model.json").exists():
        text, valid = (data / f"{split}.{task}.gold" for split in ("train", "valid"))
        wordorder.train_lstm(text, folder, valid=valid, epochs=3, paper=True, device=device)
    return folder


def seconds_each(orderer: wordorder.Orderer, bags: list, beam: int, repeats: int = 1) -> float:
    order = partial(wordorder.order_many, bags, orderer, beam, paper=True)
    return best_time(order, repeats) / len(bags)


def against_the_reference(data: Path, task: str) -> Findings:
    batched = wordorder.load_model(SHIPPED[task], "cpu")
    few = evenly_spaced(read_lines(data / f"valid.{task}.shuffled"), 3)
    ours, theirs = (
        seconds_each(batched, few, 64, 3),
        seconds_each(BeamOrderer(batched.model), few, 64),
    )
    what = f"{TASK_NAMES[task]}, beam 64, {len(few)} sentences"
    baseline = f"{theirs:.0f} s for the reference; {theirs / ours:.0f} times as fast"
    yield Figure(what, f"{ours:.2f} s each", baseline, "20 times", theirs >= 20 * ours)


def memory(data: Path, task: str) -> Findings:
    longest = max(read_lines(data / f"train.{task}.gold"), key=lambda line: len(line.split()))
    write_lines(data / "longest", [longest])
    flags = "-m", SHIPPED[task], "--beam", 512, "--device", "cpu", "--jobs", 1
    _, size = command("order", data / "longest", *flags)
    what = f"{TASK_NAMES[task]}, beam 512, the longest sentence ({len(longest.split())} tokens)"
    yield Figure(what, f"{size:.0f} MB", "", "under 2,000 MB", size < 2000)


def share_of_products(model: wordorder.Orderer, lines: list[str]) -> Findings:
    multiply, spent = integer_products._multiply, []

    def timed(*arrays: object) -> None:
        spent.append(best_time(partial(multiply, *arrays), 1))

    for beam, bags in ((64, evenly_spaced(lines, 200)), (512, evenly_spaced(lines, 40))):
        spent.clear()
        with patch.object(integer_products, "_multiply", timed):
            each = seconds_each(model, bags, beam)
        share = sum(spent) / (each * len(bags))
        what = f"Words, beam {beam}, {len(bags)} sentences"
        baseline = f"{share:.0%} of that is matrix products"
        yield Figure(what, f"{each:.2f} s each", baseline, "70%", share >= 0.7)


def growth(model: wordorder.Orderer, lines: list[str]) -> Findings:
    bags, groups = evenly_spaced(lines, 32), by_length(list(map(str.split, lines)), 16)
    yield Curve("beam", "LSTM", BEAMS, [seconds_each(model, bags, beam) for beam in BEAMS])
    seconds = [seconds_each(model, group, 64) for group in groups.values()]
    yield Curve("sentence", "LSTM", list(groups), seconds)


def run(data: Path) -> Findings:
    torch.set_num_threads(1)
    for task in TASK_NAMES:
        yield from against_the_reference(data, task)
        yield from memory(data, task)
    model = wordorder.load_model(SHIPPED["words"], "cpu")
    for benchmark in (share_of_products, growth):
        yield from benchmark(model, read_lines(data / "valid.words.shuffled"))
