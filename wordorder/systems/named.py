"""The book's models, by name. Some come with the package, and the rest are built on first use."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from wordorder.corpora.open_wsj import OPEN_WSJ
from wordorder.errors import ModelError
from wordorder.syntax.settings import SyntaxSettings
from wordorder.systems.kinds import KINDS
from wordorder.systems.record import models_folder
from wordorder.systems.saved.folder import check_digest, read_manifest
from wordorder.text.cache import cached_folder
from wordorder.text.files import FilePath
from wordorder.text.progress import announce, duration

INDEX, FORMAT = "index.json", 1
RESTORE = "restore it with `git checkout -- models`, or install wordorder again"


@dataclass(frozen=True)
class Named:
    """An entry of ``models/index.json``, which ``make publish`` writes."""

    kind: str
    task: str
    settings: dict[str, Any]
    extra_text: bool
    is_shipped: bool
    key: str  # of its recipe, and so of its results
    file: str  # the weights that gave them
    size: str
    seconds: float  # that training took
    row: str  # of the book
    bleu: float | None  # on the test split, for Words if it does both; word vectors have none
    downloads: Sequence[str] = ()  # from the Hugging Face Hub, on first use


def named_models() -> dict[str, Named]:
    path = models_folder() / INDEX
    try:
        index = json.loads(path.read_bytes())
        if index["format"] > FORMAT:
            raise ModelError("this list of models is from a newer wordorder: upgrade it", path)
        return {name: Named(**entry) for name, entry in index["models"].items()}
    except FileNotFoundError:
        return {}
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ModelError(f"this list of models is damaged; {RESTORE}", path) from None


def listing(models: Mapping[str, Named], form: str = "simple") -> str:
    from tabulate import tabulate

    def row(name: str, named: Named) -> list[str]:
        task = {"words": "words", "bnps": "marked phrases", "both": "either"}[named.task]
        needs = ["PyTorch"] * KINDS[named.kind].is_network
        if fetched := " and ".join(each.partition("/")[2] for each in named.downloads):
            needs += [f"downloading {fetched} once"]
        needs += [f"building once, in {duration(named.seconds)}"] * (not named.is_shipped)
        return [name, task, named.row, f"{named.bleu:.1f}", named.size, ", ".join(needs)]

    rows = [row(name, named) for name, named in models.items() if named.kind in KINDS]
    vectors = [f"{name} ({named.row})" for name, named in models.items() if named.kind not in KINDS]
    more = f"\n\nWord vectors, for `evaluate` and `load_vectors`: {', '.join(vectors)}."
    both = '\n\nThe BLEU of a model that orders "either" is for words.'
    more = both * any(named.task == "both" for named in models.values()) + more * bool(vectors)
    headings = ["Name", "Orders", "Row of the book", "Test BLEU", "Size", "Needs"]
    return tabulate(rows, headings, form, disable_numparse=True) + more


def path_of(model: FilePath) -> Path:
    """The path itself if it exists, and else the folder of the book's model of that name."""
    is_name = isinstance(model, str) and not Path(model).exists() and model in named_models()
    return folder_of(str(model)) if is_name else Path(model)


def folder_of(name: str) -> Path:
    if (named := named_models()[name]).is_shipped:
        return shipped_folder(name)
    return cached_folder(f"models/{named.key}", partial(_build, name, named), _is_whole)


def shipped_folder(name: str) -> Path:
    folder = models_folder() / name
    if not _is_whole(folder, named_models()[name].file):
        raise ModelError(f"the model {name} is missing or damaged; {RESTORE}", folder)
    return folder


def _is_whole(folder: Path, file: str = "") -> bool:
    try:
        manifest = read_manifest(folder)
        check_digest(folder / manifest.file)
    except (ModelError, OSError):
        return False
    return file in ("", manifest.file)


def _build(name: str, named: Named, folder: Path) -> None:
    from wordorder.corpora.extra_text import ExtraText
    from wordorder.syntax.parsing import Parsing
    from wordorder.systems.saved import ngram, syntax

    announce(f"Building the model {name}, once", named.seconds)
    if named.kind == "ngram":
        ngram.train(OPEN_WSJ.training_text(named.task), folder, **named.settings)
    else:
        extra = ExtraText(OPEN_WSJ).tokens("words") if named.extra_text else []
        trees = Parsing(OPEN_WSJ).training_trees(named.task)
        syntax.train(trees, folder, SyntaxSettings(**named.settings), extra, valid=[])
