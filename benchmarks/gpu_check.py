"""Runs the GPU tests and benchmarks with no network, and stores a report of them."""

import argparse
import json
import os
import subprocess
import sys
import time
from datetime import date
from pathlib import Path

import torch
from measuring import FORMAT, STORED

from wordorder.text.files import write_lines

ROOT = Path(__file__).parents[1]
SECONDS = 570  # for both parts together
#: Named, as collecting the other files would need the packages of the book.
TESTS = (
    "search/test_batched_search",
    "lm/test_lstm",
    "lm/test_pretrained",
    "lm/test_bert_pointer",
    "lm/test_seq2seq",
    "lm/test_guided",
    "embeddings/test_pointer",
    "training/test_team",
)


def run(arguments: list[str], seconds: float) -> dict[str, object]:
    began, offline = time.monotonic(), os.environ | {"HF_HUB_OFFLINE": "1"}
    path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    try:
        done = subprocess.run(
            [sys.executable, *arguments],
            cwd=ROOT,
            env=offline | {"PYTHONPATH": path},
            timeout=seconds,
            stdout=subprocess.PIPE,
            text=True,
        )
        outcome, said = "failed" if done.returncode else "passed", done.stdout
    except subprocess.TimeoutExpired as stopped:
        outcome, said = "out of time", (stopped.stdout or b"").decode()
    print(said, flush=True)
    lines = said.replace(f"{ROOT}{os.sep}", "").splitlines()
    return {"outcome": outcome, "seconds": round(time.monotonic() - began), "output": lines[-40:]}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="what `wordorder data open-wsj DIR` wrote")
    data = parser.parse_args().data
    if not torch.cuda.is_available():
        sys.exit("PyTorch sees no CUDA device here, so there is nothing to check.")
    end, files = time.monotonic() + SECONDS, [f"tests/{name}.py" for name in TESTS]
    parts = {
        "tests": ["-m", "pytest", "-q", "--tb=line", "-m", "gpu", *files],
        "benchmarks": ["benchmarks/run.py", "gpu", *(["--data", data] if data else [])],
    }
    outcomes = {name: run(part, max(1, end - time.monotonic())) for name, part in parts.items()}
    hardware = f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}"
    report = {"format": FORMAT, "hardware": hardware, "date": date.today().isoformat(), **outcomes}
    write_lines(path := STORED.with_name("gpu-check.json"), [json.dumps(report, indent=1)])
    print(f"The report is in {path}")
    return any(each["outcome"] != "passed" for each in outcomes.values())


if __name__ == "__main__":
    sys.exit(main())
