"""Writes each notebook's first code cell, which says how long it takes and installs the package."""

import argparse
import json
from pathlib import Path

from launch import address

ROOT = Path(__file__).parents[1]
CELL = """\
# {profile}
# Alone on one core, it {time}.
# Where wordorder is missing, as on Colab, this cell installs it.
from importlib.util import find_spec

repository = {repository}  # its git URL, which the book's Colab button fills in
if not getattr(find_spec("wordorder"), "origin", None):
    repository = repository or input("The git URL of wordorder: ")
    %pip install -q "wordorder[notebooks] @ git+{{repository}}\""""
QUICK = "This notebook shows the published results and checks a few, under the profile `quick`."
NO_PROFILE = "This notebook needs no profile: it uses the default model."


def install_cell(notebook: Path, repository: str = "") -> str:
    costs = json.loads((ROOT / "results/benchmarks/notebooks.json").read_bytes())["costs"]
    seconds = next((c["seconds"] for c in costs if c["notebook"] == notebook.stem), None)
    if seconds is None:
        time = "has not been timed"
    elif seconds < 60:
        time = "takes under a minute"
    else:
        time = f"takes about {(minutes := round(seconds / 60))} minute{'s' * (minutes > 1)}"
    profile = QUICK if '"profile = ' in notebook.read_text("utf-8") else NO_PROFILE
    return CELL.format(profile=profile, time=time, repository=json.dumps(repository))


def write_into(notebook: Path, repository: str) -> None:
    content = json.loads(notebook.read_bytes())
    cells = content["cells"]
    if cells[1]["id"] != "install":
        cells.insert(1, {"cell_type": "code", "execution_count": None, "outputs": []})
        cells[1] |= {"id": "install", "metadata": {"tags": ["remove-cell"]}}
    cells[1]["source"] = install_cell(notebook, repository).splitlines(keepends=True)
    scratch = notebook.with_name(f".partial-{notebook.name}")
    text = json.dumps(content, indent=1, sort_keys=True, ensure_ascii=False)
    scratch.write_text(text + "\n", "utf-8")
    scratch.replace(notebook)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--with-address", action="store_true", help="for publishing, not for main")
    repository = address() if parser.parse_args().with_address else ""
    if repository is None:
        parser.error("there is no address: this clone has no git remote named origin")
    for folder in ("notebooks", "book/executed"):
        for notebook in sorted((ROOT / folder).glob("[!.]*.ipynb")):
            write_into(notebook, repository)
