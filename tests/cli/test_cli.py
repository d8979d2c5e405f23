import json
import os
import subprocess
import sys

import pytest
from conftest import assert_refused, toy_sentences

import wordorder

COMMAND = [sys.executable, "-m", "wordorder"]


def test_train_shuffle_order_and_mark(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text").write_text("\n".join(toy_sentences(200)))
    assert cli("train", "ngram", "text", "-o", "model", "--order", 3).status == 0
    assert cli("shuffle", "text", "-o", "bags").status == 0
    assert cli("order", "bags", "-m", "model", "-o", "out.gz") == (0, "", "")
    before, after = (float(cli("bleu", f, "text").out.split()[0]) for f in ("bags", "out.gz"))
    assert before < 30 < 60 < after
    assert json.loads(cli("bleu", "out.gz", "text", "--json").out)["bleu"] == pytest.approx(
        after, abs=0.01
    )


def test_lines_stay_aligned(cli, toy_folder):
    lines = "\nJohn\n  \n. slept <sonp> a dog <eonp>"
    assert (
        cli("order", "-m", toy_folder, stdin=lines).out == "\nJohn\n\n<sonp> a dog <eonp> slept .\n"
    )
    scores = list(map(float, cli("score", "-m", toy_folder, stdin=lines).out.split()))
    assert scores == pytest.approx(wordorder.score_many(lines.split("\n"), toy_folder))
    assert cli("order", "-m", toy_folder, stdin="") == (0, "", "")


def test_n_best_as_text_and_json(cli, toy_folder):
    arguments = "order", "-m", toy_folder, "--n-best", 3
    texts = cli(*arguments, stdin=". slept John").out.rstrip("\n").split("\t")
    record = json.loads(cli(*arguments, "--jsonl", stdin=". slept John").out)
    assert [entry["text"] for entry in record["n_best"]] == texts
    assert (len(texts), record["text"], record["indices"]) == (3, "John slept .", [2, 1, 0])


@pytest.mark.parametrize(
    ("line", "flags", "mentions"),
    [
        ("<sonp> the dog", [], ["in.txt, line 2", "<eonp>"]),
        ("a " * 1001, [], ["in.txt, line 2", "limit is 1,000"]),
        ("a " * 500, ["--beam", 10**6], ["in.txt, line 2", "limit is 1 GiB"]),
        ("a", ["--beam", 0], ["beam", "from 1"]),
        ("a", ["--beam", 10**12], ["beam", "1,000,000"]),
        ("a", ["--beam", "wide"], ["--beam"]),
        ("a", ["--jobs", 0], ["jobs"]),
        ("a", ["-m", "nowhere"], ["nowhere", "no such model"]),
    ],
)
def test_bad_input_leaves_the_output_alone(cli, toy_folder, tmp_path, line, flags, mentions):
    (tmp_path / "in.txt").write_text(f"the dog\n{line}\n")
    (tmp_path / "out").write_text("earlier")
    outcome = cli("order", tmp_path / "in.txt", "-m", toy_folder, "-o", tmp_path / "out", *flags)
    assert_refused(outcome, *mentions)
    assert sorted(os.listdir(tmp_path)) == ["in.txt", "out"]
    assert (tmp_path / "out").read_text() == "earlier"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_text(""), "no words"),
        (lambda path: path.write_text(" \n\n"), "no words"),
        (lambda path: path.write_text("a\n<eonp>"), "line 2"),
        (lambda path: path.write_bytes(b"\x81\x8d\x00"), "not text"),
        (lambda path: path.mkdir(), "directory"),
        (lambda path: None, "No such file"),
    ],
)
def test_bad_training_text_writes_nothing(cli, tmp_path, make, cause):
    make(tmp_path / "corpus")
    assert_refused(
        cli("train", "ngram", tmp_path / "corpus", "-o", tmp_path / "m"), "corpus", cause
    )
    assert set(os.listdir(tmp_path)) <= {"corpus"}


def test_training_does_not_overwrite_what_is_not_its_own(cli, tmp_path):
    (other := tmp_path / "model.json").write_text('{"mine": 1}')
    assert_refused(cli("train", "ngram", "-", "-o", tmp_path, stdin="a b"), "will not be replaced")
    assert_refused(cli("train", "ngram", "-", "-o", other, stdin="a b"), "is a file")
    assert other.read_text() == '{"mine": 1}'


def test_bleu_refuses_mismatched_files(cli, tmp_path):
    (tmp_path / "gold").write_text("a b\nc d\n")
    assert_refused(cli("bleu", "-", tmp_path / "gold", stdin="a b"), "gold", "1 lines", "has 2")
    assert_refused(cli("bleu", "-", tmp_path / "gold"), "standard input", "no words")


def test_a_closed_pipe_is_quiet(toy_folder, tmp_path):
    (tmp_path / "big").write_text("the dog saw a cat .\n" * 20_000)
    command = [*COMMAND, "order", tmp_path / "big", "-m", toy_folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().endswith(b".\n")
        process.stdout.close()
        assert process.stderr.read() == b""


def imported_by(*arguments):
    command = [sys.executable, "-v", *COMMAND[1:], *arguments]
    log = subprocess.run(command, input="a", capture_output=True, text=True, check=True).stderr
    return {line.split("'")[1] for line in log.splitlines() if line.startswith("import '")}


def test_heavy_imports_are_lazy(toy_folder):
    assert not imported_by("--help") & {"numpy", "numba", "torch"}
    ordering = imported_by("order", "-m", toy_folder)
    assert "numba" in ordering
    assert not ordering & {"torch", "nltk", "kenlm", "papermill", "matplotlib", "sacrebleu"}


def test_every_declared_name_exists():
    assert all(getattr(wordorder, name).__doc__ for name in wordorder.__all__)


def test_unknown_words_get_one_hint_and_only_from_the_default_model(
    cli, toy, toy_folder, monkeypatch, caplog
):
    monkeypatch.setattr("wordorder.systems.loader._default_model", lambda _: toy)
    cli("order", stdin="the dog slept\n")
    cli("order", "-m", toy_folder, stdin="the dog yawned\n")
    assert "english" not in caplog.text
    assert cli("order", stdin="the dog slept\nthe dog yawned\na cat purred\n").out.count("\n") == 3
    assert (caplog.text.count("-m english"), "'yawned'" in caplog.text) == (1, True)


def test_compare_counts_the_sentences_that_are_exactly_right():
    gold = ["a b c", "", "<sonp> d e <eonp> f", "g h", "caf\u00e9 i"]
    found = wordorder.compare(gold, {"ours": ["a c b", "", "d e f", "g h", "cafe\u0301 i"]})
    assert found.systems["ours"].exact.value == 75
    assert "ours,exact_percent,all,5,75.00" in found.as_csv()
