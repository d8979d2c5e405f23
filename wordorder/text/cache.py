"""The cache: what can be built again, and so is built again if it is damaged."""

import atexit
import os
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from pathlib import Path

import platformdirs

from wordorder.errors import warn
from wordorder.text.files import UNFINISHED, discard, replacing, write_bytes

VARIABLE = "WORDORDER_CACHE"


def cache_folder() -> Path:
    """Where corpora, models and unpublished results are kept."""
    given = os.environ.get(VARIABLE)
    return Path(given).expanduser() if given else _usable(platformdirs.user_cache_path("wordorder"))


@cache
def _usable(folder: Path) -> Path:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
    warn(
        f"{folder} cannot be written, so nothing is kept after this run; set {VARIABLE} to keep it"
    )
    UNFINISHED.add(temporary := Path(tempfile.mkdtemp(prefix="wordorder-")))
    atexit.register(discard, temporary)
    os.environ[VARIABLE] = str(temporary)  # for any workers
    return temporary


def cached_folder(
    name: str, build: Callable[[Path], object], intact: Callable[[Path], bool] = Path.exists
) -> Path:
    """The cache's folder `name`, filled by `build` unless it is there, undamaged and `intact`."""
    folder = cache_folder() / name
    if not (is_undamaged(folder) and intact(folder)):
        with locked(name):
            if not (is_undamaged(folder) and intact(folder)):
                discard(folder)
                with sealed(folder), replacing(folder) as scratch:
                    scratch.mkdir()
                    build(scratch)
    return folder


@contextmanager
def sealed(path: Path) -> Iterator[None]:
    """Note the checksums of the file or folder that is written meanwhile."""
    seal_of(path).unlink(missing_ok=True)
    yield
    write_bytes(seal_of(path), [_checksums(path)])


def seal_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.sums")


def is_undamaged(path: Path) -> bool:
    """Whether it is there, and as it was sealed. The first release sealed nothing."""
    try:
        return _checksums(path) == seal_of(path).read_bytes()
    except FileNotFoundError:
        return path.exists()


def _checksums(path: Path) -> bytes:
    files = sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]
    states = ((file, file.stat()) for file in files)
    return b" ".join(b"%08x" % _crc(f, (s.st_ino, s.st_size, s.st_ctime_ns)) for f, s in states)


@lru_cache(4096)
def _crc(file: Path, _state: object) -> int:
    crc = 0
    with file.open("rb") as stream:
        while block := stream.read(2**20):
            crc = zlib.crc32(block, crc)
    return crc


@contextmanager
def locked(name: str, seconds: float = -1) -> Iterator[None]:
    """Wait for any other process that is working on `name`, for ever or for so many `seconds`."""
    from filelock import FileLock

    lock = cache_folder() / "locks" / f"{name}.lock"
    lock.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(lock, seconds):
        yield


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """In the cache, as the system's temporary folder may be in memory. Those that killed runs
    left are removed."""
    (parent := cache_folder() / "unfinished").mkdir(parents=True, exist_ok=True)
    for other in parent.glob("scratch-*"):
        with suppress(TimeoutError), locked(other.name, seconds=0):
            discard(other)
    folder = parent / f"scratch-{os.urandom(6).hex()}"
    with locked(folder.name):
        UNFINISHED.add(folder)
        try:
            folder.mkdir()
            yield folder
        finally:
            discard(folder)
