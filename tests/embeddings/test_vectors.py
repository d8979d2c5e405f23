import json
from collections import Counter

import numpy as np
import pytest
from conftest import assert_refused
from gensim.models import KeyedVectors
from gensim.test.utils import datapath
from hypothesis import given, strategies as st

import wordorder
from wordorder.corpora.tagged import tagging_folds
from wordorder.embeddings.evaluation.analogy import answer, read_questions

WORDS = ["the", "New\u00a0York", "12", "</s>", "日本"]
VECTORS = wordorder.Vectors(WORDS, np.random.default_rng(0).normal(size=(5, 7)).astype(np.float32))


def in_gensim(vectors):
    keyed = KeyedVectors(vectors.matrix.shape[1])
    keyed.add_vectors(vectors.words, vectors.matrix)
    return keyed


def assert_same(words, matrix):
    assert words == VECTORS.words
    assert np.array_equal(matrix, VECTORS.matrix)


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.txt.gz", "v.bin.gz"])
def test_gensim_opens_our_files(tmp_path, name):
    VECTORS.save(tmp_path / name)
    keyed = KeyedVectors.load_word2vec_format(tmp_path / name, binary=".bin" in name)
    assert_same(keyed.index_to_key, keyed.vectors)
    assert_same(*vars(wordorder.load_vectors(tmp_path / name)).values())


@pytest.mark.parametrize("form", [{}, {"binary": True}, {"write_header": False}])
def test_we_open_gensims_files_whatever_their_name(tmp_path, form):
    in_gensim(VECTORS).save_word2vec_format(path := tmp_path / "vectors", **form)
    assert_same(*vars(wordorder.load_vectors(path)).values())
    if "binary" not in form:
        loose = path.read_text().replace("\n", " \r\n").replace(" ", "\t", 3)
        path.write_bytes(f"\ufeff{loose}\r\n".encode())
        assert_same(*vars(wordorder.load_vectors(path)).values())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no vectors"),
        (b"2 2\na 1 2\nb 1\n", "line 3: 'b' has 1 numbers, not 2"),
        (b"a 1 2\nb 1 2 3\n", "line 2: 'b' has 3 numbers, not 2"),
        (b"a 1 2\nb nan 2\n", "line 2: the vector of 'b' holds NaN"),
        (b"a 1 1e99\n", "line 1: the vector of 'a' holds NaN or infinity"),
        (b"not a vector\n", "line 1: the vector of 'not' is not numbers"),
        (b"3 2\na 1 2\nb 1 2\n", "promises 3 vectors, but it has 2"),
        (b"2 1\na \0\0\0\0b \0\0", "cut short, after 1 of 2"),
        (b"1 1\na \0\0\0\0b \0\0\0\0", "does not hold the 1 vectors"),
        (b"1 1\na \0\0\xc0\x7f", "the vector of 'a' holds NaN"),
    ],
)
def test_a_bad_file_is_named(tmp_path, cli, content, cause):
    (tmp_path / "bad").write_bytes(content)
    assert_refused(cli("evaluate", "analogy", tmp_path / "bad"), tmp_path / "bad", cause)


@given(st.sampled_from(["v.txt", "v.bin"]), st.integers(0, 400), st.binary(max_size=3))
def test_damage_never_gives_another_error(tmp_path, name, place, junk):
    VECTORS.save(path := tmp_path / name)
    path.write_bytes(path.read_bytes()[:place] + junk + path.read_bytes()[place + 2 :])
    try:
        vectors = wordorder.load_vectors(path)
    except wordorder.InputError as error:
        assert error.file is not None
    else:
        assert np.isfinite(vectors.matrix).all()


def test_analogies_equal_gensims():
    """Vectors in which about half the analogies hold, with words missing or in two cases."""
    questions, generator, rows = read_questions(), np.random.default_rng(0), {}
    for question in questions:
        a, b = (word.lower() for word in question.words[:2])
        offset = np.random.default_rng(list(question.type.encode())).normal(size=12)
        rows.setdefault(a, generator.normal(size=12))
        rows.setdefault(b, rows[a] + offset + generator.normal(0, 0.6, 12))
    rows = dict(pair for n, pair in enumerate(rows.items()) if n % 5)
    rows |= {word.title(): v + generator.normal(0, 0.3, 12) for word, v in list(rows.items())[::3]}
    vectors = wordorder.Vectors(list(rows), np.array(list(rows.values()), np.float32))

    accuracy, sections = in_gensim(vectors).evaluate_word_analogies(datapath("questions-words.txt"))
    tallies = wordorder.evaluate_analogy(vectors)
    assert len(tallies) == 14 + 1
    assert [(t.correct, t.answerable - t.correct) for t in tallies.values()] == [
        (len(section["correct"]), len(section["incorrect"])) for section in sections
    ]
    right = [q for q, ok in zip(questions, answer(vectors, questions), strict=True) if ok]
    assert [tuple(map(str.upper, q.words)) for q in right] == sections[-1]["correct"]
    assert tallies["total"].accuracy == pytest.approx(100 * accuracy)
    assert 10 < tallies["total"].accuracy < 90
    assert tallies["total"].questions == 19_544


def test_coverage_and_both_accuracies_are_reported(tmp_path, cli):
    (tmp_path / "v").write_text("athens 1 0 0\ngreece 1 0 1\noslo 0 1 0\nnorway 0 1 1\nup 0 0 0\n")
    asked = ": capitals\nAthens Greece Oslo Norway\nAthens Greece Oslo up\n\n: other\na b c d\n"
    (tmp_path / "q").write_text(asked)
    command = "evaluate", "analogy", tmp_path / "v", "--questions", tmp_path / "q"
    assert cli(*command).out.splitlines()[-1].split() == [
        "total",
        "50.00",
        "33.33",
        "66.67",
        "1",
        "2",
        "3",
    ]
    assert json.loads(cli(*command, "--json").out)["other"]["accuracy"] is None
    (tmp_path / "q").write_text(f"{asked}a b c\n")
    assert_refused(cli(*command), "line 7", "4 words")


def test_cross_validation_tests_each_sentence_once(raw_data):
    folds = tagging_folds()
    everything = Counter(tuple(sentence) for part in folds[0] for sentence in part)
    assert (everything.total(), len({t for s in everything for _, t in s})) == (3914, 45)
    assert Counter(tuple(sentence) for fold in folds for sentence in fold.test) == everything
    for fold in folds:
        assert Counter(tuple(sentence) for part in fold for sentence in part) == everything


def test_the_tagger_reads_its_window_and_only_the_vectors(tmp_path, cli):
    """The tag of "can" shows in its left neighbour. The test sections have new words."""
    for section in range(25):
        the, we = ("A", "They") if section >= 22 else ("The", "We")
        trees = f"( (S (DT {the}) (NN can) (CD 19)) )\n( (S (PRP {we}) (-NONE- *) (MD can)) )\n"
        (tmp_path / f"wsj_{section:02}01.mrg").write_text(trees * 100)
    words, command = ["the", "a", "we", "they", "can", "77"], ("evaluate", "pos", tmp_path / "v")

    def accuracy(rows):
        wordorder.Vectors(words, np.eye(4, dtype=np.float32)[rows]).save(tmp_path / "v")
        return json.loads(cli(*command, "--source", tmp_path, "--json").out)["accuracy"]

    assert accuracy([0, 0, 1, 1, 2, 3]) == 100
    assert accuracy([0, 1, 1, 0, 2, 3]) <= 60
    (tmp_path / "wsj_1901.mrg").unlink()
    assert_refused(cli(*command, "--source", tmp_path), "section 19")
