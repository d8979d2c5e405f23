"""With 2 GB, input within a stated limit is ordered, and input past it is refused."""

import os
import resource
import subprocess
import sys

import pytest

CAP = 2 * 10**9


def capped(toy_folder, tmp_path, text, flags):
    (tmp_path / "in").write_text(text)
    return subprocess.run(
        [sys.executable, "-m", "wordorder", "order", tmp_path / "in", "-m", toy_folder, *flags],
        capture_output=True,
        text=True,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each thread reserves address space
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP)),
    )


@pytest.mark.parametrize(
    ("text", "flags", "limit"),
    [
        ("a b " * 500 + "c", [], "1,000 a line"),
        ("fine\n" + "word " * 20_000_000, [], "1,000,000 characters"),
        ("a" * 1_000_001, [], "1,000,000 characters"),
        ("a, " * 300_000, ["--tokenize"], "1,000 a line"),
        ("<sonp> " + "the " * 4_998 + "<eonp> dog", [], "tokens"),
        ("a b c " * 6 + "d", ["--exact"], "18 a line"),
        ("the dog " * 400, ["--beam", "1000000"], "1 GiB"),
        ("a", ["--beam", "1000001"], "1,000,000"),
    ],
    ids=range(8),
)
def test_refused_under_a_memory_cap(toy_folder, tmp_path, text, flags, limit):
    outcome = capped(toy_folder, tmp_path, text, flags)
    assert (outcome.returncode, outcome.stdout, outcome.stderr.count("\n")) == (1, "", 1)
    assert limit in outcome.stderr


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("the dog " * 500, []),
        ("<sonp> " + "the " * 4_997 + "<eonp> dog", []),
        ("a" * 1_000_000, []),
        (
            "the a big old dog cat fish café bird John slept ate saw yesterday . x Y 1",
            ["--exact", "--beam", "1"],
        ),
        ("the dog", ["--beam", "1000000"]),
    ],
    ids=range(5),
)
def test_done_just_under_each_limit(toy_folder, tmp_path, text, flags):
    outcome = capped(toy_folder, tmp_path, text, flags)
    assert (outcome.returncode, sorted(outcome.stdout.split())) == (0, sorted(text.split()))
