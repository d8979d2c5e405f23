"""Running notebooks side by side on a cluster whose workers share our files."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

from wordorder.errors import ClusterError, WordOrderError
from wordorder.experiments.runs.parts import SCHEDULER
from wordorder.text.cache import cache_folder

Call = Callable[[], None]


def run_on_cluster(address: str, calls: Iterable[tuple[Path, Call]], root: Path) -> Iterator[Path]:
    """Make each call on a worker, and yield its notebook when it is done."""
    from wordorder.systems.parallel.cluster import spread

    (cache := cache_folder().resolve()).mkdir(parents=True, exist_ok=True)
    with (
        NamedTemporaryFile(prefix=".partial-", dir=root) as in_root,
        NamedTemporaryFile(prefix=".partial-", dir=cache) as in_cache,
    ):
        environment = {"WORDORDER_CACHE": str(cache), SCHEDULER: address}
        here = _AsIfHere(Path.cwd(), environment, [Path(in_root.name), Path(in_cache.name)])
        yield from (notebook for notebook, _ in spread(address, here, calls, per_worker=1))


@dataclass(frozen=True)
class _AsIfHere:
    """Makes a call in a process of its own, from our folder and with our cache."""

    folder: Path
    environment: dict[str, str]
    witnesses: list[Path]

    def __call__(self, call: Call) -> None:
        from distributed import secede

        for witness in self.witnesses:
            if not witness.exists():
                cause = "a worker cannot see this folder, and notebooks need shared files"
                raise ClusterError(cause, witness.parent)
        secede()  # free this thread for the shards that the notebook will send
        ran = subprocess.run(
            [sys.executable, "-c", f"import {__name__} as this; this._answer()"],
            input=pickle.dumps(call),
            cwd=self.folder,
            env={**os.environ, **self.environment},
            capture_output=True,
        )
        if ran.returncode:
            last_words = ran.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise WordOrderError(last_words or f"a notebook ended with status {ran.returncode}")


def _answer() -> None:
    try:
        pickle.load(sys.stdin.buffer)()
    except WordOrderError as error:
        sys.exit(str(error))
