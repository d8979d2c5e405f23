"""Input past a stated limit is refused before it can use much memory."""

import os
import resource
import subprocess
import sys

import pytest

CAP = 2 * 10**9


@pytest.mark.parametrize(
    ("text", "flags", "limit"),
    [
        ("a b " * 501, [], "1,000 a line"),
        ("fine\n" + "word " * 20_000_000, [], "1,000,000 characters"),
        ("a, " * 300_000, ["--tokenize"], "1,000 a line"),
        ("<sonp> " + "the " * 100_000 + "<eonp> dog", [], "tokens"),
        ("a b c " * 7, ["--exact"], "18 a line"),
        ("the dog " * 400, ["--beam", "1000000"], "1 GiB"),
        ("a", ["--beam", "1000001"], "1,000,000"),
    ],
    ids=range(7),
)
def test_refused_under_a_memory_cap(toy_folder, tmp_path, text, flags, limit):
    (tmp_path / "in").write_text(text)
    outcome = subprocess.run(
        [sys.executable, "-m", "wordorder", "order", tmp_path / "in", "-m", toy_folder, *flags],
        capture_output=True,
        text=True,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each thread reserves address space
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP)),
    )
    assert (outcome.returncode, outcome.stdout, outcome.stderr.count("\n")) == (1, "", 1)
    assert limit in outcome.stderr
