"""Measures each figure beside its baseline, and stores them for ``page.py``."""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import FORMAT, STORED

#: Each is a module here. The last two run only on Linux, and only where there is a GPU.
PARTS = (
    "ngram",
    "files",
    "large",
    "lstm",
    "pretrained",
    "english",
    "products",
    "syntax",
    "vectors",
    "paper",
    "notebooks",
    "gpu",
)


def measure(part: str, data: Path) -> None:
    from wordorder.experiments.runs.store import processor
    from wordorder.text.files import write_lines

    module, found = import_module(part), defaultdict(list)
    for finding in module.run(data):
        print(finding, flush=True)
        found[f"{type(finding).__name__.lower()}s"].append(finding._asdict())
    if found:
        stored = {"format": FORMAT, "hardware": getattr(module, "hardware", processor)(), **found}
        write_lines(STORED / f"{part}.json", [json.dumps(stored, indent=1, ensure_ascii=False)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; by default, all")
    parser.add_argument("--data", type=Path, help="open-wsj's files; texts and models join them")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()!r}")
    with TemporaryDirectory() as scratch:
        if not arguments.data:
            subprocess.run(
                [sys.executable, "-m", "wordorder", "data", "open-wsj", scratch], check=True
            )
        for part in arguments.parts or PARTS:  # each in a new process, whose memory is its own
            process = get_context("spawn").Process(
                target=measure, args=(part, arguments.data or Path(scratch))
            )
            process.start()
            process.join()
            if process.exitcode:
                sys.exit(f"the part {part} failed")


if __name__ == "__main__":
    main()
