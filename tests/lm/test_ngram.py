import gzip
import json
import math
import random
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from conftest import assert_refused, toy_sentences, train_quietly
from hypothesis import given, settings, strategies as st

import wordorder
from wordorder.lm.ngram.kneser_ney import unigram_log_probs
from wordorder.text.cache import cache_folder

pytestmark = pytest.mark.filterwarnings("ignore:most words")
STORED = Path(__file__).parents[1] / "stored"
SENTENCES = [*toy_sentences(20, seed=1), "dog the zebra . ate", ""]
ARPA = """\\data\\
ngram 1=5
ngram 2=3

\\1-grams:
-2\t<unk>\t0
-99\t<s>\t-0.5
-0.7\t</s>\t0
-0.6\ta\t-0.25
-0.8\tb\t0

\\2-grams:
-0.00001\t<s> a
-0.3\ta b
-0.2\tb </s>

\\end\\
"""


def textbook_probability(sentences, order, context, word):
    """Kneser-Ney by its definition, sharing nothing with the library."""
    padded = [["<s>", *sentence, "</s>"] for sentence in sentences]
    seen = Counter(
        tuple(s[i : i + n])
        for s in padded
        for n in range(1, order + 1)
        for i in range(len(s) - n + 1)
    )
    lower = (
        textbook_probability(sentences, order, context[1:], word)
        if context
        else 1 / sum(len(gram) == 1 for gram in seen)
    )
    adjusted = {
        gram: count if len(gram) == order or gram[0] == "<s>" else sum(g[1:] == gram for g in seen)
        for gram, count in seen.items()
        if len(gram) == len(context) + 1 and gram != ("<s>",)
    }
    t, discounts = Counter(adjusted.values()), [0, 0.5, 1, 1.5]
    if t[1] and t[2] and t[3]:
        estimated = [k - (k + 1) * t[1] / (t[1] + 2 * t[2]) * t[k + 1] / t[k] for k in (1, 2, 3)]
        discounts = [0, *estimated] if min(estimated) >= 0 else discounts
    counts = {gram[-1]: count for gram, count in adjusted.items() if gram[:-1] == context}
    if not counts:
        return lower
    count, saved = counts.get(word, 0), sum(discounts[min(c, 3)] for c in counts.values())
    return (count - discounts[min(count, 3)] + saved * lower) / sum(counts.values())


words = st.lists(st.sampled_from("abcde"), min_size=1, max_size=7)


@settings(max_examples=60)
@given(st.lists(words, min_size=1, max_size=15), st.integers(1, 7), words)
def test_equals_the_definition(tmp_path, sentences, order, query):
    folder = train_quietly(sentences, tmp_path / "model", order=order, min_count=1)
    padded = ("<s>", *query, "</s>")
    probabilities = [
        textbook_probability(sentences, order, padded[max(0, i - order + 1) : i], padded[i])
        for i in range(1, len(padded))
    ]
    if min(probabilities) > 0:
        expected = sum(map(math.log, probabilities))
        assert wordorder.score(query, folder) == pytest.approx(expected, abs=1e-4)


def test_every_state_sums_to_one(toy):
    model = toy.model
    vocabulary = [number for word, number in model.ids.items() if word != "<s>"]
    state = model.start([[]])
    for word in model.encode(("the", "big", "dog", "saw", "saw", "zebra", "a", "cat")):
        state = model.advance(state, [word])
        assert sum(map(math.exp, model.log_probs(state, [vocabulary])[0])) == pytest.approx(1)


def test_the_unigram_model_of_the_future_cost():
    # Discounts of 1.5 and 1.5 from ten tokens are spread over <unk>, </s> and a.
    log_probs = unigram_log_probs({"<unk>": 0, "<s>": 0, "</s>": 3, "a": 7})
    assert [math.exp(log_probs[w]) for w in ("<unk>", "</s>", "a")] == pytest.approx(
        [0.1, 0.25, 0.65]
    )


def pruned(arpa, seed):
    """Drop n-grams that are no other's context, so that some suffixes go missing."""
    generator, lines = random.Random(seed), arpa.splitlines()
    grams = [line.split("\t")[1].split() if "\t" in line else [] for line in lines]
    contexts = {tuple(gram[:-1]) for gram in grams}
    kept = [
        (line, len(gram))
        for line, gram in zip(lines, grams, strict=True)
        if len(gram) < 2 or tuple(gram) in contexts or generator.random() < 0.8
    ]
    counts, text = Counter(n for _, n in kept), "".join(f"{line}\n" for line, _ in kept)
    return re.sub(r"ngram (\d)=\d+", lambda m: f"ngram {m[1]}={counts[int(m[1])]}", text)


@pytest.mark.parametrize("prunings", [0, 1, 3])
def test_scores_equal_kenlms(toy_folder, tmp_path, prunings):
    kenlm = pytest.importorskip("kenlm")
    arpa = next(toy_folder.glob("*.arpa")).read_text()
    for seed in range(prunings):
        arpa = pruned(arpa, seed)
    (path := tmp_path / "model.arpa").write_text(arpa)
    theirs = kenlm.Model(str(path))
    lines = [re.sub(r"Name\S+", "N", line) for line in SENTENCES + toy_sentences(300)]
    expected = [theirs.score(line) * math.log(10) for line in lines]
    assert wordorder.score_many(lines, path) == pytest.approx(expected, abs=1e-4)


@pytest.mark.skipif(not shutil.which("irstlm"), reason="Debian's irstlm is not installed")
@pytest.mark.parametrize("smoothing", ["wb", "ikn"])
def test_a_model_from_irstlm_scores_as_in_kenlm(open_wsj, tmp_path, smoothing):
    kenlm = pytest.importorskip("kenlm")
    train, valid = (
        (open_wsj / f"{s}.words.gold").read_text().splitlines() for s in ("train", "valid")
    )
    (tmp_path / "text").write_text("".join(f"<s> {line} </s>\n" for line in train[:2000]))
    command = ["irstlm", "tlm", "-tr=text", "-n=4", f"-lm={smoothing}", "-o=model.arpa"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    theirs = map(kenlm.Model(str(tmp_path / "model.arpa")).score, valid)
    ours = [score / math.log(10) for score in wordorder.score_many(valid, tmp_path / "model.arpa")]
    assert ours == pytest.approx(list(theirs), abs=1e-3)


def test_an_ngram_without_its_prefix_or_suffix(tmp_path):
    arpa = ARPA.replace("2=3\n", "2=3\nngram 3=1\n").replace(
        "\\end", "\\3-grams:\n-0.1 b a a\n\\end"
    )
    (tmp_path / "model").write_text(arpa)
    expected = (-0.5 - 0.8) + -0.6 + -0.1 + (-0.25 - 0.7)
    assert wordorder.score("b a a", tmp_path / "model") == pytest.approx(expected * math.log(10))


@pytest.mark.parametrize(
    "text",
    [
        ARPA,
        ARPA.replace("\n", "\r\n"),
        "\ufeff" + ARPA,
        ARPA.replace("ngram 1=", "ngram  1=   "),
        ARPA.replace("\t", "  "),
        ARPA.replace("-0.00001", "-1e-05"),
        ARPA.replace("\n\n", "\n").rstrip(),
        "Made by some toolkit\n\n" + ARPA,
        ARPA.replace("\t0\n", "\n"),
        ARPA.replace("-99", "-inf"),
        ARPA.replace("-2\t<unk>\t0\n", "").replace("1=5", "1=4"),
        ARPA.replace("-0.7", "-3\tno\u00a0break\n-0.7").replace("1=5", "1=6"),
    ],
)
@pytest.mark.parametrize("name", ["model.arpa", "model.gz"])
def test_arpa_as_other_tools_write_it(tmp_path, text, name):
    data = text.encode()
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith("gz") else data)
    unknown = -2 if "<unk>" in text else -100
    expected = [-0.50001, -0.5 - 0.8 - 0.6 - 0.25 - 0.7, -0.5 + unknown - 0.7]
    scores = wordorder.score_many(["a b", "b a", "c"], tmp_path / name)
    assert [score / math.log(10) for score in scores] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ARPA[:-20], "line 14: the model is cut short"),
        (ARPA.replace("2=3", "2=4"), "line 17: the header promises 4"),
        (ARPA.replace("-0.3", "oops"), "line 14: expected a log-probability"),
        (ARPA.replace("-0.3", "nan"), "line 14: expected a log-probability"),
        (ARPA.replace("a b", "a"), "line 14: expected a log-probability"),
        (ARPA.replace("a b", "a z"), "line 14: the word 'z'"),
        (ARPA.replace("a b", "<s> a"), "'<s> a' is listed twice"),
        (ARPA.replace("</s>", "c"), "no </s>"),
        ("<html>Not found</html>", "not an ARPA model"),
        ("", "not an ARPA model"),
        ("mmap lm http://kheafield.com/code format version 5\n", "KenLM"),
    ],
)
def test_damaged_model_files(cli, tmp_path, text, cause):
    (tmp_path / "bad.arpa").write_text(text)
    assert_refused(cli("order", "-m", tmp_path / "bad.arpa", stdin="a b"), "bad.arpa", cause)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 99}, "upgrade"),
        ({"file": "../elsewhere.arpa"}, "not the manifest"),
        ({"file": "gone.arpa"}, "missing"),
        ({"counts": {"a": "b"}}, "not the manifest"),
        ({"counts": {"a": 1}}, "not those that the model was trained on"),
        ({"kind": "oracle"}, "'oracle'"),
    ],
)
def test_damaged_model_folders(cli, toy_folder, tmp_path, change, cause):
    manifest = shutil.copytree(toy_folder, tmp_path / "copy") / "model.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | change))
    assert_refused(cli("score", "-m", manifest.parent, stdin="a"), "copy", cause)


def test_arpa_is_parsed_once_and_again_when_it_or_its_cache_changes(tmp_path, monkeypatch):
    (path := tmp_path / "model.arpa").write_text(ARPA.replace("-0.3", "-0.4"))
    first = wordorder.score("a b", path)
    with monkeypatch.context() as patch:
        patch.delattr("wordorder.lm.ngram.model.read_arpa")
        assert wordorder.score("a b", path) == first
    newest = max((cache_folder() / "tries").glob("v*"), key=lambda folder: folder.stat().st_mtime)
    (newest / "word.npy").write_bytes(b"")
    assert wordorder.score("a b", path) == first
    path.write_text(ARPA.replace("-0.3", "-0.5"))
    assert wordorder.score("a b", path) == pytest.approx(first - 0.1 * math.log(10))


def test_a_kenlm_binary_orders_as_its_arpa_does(tmp_path):
    kenlm = pytest.importorskip("kenlm")
    # stored/tiny.klm is what KenLM's build_binary makes of ARPA, the text above.
    assert kenlm.Model(str(STORED / "tiny.klm")).order == 2
    (tmp_path / "model.arpa").write_text(ARPA)
    binary, arpa = (
        wordorder.order("b a c a", model)
        for model in (STORED / "tiny.klm", tmp_path / "model.arpa")
    )
    assert binary.score == pytest.approx(arpa.score, abs=1e-5)
    assert binary.text.endswith("a b")


@pytest.mark.parametrize("sentences", [["a b", "b c", "a", "c a"], toy_sentences(20) * 10])
def test_poor_training_text_falls_back_with_a_warning(tmp_path, sentences):
    with pytest.warns(wordorder.WordOrderWarning, match="discounts"):
        wordorder.train_ngram(sentences, tmp_path)
    assert sorted(wordorder.order("a b", tmp_path)) == ["a", "b"]


def test_special_words_come_back_as_typed(tmp_path):
    special = ["N", "unk", "UNK", "<unk>", "<s>", "</s>", "<eos>"]
    folder = train_quietly([special] * 5, tmp_path)
    assert sorted(wordorder.order(special, folder)) == sorted(special)


def test_retraining_replaces_the_model_and_nothing_else(tmp_path, monkeypatch):
    train_quietly(["a b"] * 3, tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    with monkeypatch.context() as patch:
        patch.setattr("wordorder.systems.saved.folder.write_lines", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            train_quietly(["b a"] * 3, tmp_path)
    assert wordorder.order("a b", tmp_path).text == "a b"
    train_quietly(["b a"] * 3, tmp_path)
    assert wordorder.order("a b", tmp_path).text == "b a"
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".arpa", ".json", ".txt"]
