import gzip
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings, strategies as st

import wordorder
from wordorder.text.bags import line_of, parse
from wordorder.text.cache import cached_folder
from wordorder.text.files import read_lines, write_lines
from wordorder.text.vocabulary import Vocabulary, frequent_words

TEXT = "the café opened .\n\nJohn didn’t eat\n"


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        b"\xfe\xff" + TEXT.encode("utf-16-be"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace(" ", " \t ").replace("\n", " \n").encode(),
        TEXT.rstrip().encode(),
    ],
)
@pytest.mark.parametrize("name", ["text.txt", "text.gz"])
@pytest.mark.filterwarnings("ignore:.*read as Windows-1252")
def test_files_as_people_save_them(tmp_path, data, name):
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith("gz") else data)
    assert [line.split() for line in read_lines(tmp_path / name)] == [
        line.split() for line in TEXT.splitlines()
    ]


@settings(max_examples=400)
@given(st.lists(st.text(st.characters(categories="LMNPS") | st.just(" ")), max_size=4))
def test_any_utf8_text_is_read_as_written(tmp_path, lines):
    write_lines(tmp_path / "text", lines)
    assert read_lines(tmp_path / "text") == lines


@pytest.mark.parametrize(
    "word", ["é", "à", "año", "Größe", "£5", "“a”", "naïve café", "€ 3 –", "½ %"]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.filterwarnings("ignore:.*read as Windows-1252")
def test_short_files_keep_their_accents(tmp_path, word, encoding):
    (tmp_path / "text").write_bytes(f"the {word} .\n".encode(encoding))
    assert read_lines(tmp_path / "text") == [f"the {word} ."]


def test_only_newlines_end_a_line(tmp_path):
    (tmp_path / "text").write_bytes("one\u2028two\x0cthree\nfour\n".encode())
    assert len(read_lines(tmp_path / "text")) == 2


def test_a_failed_write_leaves_the_earlier_file(tmp_path):
    def lines():
        yield "new"
        raise OSError(28, "No space left on device")

    write_lines(tmp_path / "out", ["old"])
    with pytest.raises(OSError, match="out"):
        write_lines(tmp_path / "out", lines())
    assert os.listdir(tmp_path) == ["out"]
    assert read_lines(tmp_path / "out") == ["old"]


def test_a_cache_is_filled_once_by_several_workers():
    builds = []

    def build(folder):
        builds.append(folder)
        write_lines(folder / "file", map(str, range(50_000)))

    with ThreadPoolExecutor(4) as pool:
        folders = list(pool.map(lambda _: cached_folder("contested", build), range(4)))
    assert len(builds) == 1
    assert {len(read_lines(folder / "file")) for folder in folders} == {50_000}


@pytest.mark.parametrize(
    "sentence",
    [
        "<sonp> the dog <eonp> barked",
        ["<sonp>", "the", "dog", "<eonp>", "barked"],
        ["<sonp> the dog <eonp>", "barked"],
        [("<sonp>", "the", "dog", "<eonp>"), ("barked",)],
    ],
)
def test_the_ways_to_write_a_phrase(sentence):
    assert parse(sentence) == [("<sonp>", "the", "dog", "<eonp>"), ("barked",)]


@pytest.mark.parametrize(
    ("sentence", "cause"),
    [
        ("<sonp> the dog barked", "without <eonp>"),
        ("the dog <eonp>", "without <sonp>"),
        ("<sonp> <eonp>", "empty phrase"),
        ("<sonp> a <sonp> b <eonp> <eonp>", "nest"),
        (["a", ""], "empty item"),
        (["a", 3], "not text"),
    ],
)
def test_bad_sentences(sentence, cause):
    with pytest.raises(wordorder.InputError, match=cause):
        parse(sentence)


def test_shuffling_is_seeded_and_keeps_phrases():
    sentence = "a b c d e <sonp> f g <eonp> h"
    shuffled = wordorder.shuffle(sentence, seed=1)
    assert shuffled == wordorder.shuffle(sentence, seed=1) != wordorder.shuffle(sentence, seed=2)
    assert sorted(shuffled) == sorted(line_of([item]) for item in parse(sentence))


def test_the_vocabulary_rule():
    training = [["the", "The", "B2", "<s>", "cafe\u0301"]] * 3 + [["twice", "Twice"]] * 2
    vocabulary = Vocabulary.keeping(frequent_words(training))
    tokens = ("the", "The", "B2", "twice", "Twice", "<s>", "café", "cafe\u0301", "<sonp>")
    assert vocabulary.words(tokens) == ("the", "The", "N", "unk", "UNK", "unk", "café", "café")
