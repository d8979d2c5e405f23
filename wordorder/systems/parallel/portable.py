"""A model by name, and the same with its files, so that another machine can open it."""

import hashlib
import threading
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from wordorder.errors import InputError, ModelError
from wordorder.systems.loader import PRETRAINED, default_folder, load_model, reranked
from wordorder.systems.orderers.own import OWN
from wordorder.systems.orderers.protocol import Orderer
from wordorder.systems.saved.folder import MANIFEST, read_manifest
from wordorder.text.files import cached_folder, files_under

#: A model uses all of a worker's threads, so its tasks take turns.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Choice:
    """The arguments of `load_model` and `reranked`. With no `models`, it is the default one."""

    models: tuple[str, ...] = ()
    rerank: str | None = None
    weight: float | None = None
    device: str | None = None

    def __post_init__(self) -> None:
        if self.weight is not None and not self.rerank:
            raise InputError("--rerank-weight needs a model to --rerank with")

    def load(self) -> Orderer:
        models: Any = list(self.models) or None
        if self.rerank:
            return reranked(models, self.rerank, self.weight, self.device)
        return load_model(models, self.device)


class Parcel:
    """A model with its files, and what to do with it. A Hub name or ``py:`` travels as a name."""

    def __init__(self, choice: Choice, use: Callable[[Orderer, Any], Any]) -> None:
        self.choice = replace(choice, models=choice.models or (str(default_folder()),))
        self.use, self.files, self.renamed = use, dict[str, bytes](), dict[str, tuple[str, str]]()
        names = [*self.choice.models, *filter(None, [choice.rerank])]
        for number, name in enumerate(names):
            path = Path(name.removeprefix(PRETRAINED))
            if name.startswith(OWN) or (name.startswith(PRETRAINED) and not path.is_dir()):
                continue
            there = Path(str(number), path.resolve().name)
            self.renamed[name] = PRETRAINED * name.startswith(PRETRAINED), str(there)
            for file in _files_of(name, path):
                self.files[str(there / file.relative_to(path))] = file.read_bytes()
        # What a user's own code does can change unseen, so it is never taken to be the same.
        by_name = [uuid.uuid4() if n.startswith(OWN) else self.renamed.get(n, n) for n in names]
        digest = hashlib.sha256(repr((by_name, bool(choice.rerank), choice.weight)).encode())
        for content in self.files.values():
            digest.update(content)
        self.digest = digest.hexdigest()[:32]

    def __call__(self, value: Any) -> Any:
        with _ONE_AT_A_TIME:
            return self.use(self._orderer, value)

    @cached_property
    def _orderer(self) -> Orderer:
        folder = cached_folder(f"models/received-{self.digest}", self._unpack)

        def here(name: str) -> str:
            prefix, there = self.renamed.get(name, (name, ""))
            return prefix + (there and str(folder / there))

        models, rerank = self.choice.models, self.choice.rerank
        moved = replace(
            self.choice, models=tuple(map(here, models)), rerank=rerank and here(rerank)
        )
        orderer = moved.load()
        self.files.clear()
        return orderer

    def _unpack(self, folder: Path) -> None:
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)


def _files_of(name: str, path: Path) -> Sequence[Path]:
    if name.startswith(PRETRAINED):
        return files_under(path)
    files = [path / MANIFEST, path / read_manifest(path).file] if path.is_dir() else [path]
    if not files[-1].is_file():
        raise ModelError("there is no such model file or folder", files[-1])
    return files
