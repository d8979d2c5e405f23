"""The general English that pretrained orderers learn from holds nothing that tests them."""

from collections import Counter

import pytest

from wordorder.corpora.chunker import Chunker
from wordorder.corpora.general import mixture
from wordorder.corpora.general.everyday import everyday
from wordorder.corpora.general.mixture import GeneralText, Mixture
from wordorder.corpora.general.sources import SOURCES, _texts, quoted
from wordorder.corpora.open_wsj import OPEN_WSJ
from wordorder.text.bags import line_of, parse, words_of
from wordorder.text.everyday import Notation

STORY = "She shut the gate behind her ."


@pytest.fixture(autouse=True)
def little_fiction(monkeypatch):
    monkeypatch.setattr(mixture, "all_fiction", lambda: [parse(STORY)])


def test_copies_are_kept_out_however_they_are_written(raw_data, monkeypatch):
    corpus = OPEN_WSJ
    news = next(s for s in map(words_of, corpus.sentences("test", "words")) if 20 < len(s) < 30)
    copies = [
        ["Then", *news[:15], "and", "so", "on", "."],
        [word.lower() for word in words_of(everyday("test")[0])[:-1]],
        STORY.split(),
    ]
    short, long = "Is the kettle on ?", " ".join(["The very long train"] * 5) + " left ."
    offered = [*copies, *map(str.split, [short, short, long, "See www.a.b for more", "No ."])]
    monkeypatch.setitem(SOURCES, "qc", lambda: offered)
    monkeypatch.setattr(mixture, "Chunker", lambda text, _: Chunker(text[:200], 1))
    lines = GeneralText(corpus, Mixture({"qc": 1}, short_readings=3, chunked=1)).extra()
    assert Counter(" ".join(words_of(parse(line))) for line in lines) == {short: 3, long: 1}
    assert all("<sonp>" in line for line in lines)


def test_the_treebanks_own_copies_are_left_out_too(raw_data):
    tests = {line_of(s) for split in ("valid", "test") for s in OPEN_WSJ.sentences(split, "bnps")}
    whole, kept = OPEN_WSJ.sentences("train", "bnps"), GeneralText(OPEN_WSJ, Mixture()).own()
    assert tests & set(map(line_of, whole))
    assert tests.isdisjoint(kept)
    assert len(kept) > 0.97 * len(whole)


def test_no_fiction_of_browns_is_read(raw_data):
    assert {name[:2] for name, _ in _texts("brown")} == {f"c{genre}" for genre in "abcdefghj"}


@pytest.mark.parametrize("name", ["qc", "switchboard"])
def test_a_source_gives_sentences_without_its_labels(raw_data, name):
    sentences = list(SOURCES[name]())
    assert len(sentences) > 1000
    assert sum(s[0][0].isupper() and s[-1] in ".?!" for s in sentences) > 0.95 * len(sentences)
    assert not any(s[1:2] == [":"] or "uh" in s[:-1] for s in sentences)


def test_what_is_said_becomes_a_sentence():
    tokens = words_of(parse("`` Come in , '' he said , `` and sit . '' `` Why ? ''"))
    assert list(map(" ".join, quoted(tokens))) == ["Come in .", "Why ?"]


def test_the_everyday_sentences_are_short_and_all_different():
    lines = [Notation(True).sentence(s) for split in ("valid", "test") for s in everyday(split)]
    assert len(set(lines)) == len(lines) == 600
    assert all(4 <= len(line.split()) <= 12 for line in lines)
