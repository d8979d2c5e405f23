import os
import shutil
import zipfile

import nltk
import pytest
from conftest import assert_refused

import wordorder
from wordorder.corpora.nltk_data import read_package
from wordorder.corpora.treebanks.base_nps import from_chunks, from_trees
from wordorder.text.bags import line_of
from wordorder.text.cache import cache_folder


def brackets(sentence):
    return line_of(sentence).replace("<sonp> ", "[").replace(" <eonp>", "]")


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        ("( (S (NP-SBJ (PRP He)) (VP (VBD ran))) )", "[He] ran"),
        ("(ROOT (NP (DT A) (NN title)))", "A title"),
        ("(S (WHNP (WP Who)) (NP (-NONE- *))\n\n(VBD ran))", "Who ran"),
        ("(S (NP (DT a) (NN plan) (S (NP (-NONE- *)) (TO to) (VB go))))", "a plan to go"),
        ("(S (NP (NP (NNP Jo) (POS 's)) (JJ old) (NN dog)))", "[Jo 's] old dog"),
        ("(S (NP (CD 5) (-NONE- *U*) (NN more)))", "[5 more]"),
    ],
)
def test_base_nps_from_trees(tree, expected):
    assert list(map(brackets, from_trees(tree))) == [expected]


def test_base_nps_from_chunks():
    text = "Jo NNP B-NP\n's POS B-NP\ndog NN I-NP\nwhich WDT B-NP\nran VBD B-VP\n"
    text += "\nA DT B-NP\nb NN I-NP\n"
    assert list(map(brackets, from_chunks(text))) == ["[Jo 's] dog which ran", "[A b]"]


@pytest.fixture
def bare_machine(raw_data, tmp_path, monkeypatch):
    """No cache, no copy of NLTK's, no download and no conda."""
    monkeypatch.setenv("WORDORDER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path / "nltk")])
    monkeypatch.setattr(nltk, "download", lambda *_, **__: False)


def test_a_copy_that_nltk_has_is_used(bare_machine, raw_data, tmp_path):
    zipfile.ZipFile(raw_data / "treebank.zip").extractall(tmp_path / "nltk" / "corpora")
    assert len(read_package("treebank")) == 199
    shutil.rmtree(tmp_path / "nltk")
    assert len(read_package("treebank")) == 199


def test_a_bad_download_is_never_kept(bare_machine, raw_data, monkeypatch, cli, tmp_path):
    whole = (raw_data / "treebank.zip").read_bytes()
    replies = iter([b"<html>Sign in</html>", whole[: len(whole) // 2], b"", whole])

    def download(name, folder, **_):
        os.mkdir(f"{folder}/corpora")
        with open(f"{folder}/corpora/{name}.zip", "wb") as file:
            file.write(next(replies))

    monkeypatch.setattr(nltk, "download", download)
    for _ in range(3):
        with pytest.raises(
            wordorder.DataError, match=r"download treebank\.zip .* put it in .*corpora"
        ):
            read_package("treebank")
        assert not list(cache_folder().rglob("*.zip"))
    assert len(read_package("treebank")) == 199


def test_conda_is_the_last_resort_and_is_asked_once(bare_machine, raw_data, tmp_path):
    mkdir, cp = (shutil.which(program, path=os.defpath) for program in ("mkdir", "cp"))
    (tmp_path / "micromamba").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "conda").write_text(
        f'#!/bin/sh\n{mkdir} -p "$5/lib/nltk_data"\n{cp} -r "{raw_data}" "$5/lib/nltk_data"\n'
    )
    for program in ("micromamba", "conda"):
        (tmp_path / program).chmod(0o755)
    assert len(read_package("treebank")) == 199
    (tmp_path / "conda").unlink()
    assert sorted(read_package("conll2000")) == ["test.txt", "train.txt"]
    assert os.listdir(cache_folder() / "nltk_data") == ["corpora"]


def test_a_damaged_cache_is_rebuilt(open_wsj, tmp_path):
    (next(cache_folder().glob("corpora/open-wsj-*")) / "test.words.gold").write_text("oops")
    again = wordorder.write_corpus("open-wsj", tmp_path)
    assert (again / "test.words.gold").read_bytes() == (open_wsj / "test.words.gold").read_bytes()


def test_ptb_takes_the_papers_sections(cli, tmp_path):
    for section in range(25):
        path = tmp_path / "LDC" / "WSJ" / f"{section:02}" / f"WSJ_{section:02}01.MRG"
        path.parent.mkdir(parents=True)
        path.write_text(f"( (S (NP (NN section) (CD {section})) (. .)) )")
    assert cli("data", "ptb", tmp_path / "out", "--source", tmp_path / "LDC").status == 0
    assert (tmp_path / "out" / "train.words.gold").read_text().split()[1::3] == list(
        map(str, range(2, 22))
    )
    assert (tmp_path / "out" / "test.bnps.gold").read_text() == "<sonp> section 23 <eonp> .\n"

    shutil.rmtree(tmp_path / "LDC" / "WSJ" / "22")
    assert_refused(cli("data", "ptb", tmp_path / "no", "--source", tmp_path / "LDC"), "section 22")
    assert_refused(cli("data", "ptb", tmp_path / "no"), "licensed")
