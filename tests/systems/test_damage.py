"""Whatever is damaged is built again or refused. It never gives a wrong score."""

import json
import os
import shutil
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from conftest import ROOT, toy_sentences, train_quietly
from toy_trees import as_conll, toy_trees

import wordorder
from wordorder.experiments import Data, Experiment, NGram, System, ZGen

pytestmark = pytest.mark.filterwarnings("ignore::wordorder.WordOrderWarning")
STORED = ROOT / "tests/stored"


def garbled(content):
    """Each digit becomes another, so that text still parses, and other bytes lose a bit."""
    swapped = content[len(content) // 2 :].translate(bytes.maketrans(b"12345\0", b"23451\1"))
    return content[: len(content) // 2] + swapped


DAMAGES = [lambda c: c[: len(c) // 2], lambda c: bytes(len(c)), garbled]


def test_each_file_of_the_cache_in_turn(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDORDER_CACHE", str(cache := tmp_path / "cache"))
    (corpus := tmp_path / "corpus").mkdir()
    (corpus / "trees.conllu").write_text(as_conll(toy_trees(30)))

    def scores():
        experiment = Experiment("tiny", data=Data(str(corpus)))
        ngram = experiment.model(NGram(2), "words")
        decoded = (experiment.decoding(System(m, 2), "words", "test") for m in (NGram(2), ZGen()))
        parsed = experiment.parsing.parser.parse(["the", "dog", "slept", "."]).heads
        gold = experiment.sentences("valid", "words")
        return wordorder.score_many(gold, ngram), [each.value for each in decoded], parsed

    expected = scores()
    shutil.copytree(cache, tmp_path / "whole")
    files = [file for file in cache.rglob("*") if file.is_file() and file.stat().st_size]
    assert {"corpora", "models", "results", "tries"} <= {
        f.relative_to(cache).parts[0] for f in files
    }
    for file in files:
        for damage in DAMAGES:
            shutil.rmtree(cache)
            shutil.copytree(tmp_path / "whole", cache)
            file.write_bytes(damage(file.read_bytes()))
            assert scores() == expected, file


def test_damaged_compiled_code_is_compiled_again(tmp_path):
    (tmp_path / "twice.py").write_text(
        "from wordorder.lm.jit import kernel\n@kernel\ndef twice(x): return 2 * x\n"
        "print(twice(21), len(twice.stats.cache_hits))"
    )

    def run(**environment):
        command = [sys.executable, tmp_path / "twice.py"]
        return subprocess.check_output(command, text=True, env=os.environ | environment).strip()

    assert [run(), run()] == ["42 0", "42 1"]
    for suffix, damage in (("nbi", lambda _: b""), ("nbc", garbled)):
        (file,) = tmp_path.glob(f"__pycache__/*.{suffix}")
        file.write_bytes(damage(file.read_bytes()))
        assert run() == "42 0"
    shutil.rmtree(tmp_path / "__pycache__")
    (tmp_path / "__pycache__").touch()  # so that nothing can be written there, nor at home
    assert run(XDG_CACHE_HOME=str(tmp_path / "twice.py"), HOME=str(tmp_path / "twice.py")) == "42 0"


def test_an_edited_arpa_file_is_the_users_right(tmp_path):
    folder = train_quietly(toy_sentences(50), tmp_path)
    before, (file,) = wordorder.score("the dog", folder), folder.glob("*.arpa")
    file.write_text(file.read_text().replace("dog", "hound"))
    with pytest.warns(wordorder.WordOrderWarning, match="has been changed"):
        assert wordorder.score("the hound", folder) == before


def edited(source, folder, change):
    shutil.copytree(source, folder)
    manifest = json.loads((folder / "model.json").read_text())
    change(manifest)
    (folder / "model.json").write_text(json.dumps(manifest))
    return folder


def swap_the_last_two(manifest):
    *others, first, second = manifest["counts"].items()
    manifest["counts"] = dict([*others, second, first])


def sort_the_words(manifest):
    manifest["counts"] = dict(sorted(manifest["counts"].items()))


def test_reordered_words_are_refused_or_do_no_harm(tmp_path):
    new = wordorder.train_lstm(toy_sentences(20), tmp_path / "new", size=4, epochs=1)
    cases = (
        (new, swap_the_last_two),
        (STORED / "lstm-1", sort_the_words),
        (STORED / "pointer-1", sort_the_words),
    )
    for n, (source, change) in enumerate(cases):
        with pytest.raises(wordorder.ModelError, match="not in the order"):
            wordorder.load_model(edited(source, tmp_path / str(n), change))
    for name in ("ngram-1", "syntax-1"):
        folders = STORED / name, edited(STORED / name, tmp_path / name, swap_the_last_two)
        assert len({wordorder.order(toy_sentences(1)[0], folder).score for folder in folders}) == 1


@pytest.mark.parametrize("name", ["lstm-1", "pointer-1", "syntax-1"])
def test_a_mistyped_setting_is_refused_or_ignored(tmp_path, name):
    settings = json.loads((STORED / name / "model.json").read_text())["settings"]
    for field in settings:
        folder = edited(
            STORED / name, tmp_path / field, lambda m: m["settings"].update({field: "x"})
        )
        with suppress(wordorder.ModelError):
            assert len(wordorder.order(". slept gnu the", folder, 2)) == 4


def test_reranking_from_several_threads_leaves_the_warning_filters_alone(toy):
    model, before = wordorder.reranked(toy, toy), list(warnings.filters)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(lambda line: wordorder.order(line, model, 4), toy_sentences(100)))
    finally:
        sys.setswitchinterval(interval)
    assert warnings.filters == before
