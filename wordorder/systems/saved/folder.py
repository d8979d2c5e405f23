"""The folder in which every kind of trained model is saved.

``model.json`` says what the model is and names its data file. The data file's name holds its
hash, and the manifest is written last, so an earlier model is whole until the new one is.
"""

import json
import os
import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wordorder.errors import InputError, ModelError
from wordorder.systems.kinds import KINDS
from wordorder.text.cache import locked
from wordorder.text.files import check_output, file_digest, real_path, replacing, write_lines

#: A folder has the oldest format that can hold its model, so that older releases open it too.
FIRST_FORMAT, ROUNDED_FORMAT = 1, 2
FORMAT = ROUNDED_FORMAT
MANIFEST = "model.json"
LOCKS = 1024  # which folders share, so that lock files do not pile up


@dataclass(frozen=True)
class Manifest:
    kind: str
    file: str
    settings: dict[str, Any]
    counts: dict[str, int]  # the vocabulary, in the model's order, with its training counts


def check_destination(folder: Path) -> None:
    """Refuse, before any training, a place where saving would destroy something else."""
    if folder.exists() and not folder.is_dir():
        raise InputError("is a file; a model is saved as a folder", folder)
    check_output(folder, is_folder=True)
    if (folder / MANIFEST).exists():
        check_output(folder / MANIFEST)
        try:
            read_manifest(folder)
        except ModelError as error:
            cause = f"will not be replaced, as {error.cause}; remove it or choose another folder"
            raise InputError(cause, folder / MANIFEST) from None


def save_model(
    folder: Path,
    kind: str,
    settings: dict[str, Any],
    counts: dict[str, int],
    suffix: str,
    write: Callable[[Path], None],
    version: int = FIRST_FORMAT,
) -> str:
    """Save a model whose data `write` puts, atomically, at the path that it is given, and return
    the data's digest."""
    manifest = {"format": version, **vars(Manifest(kind, "", settings, counts))}
    # Or two trainings could each remove the data that the other's manifest names.
    with locked(f"saving/{zlib.crc32(os.fsencode(real_path(folder))) % LOCKS}"):
        if folder.exists():
            return _save(folder, manifest, suffix, write)
        with replacing(folder) as scratch:
            scratch.mkdir()
            return _save(scratch, manifest, suffix, write)


def _save(
    folder: Path, manifest: dict[str, Any], suffix: str, write: Callable[[Path], None]
) -> str:
    earlier = read_manifest(folder).file if (folder / MANIFEST).exists() else None
    unnamed = folder / f".new{suffix}"
    write(unnamed)
    digest = file_digest(unnamed)
    name = f"{manifest['kind']}-{digest[:12]}{suffix}"
    unnamed.replace(folder / name)
    write_lines(
        folder / MANIFEST, [json.dumps(manifest | {"file": name}, ensure_ascii=False, indent=1)]
    )
    if earlier and earlier != name:
        (folder / earlier).unlink(missing_ok=True)
    return digest


def has_its_digest(file: Path, digest: str) -> bool:
    return file.stem.endswith(digest[:12])


def check_digest(file: Path) -> None:
    """For data whose damage would not show when it is read."""
    if not has_its_digest(file, file_digest(file)):
        raise ModelError("the weights are damaged: they do not have the hash in their name", file)


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise ModelError(f"is not a model folder: it has no {MANIFEST}", folder)
    try:
        fields = json.loads(path.read_bytes())
    except ValueError as error:
        raise ModelError("it is not valid JSON", path, getattr(error, "lineno", None)) from None
    with suppress(AttributeError, KeyError, TypeError):
        if (version := fields.pop("format")) > FORMAT:
            cause = f"it has format {version}, and this wordorder reads up to {FORMAT}: upgrade it"
            raise ModelError(cause, path)
        manifest = Manifest(**fields)
        counts, kind = manifest.counts.values(), KINDS.get(manifest.kind)
        if (
            re.fullmatch(r"\w[\w.-]*", manifest.file)
            and isinstance(manifest.kind, str)
            and isinstance(manifest.settings, dict)
            and all(type(count) is int and count >= 0 for count in counts)
            and (any(counts) or not (kind and kind.has_vocabulary))
        ):
            return manifest
    raise ModelError("it is not the manifest of a wordorder model", path)
