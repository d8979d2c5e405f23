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
from wordorder.systems.loader import NO_SUCH_MODEL, PRETRAINED, default_folder, load_model, reranked
from wordorder.systems.named import path_of
from wordorder.systems.orderers.own import OWN
from wordorder.systems.orderers.protocol import Orderer
from wordorder.systems.saved.folder import MANIFEST, read_manifest
from wordorder.text.cache import cached_folder
from wordorder.text.files import file_digest, files_under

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

    @property
    def names(self) -> list[str]:
        return [*self.models, *filter(None, [self.rerank])]

    @property
    def digest(self) -> str:
        """Of the models' content. What a user's own code does can change unseen, so that is never
        taken to be the same."""

        def content(name: str) -> object:
            if path := _path_here(name):
                return path.resolve().name, list(map(file_digest, _files_of(name, path)))
            return uuid.uuid4() if name.startswith(OWN) else name

        contents = list(map(content, self.names)), bool(self.rerank), self.weight
        return hashlib.sha256(repr(contents).encode()).hexdigest()[:32]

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
        for number, name in enumerate(self.choice.names):
            if path := _path_here(name):
                there = Path(str(number), path.resolve().name)
                self.renamed[name] = PRETRAINED * name.startswith(PRETRAINED), str(there)
                for file in _files_of(name, path):
                    self.files[str(there / file.relative_to(path))] = file.read_bytes()
        self.digest = self.choice.digest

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


def _path_here(name: str) -> Path | None:
    if name.startswith(PRETRAINED):
        return path if (path := Path(name.removeprefix(PRETRAINED))).is_dir() else None
    return None if name.startswith(OWN) else path_of(name)


def _files_of(name: str, path: Path) -> Sequence[Path]:
    if name.startswith(PRETRAINED):
        return files_under(path)
    files = [path / MANIFEST, path / read_manifest(path).file] if path.is_dir() else [path]
    if not files[-1].is_file():
        raise ModelError(NO_SUCH_MODEL, files[-1])
    return files
