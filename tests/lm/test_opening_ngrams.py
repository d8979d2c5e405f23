"""Every way from n-grams to a trie gives the same one."""

import numpy as np
import pytest
from conftest import toy_sentences, train_quietly
from hypothesis import given, strategies as st
from test_ngram import ARPA

import wordorder
from wordorder.lm.ngram import arpa
from wordorder.lm.ngram.arpa_bulk import BulkReader
from wordorder.lm.ngram.trie_building import build_trie

WORDS = [b"a", b"ab", b"ba", "é".encode(), b"-1", b"\\x", b"\0"]
NUMBERS = st.one_of(
    st.floats(-120, 1).map(lambda x: b"%.8g" % x),
    st.floats().map(lambda x: repr(x).encode()),
    st.text("0123456789.-e", min_size=1, max_size=20).map(str.encode),
)
FIELD = st.sampled_from([*WORDS, b"unlisted"])
LINE = st.tuples(NUMBERS, st.lists(FIELD, min_size=1, max_size=3), st.lists(NUMBERS, max_size=1))


@given(st.lists(LINE, max_size=2), st.sampled_from([b" ", b"\t", b" \t\x0c"]), st.booleans())
def test_what_is_read_in_bulk_is_what_python_reads(lines, space, windows):
    fields = [[first, *words, *last] for first, words, last in lines]
    block = (b"\r\n\r\n" if windows else b"\n").join(map(space.join, fields))
    if read := BulkReader(WORDS).read(block, 2):
        assert all(len(line) in (3, 4) for line in fields)
        assert read[0].tolist() == [list(map(WORDS.index, line[1:3])) for line in fields]
        assert read[1].tolist() == [float(line[0]) for line in fields]
        assert read[2].tolist() == [float(*line[3:] or [0]) for line in fields]


@pytest.fixture
def in_small_blocks(monkeypatch):
    monkeypatch.setattr(arpa, "WORTH_COMPILING", 0)
    monkeypatch.setattr(arpa, "BLOCK_BYTES", 20)


@pytest.mark.parametrize("order", [1, 2, 5])
def test_training_leaves_the_trie_that_the_file_gives(order, in_small_blocks, tmp_path):
    folder = train_quietly(toy_sentences(200), tmp_path, order=order)
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr("wordorder.lm.ngram.model.read_arpa")
        left = wordorder.load_model(folder).model.trie
    plainly, read = [], arpa._Reader.line_by_line
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(arpa._Reader, "line_by_line", lambda *a: plainly.append(a[2]) or read(*a))
        parsed = build_trie(arpa.read_arpa(next(folder.glob("*.arpa"))))
    assert set(plainly) == {1}
    assert all(map(np.array_equal, left, parsed))


@pytest.mark.parametrize("line", ["-0.2\tb c", "-0.2x\tb a", "-0.2\tb", "-0.2 b a 0 0"])
def test_a_bad_line_is_named_when_reading_in_bulk(line, in_small_blocks, tmp_path):
    (path := tmp_path / "bad.arpa").write_text(ARPA.replace("-0.2\tb </s>", line))
    with pytest.raises(wordorder.ModelError, match="line 15"):
        arpa.read_arpa(path)
