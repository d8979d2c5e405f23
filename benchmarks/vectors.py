"""Word vectors. On a GPU machine, ``python benchmarks/vectors.py DATA`` times that alone."""

import sys
from dataclasses import replace
from pathlib import Path

import joblib
import torch
from measuring import best_time, command, report

from wordorder.embeddings.methods import learn
from wordorder.embeddings.settings import METHODS, PAPER_METHODS
from wordorder.embeddings.text import BlockText, preprocessed, write_blocks
from wordorder.text.files import read_lines, write_lines

PAPER_TYPES = 300_000


def blocks_of(data: Path, copies: int) -> BlockText:
    (folder := data / f"blocks-{copies}").mkdir(exist_ok=True)
    lines = read_lines(data / "train.words.gold") * copies
    write_blocks(preprocessed(lines, tokenized=True), folder, PAPER_TYPES, min_count=1)
    return BlockText.open(folder)


def against_gensim(data: Path) -> None:
    text, rates = blocks_of(data, 8), {}
    for name in ("sgns", "ssg", "cwindow"):
        once = replace(METHODS[name], epochs=1)
        rates[name] = sum(text.sizes) / best_time(lambda s=once: learn(text, s), repeats=2)
    theirs = rates.pop("sgns")
    for name, ours in rates.items():
        figure = f"{ours:,.0f} words a second against {theirs:,.0f} for gensim's SGNS"
        what = f"Vectors, {name}, {joblib.cpu_count()} threads"
        report(what, f"{figure}, {ours / theirs:.1f} times", "0.5 times", ours >= theirs / 2)


def memory(data: Path) -> None:
    """The networks are small, so that it is quick and any growth stands out."""
    lines = read_lines(data / "train.words.gold")
    for copies in (1, 10):
        write_lines(data / f"text-{copies}", lines * copies)
    for name in METHODS:
        flags = ["--tokenized", "--epochs", 1, "--min-count", 1, "--dimension", 16]
        flags += ["--size", 16, "--device", "cpu"] * (name in ("lstm", "pointer"))
        short, long = (
            command("embed", name, data / f"text-{copies}", "-o", data / "vectors", *flags)[1]
            for copies in (1, 10)
        )
        figure = f"{long:.0f} MB against {short:.0f} MB, {long / short:.2f} times"
        report(f"Vectors, {name}, ten times the text", figure, "under 1.5", long < 1.5 * short)


def on_gpu(data: Path) -> None:
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    text = blocks_of(data, 4)
    unseen = {f"unseen {n}": 0 for n in range(PAPER_TYPES - len(text.counts))}
    text = replace(text, counts=text.counts | unseen)
    start = torch.randn(PAPER_TYPES, 300).numpy()
    for name in ("pointer", "lstm"):
        once = replace(s := PAPER_METHODS[name], schedule=replace(s.schedule, epochs=1))
        seconds = best_time(lambda s=once: learn(text, s, device="cuda", start=start), repeats=2)
        rate = sum(text.sizes) / seconds
        print(f"Vectors, {name}, the paper's sizes: {rate:,.0f} words a second", flush=True)


def run(data: Path) -> None:
    against_gensim(data)
    memory(data)
    if torch.cuda.is_available():
        on_gpu(data)


if __name__ == "__main__":
    on_gpu(Path(sys.argv[1]))
