"""All that we ask of Dask: to run one piece of work on many inputs, on the user's cluster."""

import asyncio
import logging
import threading
import uuid
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from importlib import import_module
from importlib.util import find_spec
from itertools import islice
from typing import Any

from distributed import (
    Client,
    KilledWorker,
    Security,
    WorkerPlugin,
    as_completed,
    connect,
    get_worker,
)
from distributed.protocol.pickle import dumps, loads

import wordorder
from wordorder.errors import ClusterError

logger = logging.getLogger(__name__)
CONNECTION_SECONDS = 8
PIECE_BYTES = 2**29
_JOINING = threading.Lock()


class _Piece(WorkerPlugin):
    """Dask sends a plugin to each worker once, and to those that join or restart later. It cannot
    send one object of 4 GiB, so the work travels in pieces."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        self.work: Any = None  # the first piece's, once they are joined


def spread[Input, Output, Key](
    address: str,
    work: Callable[[Input], Output],
    inputs: Iterable[tuple[Key, Input]],
    per_worker: int = 2,
) -> Generator[tuple[Key, Output]]:
    """Each input's key and output, as they finish. Only `per_worker` inputs wait at a time."""
    waiting, keys = iter(inputs), dict[Any, Key]()
    with connected(address) as client:
        names = _send(client, work)
        finished = as_completed(loop=client.loop)
        try:
            while True:
                room = per_worker * max(1, len(client.nthreads())) - len(keys)
                for key, value in islice(waiting, max(0, room)):
                    task = client.submit(_call, names, wordorder.__version__, value, pure=False)
                    keys[task] = key
                    finished.add(task)
                if not keys:
                    return
                task = next(finished)
                yield keys.pop(task), task.result()
        except KilledWorker:
            cause = "workers keep dying at the same task; they may need more memory"
            raise ClusterError(cause, address) from None
        finally:
            if client.status == "running":
                with suppress(OSError):
                    for name in names:
                        client.unregister_worker_plugin(name)


def _send(client: Any, work: object) -> list[str]:
    whole, run = dumps(work), uuid.uuid4().hex
    starts = {f"wordorder-{run}-{n}": n for n in range(0, len(whole), PIECE_BYTES)}
    for name, start in starts.items():
        client.register_plugin(_Piece(whole[start : start + PIECE_BYTES]), name)
    return list(starts)


def _call(names: list[str], version: str, value: Any) -> Any:
    worker: Any = get_worker()
    _check_version(worker.address, wordorder.__version__, version)  # it may have joined late
    pieces = [worker.plugins[name] for name in names]
    with _JOINING:
        if pieces[0].work is None:
            pieces[0].work = loads(b"".join(piece.content for piece in pieces))
            for piece in pieces:
                piece.content = b""
    return pieces[0].work(value)


@contextmanager
def connected(address: str) -> Iterator[Any]:
    def installed() -> Any:  # an inner function travels whole, so it runs where we are absent
        return find_spec("wordorder") and import_module("wordorder").__version__

    try:
        with ThreadPoolExecutor(1) as aside:  # as this thread may be running a loop already
            aside.submit(asyncio.run, _greet(address)).result()
        client = Client(address, timeout=CONNECTION_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise ClusterError("no Dask scheduler answers at this address", address) from None
    with client:
        try:
            workers = client.run(installed)
            for place, version in {address: client.run_on_scheduler(installed), **workers}.items():
                _check_version(place, version, wordorder.__version__)
            if not workers:
                logger.info("Waiting for a worker to join %s.", address)
            yield client
        except (CancelledError, ConnectionError, TimeoutError) as error:
            cause = "the scheduler was lost; repeat the command to resume"
            raise ClusterError(cause, address) from error


async def _greet(address: str) -> None:
    """A client would wait for ever on a port that accepts it and then says nothing."""
    greeting = connect(address, CONNECTION_SECONDS, **Security().get_connection_args("client"))
    await (await asyncio.wait_for(greeting, CONNECTION_SECONDS)).close()


def _check_version(place: str, theirs: str | None, ours: str) -> None:
    if theirs != ours:
        has = f"wordorder {theirs}" if theirs else "no wordorder"
        raise ClusterError(f"it has {has}, and needs the version here, {ours}", place)
