"""Ordering a file of any length a shard at a time: here, on several processes, or on a cluster."""

import gc
import hashlib
import json
import os
import shutil
import signal
import threading
import time
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

from tqdm import tqdm

import wordorder
from wordorder.errors import WordOrderError, WordOrderWarning, muted, require, warn
from wordorder.lm.ngram.model import NGramModel
from wordorder.systems.api import orderings
from wordorder.systems.orderers.protocol import MAX_ITEMS, Options, Orderer, check_sizes
from wordorder.systems.ordering import Ordering
from wordorder.systems.parallel.portable import Choice, Parcel
from wordorder.text.bags import parse_all
from wordorder.text.cache import cache_folder, is_undamaged, locked, sealed
from wordorder.text.everyday import Notation
from wordorder.text.files import write_lines
from wordorder.text.progress import progress

SHARD_LINES = 2048
#: A cluster gets about this many shards, whatever its size, so that a job resumes on any other.
CLUSTER_SHARDS, FEWEST_LINES = 128, 16


class Shard(NamedTuple):
    start: int
    lines: Sequence[str]


@dataclass(frozen=True)
class Job:
    """From lines of input to lines of output."""

    options: Options
    notation: Notation
    jsonl: bool = False

    def check(self, shard: Shard) -> None:
        """A short line with no markers or tabs cannot fail, and so is not parsed twice."""
        most = 0 if self.options.exact else MAX_ITEMS
        doubtful = [
            line * (len(line) > most or "<" in line or "\t" in line) for line in shard.lines
        ]
        if any(doubtful):
            with _numbered_from(shard.start):
                check_sizes(parse_all(doubtful, self.notation.parse), self.options)

    def lines(self, orderer: Orderer, shard: Shard, bar: Any = None) -> Iterator[str]:
        with _numbered_from(shard.start):
            bags = parse_all(shard.lines, self.notation.parse)
            found = orderings(bags, orderer, self.options, self.notation, bar=bar)
            for result in map(Ordering.after, found, map(self.notation.label, shard.lines)):
                if self.jsonl:
                    yield json.dumps(result.as_dict(), ensure_ascii=False)
                else:
                    yield "\t".join(map(str, result.n_best))

    def elsewhere(self, orderer: Orderer, shard: Shard) -> dict[str, list[str]]:
        """The output, and the warnings that the user would not see."""
        with warnings.catch_warnings(record=True, action="always") as caught:
            lines = list(self.lines(orderer, shard, progress("", 0, "", hidden=True)))
        ours = (str(w.message) for w in caught if w.category is WordOrderWarning)
        return {"lines": lines, "warnings": list(ours)}


def order_lines(
    lines: Sequence[str], choice: Choice, job: Job, scheduler: str | None = None
) -> Iterator[str]:
    """Only the first shard may warn, or every other would say the same."""
    for shard in _shards(lines, SHARD_LINES):  # before a model is built or downloaded
        job.check(shard)
    with progress("Ordering", len(lines), "sentences") as bar:
        if scheduler:
            answers = _on_cluster(lines, choice, job, scheduler)
        else:
            orderer = choice.load()
            _try_the_longest(lines, orderer, job)
            if (processes := _processes_for(lines, orderer, job)) == 1:
                for shard in _shards(lines, SHARD_LINES):
                    with muted(shard.start > 0):
                        yield from job.lines(orderer, shard, bar)
                return
            answers = _on_processes(lines, choice, orderer, job, processes)
        for number, answer in enumerate(answers):
            for message in answer["warnings"] * (number == 0):
                warn(message)
            yield from answer["lines"]
            bar.update(len(answer["lines"]))


def _try_the_longest(lines: Sequence[str], orderer: Orderer, job: Job) -> None:
    """A model's own limits are checked a shard at a time. This finds most faults at once."""
    if len(lines) > SHARD_LINES:
        longest = max(range(len(lines)), key=lambda n: len(lines[n]))
        job.elsewhere(orderer, Shard(longest, [lines[longest]]))


def _processes_for(lines: Sequence[str], orderer: Orderer, job: Job) -> int:
    """The n-gram search is so quick that threads spend their time waiting for Python's lock."""
    worthwhile = len(lines) // (2 * SHARD_LINES)  # a process takes a second to start
    if worthwhile < 2 or not isinstance(getattr(orderer, "model", None), NGramModel):
        return 1
    from joblib import cpu_count

    return min(job.options.jobs or cpu_count(), worthwhile)


def _on_processes(
    lines: Sequence[str], choice: Choice, orderer: Orderer, job: Job, processes: int
) -> Iterator[Any]:
    """This process is one of them. It takes a shard whenever the others have enough to do."""
    from joblib.externals.loky import ProcessPoolExecutor

    alone, others = replace(job, options=replace(job.options, jobs=1)), processes - 1
    pool = ProcessPoolExecutor(
        others, initializer=_start_worker, initargs=[os.getpid(), gc.get_threshold()]
    )
    running: list[Future[Any]] = []
    try:
        for shard in _shards(lines, SHARD_LINES // 2):
            # No more than the pool's queue holds, or killing the pool fails on those left over.
            if sum(not future.done() for future in running) <= 2 * others:
                running.append(pool.submit(_in_process, choice, alone, shard))
            else:
                running.append(Future())
                running[-1].set_result(alone.elsewhere(orderer, shard))
            # A slow worker must not fill our memory.
            while running and (running[0].done() or len(running) > 8 * processes):
                yield running.pop(0).result()
        yield from (future.result() for future in running)
    finally:
        pool.shutdown(kill_workers=True)


def _start_worker(parent: int, thresholds: tuple[int, int, int]) -> None:
    def end_with_the_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    gc.set_threshold(*thresholds)
    threading.Thread(target=end_with_the_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C for all
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which a killed worker would leak


_opened = lru_cache(1)(Choice.load)


def _in_process(choice: Choice, job: Job, shard: Shard) -> Any:
    return job.elsewhere(_opened(choice), shard)


def _on_cluster(lines: Sequence[str], choice: Choice, job: Job, address: str) -> Iterator[Any]:
    """Each shard is kept as it finishes, until all have been written."""
    require("distributed", "cluster")
    from wordorder.systems.parallel.cluster import spread

    parcel = Parcel(choice, job.elsewhere)
    same_answers = replace(job, options=replace(job.options, jobs=None))
    digest = hashlib.sha256(repr((wordorder.__version__, parcel.digest, same_answers)).encode())
    for line in lines:
        digest.update(f"{line}\n".encode())
    folder = cache_folder() / "unfinished" / (name := f"order-{digest.hexdigest()[:32]}")
    size = min(SHARD_LINES, max(FEWEST_LINES, len(lines) // CLUSTER_SHARDS))
    with locked(name):
        shards = ((folder / f"{shard.start}.json", shard) for shard in _shards(lines, size))
        finished = spread(address, parcel, (each for each in shards if not is_undamaged(each[0])))
        try:
            for start in range(0, len(lines), size):
                while not is_undamaged(kept := folder / f"{start}.json"):
                    path, answer = next(finished)
                    with sealed(path):
                        write_lines(path, [json.dumps(answer)])
                yield json.loads(kept.read_bytes())
        finally:
            finished.close()
        shutil.rmtree(folder, ignore_errors=True)


def _shards(lines: Sequence[str], size: int) -> Iterator[Shard]:
    return (Shard(start, lines[start : start + size]) for start in range(0, len(lines), size))


@contextmanager
def _numbered_from(start: int) -> Iterator[None]:
    try:
        yield
    except WordOrderError as error:
        if error.line is not None and error.file is None:
            error.line += start
        raise
