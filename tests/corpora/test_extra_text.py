from dataclasses import replace

import pytest
from conftest import toy_sentences

import wordorder
from wordorder.corpora.chunker import Chunker
from wordorder.corpora.corpus import Corpus, benchmark_files, digest_of
from wordorder.corpora.extra_text import ExtraText
from wordorder.corpora.reuters import sentences_of
from wordorder.experiments import LSTM, Data, Experiment, System
from wordorder.experiments.report.tables import bleu_cell
from wordorder.text.bags import parse_all, words_of
from wordorder.text.vocabulary import topped_up

SPLITS = {
    split: parse_all(toy_sentences(200, seed, markers=True))
    for seed, split in enumerate(["train", "valid", "test"])
}


@pytest.fixture(scope="module")
def corpus():
    files = {n: "".join(f"{s}\n" for s in lines).encode() for n, lines in benchmark_files(SPLITS)}
    return Corpus("ptb", digest_of(files), lambda: SPLITS)


def test_the_vocabulary_is_topped_up_with_the_commonest_new_words():
    extra = [["old"] * 9, ["1987", "<s>", "unk"] * 8, ["oil"] * 3, ["rare"], ["Corn"] * 2]
    assert topped_up({"old"}, extra, types=1 + 5 + 2) == {"old", "oil", "Corn"}
    assert topped_up({"old"}, extra, types=2) == {"old"}


def test_the_chunker_learns_phrases_and_is_marked_on_whole_ones():
    chunker = Chunker(SPLITS["train"], passes=3)
    assert [chunker.chunk(words_of(s)) for s in SPLITS["valid"]] == SPLITS["valid"]
    # It finds two phrases here. One is right, of the one that is marked.
    marked = parse_all(["<sonp> the dog <eonp> saw a cat ."])
    assert chunker.f1(marked) == pytest.approx(100 * 2 / 3)


def test_reuters_is_respelt_like_the_treebank():
    article = (
        "ACME &lt;ACM> RISES\n  Acme Corp &lt;ACM> said Mr. Doe paid 5.5 mln\n  dlrs, up 3 pct."
        " The U.S. Treasury agreed.\n      It fell 2 cts.\n"
    )
    assert list(sentences_of(article)) == [
        "Acme Corp. said Mr. Doe paid $5.5 million, up 3 %.",
        "The U.S. Treasury agreed.",
        "It fell 2 cents.",
    ]


@pytest.mark.parametrize("line", ["Zed slept .", "<sonp> Zed <eonp> slept ."])
def test_the_users_extra_text_comes_before_the_treebank(corpus, tmp_path, line):
    (tmp_path / "extra").write_text(f"{line}\n\n" * 10)
    extra = ExtraText(corpus, file=str(tmp_path / "extra"))
    for task, first in (("words", "Zed slept ."), ("bnps", "<sonp> Zed <eonp> slept .")):
        text, count = extra.training_text(task)
        assert (count, text.counts()["</s>"]) == (10, 210)
        assert " ".join(text.words[i] for i in text.ids[:20]).startswith(f"<s> {first} </s>")
    report = extra.report()
    assert report["with"]["tokens"] == report["without"]["tokens"] + 30
    assert report["with"]["types"] == report["without"]["types"] + 1
    assert (report["chunker_f1"] is None) == ("<sonp>" in line)


def test_the_paper_profile_at_toy_size(corpus, tmp_path):
    def experiment(gigaword):
        made = Experiment("paper", data=Data(gigaword=gigaword), device="cpu")
        paper = made.profile.lstm["gw"]
        tiny = replace(paper, architecture=replace(paper.architecture, size=8))
        return made.variant(corpus, lstm={"gw": tiny})

    system = System(LSTM(extra=True), beam=4)
    assert bleu_cell(experiment(""), "table", system, "bnps", "test").value is None
    (tmp_path / "extra").write_text("\n".join(toy_sentences(50, seed=7)))
    with_text = experiment(str(tmp_path / "extra"))
    assert bleu_cell(with_text, "table", system, "bnps", "test").value > 0
    assert len(with_text.training(system.model, "bnps").value["epochs"]) == 30
    with pytest.raises(wordorder.InputError, match="no such file"):
        experiment("missing").training(system.model, "bnps")
