"""The networks at the papers' sizes, on a GPU."""

from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

import torch
from lstm import briefly_trained, seconds_each
from measuring import Figure, Findings, Rate, best_time
from paper import language_model
from texts import bags
from vectors import PAPER_TYPES, blocks_of

import wordorder
from wordorder.corpora.corpus import evenly_spaced
from wordorder.embeddings.methods import learn
from wordorder.embeddings.settings import PAPER_METHODS
from wordorder.experiments import TASK_NAMES
from wordorder.text.files import read_lines

TEST_SENTENCES = 2_416  # as in the Penn Treebank's test split


def hardware() -> str:
    return f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}"


def ordering(data: Path) -> Findings:
    models = {t: wordorder.load_model(briefly_trained(data, t, "cuda"), "cuda") for t in TASK_NAMES}
    for task, beam in product(TASK_NAMES, (64, 512)):
        lines = evenly_spaced(read_lines(data / f"valid.{task}.shuffled"), 300)
        wordorder.order_many(lines[:50], models[task])
        rate = 1 / seconds_each(models[task], lines, beam)
        what = f"{TASK_NAMES[task]}, beam {beam}, {len(lines)} sentences"
        yield Figure(what, f"{rate:.0f} sentences a second")
        yield Rate(f"LSTM beams, {task}", beam * rate)
    lines = read_lines(bags(data, TEST_SENTENCES))
    seconds = len(lines) * seconds_each(models["words"], lines, 512)
    what = f"Words, beam 512, {len(lines):,} sentences"
    yield Figure(what, f"{seconds:.0f} s", "", "under 120 s", seconds < 120)


def training(data: Path) -> Findings:
    for task in TASK_NAMES:
        yield Rate(f"LSTM tokens, {task}", language_model(data, task, "cuda", 10_000)[1])
    text = blocks_of(data, 4)
    unseen = {f"unseen {n}": 0 for n in range(PAPER_TYPES - len(text.counts))}
    text, start = replace(text, counts=text.counts | unseen), torch.randn(PAPER_TYPES, 300).numpy()
    for name in ("pointer", "lstm"):
        once = replace(s := PAPER_METHODS[name], schedule=replace(s.schedule, epochs=1))
        rate = sum(text.sizes) / best_time(
            partial(learn, text, once, device="cuda", start=start), 2
        )
        yield Figure(f"`embed {name} --paper`", f"{rate:,.0f} words a second")
        yield Rate(f"{name} words", rate)


def run(data: Path) -> Findings:
    if torch.cuda.is_available():
        yield from ordering(data)
        yield from training(data)
