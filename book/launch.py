"""The repository's address, and a Sphinx extension for the buttons that open a notebook there."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

#: Colab fetches a notebook alone, so it needs the copy whose install cell has the address.
COLAB_BRANCH = "colab"


def address() -> str | None:
    """From the publishing workflow, or else the git remote. It never holds a user or a token."""
    if name := os.environ.get("GITHUB_REPOSITORY"):
        return f"{os.environ['GITHUB_SERVER_URL']}/{name}"
    ask = ["git", "-C", str(Path(__file__).parent), "config", "remote.origin.url"]
    try:
        remote = subprocess.run(ask, capture_output=True, text=True, check=False).stdout.strip()
    except FileNotFoundError:
        return None
    if os.path.isabs(remote):  # noqa: PTH117
        return Path(remote).as_uri()
    if hosted := re.fullmatch(
        r"(?:\w+://)?(?:[^/]*@)?([\w.-]+)(?::\d+/|[:/])(.+?)(?:\.git)?/?", remote
    ):
        return f"https://{hosted[1]}/{hosted[2]}"
    return remote or None


def add_buttons(app: Any, config: Any) -> None:
    url = address()
    if not (url and re.fullmatch(r"https://github\.com/[^/]+/[^/]+", url)):
        why = "its git remote is not on GitHub" if url else "it has no git remote named origin"
        print(f"The book has no Binder or Colab buttons, as {why}.", file=sys.stderr)
        return
    config.html_theme_options.update(
        repository_url=url,
        repository_branch="main",
        use_repository_button=True,
        launch_buttons={
            "notebook_interface": "jupyterlab",
            "binderhub_url": "https://mybinder.org",
            "colab_url": "https://colab.research.google.com",
        },
    )


def open_the_source(app: Any, page: str, template: str, context: Any, doctree: Any) -> None:
    """The theme points at the executed copy, whose parameters are the published run's."""
    for group in context.get("header_buttons", []):
        for button in group["buttons"] if group.get("label") == "launch-buttons" else []:
            url = button["url"].replace("/book/executed/", "/notebooks/")
            button["url"] = url.replace("/blob/main/", f"/blob/{COLAB_BRANCH}/")


def drop_thebe(app: Any, page: str, template: str, context: Any, doctree: Any) -> None:
    """We launch nothing by Thebe, and Jupyter Book adds its script twice, which is an error."""
    scripts = context["script_files"]
    scripts[:] = [s for s in scripts if "thebe" not in f"{s.filename}{s.attributes}".lower()]


def setup(app: Any) -> dict[str, bool]:
    app.connect("config-inited", add_buttons, priority=100)
    app.connect("html-page-context", open_the_source, priority=900)
    app.connect("html-page-context", drop_thebe)
    return {"parallel_read_safe": True}
