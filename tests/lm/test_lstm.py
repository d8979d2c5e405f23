import json
import math
import os
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
import torch
from conftest import ROOT, assert_refused, toy_sentences

import wordorder
from wordorder.lm.lstm.settings import PAPER, LSTMSettings
from wordorder.lm.lstm.training import SentenceObjective, StreamObjective
from wordorder.text.clock import Stopwatch
from wordorder.text.numbered import NumberedText
from wordorder.text.vocabulary import Vocabulary
from wordorder.training import loop
from wordorder.training.checkpoint import Run
from wordorder.training.devices import choose_device
from wordorder.training.schedule import Schedule
from wordorder.training.weights import expanded, rounded

needs_gpu = pytest.mark.gpu
TEXT = toy_sentences(1500)
SMALL = {"size": 16, "epochs": 3, "device": "cpu"}


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return wordorder.train_lstm(TEXT, tmp_path_factory.mktemp("small"), **SMALL)


def weights(folder):
    (file,) = folder.glob("*.safetensors")
    return file.read_bytes()


def numbered(lines):
    return NumberedText.of(map(str.split, lines), Vocabulary.keeping("abcdefgh"))


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])
def test_the_defaults_learn_a_toy_grammar_in_five_epochs(cli, tmp_path, device):
    def sentence(n):
        one, other = ("dog", "dogs")[n % 2], ("cat", "cats")[n // 2 % 2]
        verb, article = ("sees", "see")[n % 2], ("a", "some")[n // 2 % 2]
        return f"the {one} that we saw there {verb} {article} {other} ."  # too far for a 5-gram

    (tmp_path / "text").write_text("\n".join(map(sentence, range(2100))))
    trained = cli(
        "train", "lstm", tmp_path / "text", "-o", tmp_path, "--epochs", 5, "--device", device
    )
    assert trained.status == 0
    gold = "".join(f"{sentence(n)}\n" for n in range(4))
    assert cli("order", "-m", tmp_path, stdin=cli("shuffle", stdin=gold).out).out == gold
    scores = cli("score", "-m", tmp_path, stdin=gold).out.split()
    assert list(map(float, scores)) == pytest.approx([math.log(1 / 4)] * 4, abs=0.5)


@pytest.mark.parametrize("paper", [False, True])
@pytest.mark.parametrize("text", [["a"], ["<s> </s> <unk>", "", "猫 7"], ["a b " * 800]])
@pytest.mark.filterwarnings("ignore:most words")
def test_any_text_trains(tmp_path, text, paper):
    wordorder.train_lstm(text, tmp_path, paper=paper, valid=["<sonp> x <eonp> 1"], **SMALL)
    assert sorted(wordorder.order("a Z 9", tmp_path)) == ["9", "Z", "a"]


@pytest.fixture(scope="module")
def small_as_the_papers(tmp_path_factory):
    return wordorder.train_lstm(TEXT, tmp_path_factory.mktemp("paper"), paper=True, **SMALL)


@pytest.mark.parametrize("paper", [False, True])
@pytest.mark.parametrize("saves", [1, 2, 3])
def test_a_run_stopped_in_mid_epoch_resumes_to_the_same_weights(
    tmp_path, monkeypatch, request, paper, saves
):
    unbroken = request.getfixturevalue("small_as_the_papers" if paper else "small")
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(loop, "STEPS_BETWEEN_LOOKS", 6 if paper else 60)
    save, calls = Run.save, []

    def save_then_stop(run, path):
        Stopwatch.carry(3600)  # as if each stage took an hour
        save(run, path)
        calls.append(path)
        if len(calls) % saves == 0:
            raise KeyboardInterrupt

    monkeypatch.setattr(Run, "save", save_then_stop)
    stops = 0
    while not (tmp_path / "broken" / "model.json").exists():
        watch = Stopwatch()
        try:
            wordorder.train_lstm(TEXT, tmp_path / "broken", paper=paper, **SMALL)
        except KeyboardInterrupt:
            stops += 1
    assert stops >= 2
    assert watch.seconds // 3600 == len(calls)
    assert weights(tmp_path / "broken") == weights(unbroken)
    assert len(os.listdir(tmp_path / "broken")) == 2


def test_a_killed_process_resumes_to_the_same_weights(tmp_path, cli, caplog):
    (tmp_path / "text").write_text("\n".join(TEXT))
    train = ["train", "lstm", tmp_path / "text", "--size", "32", "--epochs", "6", "--device", "cpu"]
    assert cli(*train, "-o", tmp_path / "unbroken").status == 0
    command = [sys.executable, "-m", "wordorder", *train, "-o", tmp_path / "killed"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not list(tmp_path.glob("killed/checkpoint-*")):
            time.sleep(0.005)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert cli(*train, "-o", tmp_path / "killed").status == 0
    assert "Resuming" in caplog.text
    assert weights(tmp_path / "killed") == weights(tmp_path / "unbroken")


def test_the_seed_decides_the_weights_and_leaves_the_callers_alone(small, tmp_path):
    before = torch.get_rng_state()
    assert weights(wordorder.train_lstm(TEXT, tmp_path, seed=1, **SMALL)) != weights(small)
    assert weights(wordorder.train_lstm(TEXT, tmp_path, seed=0, **SMALL)) == weights(small)
    assert torch.equal(before, torch.get_rng_state())


class Scripted(loop.Objective):
    """Its one weight climbs by 1 an epoch; its validation losses are given."""

    def __init__(self, losses):
        super().__init__()
        self.weight, self.losses = torch.nn.Parameter(torch.zeros(1)), iter(losses)

    def batches(self, epoch, generator):
        return [None]

    def loss(self, batch):
        return -self.weight.sum()

    def validation_loss(self):
        return next(self.losses)


def fit_scripted(losses, checkpoint, patience=2):
    schedule = Schedule(6, "sgd", 1, 0, clip=9, steps=(9, 1), patience=patience)
    return loop.fit(lambda: Scripted(losses), schedule, checkpoint, torch.device("cpu"), 0)


@pytest.mark.parametrize(("patience", "epochs", "kept"), [(2, 4, 2), (None, 6, 6)])
def test_early_stopping_keeps_the_best_epoch(tmp_path, patience, epochs, kept):
    objective, history = fit_scripted([5, 3, 4, 4, 1, 2], tmp_path / "checkpoint", patience)
    assert (len(history), objective.weight.item()) == (epochs, kept)


def test_divergence_leaves_the_checkpoint_intact(tmp_path):
    with pytest.raises(wordorder.TrainingError, match="diverged in epoch 3"):
        fit_scripted([5, 4, math.nan], tmp_path / "checkpoint")
    _, history = fit_scripted([3, 2, 1, 0], tmp_path / "checkpoint")
    assert [epoch["valid"] for epoch in history] == [5, 4, 3, 2, 1, 0]


@pytest.mark.parametrize(
    "damage", [lambda b: b[:-1] + bytes([b[-1] ^ 1]), lambda b: b[:99], lambda b: b""]
)
def test_damaged_weights_and_checkpoints(cli, small, tmp_path, damage):
    (file,) = shutil.copytree(small, tmp_path / "model").glob("*.safetensors")
    file.write_bytes(damage(file.read_bytes()))
    assert_refused(cli("order", "-m", file.parent, stdin="a"), file.name, "damaged")

    fit_scripted(range(9), checkpoint := tmp_path / "checkpoint")
    checkpoint.write_bytes(damaged := damage(checkpoint.read_bytes()))
    with pytest.raises(wordorder.ModelError, match=r"checkpoint: .*damaged.*delete it"):
        fit_scripted(range(9), checkpoint)
    assert checkpoint.read_bytes() == damaged


def test_settings_that_do_not_fit_the_weights(cli, small, tmp_path):
    path = shutil.copytree(small, tmp_path / "model") / "model.json"
    manifest = json.loads(path.read_bytes())
    manifest["settings"]["architecture"]["size"] += 1
    path.write_text(json.dumps(manifest))
    assert_refused(cli("order", "-m", path.parent, stdin="a"), "do not fit")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--learning-rate", 1e6], "diverged"),
        (["--device", "cuda:99"], "no device cuda:99"),
        (["--device", "tpu"], "auto, cpu, cuda"),
        (["--epochs", 0], "epochs"),
        (["--dropout", 1], "dropout"),
    ],
)
def test_failed_training_leaves_the_earlier_model(cli, small, tmp_path, flags, cause):
    folder = shutil.copytree(small, tmp_path / "model")
    outcome = cli("train", "lstm", "-", "-o", folder, "--size", 16, *flags, stdin="\n".join(TEXT))
    assert_refused(outcome, cause)
    assert weights(folder) == weights(small)


def test_averaging_from_the_command_line(cli, small, toy_folder, tmp_path):
    line = TEXT[0]
    assert float(cli("score", "-m", small, "-m", small, stdin=line).out) == pytest.approx(
        wordorder.score(line, small), abs=1e-4
    )
    other = wordorder.train_lstm(["x y"] * 3, tmp_path, **SMALL)
    assert_refused(cli("order", "-m", small, "-m", other, stdin=line), "same text")
    assert_refused(cli("order", "-m", small, "-m", toy_folder, stdin=line), "only LSTM")
    assert_refused(cli("order", "-m", toy_folder, "--device", "cuda:99", stdin=line), "no device")


def test_the_papers_schedule():
    rates = [PAPER.schedule.rate_at(epoch, 0.5) for epoch in range(PAPER.schedule.epochs)]
    assert rates == pytest.approx([1] * 11 + [1.5**-n for n in range(1, 20)])


def test_the_papers_stream():
    text = numbered(["a b c d e f g h"] * 100)
    objective = StreamObjective(text, text, PAPER, 0).eval()
    batches = objective.batches(0, None)
    assert [objective.loss_weight(batch) for batch in batches] == [35, 9]
    assert all(0.015 < p.abs().max() <= 0.02 for p in objective.parameters())

    # Two batches with the state carried over are one long one.
    total = sum(objective.loss(batch) * objective.loss_weight(batch) for batch in batches)
    stream = [text.words.index(word) for word in ["</s>", *"abcdefgh"] * 100]
    words, network = torch.tensor(stream).view(20, 45).T, objective.network
    logits, state = network(words[:-1], network.zero_state(20))
    expected = -logits.log_softmax(2).gather(2, words[1:, :, None]).sum() / 20
    assert total.item() == pytest.approx(expected.item())
    assert torch.allclose(objective.carried, state, atol=1e-7)


def test_each_sentence_comes_once_an_epoch_and_extra_text_stops():
    text = numbered(["a " * (1 + n % 9) for n in range(50)])
    settings = LSTMSettings(schedule=Schedule(epochs=3), batch_tokens=20, epochs_without_extra=1)
    objective, generator = SentenceObjective(text, text, settings, 30), np.random.default_rng(0)
    for epoch, first in ((1, 0), (2, 30)):
        sentences, with_extra = zip(*objective.batches(epoch, generator), strict=True)
        assert sorted(np.concatenate(sentences)) == list(range(first, 50))
        assert set(with_extra) == {first == 0}


def test_the_validation_loss_is_that_of_the_saved_model(tmp_path, caplog):
    valid = toy_sentences(50, seed=5)
    with caplog.at_level("INFO", "wordorder"):
        wordorder.train_lstm(TEXT, tmp_path, valid=valid, **SMALL)
    tokens = sum(len(line.split()) + 1 for line in valid)
    best = min(record.args[-1] for record in caplog.records)
    assert -sum(wordorder.score_many(valid, tmp_path)) / tokens == pytest.approx(best, abs=1e-4)


@needs_gpu
@pytest.mark.parametrize("paper", [False, True])
def test_a_run_begun_on_a_gpu_resumes_and_loads_anywhere(tmp_path, monkeypatch, paper):
    options = {**SMALL, "device": "cuda", "paper": paper}
    with monkeypatch.context() as patch:
        patch.setattr("wordorder.systems.saved.networks.save_model", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            wordorder.train_lstm(TEXT, tmp_path, **options)
    wordorder.train_lstm(TEXT, tmp_path, **options)
    cpu, gpu = (wordorder.score_many(TEXT[:50], tmp_path, device) for device in ("cpu", "cuda"))
    assert gpu == pytest.approx(cpu, abs=1e-3)


def test_kernel_caches_are_capped_unless_the_user_chose(monkeypatch):
    monkeypatch.delenv("ONEDNN_PRIMITIVE_CACHE_CAPACITY", raising=False)
    monkeypatch.setenv("LRU_CACHE_CAPACITY", "500")
    choose_device("cpu")
    assert os.environ["ONEDNN_PRIMITIVE_CACHE_CAPACITY"] == "16"
    assert os.environ["LRU_CACHE_CAPACITY"] == "500"


def test_a_model_can_be_like_another_and_rounded_and_read_extra_text(tmp_path):
    extra = ["a gnu yawned ."] * 20 + ["a yak yawned ."]
    options = {"like": ROOT / "tests/stored/lstm-2", "extra_text": extra, "valid": TEXT[:20]}
    wordorder.train_lstm(TEXT, tmp_path, epochs=2, device="cpu", **options)
    manifest = json.loads((tmp_path / "model.json").read_text())
    assert (manifest["format"], manifest["settings"]["architecture"]["size"]) == (2, 4)
    assert (manifest["counts"]["gnu"], manifest["counts"]["yak"]) == (20, 1)
    with pytest.raises(wordorder.ModelError, match="settings of an LSTM"):
        wordorder.train_lstm(TEXT, tmp_path, like=ROOT / "tests/stored/ngram-1")


def test_rounding_moves_no_weight_by_more_than_half_its_rows_step():
    W = torch.randn(5, 40) * torch.tensor([0, 1e-3, 1, 10, 1e3])[:, None]
    stored = rounded({"W": W, "b": W[2]})
    back = expanded(stored)
    assert stored["W"].dtype == torch.int8 and torch.equal(back["b"], W[2])
    assert ((back["W"] - W).abs() <= W.abs().amax(dim=1, keepdim=True) / 253).all()
