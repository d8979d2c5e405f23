"""The notebooks' own code on a user's data. It runs in this process, to spare the kernels' time."""

import pytest
from conftest import toy_sentences
from toy_treebank import write_treebank
from toy_trees import as_conll, toy_trees

from wordorder.errors import InputError
from wordorder.experiments.book.notebooks import chapters
from wordorder.experiments.book.pages import run_page
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.scores import read_scores
from wordorder.experiments.schmaltz.syntax import linearized
from wordorder.text.cache import cache_folder

pytestmark = pytest.mark.filterwarnings("ignore::wordorder.WordOrderWarning")


def values(corpus, table):
    scores = read_scores(cache_folder() / "results/rehearsal/scores.csv")
    return {(s.system, s.task): s.value for s in scores if (s.corpus, s.table) == (corpus, table)}


def test_the_paper_profile_at_toy_size(raw_data, tmp_path):
    given = {"profile": "rehearsal", "source": str(write_treebank(tmp_path, sentences=6))}
    for name in chapters():
        run_page(name, **given)
    table_1 = values("ptb", "schmaltz-1")
    assert {name for (name, _), value in table_1.items() if value is None} == {
        "LSTM-512",
        "LSTM-64+GW",
        "LSTM-512+GW",
        "ZGen-64+LM+GW+POS",
    }
    assert values("ptb", "schmaltz-3")["ZGen-64", "bnps"] > 0
    assert set(values("ptb", "nishida-1").values()) == {None}

    (tmp_path / "text").write_text("\n".join(toy_sentences(200)))
    run_page("table1", **given, gigaword=str(tmp_path / "text"))
    run_page("tagging", **given, wikipedia=str(tmp_path / "text"))
    assert values("ptb", "schmaltz-1")["ZGen-64+LM+GW+POS", "bnps"] > 0
    assert None not in values("ptb", "nishida-1").values()


@pytest.mark.parametrize("name", ["baselines", "analogy", "neighbours", "penalty"])
def test_a_text_too_small_to_test_vectors_on_gets_a_plain_error(raw_data, tmp_path, name):
    (text := tmp_path / "text").write_text("\n".join(toy_sentences(200)))
    with pytest.raises(InputError, match=r"the text that was given.*give more text"):
        run_page(name, profile="rehearsal", wikipedia=str(text))


@pytest.mark.parametrize("has_trees", [False, True])
def test_the_tables_on_a_folder(raw_data, tmp_path, has_trees):
    if has_trees:
        (tmp_path / "all.conllu").write_text(as_conll(toy_trees(100, markers=True)))
    else:
        (tmp_path / "all.txt").write_text("\n".join(toy_sentences(100)))
    for name in ("data", "table1", "table3", "figure1"):
        run_page(name, profile="rehearsal", corpus=str(tmp_path))
    table_1 = values(tmp_path.name, "schmaltz-1")
    assert table_1["NGram-64", "bnps"] > 40
    assert (table_1["ZGen-64", "words"] is not None) == has_trees


def test_a_new_beam_and_new_words_under_quick(own_results):
    run_page("beams", beams=[3, 10])
    scores = read_scores(own_results / "quick/scores.csv")
    assert {(s.table, s.sentences) for s in scores} == {("search-sample", 50)}
    tree = linearized(Experiment(), "<sonp> Prices <eonp> rose .")
    assert sorted(item[-1] for item in tree.items) == [".", "<eonp>", "rose"]
    assert not list(own_results.glob("quick/zgen-*")) and list(own_results.glob("tiny/zgen-*"))
