import shutil
import subprocess
import sys
from importlib import import_module
from types import SimpleNamespace

import nbformat
import pytest
from conftest import ROOT
from IPython.core.inputtransformer2 import TransformerManager


@pytest.fixture
def book(monkeypatch):
    monkeypatch.delenv("GITHUB_REPOSITORY", raising=False)
    monkeypatch.syspath_prepend(ROOT / "book")
    return import_module


@pytest.fixture
def remote(monkeypatch):
    def set_to(url):
        for name, value in {"COUNT": "1", "KEY_0": "remote.origin.url", "VALUE_0": url}.items():
            monkeypatch.setenv(f"GIT_CONFIG_{name}", value)

    return set_to


@pytest.mark.parametrize(
    "url",
    [
        "https://github.com/o/r",
        "https://github.com/o/r.git/",
        "https://user:token@github.com/o/r.git",
        "git@github.com:o/r.git",
        "ssh://git@github.com/o/r.git",
        "ssh://git@github.com:22/o/r.git",
    ],
)
def test_the_address_is_the_remotes_without_its_secrets(book, remote, url):
    remote(url)
    assert book("launch").address() == "https://github.com/o/r"


@pytest.mark.parametrize(
    ("url", "why"), [("", "no git remote"), ("/a/b", "not on GitHub"), ("a.test:o/r", "not on")]
)
def test_with_no_address_there_are_no_buttons_and_the_build_says_why(
    book, remote, capsys, url, why
):
    remote(url)
    book("launch").add_buttons(None, config := SimpleNamespace(html_theme_options={}))
    assert config.html_theme_options == {}
    assert why in capsys.readouterr().err


def test_every_notebook_begins_with_the_install_cell_and_a_measured_time(book):
    for path in (ROOT / "notebooks").glob("*.ipynb"):
        first = next(c for c in nbformat.read(path, 4).cells if c.cell_type == "code")
        assert first.source == book("install_cells").install_cell(path)
        assert "minute" in first.source


@pytest.mark.parametrize("present", [True, False])
def test_the_published_cell_installs_only_what_is_missing(
    book, remote, tmp_path, monkeypatch, present
):
    for folder in ("book", "notebooks", "results/benchmarks"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    remote("git@github.com:o/r.git")
    subprocess.run(
        [sys.executable, tmp_path / "book/install_cells.py", "--with-address"], check=True
    )
    cell = nbformat.read(tmp_path / "notebooks/table1.ipynb", 4).cells[1].source

    if not present:  # as when there is only a clone's folder of that name
        monkeypatch.setattr("importlib.util.find_spec", lambda _: SimpleNamespace(origin=None))
    calls = []
    shell = SimpleNamespace(run_line_magic=lambda *call: calls.append(" ".join(call)))
    exec(TransformerManager().transform_cell(cell), names := {"get_ipython": lambda: shell})
    install = 'pip install -q "wordorder[notebooks] @ git+https://github.com/o/r"'
    assert [call.format(**names) for call in calls] == ([] if present else [install])
