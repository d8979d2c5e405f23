"""Searching many bags at once, for compiled code, which releases the GIL."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor


def on_threads[Task, Outcome](
    work: Callable[[Task], Outcome], tasks: Sequence[Task], jobs: int | None, at_once: int = 1
) -> Iterator[Outcome]:
    """The outcomes in order, from `jobs` threads: by default, one a core. A thread takes up to
    `at_once` tasks at a time."""
    if jobs == 1 or len(tasks) <= 1:
        yield from map(work, tasks)
        return
    from joblib import cpu_count  # unlike os.cpu_count, it respects a container's limit

    def work_on_block(start: int) -> list[Outcome]:
        return list(map(work, tasks[start : start + block]))

    block = max(1, min(at_once, len(tasks) // 16))
    with ThreadPoolExecutor(jobs or cpu_count()) as threads:
        for outcomes in threads.map(work_on_block, range(0, len(tasks), block)):
            yield from outcomes
