import ast
import re
from pathlib import Path

import nbformat
import pytest
from conftest import ROOT, assert_refused

import wordorder
from wordorder import experiments

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
CHAPTERS = [path for path in NOTEBOOKS if path.stem not in ("lab", "your_sentence")]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_clean_and_published_as_it_stands(path):
    source = nbformat.read(path, 4)
    code = [cell for cell in source.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in code)
    for node in ast.walk(
        ast.parse("\n".join(cell.source for cell in code if cell.id != "install"))
    ):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("wordorder"):
            assert {alias.name for alias in node.names} <= set(experiments.__all__)

    executed = nbformat.read(ROOT / "book" / "executed" / path.name, 4)
    cells = [cell for cell in executed.cells if "injected-parameters" not in cell.metadata.tags]
    assert [cell.source for cell in cells] == [cell.source for cell in source.cells]
    has_profile = any(cell.source.startswith("profile =") for cell in code)
    assert executed.metadata.papermill.parameters == ({"profile": "open"} if has_profile else {})
    assert not any(o.get("name") == "stderr" for cell in cells for o in cell.get("outputs", []))


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_a_chapter_asks_a_question_and_ends_with_a_computed_answer(path):
    cells = nbformat.read(path, 4).cells
    assert "?" in cells[0].source
    assert cells[-2].source.startswith("## What we found")
    assert "shows:findings" in cells[-1].metadata.tags


def test_the_reference_has_every_public_name():
    page = (ROOT / "book/python.md").read_text()
    assert [name for name in wordorder.__all__ if not re.search(rf":: {name}\b", page)] == []
    public = {name: getattr(experiments, name) for name in experiments.__all__}
    assert [name for name, thing in public.items() if callable(thing) and not thing.__doc__] == []


def test_every_notebook_runs_at_the_quick_size(clone, cli):
    outcome = cli("run", "-p", "beams", "[1, 10]")
    assert outcome.status == 0, outcome.err
    assert sorted(Path(line).name for line in outcome.out.splitlines()) == [
        p.name for p in NOTEBOOKS
    ]
    assert not (clone / "book").exists()
    assert "a fixed sample of" in (clone / "_build/quick/book/executed/table2.ipynb").read_text()


def test_run_refuses_what_it_cannot_do(clone, cli):
    assert_refused(cli("run", "table2", "-p", "beam", "3"), "'beam'", "beams, corpus")
    assert_refused(cli("run", "table9"), "table9", "table1")
    assert_refused(cli("run", "--profile", "huge"), "quick, open, paper")


@pytest.mark.parametrize(
    ("code", "cause"), [("pass", "table-7 was not drawn"), ("1 / 0", "ZeroDiv")]
)
def test_a_failed_notebook_is_named_and_not_saved(clone, cli, code, cause):
    notebook = nbformat.read(NOTEBOOKS[0], 4)
    notebook.cells = [nbformat.v4.new_code_cell(code, metadata={"tags": ["shows:table-7"]})]
    nbformat.write(notebook, clone / "mine.ipynb")
    outcome = cli("run", "mine.ipynb")
    assert outcome.status == 1
    assert re.search(f"mine.ipynb: .*{cause}", outcome.err.splitlines()[-1])
    assert not (clone / "_build").exists()


def test_a_progress_bar_leaves_nothing_in_an_executed_notebook(clone, cli):
    code = """import time
from wordorder.text.progress import progress
with progress("Slow", 6, "steps") as bar:
    for _ in range(6):
        time.sleep(0.25)
        bar.update()
print("done")"""
    notebook = nbformat.read(NOTEBOOKS[0], 4)
    notebook.cells = [nbformat.v4.new_code_cell(code)]
    nbformat.write(notebook, clone / "mine.ipynb")
    executed = nbformat.read(cli("run", "mine.ipynb").out.strip(), 4)
    assert [output.text for output in executed.cells[-1].outputs] == ["done\n"]
