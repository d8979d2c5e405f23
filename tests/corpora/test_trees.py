import gzip
import random
from itertools import product
from math import comb

import numpy as np
import pytest
from conftest import assert_refused
from hypothesis import given, strategies
from toy_trees import any_heads, as_conll, is_projective_tree, toy_trees

from wordorder.corpora.open_wsj import OPEN_WSJ
from wordorder.corpora.treebanks.conll import read_trees
from wordorder.corpora.treebanks.trees import Tree, collapsed, projective
from wordorder.metrics.alignment import align, distortion_counts
from wordorder.metrics.attachment import attachment_counts
from wordorder.syntax.transitions import FIRST_SHIFT, LEFT_ARC, RIGHT_ARC, heads_of, oracle
from wordorder.text.bags import parse, words_of


def tree_of(heads):
    return Tree([(f"w{n}",) for n in range(len(heads))], ["T"] * len(heads), heads)


@pytest.mark.parametrize("n", range(1, 7))
def test_the_oracle_rebuilds_every_projective_tree(n):
    trees = list(filter(is_projective_tree, map(list, product(range(-1, n), repeat=n))))
    assert len(trees) == comb(3 * n - 2, n - 1) // n  # the known count of such trees
    for heads in trees:
        assert len(oracle(heads)) == 2 * n - 1
        assert heads_of(oracle(heads)) == heads


def test_the_oracle_attaches_right_dependents_first():
    shifts = [FIRST_SHIFT, FIRST_SHIFT + 1, FIRST_SHIFT + 2]
    assert oracle([1, -1, 1]) == [*shifts, RIGHT_ARC, LEFT_ARC]


@given(any_heads())
def test_lifting_changes_only_trees_that_need_it(heads):
    lifted = projective(tree_of(heads)).heads
    assert is_projective_tree(lifted)
    assert (lifted == heads) == is_projective_tree(heads)


def test_lifting_moves_the_least():
    # "A hearing is scheduled on the issue today", of Nivre and Nilsson's kind.
    assert projective(tree_of([1, 2, -1, 2, 1, 6, 4, 3])).heads == [1, 2, -1, 2, 2, 6, 4, 2]
    assert projective(tree_of([-1, 0, -1])).heads == [-1, 0, 0]


@given(any_heads(), strategies.sets(strategies.integers(1, 8)))
def test_any_tree_collapses_to_a_tree(heads, cuts):
    tree = tree_of(heads)
    bounds = [0, *sorted(cut for cut in cuts if cut < len(heads)), len(heads)]
    spans = map(slice, bounds, bounds[1:])
    items = [("<sonp>", *words_of(tree.items[span]), "<eonp>") for span in spans]
    assert is_projective_tree(projective(collapsed(tree, items)).heads)


def test_a_phrase_takes_the_dependents_of_all_its_words():
    items = parse("<sonp> Jo 's <eonp> dog saw <sonp> a cat <eonp> outside")
    words = Tree(list(zip(words_of(items))), list("ABCDEFG"), [1, 2, 3, -1, 5, 3, 4])
    assert collapsed(words, items) == Tree(items, ["NP", "C", "D", "NP", "G"], [1, 2, -1, 2, 3])


CONLLU = """# sent_id = 1
# text = Vamos al Hà Nội #
1\tVamos\tir\tVERB\t_\tMood=Ind|Number=Plur\t0\troot\t0:root\t_
2-3\tal\t_\t_\t_\t_\t_\t_\t_\t_
2\ta\ta\tADP\t_\t_\t4\tcase\t4:case\t_
3\tel\tel\tDET\t_\t_\t4\tdet\t4:det\t_
3.1\tciudad\t_\tNOUN\t_\t_\t_\t_\t1:obl\t_
4\tHà Nội\t_\tPROPN\t_\t_\t1\tobl\t1:obl\tSpaceAfter=No
5\t#\t#\tSYM\t_\t_\t1\tdep\t_\t_

1\t_\t_\tPUNCT\t_\t_\t0\troot\t_\t_
"""
ITEMS = [("Vamos",), ("a",), ("el",), ("Hà", "Nội"), ("#",)]
TREES = [
    Tree(ITEMS, ["VERB", "ADP", "DET", "PROPN", "SYM"], [-1, 3, 3, 0, 0]),
    Tree([("_",)], ["PUNCT"], [-1]),
]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("clean", CONLLU.encode()),
        ("windows", CONLLU.replace("\n", "\r\n").encode("utf-8-sig")),
        ("utf16", CONLLU.encode("utf-16")),
        ("untidy", ("\n" + CONLLU.replace("\n\n", "\n \n\t\n").replace("\n", " \n")[:-2]).encode()),
        ("packed.gz", gzip.compress(CONLLU.encode())),
    ],
)
def test_conllu_however_it_was_saved(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert read_trees([tmp_path / name]) == TREES


@pytest.mark.parametrize(
    "text",
    [
        "#\t#\t2\n5\tCD\t0\n",
        "#\t#\t2\tNMOD\n5\tCD\t0\tROOT\n",
        "#  #  2\n5 CD 0\n",
        "1\t#\t_\tSYM\t#\t_\t2\tNMOD\t_\t_\n2\t5\t_\tNUM\tCD\t_\t0\tROOT\t_\t_\n",
        "1 # _ SYM # _ 2 NMOD\n2 5 _ NUM CD _ 0 ROOT\n",
    ],
)
def test_nltk_and_conll_x_files_in_a_folder(tmp_path, text):
    (tmp_path / "a.dp").write_text(text)
    (tmp_path / "README").write_text("Not a treebank.")
    assert read_trees([tmp_path]) == [Tree([("#",), ("5",)], ["#", "CD"], [1, -1])]


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("\t4\tcase", "\t2\tcase", 5, "cycle"),
        ("Plur\t0", "Plur\t5", 3, "cycle"),
        ("\t4\tdet", "\t6\tdet", 6, "out of range"),
        ("\t4\tdet", "\t-1\tdet", 6, "out of range"),
        ("\t4\tdet", "\tfour\tdet", 6, "four"),
        ("\t4\tdet", "\t_\tdet", 6, "no head"),
        ("\t_\t_\t4\tdet\t4:det\t_", "", 6, "short"),
        ("\tel\tDET", "\tDET", 6, "short"),
        ("\tir\tVERB\t_\tMood=Ind|Number=Plur\t0\troot\t0:root\t_", "\tir", 3, "short"),
        ("_\n\n1", "_\n1", 10, "blank line"),
        ("\tel\tel", "\t<sonp>\tel", 6, "<eonp>"),
    ],
)
def test_a_bad_row_is_named(cli, tmp_path, old, new, line, cause):
    (tmp_path / "t.conllu").write_text(CONLLU.replace(old, new))
    outcome = cli("train", "syntax", tmp_path / "t.conllu", "-o", tmp_path / "model")
    assert_refused(outcome, f"t.conllu, line {line}:", cause)
    assert not (tmp_path / "model").exists()


def test_what_is_not_a_treebank_is_refused(cli, tmp_path):
    def train(path):
        return cli("train", "syntax", path, "-o", tmp_path / "model")

    assert_refused(train(tmp_path), "no file in this folder")
    assert_refused(train(tmp_path / "absent"), "absent", "cannot be read")
    for text, cause in (("", "no trees"), ("# text\n", "no trees"), ("John ate fish\n", "line 1")):
        (tmp_path / "text").write_text(text)
        assert_refused(train(tmp_path / "text"), cause)


def test_phrases_may_be_forms_and_many_fine_tags_give_way(tmp_path):
    trees = toy_trees(60, markers=True)
    (tmp_path / "t").write_text(as_conll(trees))
    assert read_trees([tmp_path / "t"]) == trees
    lines = [line.split("\t") for line in as_conll(trees).splitlines()]
    fine = ["\t".join([*r[:4], f"x{n}", *r[5:]]) if r[0] else "" for n, r in enumerate(lines)]
    (tmp_path / "t").write_text("\n".join(fine))
    assert read_trees([tmp_path / "t"]) == trees


def test_open_wsj_has_trees_and_tags_for_its_own_words(raw_data):
    for split, count in (("train", 1921), ("valid", 1013), ("test", 980)):
        trees = OPEN_WSJ.syntax.trees(split)
        assert len(trees) == count
        assert [tree.items for tree in trees] == OPEN_WSJ.sentences(split, "words")[:count]
    tags = OPEN_WSJ.syntax.training_tags()
    assert list(map(len, tags)) == list(map(len, OPEN_WSJ.sentences("train", "words")))
    assert {t for s in tags[1921:] for t in s} <= {t for s in tags[:1921] for t in s}


def test_copies_are_aligned_at_random_and_phrases_whole():
    gold, output = parse("a <sonp> a b <eonp> a"), parse("<sonp> a b <eonp> a a")
    seen = {tuple(align(output, gold, random.Random(seed))) for seed in range(20)}
    assert seen == {(1, 2, 0, 3), (1, 2, 3, 0)}


def test_distortion_bins():
    assert distortion_counts([2, 1, 0]).tolist() == [1, 0, 0, 0, 0, 0, 2, 0, 0, 0]
    # A move of exactly three tenths opens the fourth bin, whatever floats make of it.
    assert np.flatnonzero(distortion_counts([3, 1, 2, 0, 4, 5, 6, 7, 8, 9])).tolist() == [0, 3]


def test_attachment_follows_the_words_and_forgives_phrases():
    assert attachment_counts([1, -1, 1], [2, 1, 0], [1, -1, 1], parse("John ate fish")) == (3, 3)
    assert attachment_counts([-1, 0, 1], [2, 1, 0], [1, -1, 1], parse("John ate fish")) == (1, 3)
    gold, gold_heads = parse("<sonp> the dog <eonp> outside slept"), [1, 3, 1, -1]
    assert attachment_counts([3, 3, 0, -1], range(4), gold_heads, gold) == (4, 4)
    assert attachment_counts([3, 0, 3, -1], range(4), gold_heads, gold) == (2, 4)
    loose = parse("the dog outside slept")
    assert attachment_counts([3, 3, 0, -1], range(4), gold_heads, loose) == (2, 4)
