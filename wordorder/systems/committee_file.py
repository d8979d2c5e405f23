"""A committee of the book's models. Its file names them, and holds none of their weights."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from wordorder.errors import ModelError
from wordorder.systems.loader import PRETRAINED, load_model
from wordorder.systems.named import folder_of, named_models
from wordorder.systems.orderers.beam import BeamOrderer
from wordorder.systems.orderers.committee import Committee, Member
from wordorder.systems.saved.folder import Manifest, check_digest, read_manifest, save_model
from wordorder.text.cache import cache_folder
from wordorder.text.files import write_lines

KIND = "committee"


class Entry(NamedTuple):
    model: str  # the key of its recipe, or an address on the Hub
    file: str  # with a key: the weights that the committee was tuned for
    weight: float
    share: float
    guidance: float = 0


def save(folder: Path, entries: Sequence[Entry], moves: int) -> None:
    text = json.dumps({"members": [entry._asdict() for entry in entries], "moves": moves}, indent=1)
    save_model(folder, KIND, {}, {}, ".json", lambda path: write_lines(path, [text]))


def load(file: Path, manifest: Manifest, device: object) -> Committee:
    check_digest(file)
    try:
        saved = json.loads(file.read_bytes())
        entries, moves = [Entry(**entry) for entry in saved["members"]], int(saved["moves"])
        weights = (weight for e in entries for weight in (e.weight, e.guidance))
        is_sound = all(0 <= w < math.inf for w in weights) and all(
            0 <= e.share <= 1 for e in entries
        )
        if not (is_sound and any(entry.share for entry in entries) and moves >= 0):
            raise ValueError
    except (ValueError, KeyError, TypeError):
        raise ModelError("this is not the file of a committee", file) from None
    members = [Member(_open(entry, file, str(device)), *entry[2:]) for entry in entries]
    return Committee(members, moves)


def _open(entry: Entry, file: Path, device: str) -> Any:
    if (model := str(entry.model)).startswith(PRETRAINED):
        try:
            return load_model(model, device)
        except ModelError as error:
            cause = f"it needs its member {error}; `-m english` needs no download"
            raise ModelError(cause, file.parent) from None
    names = (n for n, m in named_models().items() if (m.key, m.file) == (model, entry.file))
    folder = folder_of(name) if (name := next(names, None)) else cache_folder() / "models" / model
    found = read_manifest(folder) if folder.is_dir() else None
    if not found or found.file != entry.file or found.kind == KIND:
        raise ModelError(f"it needs the model {model}, with the weights {entry.file}", file.parent)
    if not isinstance(orderer := load_model(folder, device), BeamOrderer):
        raise ModelError(f"its member {model} gives sentences no probability", file.parent)
    return orderer
