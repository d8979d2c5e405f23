"""The batched search. On a GPU machine, ``python benchmarks/lstm.py DATA`` times that alone."""

import sys
from pathlib import Path
from unittest.mock import patch

import torch
from measuring import best_time, command, report
from torch.nn.functional import linear
from torch.utils.flop_counter import FlopCounterMode

import wordorder
from wordorder.corpora.corpus import evenly_spaced
from wordorder.lm.products import affine
from wordorder.systems.beam_orderer import BeamOrderer
from wordorder.text.files import read_lines, write_lines

TASKS = ("words", "bnps")


def briefly_trained(data: Path, task: str, device: str, paper: bool = False) -> Path:
    """Trained, because how soon a phrase can be dropped depends on the model's scores."""
    folder = data / f"lstm-{task}{'-paper' * paper}"
    if not (folder / "model.json").exists():
        text, valid = (data / f"{split}.{task}.gold" for split in ("train", "valid"))
        epochs = 3 if paper else 2
        wordorder.train_lstm(text, folder, valid=valid, epochs=epochs, paper=paper, device=device)
    return folder


def on_cpu(data: Path) -> None:
    square = torch.randn(2048, 2048)
    products = (lambda: square @ square, lambda: affine(square, square))
    peak = 2 * 2048**3 / min(best_time(product, repeats=10) for product in products)
    for task in TASKS:
        against_the_reference(data, task, peak)
        longest = max(read_lines(data / f"train.{task}.gold"), key=lambda line: len(line.split()))
        write_lines(data / "longest", [longest])
        model = briefly_trained(data, task, "cpu")
        _, megabytes = command(
            "order", data / "longest", "-m", model, "--beam", 512, "--device", "cpu"
        )
        what = f"LSTM, {task}, beam 512, the longest sentence ({len(longest.split())} tokens)"
        report(what, f"{megabytes:.0f} MB", "under 2,000 MB", megabytes < 2000)


def against_the_reference(data: Path, task: str, peak: float) -> None:
    batched = wordorder.load_model(briefly_trained(data, task, "cpu"), "cpu")
    lines = read_lines(data / f"valid.{task}.shuffled")
    few, many = evenly_spaced(lines, 6), evenly_spaced(lines, 100)

    def seconds(orderer: wordorder.Orderer, bags: list[str], repeats: int) -> float:
        return best_time(lambda: wordorder.order_many(bags, orderer, paper=True), repeats)

    ours, theirs = seconds(batched, few, 3), seconds(BeamOrderer(batched.model), few, 1)
    figure = f"{ours:.2f} s against {theirs:.0f} s for the reference, {theirs / ours:.0f} times"
    report(f"LSTM, {task}, beam 64, {len(few)} sentences", figure, "20 times", theirs >= 20 * ours)

    # The counter cannot see into oneDNN, so the counted run goes without it.
    with FlopCounterMode(display=False) as counter, patch("wordorder.lm.lstm.affine", linear):
        wordorder.order_many(many, batched, paper=True)
    rate = counter.get_total_flops() / seconds(batched, many, 1)
    figure = f"{rate / 1e9:.0f} of this CPU's {peak / 1e9:.0f} GFLOP/s, {rate / peak:.0%}"
    report(f"  Matrix products over {len(many)} sentences", figure, "50%", rate >= peak / 2)


def on_gpu(data: Path) -> None:
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    for task in TASKS:
        model = wordorder.load_model(briefly_trained(data, task, "cuda", paper=True), "cuda")
        lines = evenly_spaced(read_lines(data / f"valid.{task}.shuffled"), 300)
        wordorder.order_many(lines[:50], model)
        for beam in (64, 512):
            seconds = best_time(
                lambda m=model, s=lines, k=beam: wordorder.order_many(s, m, k, paper=True), 1
            )
            what = f"2 × 650 LSTM, {task}, beam {beam}, {len(lines):,} sentences"
            print(f"{what}: {len(lines) / seconds:.0f} sentences a second", flush=True)


def run(data: Path) -> None:
    on_cpu(data)
    if torch.cuda.is_available():
        on_gpu(data)


if __name__ == "__main__":
    on_gpu(Path(sys.argv[1]))
