"""The one way files are read and saved."""

import gzip
import hashlib
import math
import os
import shutil
import sys
import uuid
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase, StringIO
from pathlib import Path

import charset_normalizer
import platformdirs

from wordorder.errors import InputError, WordOrderError

FilePath = str | os.PathLike[str]
STANDARD_STREAM = "-"
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


@contextmanager
def open_bytes(
    path: FilePath, failure: type[WordOrderError] = InputError
) -> Iterator[BufferedIOBase]:
    """Open a plain or ``.gz`` file for reading."""
    try:
        with gzip.open(path) if Path(path).suffix == ".gz" else Path(path).open("rb") as stream:
            yield stream
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise failure(f"cannot be read ({cause})", path) from error


def display_name(path: FilePath) -> str:
    return "standard input" if path == STANDARD_STREAM else str(path)


def read_lines(path: FilePath) -> list[str]:
    """The lines of a text file, or of standard input for ``-``, however it was saved."""
    if path == STANDARD_STREAM:
        data = sys.stdin.buffer.read()
    else:
        with open_bytes(path) as stream:
            data = stream.read()
    # Take the first encoding that fits. By its looks alone, UTF-8 "£5" can pass for "Â£5".
    fits = charset_normalizer.from_bytes(
        data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    text = min(fits, key=lambda fit: ENCODINGS.index(fit.encoding), default=None)
    if text is None or "\0" in str(text):
        raise InputError("is not text in UTF-8, UTF-16 or Windows-1252", display_name(path))
    return [line.rstrip("\n") for line in StringIO(str(text), newline=None)]


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Yield a scratch path. The file or folder made there becomes `path` only on success."""
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".partial-{uuid.uuid4().hex[:8]}-{target.name}")
    try:
        yield scratch
        for file in scratch.iterdir() if scratch.is_dir() else [scratch]:
            with file.open("rb+") as stream:
                os.fsync(stream.fileno())
        if target.is_file():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    except OSError as error:
        # The user knows the target's name, not the scratch one.
        if error.filename is None or scratch.name in str(error.filename):
            error.filename = str(path)
        raise
    finally:
        shutil.rmtree(scratch) if scratch.is_dir() else scratch.unlink(missing_ok=True)


def write_lines(path: FilePath, lines: Iterable[str]) -> None:
    """Write UTF-8 lines to a plain or ``.gz`` file, all or nothing; ``-`` is standard output."""
    encoded = (f"{line}\n".encode() for line in lines)
    if path == STANDARD_STREAM:
        sys.stdout.buffer.writelines(encoded)
        sys.stdout.buffer.flush()
    elif Path(path).exists() and not Path(path).is_file():  # /dev/null or a pipe: never replace it
        with Path(path).open("wb") as stream:
            stream.writelines(encoded)
    else:
        with (
            replacing(path) as scratch,
            gzip.open(scratch, "wb") if scratch.suffix == ".gz" else scratch.open("wb") as file,
        ):
            file.writelines(encoded)


def file_digest(path: FilePath) -> str:
    with Path(path).open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def cache_folder() -> Path:
    """Where corpora, models and unpublished results are kept. All of it can be rebuilt."""
    return Path(os.environ.get("WORDORDER_CACHE") or platformdirs.user_cache_dir("wordorder"))


def cached_folder(
    name: str, build: Callable[[Path], object], intact: Callable[[Path], bool] = Path.exists
) -> Path:
    """The cache's folder `name`, filled by `build` unless it is there and `intact`."""
    folder = cache_folder() / name
    if not (folder.exists() and intact(folder)):
        with locked(name):
            if not (folder.exists() and intact(folder)):
                shutil.rmtree(folder, ignore_errors=True)
                with replacing(folder) as scratch:
                    scratch.mkdir()
                    build(scratch)
    return folder


@contextmanager
def locked(name: str) -> Iterator[None]:
    """Wait for any other process that is working on `name`."""
    from filelock import FileLock

    lock = cache_folder() / "locks" / f"{name}.lock"
    lock.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(lock):
        yield
