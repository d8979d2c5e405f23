"""Damaged copies of good files give a result or one of our errors, and never anything else.

FUZZ_EXAMPLES=20000 makes it a long run.
"""

import os
import re
from contextlib import suppress

import pytest
from conftest import ROOT
from hypothesis import given, settings, strategies as st
from test_ngram import ARPA
from test_own_corpus import CONLLU
from test_treebank import LOSING

import wordorder
from wordorder.corpora.folder import of_dependencies
from wordorder.corpora.treebanks.base_nps import drop_as_the_authors_did, items_of
from wordorder.corpora.treebanks.brackets import read_brackets
from wordorder.corpora.treebanks.conll import read_sentences
from wordorder.corpora.treebanks.head_rules import by_head_rules
from wordorder.corpora.treebanks.trees import collapsed, projective
from wordorder.embeddings.evaluation.analogy import read_questions
from wordorder.experiments.runs.scores import read_scores
from wordorder.experiments.runs.store import read_result
from wordorder.lm.ngram.arpa import read_arpa
from wordorder.lm.ngram.trie_building import build_trie
from wordorder.systems.saved.folder import read_manifest
from wordorder.text.bags import line_of, parse, read_bags, words_of
from wordorder.text.everyday import Notation
from wordorder.text.files import read_lines

PIECES = [
    "(",
    ")",
    "\t",
    "\n",
    "\n\n",
    " ",
    "_",
    "__",
    "-1",
    "0",
    "7",
    "9" * 30,
    "9" * 5000,
    "1-2",
    "1.1",
    "nan",
    "²",
]
PIECES += [
    "<sonp>",
    "<eonp>",
    "-NONE-",
    "NP",
    "#",
    '"',
    "'",
    "\\",
    "/",
    ".",
    ",",
    "null",
    "[]",
    "\x85",
    "\u00a0",
    "",
]
junk = st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=3)
edits = st.lists(st.tuples(st.integers(0, 2000), st.integers(0, 6), junk), min_size=1, max_size=4)


def brackets(path):
    for node in read_brackets("\n".join(read_lines(path))):
        drop_as_the_authors_did(node)
        assert words_of(items_of(node)) == words_of(by_head_rules(node).items)


def dependencies(path):
    corpus = of_dependencies(
        "fuzz", dict.fromkeys(("train", "valid", "test"), read_sentences(path))
    )
    for tree, items in zip(corpus.syntax.trees("test"), corpus.read()["test"], strict=True):
        assert words_of(tree.items) == words_of(parse(line_of(items)))
        projective(collapsed(tree, items))


def sentences(path):
    for notation in (Notation(), Notation(True), Notation(True, "/")):
        for bag in read_bags(path, notation.parse):
            assert parse(bag) == bag
            notation.sentence(bag), notation.exercise(bag)


def restoring(path):
    lines = [*read_lines(path), "", "", ""]
    (line,) = wordorder.restore(*zip(lines[:3]))
    assert sorted(words_of(parse(line))) == sorted(words_of(parse(lines[1])))


def stored(name):
    return next((ROOT / "tests/stored").glob(name)).read_text()


PARSERS = {
    "brackets": (brackets, LOSING),
    "conllu": (dependencies, CONLLU),
    "zgen": (dependencies, "__The_dog__\tNP\t1\tSBJ\nslept\tVBD\t-1\tROOT\n.\t.\t1\tP\n\n"),
    "sentences": (sentences, '<sonp> Mr. Li <eonp> didn\'t say "($5)." / a b\n'),
    "restore": (restoring, "N <sonp> a unk <eonp>\n<sonp> a b <eonp> 5\n<sonp> a unk <eonp> N"),
    "arpa": (lambda path: build_trie(read_arpa(path)), ARPA),
    "vectors": (wordorder.load_vectors, "2 2\na 0.5 1\nb -1 2e-3\n"),
    "questions": (read_questions, ": capitals\nAthens Greece Oslo Norway\n"),
    "manifest": (lambda path: read_manifest(path.parent), stored("ngram-1/model.json")),
    "result": (read_result, stored("result-1.json")),
    "scores": (read_scores, stored("scores-1/scores.csv")),
}


@pytest.mark.filterwarnings("ignore::wordorder.WordOrderWarning")
@pytest.mark.parametrize("kind", PARSERS)
@settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 150)))
@given(edits=edits)
def test_a_parser_fails_only_with_a_line_of_our_own(tmp_path, kind, edits):
    read, text = PARSERS[kind]
    path, data = tmp_path / ("model.json" if kind == "manifest" else "file"), text.encode()
    for place, cut, piece in edits:
        place %= len(data) + 1
        data = data[:place] + piece + data[place + cut :]
    path.write_bytes(data)
    with suppress(wordorder.WordOrderError):
        read(path)


@pytest.mark.filterwarnings("ignore::wordorder.WordOrderWarning")
@pytest.mark.parametrize("kind", PARSERS)
def test_any_number_may_be_longer_than_python_converts(tmp_path, kind):
    read, text = PARSERS[kind]
    path = tmp_path / ("model.json" if kind == "manifest" else "file")
    for number in re.finditer(r"\d+", text):
        path.write_text(text[: number.start()] + "9" * 5000 + text[number.end() :])
        with suppress(wordorder.WordOrderError):
            read(path)


@pytest.mark.parametrize("kind", PARSERS)
def test_the_undamaged_files_are_read(tmp_path, kind):
    read, text = PARSERS[kind]
    (path := tmp_path / ("model.json" if kind == "manifest" else "file")).write_text(text)
    read(path)
