"""Short runs on the CPU at the papers' sizes, for the projection."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import torch
from lstm import seconds_each
from measuring import Findings, Rate, best_time
from vectors import blocks_of

import wordorder
from wordorder.corpora.corpus import evenly_spaced
from wordorder.embeddings.methods import learn
from wordorder.embeddings.settings import PAPER_METHODS
from wordorder.experiments import TASK_NAMES
from wordorder.lm.lstm.settings import PAPER
from wordorder.systems.saved import lstm
from wordorder.text.files import read_lines
from wordorder.text.training_text import numbered

PAPER_WORDS = 16_000


def language_model(data: Path, task: str, device: str, sentences: int) -> tuple[Path, float]:
    """One epoch of the authors' recipe with their size of vocabulary, and its tokens a second."""
    lines = read_lines(data / f"train.{task}.gold")[:sentences]
    text = numbered(lines, min_count=1)
    valid = text.alike([lines[0].split()])
    unseen = [f"unseen-{n}" for n in range(PAPER_WORDS - len(text.words))]
    text, folder = replace(text, words=text.words + unseen), data / f"paper-{task}-{device}"
    once = replace(PAPER, schedule=replace(PAPER.schedule, epochs=1))
    seconds = best_time(partial(lstm.train, text, valid, folder, once, torch.device(device)), 1)
    return folder, sum(text.counts().values()) / seconds


def run(data: Path) -> Findings:
    for task in TASK_NAMES:
        folder, tokens_a_second = language_model(data, task, "cpu", 1000)
        yield Rate(f"LSTM tokens, {task}", tokens_a_second)
        bags = evenly_spaced(read_lines(data / f"valid.{task}.shuffled"), 8)
        seconds = seconds_each(wordorder.load_model(folder, "cpu"), bags, 64)
        yield Rate(f"LSTM beams, {task}", 64 / seconds)
    text = blocks_of(data, 4)
    for name in ("sgns", "ssg", "cwindow"):
        once = replace(PAPER_METHODS[name], epochs=1)
        yield Rate(f"{name} words", sum(text.sizes) / best_time(partial(learn, text, once), 2))
