"""A Sphinx extension for the landing page's playground, which runs a model in the browser."""

import json
import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from npm_packages import RUNTIME, TOKENIZERS, served_from
from sphinx.util.docutils import SphinxDirective

from wordorder.systems.named import path_of
from wordorder.systems.saved.folder import read_manifest
from wordorder.text.cache import cached_folder
from wordorder.text.files import file_digest

HERE = Path(__file__).parent
#: The code that decides the exported graph.
EXPORTER = HERE / "playground_network.py"


def write_files(model: str, folder: Path) -> None:
    """Add to the playground's scripts in `folder` all that they load."""
    from playground_network import export

    weights = path_of(model) / read_manifest(path_of(model)).file
    name = f"playground/{weights.stem}-{file_digest(EXPORTER)[:12]}"
    exported = cached_folder(name, lambda empty: export(weights, empty))
    # Under the model's own name, so that no browser mixes the files of two models.
    shutil.copytree(exported, folder / weights.stem, dirs_exist_ok=True)
    runtime, tokenizers = (served_from(package, folder) for package in (RUNTIME, TOKENIZERS))
    files = {
        "runtime": runtime + RUNTIME.files[1],
        "wasm": runtime + RUNTIME.files[2],
        "tokenizers": tokenizers + TOKENIZERS.files[1],
        "network": f"./{weights.stem}/network.onnx",
        "reader": f"./{weights.stem}/reader.json",
    }
    here = (folder / address for address in files.values() if address.startswith("./"))
    size = sum(path.stat().st_size for path in here)
    (folder / "files.json").write_text(json.dumps(files | {"bytes": size}))


def markup(static: str) -> str:
    """`static` is the address of the site's ``_static`` folder."""
    return (HERE / "playground.html").read_text("utf-8").replace("{static}", static)


class Playground(SphinxDirective):
    def run(self) -> list[Any]:
        html = markup("../" * self.env.docname.count("/") + "_static")
        return [nodes.raw("", html, format="html")]


def add_files(app: Any, error: Exception | None) -> None:
    if not error and app.builder.format == "html":
        write_files("english", Path(app.outdir, "_static", "playground"))


def setup(app: Any) -> dict[str, bool]:
    app.add_directive("playground", Playground)
    app.connect("build-finished", add_files)
    return {"parallel_read_safe": True}
