"""Outputs, stopping, and machines that are not as they should be."""

import gzip
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import psutil
import pytest
from conftest import assert_refused, toy_sentences, train_quietly

import wordorder
from wordorder.text import cache

COMMAND = [sys.executable, "-m", "wordorder"]
TEXT = "\n".join(toy_sentences(40)) + "\n"


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a", "b"):
        (tmp_path / name).write_text(TEXT)
    return tmp_path


def shell(line, **environment):
    line = line.replace("wordorder", " ".join(COMMAND))
    return subprocess.run(
        ["bash", "-c", line], capture_output=True, text=True, env=os.environ | environment
    )


@pytest.mark.parametrize(
    "command",
    [
        "embed ssg a -o a",
        "embed ssg a -o link",
        "compare a b -o a",
        "compare a b -o ./b",
        "restore a b b -o b",
        "score a -m m -o a",
        "order a -m m -o m/model.json",
        "order a --rerank m -o m/model.json",
    ],
)
def test_an_input_is_never_replaced(cli, here, command):
    train_quietly(TEXT.splitlines(), "m")
    os.symlink("a", "link")
    before = {file: file.read_bytes() for file in here.rglob("*") if file.is_file()}
    assert_refused(cli(*command.split()), "would replace the input")
    assert before == {file: file.read_bytes() for file in here.rglob("*") if file.is_file()}


def test_order_and_shuffle_may_rewrite_their_own_input(cli, here, toy_folder):
    assert cli("shuffle", "a", "-o", "a").status == 0
    assert cli("order", "a", "-m", toy_folder, "-o", "a").status == 0
    assert sorted((here / "a").read_text().split()) == sorted(TEXT.split())


@pytest.mark.parametrize("stream", ["/dev/stdout", "/dev/fd/1"])
def test_a_stream_is_appended_to(here, stream):
    assert shell(f"wordorder shuffle a -o {stream} >> b").returncode == 0
    assert (here / "b").read_text().startswith(TEXT)
    assert len((here / "b").read_text()) == 2 * len(TEXT)


def test_a_write_protected_file_is_refused(cli, here):
    train_quietly(TEXT.splitlines(), "m")
    for file in ("b", "m/model.json"):
        (here / file).chmod(0o444)
    assert_refused(cli("shuffle", "a", "-o", "b"), "write-protected")
    assert_refused(cli("train", "ngram", "a", "-o", "m"), "model.json")
    assert (here / "b").read_text() == TEXT


@pytest.mark.filterwarnings("ignore::wordorder.WordOrderWarning")
def test_two_trainings_into_one_folder_leave_a_whole_model(tmp_path):
    def train(seed, folder):
        return wordorder.train_ngram(toy_sentences(5, seed), folder, order=2)

    with ThreadPoolExecutor(2) as threads:
        for n in range(200):
            folder, _ = threads.map(train, (n % 2, 2), [tmp_path / str(n // 4)] * 2)
            assert len(list(folder.iterdir())) == 2
            assert wordorder.score("the dog", folder) < 0


def popen(command, **pipes):
    """As from a terminal, even if these tests run in the background, where Ctrl-C is ignored."""
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    return subprocess.Popen(command, start_new_session=True, preexec_fn=heed, **pipes)


def started(*arguments, until):
    process = popen([*COMMAND, *map(str, arguments)], stderr=subprocess.PIPE)
    while not until(psutil.Process(process.pid)):
        assert process.poll() is None
        time.sleep(0.05)
    return process


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_the_command(here, toy_folder, how):
    def workers_are_busy(process):
        return sum(child.cpu_times().user > 2 for child in process.children()) == 2

    (here / "a").write_text((" ".join(toy_sentences(12)) + "\n") * 13_000)
    flags = "-m", toy_folder, "--jobs", 3, "--beam", 2000, "-o", "out"
    process = started("order", "a", *flags, until=workers_are_busy)
    children = psutil.Process(process.pid).children()
    os.killpg(process.pid, how) if how == signal.SIGINT else process.send_signal(how)
    assert b"Traceback" not in process.communicate(timeout=60)[1]
    for child in psutil.wait_procs(children, timeout=1)[1]:
        with suppress(psutil.NoSuchProcess):
            assert child.status() == psutil.STATUS_ZOMBIE
    assert how == signal.SIGKILL or sorted(os.listdir()) == ["a", "b"]


def test_ctrl_c_does_not_wait_for_compiled_code(here):
    script = """
import numba, wordorder.cli
from wordorder.cli import commands
from wordorder.text.files import replacing
def shuffle(_):
    endless = numba.njit("void(float64[:])", nogil=True)(spin)
    with replacing("out") as scratch:
        scratch.touch()
        print(flush=True)
        endless(__import__("numpy").zeros(1))
def spin(x):
    while x[0] >= 0:
        x[0] = (x[0] + 1) % 7
commands.shuffle = shuffle
wordorder.cli.main()"""
    process = popen([sys.executable, "-c", script, "shuffle"], stdout=subprocess.PIPE)
    process.stdout.readline()
    time.sleep(0.3)
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=60) == 130
    assert sorted(os.listdir()) == ["a", "b"]


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_embed_leaves_no_scratch_folder_for_long(here, monkeypatch, how):
    monkeypatch.setenv("WORDORDER_CACHE", str(here / "cache"))

    def scratch(_=None):
        return list(here.glob("cache/unfinished/scratch-*"))

    os.mkfifo("endless")
    process = started("embed", "ssg", "endless", "-o", "v", until=scratch)
    with cache.scratch_folder():
        assert len(scratch()) == 2
    process.send_signal(how)
    process.communicate()
    if how == signal.SIGKILL:
        with cache.scratch_folder():
            pass
    assert not scratch()


def test_closed_streams_and_a_home_that_cannot_be_written(here, toy_folder):
    for line, status, said in [
        ("wordorder shuffle <&-", 1, "standard input"),
        ("wordorder shuffle a >&-", 1, "standard output"),
        ("wordorder shuffle a -o b >&- 2>&- <&-", 0, ""),
        ("wordorder shuffle missing 2>&-", 1, ""),
    ]:
        outcome = shell(line)
        assert (outcome.returncode, outcome.stdout, outcome.stderr.count("\n")) == (
            status,
            "",
            bool(said),
        )
        assert said in outcome.stderr
    (here / "tmp").mkdir()
    homeless = {
        "WORDORDER_CACHE": "",
        "XDG_CACHE_HOME": str(here / "a/x"),
        "TMPDIR": str(here / "tmp"),
    }
    outcome = shell(f"echo . slept John | wordorder order -m {toy_folder}", **homeless)
    assert (outcome.stdout, os.listdir("tmp")) == ("John slept .\n", [])
    assert "WORDORDER_CACHE" in outcome.stderr


def test_odd_paths_and_settings(cli, here):
    os.symlink("loop", "loop")
    (here / "c.GZ").write_bytes(gzip.compress(TEXT.encode()))
    assert cli("shuffle", "c.GZ").out == cli("shuffle", "a").out
    assert_refused(cli("shuffle", "a", "-o", "loop"), "loop")
    assert_refused(cli("train", "ngram", "a", "-o", "loop"), "loop")
    assert_refused(cli("compare", "a", "b", "--seed", -1), "the seed")
    assert_refused(cli("order", "a", "-m", "gpt2"), "hf:gpt2")
    (here / "corpus").mkdir()
    (here / "corpus/text.txt").write_text("\n".join(f"word {n}" for n in range(30)))
    for name in ("up", "again"):
        os.symlink(".", f"corpus/{name}")
    assert cli("data", "corpus", "out").status == 0
    assert len((here / "out/train.words.gold").read_text().splitlines()) == 24


def test_a_model_too_large_for_memory_is_one_line(here):
    outcome = shell("ulimit -v 4000000; wordorder train lstm a -o m --size 8192 --layers 16")
    assert (outcome.returncode, outcome.stderr.count("\n")) == (1, 1)
    assert "memory" in outcome.stderr
