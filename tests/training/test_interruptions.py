"""Real processes, killed at random moments or out of disk. KILLS=20 makes it a long run."""

import os
import random
import resource
import shutil
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from conftest import toy_sentences
from toy_treebank import write_treebank

import wordorder
from wordorder.experiments.runs.store import read_result

KILLS = int(os.environ.get("KILLS", 1))


class Job:
    """A command whose every file, the cache too, is under one folder."""

    def __init__(self, folder, arguments, outcome):
        self.folder, self.arguments, self.outcome = folder, arguments, outcome
        self.start_afresh()
        start = time.monotonic()
        self.expected = self.finish()
        self.seconds = time.monotonic() - start

    def start_afresh(self):
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()

    def start(self, **settings):
        return subprocess.Popen(
            [sys.executable, "-m", "wordorder", *map(str, self.arguments)],
            cwd=self.folder,
            env=os.environ | {"WORDORDER_CACHE": str(self.folder / "cache")},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            **settings,
        )

    def finish(self):
        with self.start() as process:
            _, errors = process.communicate()
        assert process.returncode == 0, errors
        return self.outcome(self.folder)

    def killed_after(self, seconds):
        with self.start() as process:
            with suppress(subprocess.TimeoutExpired):
                _, errors = process.communicate(timeout=seconds)
                assert process.returncode == 0, errors
                return False
            for each in [*psutil.Process(process.pid).children(recursive=True), process]:
                with suppress(psutil.NoSuchProcess):
                    each.kill()
        return True

    def check_nothing_is_damaged(self):
        def finished(pattern):
            files = self.folder.glob(pattern)
            return [f for f in files if not any(part.startswith(".partial") for part in f.parts)]

        for manifest in finished("**/model.json"):
            wordorder.load_model(manifest.parent)
        for result in finished("cache/results/*/*/*.json"):
            read_result(result)


@pytest.fixture(params=["training", "book"])
def job(request, raw_data, tmp_path):
    if request.param == "training":
        (tmp_path / "text").write_text("\n".join(toy_sentences(400)))
        arguments = "train", "lstm", tmp_path / "text", "-o", "model", "--size", 16, "--epochs", 8
        return Job(tmp_path / "job", arguments, lambda f: (f / "model/model.json").read_text())
    source = write_treebank(tmp_path, sentences=3)
    (notebook := tmp_path / "table1.ipynb").write_bytes(
        (request.config.rootpath / "notebooks/table1.ipynb").read_bytes()
    )
    arguments = "run", notebook, "--profile", "rehearsal", "-p", "source", source
    return Job(
        tmp_path / "job",
        arguments,
        lambda f: (f / "cache/results/rehearsal/scores.csv").read_text(),
    )


def test_a_run_survives_kills_and_a_full_disk(job):
    generator, kills = random.Random(0), 0
    job.start_afresh()
    with job.start(
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
    ) as full:
        _, errors = full.communicate()
    assert full.returncode == 1
    assert errors.splitlines()[-1].startswith("wordorder: error")
    assert "Traceback" not in errors
    job.check_nothing_is_damaged()

    resumed = False
    while kills < KILLS:
        # The first part of a run only imports.
        if killed := job.killed_after(delay := generator.uniform(0.3, 0.9) * job.seconds):
            kills += 1
            job.check_nothing_is_damaged()
        else:
            assert job.outcome(job.folder) == job.expected
            job.start_afresh()
            if not resumed:  # the timed run was slower, as it may have compiled
                job.seconds = delay
        resumed = killed
    assert job.finish() == job.expected
