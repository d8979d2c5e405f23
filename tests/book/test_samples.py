"""Every command and code sample of the README and the book, run as printed but at toy size."""

import gzip
import re
import shlex
import shutil
import socket
import subprocess
import sys

import nbformat
import psutil
import pytest
from conftest import ROOT, python_cells, toy_sentences
from tiny_transformers import save

from wordorder.corpora.tagged import Fold
from wordorder.systems import word_vectors

SHORTER = {
    "embed pointer text.txt.gz": "embed pointer text.txt.gz --dimension 4 --size 4 --epochs 1",
    "run table1 figure1 --profile open": "run figure1",
    "--min-probability 0.1": "--min-probability 0.1 --beam 1",
    "-m bart --beam 8": "-m bart --beam 1",
    "-m bart --beam 40": "-m bart --beam 1",
    "-p beam 4": "-p beam 1",
    "--nproc-per-node 4 -m wordorder train lstm": "--local-addr 127.0.0.1 --nproc-per-node 2 "
    "-m wordorder train lstm --epochs 1",
}


def samples(page):
    text = page.read_text("utf-8")
    if page.suffix == ".ipynb":
        cells = nbformat.reads(text, 4).cells
        text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


PAGES = [ROOT / "README.md", *ROOT.glob("book/*.md"), *ROOT.glob("notebooks/*.ipynb")]


@pytest.fixture
def stand_ins(clone, tiny_encoder, monkeypatch):
    """Writes the files that a reader would bring, and returns what replaces each download."""
    text = "\n".join(toy_sentences(200))
    for name in ("sentences.txt", "shuffled.txt", "text.txt", "text.txt.gz"):
        (clone / name).write_bytes(gzip.compress(text.encode()) if ".gz" in name else text.encode())
    (cell,) = (cell for cell in python_cells("own_system") if "class Endings" in cell.source)
    (clone / "mine.py").write_text(cell.source)
    few = [[("the", "DT"), ("dog", "NN")]] * 9
    monkeypatch.setattr(word_vectors, "tagging_folds", lambda _: [Fold(few, few, few)])
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo0" if sys.platform == "darwin" else "lo")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    return SHORTER | {
        "dask scheduler": f"dask scheduler --port {port}",
        ":8786": f":{port}",
        "hf:openai-community/gpt2": f"hf:{save('gpt2', clone / 'gpt2')}",
        "train bert": f"train bert --base {tiny_encoder}",
    }


@pytest.fixture
def background():
    """What a sample starts may listen on this machine's own address alone."""
    yield (started := [])
    processes = [each for process in started for each in (process, *process.children(True))]
    open_to = {c.laddr.ip for p in processes for c in p.net_connections() if c.status == "LISTEN"}
    for process in processes:
        process.kill()
    psutil.wait_procs(processes)
    assert open_to <= {"127.0.0.1"}


def shorten_the_splits(clone):
    for file in [*clone.glob("data/[vt][ae]*"), *clone.glob("out/*")]:
        file.write_text("".join(file.read_text("utf-8").splitlines(True)[:5]), "utf-8")
    if (clone / "data").exists():
        shutil.copy(clone / "data/valid.words.mapped", clone / "theirs.txt")
        shutil.copy(clone / "data/valid.words.shuffled", clone / "ours.txt")


def run_line(line, cli, stand_ins, background):
    """Returns what it prints."""
    for printed, toy in stand_ins.items():
        line = line.replace(printed, toy)
    words = shlex.split(line.replace(".venv/bin/", ""), comments=True)
    if words[0] == "make":
        return subprocess.run(["make", "-nC", ROOT, *words[1:]], check=True, capture_output=True)
    if words[0] == "pip":
        extra = re.fullmatch(r"\.\[(\w+)\]", words[2])[1]
        assert f"\n{extra} = [" in (ROOT / "pyproject.toml").read_text()
        return ""
    if words[-1] == "&":
        return background.append(psutil.Popen([sys.executable, "-m", *words[:-1]]))
    if words[0] == "torchrun":
        command = [sys.executable, "-m", "torch.distributed.run", *words[1:]]
        return subprocess.run(command, check=True, timeout=600)
    arguments = words[words.index("wordorder") + 1 :]
    outcome = cli(*arguments, stdin=words[1] if words[0] == "echo" else "")
    assert outcome.status == 0, f"{line}\n{outcome.err}"
    return outcome.out


@pytest.mark.parametrize("page", sorted(filter(samples, PAGES)), ids=lambda page: page.name)
def test_a_pages_samples_run(page, clone, own_results, cli, stand_ins, background):
    for kind, code in samples(page):
        if kind == "python" and "SLURM" in code:
            compile(code, page.name, "exec")
        elif kind == "python":
            exec(code, {})
        elif kind == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", code, re.MULTILINE):
                assert run_line(command, cli, stand_ins, background).endswith(shown)
        else:
            assert kind == "sh"
            for line in code.splitlines():
                run_line(line, cli, stand_ins, background)
                shorten_the_splits(clone)
