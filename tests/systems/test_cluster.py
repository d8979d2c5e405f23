"""A real scheduler and two real workers, on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import nbformat
import psutil
import pytest
from conftest import ROOT, assert_refused, toy_sentences
from distributed import Client

import wordorder
from wordorder.systems.parallel import cluster as engine
from wordorder.text.cache import cache_folder

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def dask(folder, *arguments):
    # A cache of its own, so that a worker knows only what it was sent.
    environment = {**os.environ, "WORDORDER_CACHE": str(folder / "cache"), "OMP_NUM_THREADS": "1"}
    folder.mkdir(parents=True, exist_ok=True)
    command = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK]
    with (folder / "log").open("w") as log:
        process = psutil.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            process.kill()
        process.wait()


class Cluster:
    def __init__(self, folder):
        self.folder, self.file = folder, folder / "scheduler.json"

    def scheduler(self):
        return dask(self.folder, "scheduler", "--port", 0, "--scheduler-file", self.file)

    @property
    def address(self):
        until(lambda: self.file.exists() and self.file.read_text().strip().endswith("}"))
        return json.loads(self.file.read_text())["address"]

    def worker(self, name, *arguments):
        own = ["--name", name, "--nthreads", 1, "--no-nanny", "--local-directory", "."]
        return dask(self.folder / name, "worker", self.address, *own, *arguments)

    def has(self, *names):
        with Client(self.address, set_as_default=False) as client:
            until(lambda: {*client.run(lambda dask_worker: dask_worker.name).values()} == {*names})


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    with cluster.scheduler(), cluster.worker("a"), cluster.worker("b"):
        yield cluster


@pytest.fixture
def cluster(running):
    running.has("a", "b")
    return running


@pytest.fixture
def text(tmp_path):
    (tmp_path / "text").write_text("\n".join([*toy_sentences(400, seed=5), "", "café"]))
    return tmp_path / "text"


@pytest.mark.parametrize(
    "flags", [["--jsonl", "--n-best", 3], ["--paper", "--seed", 4], ["--tokenize", "--rerank", ...]]
)
def test_a_cluster_gives_what_one_machine_gives(cluster, cli, text, toy_folder, flags):
    arpa = next(toy_folder.glob("*.arpa"))
    command = [
        "order",
        text,
        "-m",
        toy_folder,
        "--beam",
        8,
        *(arpa if f is ... else f for f in flags),
    ]
    there = cli(*command, "--scheduler", cluster.address)
    assert there == cli(*command)
    assert there.out.count("\n") == 402
    assert list(cluster.folder.glob("*/cache/models/received-*/0/*/model.json"))
    assert not list((cache_folder() / "unfinished").glob("order-*/[0-9]*"))


def test_an_lstm_travels_too_and_in_pieces(cluster, cli, text, tmp_path, monkeypatch):
    monkeypatch.setattr("wordorder.systems.parallel.cluster.PIECE_BYTES", 5_000)
    model = wordorder.train_lstm(toy_sentences(200), tmp_path / "lstm", epochs=2, size=16)
    command = ["order", text, "-m", model, "--beam", 4, "--jsonl", "--device", "cpu"]
    here, there = (
        [json.loads(line)["score"] for line in cli(*command, *more).out.splitlines()]
        for more in ([], ["--scheduler", cluster.address])
    )
    assert len(there) == 402
    assert there == pytest.approx(here, abs=1e-3)


def test_a_workers_errors_and_warnings_reach_the_user(cluster, cli, text, toy_folder):
    command = ["order", text, "-m", toy_folder, "--scheduler", cluster.address]
    text.write_text("qq rr ss\n" * 100)
    assert cli(*command).err.count("unknown to the model") == 1
    text.write_text("a\n" * 50 + "the dog " * 400)
    assert_refused(cli(*command, "--beam", 10**6, "-o", text.with_name("out")), text, "line 51")


def test_work_travels_to_each_worker_once(cluster, tmp_path):
    class Counted:
        def __init__(self, log):
            self.log = log

        def __setstate__(self, state):
            with open(state["log"], "a") as log:
                print(os.getpid(), file=log)

        def __call__(self, value):
            time.sleep(0.02)
            return os.getpid(), value**2

    found = dict(engine.spread(cluster.address, Counted(tmp_path / "log"), enumerate(range(40))))
    assert {n: square for n, (_, square) in found.items()} == {n: n**2 for n in range(40)}
    workers, arrivals = {pid for pid, _ in found.values()}, (tmp_path / "log").read_text().split()
    assert [arrivals.count(str(pid)) for pid in workers] == [1, 1]
    with Client(cluster.address, set_as_default=False) as client:
        assert "wordorder" not in str(client.run(lambda dask_worker: list(dask_worker.plugins)))


def test_a_worker_killed_midway_changes_nothing(cluster, cli, text, toy_folder, monkeypatch):
    command, spread = ["order", text, "-m", toy_folder, "--jsonl"], engine.spread

    def killing(*arguments):
        for number, finished in enumerate(spread(*arguments)):
            if number == 0:
                # It has never opened the model, so it cannot have finished its first shard.
                with Client(cluster.address, set_as_default=False) as client:
                    assert client.processing()[its_address]
                doomed.kill()
            yield finished

    expected = cli(*command, "--scheduler", cluster.address)
    with cluster.worker("doomed") as doomed:
        cluster.has("a", "b", "doomed")
        with Client(cluster.address, set_as_default=False) as client:
            names = client.run(lambda dask_worker: dask_worker.name)
        its_address = next(address for address, name in names.items() if name == "doomed")
        monkeypatch.setattr(engine, "spread", killing)
        assert cli(*command, "--scheduler", cluster.address) == expected == cli(*command)


def test_a_stopped_job_resumes(cluster, cli, text, toy_folder, monkeypatch):
    command, spread, done = ["order", text, "-m", toy_folder], engine.spread, []

    def stopping(*arguments):
        for key, output in spread(*arguments):
            yield key, output
            done.append(key)
            if len(done) == 10:
                raise KeyboardInterrupt

    monkeypatch.setattr(engine, "spread", stopping)
    on_cluster = [*command, "--scheduler", cluster.address, "-o", text.with_name("out")]
    assert cli(*on_cluster).status == 130
    assert not text.with_name("out").exists()
    assert cli(*on_cluster).status == 0
    assert len(done) == len(set(done))
    assert text.with_name("out").read_text() == cli(*command).out


def test_notebooks_run_on_workers_and_send_their_shards_back_there(cluster, clone, cli):
    code = """from wordorder.experiments import Experiment, NGram, System
print(Experiment("tiny").decoding(System(NGram(2), 3), "words", "valid").value)"""
    notebook = nbformat.read(ROOT / "notebooks" / "data.ipynb", 4)
    for name, source in {"one": code, "two": code, "bad": "1 / 0"}.items():
        notebook.cells = [nbformat.v4.new_code_cell(source)]
        nbformat.write(notebook, f"{name}.ipynb")
    received = set(cluster.folder.glob("*/cache/models/received-*"))
    outcome = cli("run", "one.ipynb", "two.ipynb", "--scheduler", cluster.address)
    assert [Path(line).stem for line in outcome.out.splitlines()] == ["one", "two"], outcome.err
    assert len(set(cluster.folder.glob("*/cache/models/received-*")) - received) == 1

    from wordorder.experiments import Experiment, NGram, System

    here = Experiment("tiny", recompute=True).decoding(System(NGram(2), 3), "words", "valid").value
    for path in outcome.out.splitlines():
        assert nbformat.read(path, 4).cells[0].outputs[0].text == f"{here}\n"
    assert_refused(cli("run", "bad.ipynb", "--scheduler", cluster.address), "bad.ipynb", "ZeroDiv")


def test_another_version_is_refused(cluster, cli, text, toy_folder):
    with cluster.worker("old", "--preload", "import wordorder; wordorder.__version__ = '0.0.1'"):
        cluster.has("a", "b", "old")
        outcome = cli("order", text, "-m", toy_folder, "--scheduler", cluster.address)
    assert_refused(outcome, "0.0.1", wordorder.__version__)


@pytest.mark.parametrize("listens", [False, True])
def test_an_unreachable_scheduler_is_refused(cli, text, toy_folder, monkeypatch, listens):
    monkeypatch.setattr(engine, "CONNECTION_SECONDS", 1)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listens:
            silent.listen()
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert_refused(cli("order", text, "-m", toy_folder, "--scheduler", address), address)
    assert_refused(cli("order", text, "-m", toy_folder, "--scheduler", "no://such"), "no://such")


def test_without_the_flag_nothing_listens(text, toy_folder):
    text.write_text("\n".join(toy_sentences(100) * 100))
    command = [sys.executable, "-m", "wordorder", "order", text, "-m", toy_folder, "--jobs", "2"]
    with psutil.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()  # it cannot finish until we read the rest
        family = [process, *process.children(recursive=True)]
        assert len(family) >= 3
        assert not [connection for each in family for connection in each.net_connections()]
        process.stdout.close()
        assert process.wait() == 141
