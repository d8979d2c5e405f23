"""On a scratch clone whose book is one small page."""

import json

import nbformat
import pytest
from conftest import ROOT, record_of

import wordorder
from wordorder.experiments import Experiment, NGram
from wordorder.experiments.book import cards
from wordorder.experiments.book.publish import DIGESTS, digests, publish
from wordorder.experiments.book.verify import verify
from wordorder.experiments.runs import ledger
from wordorder.experiments.runs.scores import read_scores
from wordorder.experiments.runs.training import REPORT
from wordorder.text.files import read_lines

PAGE = """from wordorder.experiments import *
from wordorder.experiments.report.comparisons import leads
from wordorder.experiments.report.claims import Claim
experiment = Experiment(profile, recompute)
systems = [System(ZGen()), System(LSTM(), 1), *(System(NGram(), k) for k in {beams})]
bleu_table(experiment, "mine", "", systems, "valid")
record_claims(experiment, [Claim("S1", "", "mine", leads(experiment, *systems[:2], "valid"))])"""


def write_page(clone, beams):
    parameters = nbformat.v4.new_code_cell(
        "profile = recompute = 0", metadata={"tags": ["parameters"]}
    )
    notebook = nbformat.v4.new_notebook(
        cells=[parameters, nbformat.v4.new_code_cell(PAGE.format(beams=beams))]
    )
    nbformat.write(notebook, clone / "notebooks/mine.ipynb")
    (clone / "_toc.yml").write_text("book/executed/mine")


@pytest.fixture
def book(clone, own_results, monkeypatch):
    monkeypatch.setattr(cards, "NAMES", {"lstm": cards.NAMES["lstm"]})
    write_page(clone, [1])
    publish()
    return clone


def test_the_record_is_as_it_was_published():
    listed = (line.split("  ") for line in read_lines(ROOT / "results/open" / DIGESTS))
    assert {name: digest for digest, name in listed} == digests(ROOT)


def test_a_model_that_a_page_must_build_again_is_no_fault(book, monkeypatch):
    """As on a new machine."""
    monkeypatch.setitem(globals(), "PAGE", PAGE + '\nexperiment.model(NGram(), "words")')
    write_page(book, [1])
    experiment = Experiment("open")
    (experiment.decoder.job(NGram(), "words").folder / REPORT).unlink(missing_ok=True)
    assert verify()[0] == []


def test_publishing_adds_what_is_new_and_removes_what_no_page_uses(book):
    write_page(book, [2])
    faults, _ = verify()
    assert "is not stored" in faults[0]
    publish()
    names = sorted(path.name.rpartition("-")[0] for path in book.glob("results/open/ngram-w*/*"))
    assert names == ["ngram-words", "order-valid-2"]
    systems = {score.system for score in read_scores(book / "results/open/scores.csv")}
    assert systems == {"ZGen-64", "LSTM-1", "NGram-2"}
    faults, not_run = verify()
    assert faults == []
    assert "zgen-words (1)" in not_run
    assert "lstm-words (2)" in not_run  # the other seeds, which give the spread
    assert not any(name.startswith("ngram") for name in not_run)
    assert verify(retrain=["ngram"])[0] == []


def test_a_model_that_is_built_again_alike_keeps_its_published_results(book):
    before = record_of(book)
    with ledger.kept(False, ("ngram",)):
        publish()
    assert record_of(book) == before


def test_publishing_refuses_to_mix_two_trainings(book):
    (path,) = book.glob("results/open/ngram-words-*/order-valid-1-*")
    path.write_text(path.read_text().replace('.arpa"', '-other.arpa"'))
    write_page(book, [1, 2])
    before = record_of(book)
    with pytest.raises(wordorder.DataError, match=r"ngram-words-\w+: new results have other"):
        publish()
    assert record_of(book) == before


def swap_two_words(path):
    result = json.loads(path.read_text())
    order = result["value"]["orders"][7]
    order[:2] = order[1::-1]
    path.write_text(json.dumps(result))


def test_verify_names_what_was_altered(book):
    def replacing(old, new):
        return lambda path: path.write_bytes(path.read_bytes().replace(old, new, 1))

    for pattern, alter, named in [
        ("results/open/zgen-bnps-*/order-*", swap_two_words, "behind ZGen-64, Words+BNPs"),
        ("results/open/scores.csv", replacing(b"1013,bleu,", b"1013,bleu,1"), "ZGen-64, Words,"),
        ("results/open/claims.csv", replacing(b"S1,", b"S1,No"), "Claim S1"),
        ("models/lstm/*.safetensors", replacing(b"\x01", b"\x02"), "behind LSTM-64, Words"),
    ]:
        (path,) = book.glob(pattern)
        content = path.read_bytes()
        alter(path)
        assert any(named in fault for fault in verify()[0]), named
        path.write_bytes(content)


def test_verify_orders_sentences_again(book):
    """Even a record that agrees with itself must be what the models give."""
    (path,) = book.glob("results/open/ngram-words-*/order-*")
    result = json.loads(path.read_text())
    result["value"]["orders"] = list(map(sorted, result["value"]["orders"]))
    path.write_text(json.dumps(result))
    publish()
    (fault,) = verify()[0]
    assert fault.startswith("NGram-1, Words")


def test_every_systems_outputs_give_its_score(own_results, tmp_path, cli):
    assert cli("outputs", tmp_path).status == 0
    tables = "schmaltz-1", "schmaltz-2", "syntax", "averaging", "decoders", "pointer", "leaderboard"
    scores = read_scores(ROOT / "results/open/scores.csv")
    cells = {s.cell[1:]: s for s in scores if s.table in tables and s.metric == "bleu" and s.value}
    for number, score in enumerate(cells.values()):
        name = "_".join(score.system.translate(str.maketrans("(),", "   ")).split())
        ours, gold = (tmp_path / f"{n}.{score.split}.{score.task}.txt" for n in (name, "gold"))
        assert ours.exists()
        if number % 20 == 0:
            bleu = wordorder.bleu(read_lines(ours), read_lines(gold)).value
            assert bleu == pytest.approx(score.value, abs=1e-3)
    assert len(read_lines(tmp_path / "GPT2-8.test-sample.words.txt")) == 300
    assert (tmp_path / "LSTM-64+GW.test.words.txt").exists()
