import ast
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from conftest import ROOT, assert_refused, python_cells, record_of

import wordorder
from wordorder import experiments
from wordorder.experiments.book.notebooks import as_executed
from wordorder.experiments.report.conclusions import UNSUPPORTED
from wordorder.experiments.runs.scores import read_scores
from wordorder.experiments.schmaltz.table1 import TABLE_1
from wordorder.experiments.schmaltz.table2 import TABLE_2
from wordorder.experiments.schmaltz.table3 import TABLE_3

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
        if isinstance(node, ast.ImportFrom) and node.module.startswith("wordorder.experiments."):
            *_, package, module = node.module.split(".")
            is_a_chapters = (path.parent / f"{module}.ipynb").exists()
            assert package not in ("runs", "book")
            assert package == "report" or module == path.stem or not is_a_chapters

    executed = nbformat.read(ROOT / "book" / "executed" / path.name, 4)
    cells = [cell for cell in executed.cells if "injected-parameters" not in cell.metadata.tags]
    assert [cell.source for cell in cells] == [as_executed(c.source) for c in source.cells]
    has_profile = any(cell.source.startswith("profile =") for cell in code)
    assert executed.metadata.papermill.parameters == ({"profile": "open"} if has_profile else {})
    assert not any(o.get("name") == "stderr" for cell in cells for o in cell.get("outputs", []))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebooks_links_lead_to_files_from_where_it_lies(path):
    for copy in (path, ROOT / "book/executed" / path.name):
        text = " ".join(c.source for c in nbformat.read(copy, 4).cells if c.cell_type == "markdown")
        links = re.findall(r"\]\((?!https:|#)([^)#]+)", text)
        assert [link for link in links if not (copy.parent / link).is_file()] == []


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_a_chapter_opens_with_its_answer_and_the_results_bear_its_words_out(path):
    cells = nbformat.read(ROOT / "book/executed" / path.name, 4).cells
    assert "?" in cells[0].source
    # These two are instructions, and answer with no figure.
    if path.stem not in ("own_system", "treebank"):
        assert "shows:answer" in next(cell for cell in cells if cell.get("outputs")).metadata.tags
    assert any(cell.source.startswith("## What follows") for cell in cells)
    concluding = [cell for cell in cells if "conclude(" in cell.source]
    prose = " ".join(output.data["text/markdown"] for cell in concluding for output in cell.outputs)
    assert UNSUPPORTED not in prose
    # Each figure must come from the run, and so cannot stand in the cell's code.
    assert (figures := set(re.findall(r"\d+\.\d+|\d+%|\d+,\d+", prose)))
    assert not figures & set(re.findall(r"\d[\d.,]*\d%?", " ".join(map(_texts, concluding))))


def _shown(page):
    cells = nbformat.read(ROOT / f"book/executed/{page}.ipynb", 4).cells
    outputs = (output for cell in cells for output in cell.get("outputs", []))
    return "\n".join(output.get("data", {}).get("text/markdown", "") for output in outputs)


def test_each_verdict_links_to_a_line_with_its_claim_data_number_and_word():
    row = r'href="(\w+)\.ipynb#(\w+)">(.*?)</a>.*?<small>(.*?)</small>.*?\|.*?\|(.*?)\| (<b.*?</b>)'
    rows = re.findall(row, _shown("claims"))
    assert len(rows) == len((ROOT / "results/open/claims.csv").read_text().splitlines()) - 1
    for chapter, name, *parts in rows:
        line = re.search(f'id="{name}">.*?</li>', _shown(chapter))[0]
        assert [part for part in parts if part.strip() not in line] == []


def _texts(cell):
    """The string literals, without the formats of their fields."""
    tree = ast.parse(cell.source)
    formats = {
        id(n)
        for f in ast.walk(tree)
        if getattr(f, "format_spec", None)
        for n in ast.walk(f.format_spec)
    }
    literals = (n for n in ast.walk(tree) if isinstance(n, ast.Constant) and id(n) not in formats)
    return " ".join(n.value for n in literals if isinstance(n.value, str))


def test_the_reference_has_every_public_name():
    page = (ROOT / "book/python.md").read_text()
    assert [name for name in wordorder.__all__ if not re.search(rf":: {name}\b", page)] == []
    public = {name: getattr(experiments, name) for name in experiments.__all__}
    # A dataclass with no docstring is given its signature as one.
    docs = {name: thing.__doc__ or f"{name}(" for name, thing in public.items() if callable(thing)}
    assert [name for name, doc in docs.items() if doc.startswith(f"{name}(")] == []


def test_quick_runs_every_notebook_and_gives_the_books_figures(clone, own_results, cli):
    before, outcome = record_of(clone), cli("run")
    assert outcome.status == 0, outcome.err
    executed = list(map(Path, outcome.out.splitlines()))
    assert sorted(path.name for path in executed) == [path.name for path in NOTEBOOKS]
    assert not (clone / "book").exists()
    assert record_of(clone) == before
    assert not any("came out otherwise" in path.read_text() for path in executed)
    assert not any(UNSUPPORTED in path.read_text() for path in executed)
    assert "and checked" in (clone / "_build/quick/book/executed/table2.ipynb").read_text()

    ours, books = own_results / "quick", clone / "results/open"
    assert (ours / "claims.csv").read_bytes() == (books / "claims.csv").read_bytes()
    # Under quick, the page on a system of your own draws these on a smaller sample. Its rows from
    # files are never published.
    smaller = "schmaltz-1-sample", "figure-1a-sample", "own-files"
    scores = [
        {score for score in read_scores(folder / "scores.csv") if score.table not in smaller}
        for folder in (ours, books)
    ]
    assert scores[0] == scores[1]


@pytest.mark.parametrize(
    ("page", "rows"), [("table1", TABLE_1), ("table2", TABLE_2), ("table3", TABLE_3)]
)
def test_a_notebook_spells_out_the_papers_rows(page, rows):
    (cell,) = (cell for cell in python_cells(page) if cell.source.startswith("rows ="))
    written = ast.unparse(ast.parse(cell.source).body[0].value)
    assert eval(written, {name: getattr(experiments, name) for name in experiments.__all__}) == rows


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


def test_bad_input_in_a_notebook_is_one_line(tmp_path):
    code = "import wordorder; wordorder.bleu(['a'], [])"
    command = [sys.executable, "-m", "IPython", f"--ipython-dir={tmp_path}", "-c", code]
    (line,) = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    assert "InputError: the output has 1 lines" in line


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
