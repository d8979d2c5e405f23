import csv
import os
from collections import Counter
from pathlib import Path

import pytest
from conftest import assert_refused, toy_sentences
from hypothesis import given, strategies as st

import wordorder
from wordorder.text.escaping import for_latex, for_markdown, for_spreadsheet, from_spreadsheet

GOLD = "<sonp> Ann Lee <eonp> paid Bo 5 N ."
MAPPED = "<sonp> UNK UNK <eonp> paid UNK N N ."
OUTPUT = "N UNK paid <sonp> UNK UNK <eonp> N ."
HOSTILE = ["<script>", "&", "$5 or $6", "\\|", "*", "_", "=1+1", "[x]"]


def test_restoring_deals_whole_items_at_random():
    dealt = Counter(wordorder.restore([OUTPUT], [GOLD], [MAPPED], seed)[0] for seed in range(200))
    assert set(dealt) == {f"{a} Bo paid <sonp> Ann Lee <eonp> {b} ." for a, b in ("5N", "N5")}
    assert min(dealt.values()) > 75


def test_restoring_does_not_see_the_gold_order():
    for seed in range(10):
        first, second = (
            wordorder.restore(["unk unk unk"], [gold], ["unk unk unk"], seed)
            for gold in ("a b c", "c a b")
        )
        assert first == second


def test_either_text_may_lack_its_markers():
    def bare(line):
        return line.replace("<sonp> ", "").replace(" <eonp>", "")

    assert wordorder.restore([OUTPUT], [bare(GOLD)], [MAPPED]) == wordorder.restore(
        [OUTPUT], [GOLD], [MAPPED]
    )
    with pytest.warns(wordorder.WordOrderWarning, match="one by one"):
        (line,) = wordorder.restore([bare(OUTPUT)], [GOLD], [MAPPED])
    assert sorted(line.split()) == sorted(bare(GOLD).split())


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        ((OUTPUT.replace("paid", "unk"), GOLD, MAPPED), "line 2: the output is not an order"),
        ((OUTPUT, MAPPED, GOLD), "line 2: the mapped text is not the gold"),
        ((OUTPUT, GOLD, OUTPUT), "line 2: the mapped text is not the gold"),
        ((OUTPUT + "\nmore", GOLD, MAPPED), "3, 2 and 2 lines"),
    ],
)
def test_files_that_do_not_belong_together(cli, tmp_path, texts, cause):
    paths = [tmp_path / name for name in ("ordered", "gold", "mapped")]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(f"fine\n{text}")
    assert_refused(cli("restore", *paths), "ordered", cause)


@pytest.mark.parametrize("padded", range(3))
def test_blank_lines_at_the_end_of_one_file_change_nothing(cli, tmp_path, padded):
    paths = [tmp_path / name for name in ("ordered", "gold", "mapped")]
    for path, text in zip(paths, (OUTPUT, GOLD, MAPPED), strict=True):
        path.write_text(text)
    commands = ("restore", *paths), ("compare", *paths), ("bleu", *paths[:2])
    clean = [cli(*command) for command in commands]
    paths[padded].write_text(paths[padded].read_text() + "\n \n\n")
    assert [cli(*command) for command in commands] == clean
    assert not any(outcome.status for outcome in clean)


def test_bleu_points_to_restore(cli, tmp_path):
    for output, reference, warns in [
        (OUTPUT, GOLD, True),
        (OUTPUT, MAPPED, True),
        ("N paid", "5 paid", True),
        (GOLD, GOLD, False),
    ]:
        (tmp_path / "reference").write_text(reference)
        outcome = cli("bleu", "-", tmp_path / "reference", stdin=output)
        assert (outcome.status, "wordorder restore" in outcome.err) == (0, warns)


@pytest.mark.skipif("OPEN_WSJ_REFERENCE" not in os.environ, reason="OPEN_WSJ_REFERENCE is not set")
@pytest.mark.parametrize(("task", "expected"), [("words", 29.3), ("bnps", 49.0)])
def test_the_authors_outputs_restore_to_their_scores(cli, task, expected):
    copy = Path(os.environ["OPEN_WSJ_REFERENCE"])
    gold, mapped = (copy / f"valid.{task}.{kind}" for kind in ("gold", "mapped"))
    restored = cli("restore", copy / f"expected/valid.{task}.authors-beam64", gold, mapped).out
    outcome = cli("bleu", "-", gold, stdin=restored)
    assert (float(outcome.out.split()[0]), outcome.err) == (pytest.approx(expected, abs=0.4), "")


def test_a_comparison_is_bleu_and_the_paired_test(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gold = [*toy_sentences(40), "a b c d e f g h i j k l"]
    texts = {"gold": gold, "reversed": [" ".join(line.split()[::-1]) for line in gold]}
    texts["half"] = gold[:20] + texts["reversed"][20:]
    for name, lines in texts.items():
        Path(name).write_text("\n".join(lines))
    rows = csv.DictReader(
        cli("compare", "gold", "reversed", "half", "gold", "--format", "csv").out.splitlines()
    )
    value = {(r["system"], r["metric"], r["words"]): float(r["value"]) for r in rows}
    expected = {
        ("half", "bleu", "all"): wordorder.bleu(texts["half"], gold),
        ("half", "bleu_gain", "all"): wordorder.bleu_difference(
            texts["half"], texts["reversed"], gold
        ),
        ("half", "bleu", "11 to 20"): wordorder.bleu(texts["half"][-1:], gold[-1:]),
        ("gold", "far_percent", "all"): 0,
    }
    assert {k: value[k] for k in expected} == pytest.approx(
        {k: float(v) for k, v in expected.items()}, abs=0.006
    )
    assert ("reversed", "bleu_gain", "all") not in value
    assert f"{value['half', 'bleu', 'all']:.2f}" in cli("compare", "gold", "half").out
    Path("short").write_text("a")
    assert_refused(cli("compare", "gold", "half", "short"), "short", "1 lines")


def test_distortion_counts_only_permutations():
    with pytest.warns(wordorder.WordOrderWarning, match="1 of 2 lines of mine"):
        result = wordorder.compare(["a b <sonp> c d <eonp>", "e f"], {"mine": ["d b c a", "x"]})
    assert result.systems["mine"].far.value == 50


def test_names_stay_text_in_every_format():
    result = wordorder.compare(["a b"], dict.fromkeys(HOSTILE, ("a b",)))
    assert all(f"\n{name} " in str(result) for name in HOSTILE)
    assert "<script>" not in result._repr_html_()
    names = dict.fromkeys(row[0] for row in csv.reader(result.as_csv().splitlines()[1:]))
    assert list(names) == [name.replace("=", "'=") for name in HOSTILE]
    latex = [
        r"\textless{}script\textgreater{}",
        r"\&",
        r"\$5 or \$6",
        r"\textbackslash{}\textbar{}",
        "{*}",
        r"\_",
        "=1+1",
        "{[}x]",
    ]
    assert list(map(for_latex, HOSTILE)) == latex
    assert all(f"\n {name} " in result.as_latex() for name in latex)


@given(st.text("'=+-@a*_<>&$[]()`\\|~", max_size=8))
def test_escaping_loses_nothing(text):
    from markdown_it import MarkdownIt

    assert from_spreadsheet(for_spreadsheet(text)) == text
    assert not for_spreadsheet(text).startswith(tuple("=+-@"))
    (inline,) = MarkdownIt().parseInline(for_markdown(text))
    assert [(t.type, t.content) for t in inline.children] == [("text", text)] * bool(text)
