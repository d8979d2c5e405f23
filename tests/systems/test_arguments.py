"""A public function returns, or raises one of our errors, whatever it is given."""

import inspect
import os
from contextlib import suppress
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from conftest import ROOT, toy_sentences
from gensim.models import KeyedVectors
from hypothesis import given, settings, strategies as st
from toy_trees import as_conll, toy_trees

import wordorder

pytestmark = pytest.mark.filterwarnings("ignore::wordorder.WordOrderWarning")
LINES, MODEL = toy_sentences(12), ROOT / "tests/stored/ngram-1"
VECTORS = wordorder.Vectors(list("abcd"), np.eye(4, dtype=np.float32))
NETWORK = {"text": LINES, "output": "model", "size": 2, "epochs": 1}
#: Calls that work, or that are refused before any long work.
CALLS = {
    "order": {"sentence": LINES[0], "model": MODEL, "beam": 2},
    "order_many": {"sentences": LINES, "model": MODEL, "beam": 2},
    "score": {"sentence": LINES[0], "model": MODEL},
    "score_many": {"sentences": LINES, "model": MODEL},
    "shuffle": {"sentence": LINES[0]},
    "bleu": {"outputs": LINES, "references": LINES},
    "bleu_difference": {"first": LINES, "second": LINES, "references": LINES},
    "compare": {"references": LINES, "outputs": {"ours": LINES}},
    "restore": {"outputs": LINES, "gold": LINES, "mapped": LINES},
    "load_model": {"model": MODEL},
    "reranked": {"model": MODEL, "by": MODEL},
    "check_model": {"model": MODEL, "sentences": ["a dog"]},
    "train_ngram": {"text": LINES, "output": "model"},
    "train_lstm": NETWORK,
    "train_pointer": NETWORK | {"dimension": 2},
    "train_seq2seq": {"text": LINES, "output": "model", "base": "./none/such/folder"},
    "train_bert": {"text": LINES, "output": "model", "base": "./none/such/folder"},
    "train_syntax": {"trees": "trees", "output": "model", "epochs": 1, "beam": 1},
    "embed": {
        "method": "ssg",
        "text": LINES,
        "min_count": 1,
        "epochs": 1,
        "dimension": 2,
        "tokenized": True,
    },
    "load_vectors": {"path": ROOT / "tests/stored/vectors.txt"},
    "evaluate_analogy": {"vectors": VECTORS, "questions": "questions"},
    "evaluate_pos": {"vectors": VECTORS, "source": "none"},
    "write_corpus": {"name": "none", "folder": "out"},
    "run_notebooks": {"notebooks": ["none"]},
}
#: These would ask for the default model, a download or the whole book.
MUST_STAY = {"model", "by", "base", "source", "notebooks"}
ODD = [
    *(None, True, -1, 0, 2, 10**30, 1.5, float("nan"), np.int64(2), np.float32(0.5), np.array(1)),
    *("", "x", "\0", "y" * 300, "a\ud800", b"bytes", Path("z"), object(), len),
    *([], [None], [1], [[]], [["a", 2]], ["a b"], [Path("z")], {}, {1: None}, {"a"}, np.eye(2)),
]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    (tmp_path / "trees").write_text(as_conll(toy_trees(3)))
    (tmp_path / "questions").write_text("a b c d")


def test_every_public_function_is_tried():
    assert {*CALLS} == {n for n in wordorder.__all__ if inspect.isfunction(getattr(wordorder, n))}


@pytest.mark.parametrize("name", CALLS)
@settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 60)))
@given(st.data())
def test_any_argument_works_or_is_our_error(name, data):
    function = getattr(wordorder, name)
    names = inspect.signature(wordorder.order_many if name == "order" else function).parameters
    argument = data.draw(st.sampled_from([n for n in names if n != "sentences" or name != "order"]))
    value = data.draw(st.sampled_from(ODD))
    is_default = value is None or (isinstance(value, str | list | dict | set) and not value)
    if not (argument in MUST_STAY and (is_default or argument == "base")):
        with suppress(wordorder.WordOrderError):
            function(**CALLS[name] | {argument: value})


@pytest.mark.parametrize("huge", [10**30, 10**400], ids=["long", "beyond a float"])
def test_a_huge_whole_number_in_place_of_a_fraction(huge):
    for name, call in CALLS.items():
        function = getattr(wordorder, name)
        for argument, about in inspect.signature(function).parameters.items():
            if float in (about.annotation, *get_args(about.annotation)):
                with suppress(wordorder.WordOrderError):
                    function(**call | {argument: huge})


def test_numpys_numbers_generators_and_the_home_folder_simply_work(tmp_path):
    folder = wordorder.train_ngram(iter(LINES), "~/m", order=np.int64(2), min_count=np.int8(1))
    assert folder == tmp_path / "home/m"
    expected = wordorder.order_many(LINES, folder, 4, seed=1)
    assert wordorder.order_many(np.array(LINES), "~/m", np.int32(4), seed=np.uint8(1)) == expected
    assert wordorder.shuffle(LINES[0], np.int64(3)) == wordorder.shuffle(LINES[0], 3)
    assert wordorder.bleu(
        iter(LINES), (line for line in LINES), np.int64(1)
    ).value == pytest.approx(100)
    wordorder.train_lstm(LINES, Path("~/lstm"), size=np.int64(2), epochs=1, dropout=np.float32(0.5))
    assert wordorder.score(LINES[0], "~/lstm") < 0
    assert not Path("~").exists()


def test_what_people_pass_in_place_of_what_is_asked():
    options = {"min_count": 1, "epochs": 1, "jobs": 1}
    both = (wordorder.embed("ssg", text, **options) for text in (LINES, map(str.split, LINES)))
    assert np.array_equal(*(vectors.matrix for vectors in both))
    (theirs := KeyedVectors(4)).add_vectors(VECTORS.words, VECTORS.matrix)
    assert wordorder.evaluate_analogy(theirs, "questions")["total"].correct == 1
    with pytest.warns(wordorder.WordOrderWarning, match="without a list"):
        wordorder.train_ngram(["questions"], "model")
    with pytest.raises(wordorder.InputError, match=r"line 2: .*NoneType"):
        wordorder.order_many(["a", None], MODEL)
    with pytest.raises(wordorder.InputError, match="no files of trees"):
        wordorder.train_syntax([], "model")
