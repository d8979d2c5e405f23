import bz2
import gzip
import lzma
import random
import tracemalloc
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
from conftest import assert_refused
from gensim.models import KeyedVectors
from torch.nn.functional import logsigmoid

import wordorder
from wordorder.embeddings import text as text_module
from wordorder.embeddings.baselines import glove, sgns, windows
from wordorder.embeddings.baselines.language_model import LanguageModelObjective
from wordorder.embeddings.settings import METHODS, LanguageModelSettings, WindowSettings
from wordorder.embeddings.text import BlockText, preprocessed, write_blocks
from wordorder.text.vocabulary import END_ID

CLASSES = "abcdefgh"


def lines_of_classes(count, noise=0.0):
    """Words such as "cx", whose first letter follows from that of the word before."""
    generator, lines = random.Random(0), []
    for _ in range(count):
        first = generator.randrange(8)
        kinds = (
            generator.randrange(8) if generator.random() < noise else first + n for n in range(3)
        )
        lines.append(" ".join(CLASSES[k % 8] + generator.choice("stuvwxyz") for k in kinds))
    return lines


def class_margin(words, matrix):
    """The mean cosine within a class minus that between classes, after centring."""
    rows = [n for n, word in enumerate(words) if word[0] in CLASSES]
    unit = matrix[rows] - matrix[rows].mean(axis=0)
    unit /= np.linalg.norm(unit, axis=1, keepdims=True)
    same = np.equal.outer(*[[words[n][0] for n in rows]] * 2)
    return (unit @ unit.T)[same & ~np.eye(len(rows), dtype=bool)].mean() - (unit @ unit.T)[
        ~same
    ].mean()


def blocks_of(lines, folder, types=1000, min_count=1):
    write_blocks(preprocessed(lines, tokenized=True), folder, types, min_count)
    return BlockText.open(folder)


def test_the_papers_preprocessing():
    line = 'Mr. Doe didn\'t pay $1,250 (in 1987). "Cafe\u0301 <sonp> B52s <eonp> fell."'
    assert next(" ".join(tokens) for tokens in preprocessed([line])).startswith(
        "mr. doe did n't pay $ 7,777 -lrb- in 7777 -rrb-"
    )
    assert list(preprocessed(["It rose. Then it fell."])) == [
        ["it", "rose", "."],
        ["then", "it", "fell", "."],
    ]
    assert list(preprocessed(["Cafe\u0301 <sonp> B52's <eonp>"], True)) == [["café", "b77's"]]


@pytest.mark.parametrize(
    "line", ['He said "no" twice.', 'He said " no " twice .', "he said `` no '' twice ."]
)
def test_quotes_open_and_close_even_if_the_text_is_tokenised(line):
    assert list(preprocessed([line])) == [["he", "said", "``", "no", "''", "twice", "."]]


def test_blocks_hold_the_whole_text_with_rare_words_unknown(tmp_path, monkeypatch):
    monkeypatch.setattr(text_module, "BLOCK_TOKENS", 50)
    lines = ["", "a </s> b b", *["b c b"] * 98, "held out", "c " * 120]
    text = blocks_of(lines, tmp_path, types=2)
    words, blocks = list(text.counts), list(map(text.read, range(len(text.sizes))))
    assert words[3:] == ["c", "b"]
    assert all(block[-1] == END_ID for block in blocks)
    tokens = [words[n] for n in np.concatenate(blocks)]
    sentences = " ".join(tokens).removesuffix(" </s>").split(" </s> ")
    long = [" ".join("c" * n) for n in (50, 50, 20)]
    assert sentences == ["<unk> <unk> b b", *["b c b"] * 98, *long]
    assert [words[n] for n in text.valid] == ["<unk>", "<unk>", "</s>"]
    assert Counter(text.counts) == Counter(tokens)


def test_writing_blocks_holds_only_a_block(tmp_path, monkeypatch):
    monkeypatch.setattr(text_module, "BLOCK_TOKENS", 2000)
    monkeypatch.setattr(text_module, "MOST_HELD_OUT", 10)
    lines, peaks = lines_of_classes(2000), []
    for times in (1, 10):
        tracemalloc.start()
        write_blocks((line.split() for _ in range(times) for line in lines), tmp_path, 100, 1)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


@pytest.mark.parametrize("epochs_in_a_pass", [1, 3])
def test_a_pass_reads_every_sentence_once(tmp_path, monkeypatch, epochs_in_a_pass):
    monkeypatch.setattr(text_module, "BLOCK_TOKENS", 40)
    text = blocks_of(lines_of_classes(60), tmp_path)
    tokens = sum(text.sizes) // epochs_in_a_pass
    settings = LanguageModelSettings(2, 2, batch_tokens=16, epoch_tokens=tokens)
    objective, read = LanguageModelObjective(text, settings), Counter()
    for epoch in range(2 * epochs_in_a_pass):
        for batch in objective.batches(epoch, np.random.default_rng(epoch)):
            read.update((batch[0], int(n)) for n in objective.sentences_of(batch)[1])
    assert list(read.values()) == [2] * 60


@pytest.mark.parametrize(("summed", "offsets"), [(False, 4), (False, 1), (True, 4)])
def test_the_window_models_follow_autograd(summed, offsets):
    generator, rate = np.random.default_rng(0), 1e-4
    V, U = (generator.normal(0, 0.5, s).astype(np.float32) for s in ((7, 9), (7, offsets, 9)))
    words, sentence = np.array([0, 1, 2, 1, 3, 4, 5], np.int32), np.array([0, 0, 0, 0, 0, 1, 1])
    negatives = generator.integers(7, size=(7, 3)).astype(np.int32)

    v, u, loss = torch.tensor(V, requires_grad=True), torch.tensor(U, requires_grad=True), 0
    for t, word in enumerate(words):
        near = [(n, t + o) for n, o in enumerate((-2, -1, 1, 2)) if 0 <= t + o < 7]
        near = [(n % offsets, words[p]) for n, p in near if sentence[p] == sentence[t]]
        for sign, centre in [(1, word), *((-1, n) for n in negatives[t] if n != word)]:
            scores = torch.stack([v[other] @ u[centre, n] for n, other in near])
            loss -= logsigmoid(sign * (scores.sum() if summed else scores)).sum()
    loss.backward()

    windows.descend(V, U, words, sentence, negatives, np.full(7, rate), 2, summed)
    for after, before in ((V, v), (U, u)):
        assert before.grad.abs().max() > 1
        assert np.allclose((before.detach().numpy() - after) / rate, before.grad, atol=0.02)


def test_glove_follows_autograd_and_adagrad():
    V, U = np.random.default_rng(0).normal(0, 1, (2, 3, 12)).astype(np.float32)
    rows, columns = np.array([[0, 1, 0, 2], [1, 1, 2, 0]], np.int32)
    counts = np.array([0.5, 30, 200, 7], np.float32)
    v, u = torch.tensor(V, requires_grad=True), torch.tensor(U, requires_grad=True)
    adagrad = torch.optim.Adagrad([v, u], lr=1, initial_accumulator_value=400)
    for i, j, x in zip(rows, columns, counts.tolist(), strict=True):
        adagrad.zero_grad()
        error = v[i, :-1] @ u[j, :-1] + v[i, -1] + u[j, -1] - np.log(x)
        (min(1, (x / 100) ** 0.75) * error**2 / 2).backward()
        adagrad.step()
    glove.descend(V, U, np.full((2, 3, 12), 400, np.float32), rows, columns, counts, 100.0)
    assert np.allclose([V, U], [v.detach(), u.detach()], atol=1e-4)


def test_cooccurrences_equal_brute_force(tmp_path, monkeypatch):
    monkeypatch.setattr(text_module, "BLOCK_TOKENS", 5)
    lines = ["a b a c d b", "d", "c c a", "b a", "a d d c b a", "c"]
    text = blocks_of(lines, tmp_path)
    words, expected = list(text.counts), np.zeros((7, 7))
    for line in lines:
        ids = [words.index(word) for word in [*line.split(), "</s>"]]
        for m, first in enumerate(ids):
            for n, second in enumerate(ids):
                expected[first, second] += 1 / abs(m - n) if 0 < abs(m - n) <= 3 else 0
    assert np.allclose(glove.cooccurrences(text, window=3).toarray(), expected)


def test_with_tied_offsets_structured_skip_gram_scores_as_gensim_does(tmp_path):
    """The text is noisy and is read once, so that the score depends on how fast each learns."""
    text = blocks_of(lines_of_classes(60_000, noise=0.7), tmp_path)
    settings = WindowSettings(dimension=16, epochs=1, threshold=0.01, plain=True)
    ours, theirs = (
        [
            class_margin(list(text.counts), m.train(text, replace(settings, seed=s), 1))
            for s in range(8)
        ]
        for m in (windows, sgns)
    )
    assert 0.2 < np.mean(theirs) < 0.9
    assert abs(np.mean(ours) - np.mean(theirs)) < 2 * np.std(theirs)


@pytest.mark.parametrize("method", METHODS)
def test_each_method_learns_and_writes_what_gensim_opens(method, tmp_path, cli):
    (text := tmp_path / "text").write_text("\n".join(lines_of_classes(6000)))
    small = ["--size", 16] * (method in ("lstm", "pointer")) + ["--dimension", 12, "--tokenized"]
    outcome = cli("embed", method, text, "-o", tmp_path / "vectors", *small)
    assert (outcome.status, outcome.out) == (0, "")
    vectors = KeyedVectors.load_word2vec_format(tmp_path / "vectors")
    assert vectors.vectors.shape == (64 + 1, 12)
    assert class_margin(vectors.index_to_key, vectors.vectors) > 0.3


def test_text_gives_the_same_vectors_however_it_is_saved(tmp_path):
    lines = [f"{line} café" for line in lines_of_classes(30)]
    clean = wordorder.embed("ssg", lines, min_count=1)
    data = "\n".join(lines).encode()
    files = {"a.gz": gzip.compress(data), "a.bz2": bz2.compress(data), "a.xz": lzma.compress(data)}
    files |= {
        "cr": data.replace(b"\n", b"\r"),
        "bom": b"\xef\xbb\xbf" + data.replace(b"\n", b" \r\n"),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
        vectors = wordorder.embed("ssg", tmp_path / name, min_count=1)
        assert vectors.words == clean.words
        assert np.array_equal(vectors.matrix, clean.matrix)


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        (b"", ["sgns"], "no words"),
        (b"a b", ["sgns"], "no word occurs 5 times"),
        (b"a\ncaf\xe9", ["sgns"], "line 2: is not UTF-8"),
        (b"a", ["bert"], "cwindow"),
        (b"a", ["glove", "--penalty", 1], "no setting penalty"),
        (b"a", ["pointer", "--penalty", "nan"], "at least 0"),
        (b"a", ["ssg", "--dimension", 0], "dimension"),
        (b"a", ["ssg", "--device", "cuda:99"], "no device"),
        (b"a b c d e f\n" * 999, ["cwindow", "--learning-rate", 1e30], "diverged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_embed_refuses_and_writes_nothing(tmp_path, cli, content, flags, cause):
    (tmp_path / "text").write_bytes(content)
    outcome = cli("embed", flags[0], tmp_path / "text", "-o", tmp_path / "out", *flags[1:])
    assert_refused(outcome, cause)
    assert not (tmp_path / "out").exists()


def test_a_hopeless_destination_is_refused_before_training(tmp_path, cli):
    (tmp_path / "file").touch()
    for output in (tmp_path, tmp_path / "file" / "vectors"):
        assert_refused(cli("embed", "sgns", tmp_path / "absent", "-o", output), "cannot be written")
