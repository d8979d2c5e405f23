"""A Sphinx extension by which formulas and the search work with no other site, and no server."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from npm_packages import LETTERS, MATHJAX, MINISEARCH, served_from

#: The search's own scripts are here too.
FOLDER = Path("_static", "search")
#: Sphinx would not mark the words searched for, as the theme makes every page look like its search.
HIGHLIGHT = 'addEventListener("DOMContentLoaded", () => SphinxHighlight.highlightSearchWords())'


def add_mathjax(app: Any) -> None:
    address, letters = (served_from(p, Path(app.outdir, "_static")) for p in (MATHJAX, LETTERS))
    app.config.mathjax_path = address.removeprefix("./") + MATHJAX.files[1]
    paths = {"mathjax-newcm": letters.replace("./", "[mathjax]/../").rstrip("/")}
    config = app.config.mathjax3_config = app.config.mathjax3_config or {}
    config["loader"] = {"paths": paths, "load": ["a11y/assistive-mml"]}
    # Screen readers get MathML. MathJax's own speech cannot start in a page opened as a file.
    settings = {"enrich": False, "assistiveMml": True}
    config.setdefault("options", {})["menuOptions"] = {"settings": settings}


def _passages(app: Any, page: str) -> Iterator[dict[str, str]]:
    """A section's own prose, each row of its tables, and each entry of the API. The `name` of a
    passage is the flag or function that it defines."""
    tree, url = app.env.get_doctree(page), app.builder.get_target_uri(page)
    title = app.env.titles[page].astext()
    for section in tree.findall(nodes.section):
        place = {"url": f"{url}#{section['ids'][0]}", "page": title, "heading": section[0].astext()}
        prose = []
        for child in section.children[1:]:
            if isinstance(child, nodes.table):
                for row in child.next_node(nodes.tbody).children:
                    text = " · ".join(cell.astext() for cell in row.children)
                    code = " ".join(name.astext() for name in row[0].findall(nodes.literal))
                    yield place | {"name": code, "text": text}
            elif child.tagname == "desc" and child[0]["ids"]:
                entry = {"url": f"{url}#{child[0]['ids'][0]}", "name": child[0]["fullname"]}
                yield place | entry | {"text": child.astext()}
            elif child.get("nb_element") == "cell_code":
                bundles = (n for n in child.findall(nodes.container) if n.get("mime_type"))
                prose += [n.astext() for n in bundles if n["mime_type"] == "text/plain"]
            elif not isinstance(child, nodes.section | nodes.raw):
                prose.append(child.astext())
        yield place | {"name": "", "text": " ".join(" ".join(prose).split())}


def write_index(app: Any, error: Exception | None) -> None:
    """As a script, since a page that is opened as a file may not fetch data."""
    if error or app.builder.format != "html":
        return
    passages = [each for page in sorted(app.env.found_docs) for each in _passages(app, page)]
    library = served_from(MINISEARCH, Path(app.outdir, FOLDER)) + MINISEARCH.files[1]
    content = json.dumps({"library": library, "passages": passages})
    Path(app.outdir, FOLDER, "passages.js").write_text(f"const BOOK = {content};", "utf-8")


def setup(app: Any) -> dict[str, bool]:
    app.add_js_file(None, body=HIGHLIGHT)
    app.connect("builder-inited", add_mathjax)
    app.connect("build-finished", write_index)
    return {"parallel_read_safe": True}
