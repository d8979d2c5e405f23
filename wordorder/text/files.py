"""The one way files are read and saved."""

import bz2
import gzip
import hashlib
import lzma
import os
import re
import shutil
import sys
import uuid
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from io import BufferedIOBase, TextIOWrapper
from pathlib import Path
from typing import Any

from wordorder.errors import InputError, WordOrderError, warn

FilePath = str | os.PathLike[str]
STANDARD_STREAM = "-"
#: What ``--encoding`` says of the user's text files.
ENCODING: ContextVar[str | None] = ContextVar("encoding", default=None)
OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
#: What bytes that are not UTF-8 turn into, and what UTF-16 is full of.
NOT_UTF_8 = re.compile("[\udc80-\udcff\0]")
LINE = re.compile(r"(?!\Z)([^\r\n]*)(?:\r\n?|\n|\Z)")
BYTE_ORDER_MARK = "\ufeff"  # which `cat` leaves in mid-file
#: The shell opened these, perhaps onto the end of a file, so they are never replaced.
OPEN_ALREADY = re.compile(r"/dev/std(out|err)|/(dev|proc/\w+)/fd/\d+")
DESCRIBES_A_MODEL = re.compile(r"(model|config|tokenizer|vocab).*\.json|merges\.txt")
#: The scratch files and folders of this process, for when it has to end at once.
UNFINISHED: set[Path] = set()


def _opener(path: FilePath) -> Callable[..., Any]:
    opener: Callable[..., Any] = OPENERS.get(Path(path).suffix.lower(), open)
    return opener


@contextmanager
def open_bytes(
    path: FilePath, failure: type[WordOrderError] = InputError
) -> Iterator[BufferedIOBase]:
    """Open a plain or compressed file for reading; ``-`` is standard input."""
    try:
        is_input = path == STANDARD_STREAM
        with nullcontext(sys.stdin.buffer) if is_input else _opener(path)(path, "rb") as stream:
            yield stream  # type: ignore[misc]
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or error
        raise failure(f"cannot be read ({cause})", display_name(path)) from error


def display_name(path: FilePath) -> str:
    return "standard input" if path == STANDARD_STREAM else str(path)


def read_lines(path: FilePath) -> list[str]:
    """The lines of a user's text file, however it was saved."""
    from bs4 import UnicodeDammit

    with open_bytes(path) as stream:
        if not (data := stream.read()):
            return []
    tried = [named] if (named := ENCODING.get()) else ["utf-8", "windows-1252"]
    found = UnicodeDammit(data, user_encodings=tried)  # a byte-order mark comes before these
    text, used = found.unicode_markup or "", str(found.original_encoding)
    is_unicode = used.startswith("utf")
    if found.contains_replacement_characters or not (is_unicode or used in tried) or "\0" in text:
        cause = f"is not text in {named or 'UTF-8, UTF-16 or Windows-1252'}"
        raise InputError(f"{cause}; name its encoding with --encoding", display_name(path))
    if not (is_unicode or named):
        lines = enumerate(data.splitlines(), 1)
        first = next(
            n for n, line in lines if NOT_UTF_8.search(line.decode(errors="surrogateescape"))
        )
        warn(
            f"{display_name(path)}, line {first}: this is not UTF-8, so the file was read as "
            "Windows-1252; if that is wrong, name its encoding with --encoding"
        )
    del data, found  # each holds a copy of what may be a large file
    return split_lines(text.replace(BYTE_ORDER_MARK, ""))


def own_lines(path: Path) -> list[str]:
    """The lines of a file that we wrote."""
    return split_lines(path.read_bytes().decode())


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, only where an editor would."""
    return [line[1] for line in LINE.finditer(text)]


def stream_lines(path: FilePath) -> Iterator[str]:
    """The lines of a file that may be too large for memory, and so must be UTF-8 unless named."""
    encoding = ENCODING.get() or "UTF-8"
    cause = f"is not {encoding} text; name its encoding with --encoding"
    with open_bytes(path) as stream, TextIOWrapper(stream, encoding, "surrogateescape") as text:  # type: ignore[type-var]
        try:
            for number, line in enumerate(text, 1):
                if NOT_UTF_8.search(line):
                    raise InputError(cause, display_name(path), number)
                yield line.rstrip("\n").replace(BYTE_ORDER_MARK, "")
        except UnicodeError:
            raise InputError(cause, display_name(path)) from None


def real_path(path: FilePath) -> Path:
    if (real := Path(os.path.realpath(path))).is_symlink():
        raise InputError("is a symbolic link that leads back to itself", path)
    return real


def files_under(folder: FilePath) -> list[Path]:
    """The files at any depth, through links too, sorted, and without hidden ones."""
    if not Path(folder).is_dir():
        raise InputError("there is no such folder", folder)
    found: dict[Path, Path] = {}  # by where each really is, so that links repeat nothing

    def visit(parent: Path) -> None:
        for path in sorted(parent.iterdir()) if os.access(parent, os.R_OK) else ():
            is_shown = path.exists() and not path.name.startswith(".")
            if is_shown and found.setdefault(path.resolve(), path) is path and path.is_dir():
                visit(path)

    found[Path(folder).resolve()] = Path(folder)
    visit(Path(folder))
    return sorted(filter(Path.is_file, found.values()))


def check_output(path: FilePath, inputs: Iterable[FilePath] = (), is_folder: bool = False) -> None:
    """Refuse, before any work, a place where a result could not be saved or would replace one
    of the files or folders that it is made from."""
    if path == STANDARD_STREAM or _is_stream(path):
        return
    real = real_path(path)
    nearest = next(place for place in (real, *real.parents) if place.exists())
    if nearest.is_dir() != (is_folder or nearest != real) or not _is_writable(nearest):
        raise InputError(f"a {'folder' if is_folder else 'file'} cannot be written here", path)
    for source in filter(Path.exists, map(Path, inputs)) if real.is_file() else ():
        if real.samefile(source) or (real.parent.samefile(source) and _is_a_models(real)):
            raise InputError(f"this would replace the input {source}", path)


def _is_a_models(file: Path) -> bool:
    return file.suffix in (".arpa", ".safetensors") or bool(DESCRIBES_A_MODEL.fullmatch(file.name))


def _is_stream(path: FilePath) -> bool:
    is_device = Path(path).exists() and not (Path(path).is_file() or Path(path).is_dir())
    return is_device or bool(OPEN_ALREADY.fullmatch(str(path)))


def _is_writable(path: Path) -> bool:
    """The superuser may write anywhere, but should not by accident."""
    return os.access(path, os.W_OK) and (path.is_dir() or bool(path.stat().st_mode & 0o222))


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Yield a scratch path. The file or folder made there becomes `path` only on success."""
    if (target := real_path(path)).is_file() and not _is_writable(target):
        raise InputError("is write-protected", path)
    target.parent.mkdir(parents=True, exist_ok=True)
    UNFINISHED.add(scratch := target.with_name(f".partial-{uuid.uuid4().hex[:8]}-{target.name}"))
    try:
        yield scratch
        for file in filter(Path.is_file, scratch.rglob("*")) if scratch.is_dir() else [scratch]:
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
        discard(scratch)


def discard(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink(missing_ok=True)
    UNFINISHED.discard(path)


def write_lines(path: FilePath, lines: Iterable[str]) -> None:
    write_bytes(path, (f"{line}\n".encode() for line in lines))


def write_bytes(path: FilePath, encoded: Iterable[bytes]) -> None:
    """Write a plain or compressed file, all or nothing; ``-`` is standard output."""
    if path == STANDARD_STREAM:
        sys.stdout.buffer.writelines(encoded)
        sys.stdout.buffer.flush()
    elif _is_stream(path):
        with Path(path).open("ab") as stream:
            stream.writelines(encoded)
    else:
        with replacing(path) as scratch, _opener(scratch)(scratch, "wb") as file:
            file.writelines(encoded)


def file_digest(path: FilePath) -> str:
    with Path(path).open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
