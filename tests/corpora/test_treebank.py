import shutil

import pytest
from conftest import assert_refused
from toy_treebank import write_prepared, write_treebank, zgen_text

import wordorder
from wordorder.corpora.corpus import SPLITS
from wordorder.corpora.ptb import read_ptb
from wordorder.corpora.treebanks.brackets import read_brackets
from wordorder.corpora.treebanks.conll import read_trees
from wordorder.corpora.treebanks.head_rules import by_head_rules
from wordorder.corpora.treebanks.trees import ROOT, Tree, collapsed
from wordorder.experiments import Data, Experiment, check_table, sample_table
from wordorder.text.bags import line_of

LOSING = (
    "( (S (NP (DT a) (ADJP (CD 5) (-NONE- *U*) (JJR more)) (NN loss) (-NONE- *) (RB too))"
    " (VP (VBD came) (-NONE- *) (RB soon))) )"
)


@pytest.fixture(scope="module")
def treebank(raw_data, tmp_path_factory):
    return write_treebank(tmp_path_factory.mktemp("ldc"))


@pytest.fixture(scope="module")
def ptb(treebank):
    return read_ptb(treebank)


def sections_of(tree, folder):
    for section in range(25):
        (folder / f"wsj_{section:02}00.mrg").write_text(tree)
    return folder


def test_the_authors_rule_drops_later_siblings_inside_a_base_np_only(tmp_path, cli):
    source = sections_of(LOSING, tmp_path)
    for flags, expected in {
        (): "<sonp> a 5 loss <eonp> came soon\n",
        ("--no-drop-words",): "<sonp> a 5 more loss too <eonp> came soon\n",
    }.items():
        outcome = cli("data", "ptb", tmp_path / "out", "--source", source, *flags)
        assert (tmp_path / "out/test.bnps.gold").read_text() == expected
        assert "valid sentences 1 for 1,700" in outcome.err
    assert read_ptb(source).syntax.trees("test")[0].heads == [2, 2, 3, ROOT, 3]


def test_the_users_trees_lose_the_same_words(tmp_path):
    words = zip(
        ["a", "5", "more", "loss", "too", "came", "soon"], [2, 3, 4, 5, 6, 0, 6], strict=True
    )
    (tmp_path / "t.dp").write_text("".join(f"{word}\tX\t{head}\n" for word, head in words))
    (tree,) = read_ptb(sections_of(LOSING, tmp_path), tmp_path / "t.dp").syntax.trees("test")
    assert (line_of(tree.items), tree.heads) == ("a 5 loss came soon", [1, 2, 3, ROOT, 3])


@pytest.mark.parametrize(
    "change",
    [
        lambda text: " ".join(text.split()).replace(") ( (", ")\n( ("),
        lambda text: text.replace("\n", "\r\n\r\n"),
        lambda text: text.replace("\n( (", "\n(TOP ("),
        lambda text: text.replace("\n( (", "\n(ROOT ("),
    ],
)
def test_a_treebank_however_it_is_laid_out(treebank, ptb, tmp_path, change):
    for file in treebank.rglob("*.mrg"):
        (tmp_path / "WSJ" / file.parent.name).mkdir(parents=True)
        (tmp_path / "WSJ" / file.parent.name / file.name.upper()).write_text(
            change(file.read_text())
        )
    (tmp_path / "above").mkdir()
    (tmp_path / "above/link").symlink_to(tmp_path / "WSJ")
    for root in ("WSJ", "above"):
        other = read_ptb(tmp_path / root)
        assert (other.digest, other.syntax.digest) == (ptb.digest, ptb.syntax.digest)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n( (S (NN a)) )\n( (S (NN b)", "line 3: this tree is never closed"),
        ("( (S (NN a)) )\n)", "line 2: ')' is outside"),
        ("\n( (S (NP) (NN a)) )", "line 2: a bracket"),
        ("(S " * 5000, "line 1: this tree is unclosed, or deeper"),
        ("", "no trees"),
    ],
)
def test_a_bad_tree_is_named(tmp_path, cli, text, cause):
    (sections_of(LOSING, tmp_path) / "wsj_0500.mrg").write_text(text)
    assert_refused(
        cli("data", "ptb", tmp_path / "out", "--source", tmp_path), "wsj_0500.mrg", cause
    )


def test_the_authors_folders_give_the_same_benchmark(ptb, tmp_path):
    prepared = read_ptb(write_prepared(tmp_path, ptb))
    assert (prepared.digest, prepared.syntax.digest) == (ptb.digest, ptb.syntax.digest)

    shutil.rmtree(tmp_path / "zgen_data_nonpsyms")
    trees = [c.syntax.trees("valid") for c in (read_ptb(tmp_path), ptb)]
    first, second = (list(map(collapsed, each, ptb.sentences("valid", "bnps"))) for each in trees)
    assert first == second == read_trees([tmp_path / "zgen_data/valid_ref.txt"])

    shutil.rmtree(tmp_path / "zgen_data")
    assert read_ptb(tmp_path).syntax is None
    with pytest.raises(wordorder.InputError, match="already lack"):
        read_ptb(tmp_path, drop_words=False)
    (tmp_path / "zgen_data_gold/test_words_ref_npsyms.txt").unlink()
    with pytest.raises(wordorder.DataError, match=r"test_words_ref_npsyms\.txt is missing"):
        read_ptb(tmp_path)


def test_given_heads_are_used_and_the_rest_counted(treebank, ptb, tmp_path):
    chains = [
        Tree(t.items, t.tags, [n - 1 for n in range(len(t.tags))])
        for t in ptb.syntax.trees("valid")
    ]
    (tmp_path / "mine").write_text(zgen_text(chains).replace("-LRB-\t-", "(\t-"))
    with pytest.warns(wordorder.WordOrderWarning, match=r"no tree for 16\d of 176 sentences"):
        mixed = read_ptb(treebank, tmp_path / "mine").syntax
    assert mixed.trees("valid") == chains
    assert mixed.trees("test") == ptb.syntax.trees("test")

    (tmp_path / "mine").write_text("other\tNN\t-1\t_\n")
    with pytest.raises(wordorder.DataError, match="none of these trees"):
        read_ptb(treebank, tmp_path / "mine")
    (tmp_path / "mine").write_text("a\t_\t-1\t_\nb\t_\t-1\t_\n")
    with pytest.raises(wordorder.InputError, match="no trees"):
        read_ptb(treebank, tmp_path / "mine")


def test_head_rules():
    (tree,) = read_brackets(
        "(S (NP-SBJ (DT The) (NN dog)) (VP (VBD sat) (PP (IN on) (NP (PRP it)))) (. .))"
    )
    assert by_head_rules(tree).heads == [1, 2, ROOT, 2, 3, 2]


def test_head_rules_agree_with_nltks_dependencies(raw_data):
    scores = [s for s in sample_table(Experiment()).scores if s.metric == "head_agreement"]
    assert [score.split for score in scores] == list(SPLITS)
    assert min(score.value for score in scores) > 99.9


@pytest.mark.filterwarnings("ignore::wordorder.WordOrderWarning")
def test_the_run_checks_itself_against_the_authors(treebank, monkeypatch):
    assert {row[2] for row in check_table(Experiment()).rows} == {"not run"}
    experiment = Experiment("paper", data=Data(source=str(treebank)))
    rows = {name: rest for name, *rest in check_table(experiment).rows}
    assert rows["Training sentences"] == ["39,832", "160", "-39,672", "differs"]
    assert rows["Validation BLEU, NGram-64, Words+BNPs"][0] == "55.63"
    assert rows["Validation BLEU, NGram-64 (no g), Words"][0] == "32.57"
    monkeypatch.setattr(
        "wordorder.experiments.schmaltz.treebank.published", lambda s: s.value + 0.2
    )
    assert [row[-1] for row in check_table(experiment).rows] == ["differs"] * 9 + ["agrees"] * 2
