"""Every path that a GPU takes, on a pretended one, so that a tensor on the wrong device fails."""

import importlib
import json
import re
import subprocess

import numpy as np
import pytest
import tiny_transformers
import torch
from conftest import ROOT, toy_sentences
from pretend_gpu import pretend_gpu

import wordorder
from wordorder.corpora.tagged import Fold
from wordorder.embeddings.evaluation.tagging import tagging_statistics
from wordorder.training import loop
from wordorder.training.devices import choose_device
from wordorder.training.schedule import Schedule

pytestmark = [
    pytest.mark.filterwarnings("ignore::wordorder.WordOrderWarning"),
    pytest.mark.skipif(torch.cuda.is_available(), reason="there is a real GPU"),
]
STORED = ROOT / "tests/stored"
BAGS = [". slept <sonp> the old dog <eonp> yesterday", "a cat <sonp> the fish <eonp> ate", "", "a"]
FLAGS = [
    {},
    {"paper": True},
    *({"future": future} for future in ("none", "unigram", "matching")),
    {"n_best": 3, "item_scores": True},
    {"single_beam": True},
    {"tokenize": True},
]
TEXT = toy_sentences(30, markers=True)


@pytest.fixture(scope="module")
def transformers(tmp_path_factory):
    return {k: tiny_transformers.save(k, tmp_path_factory.mktemp(k)) for k in ("llama", "bart")}


def test_the_pretence_refuses_what_cuda_does():
    with pretend_gpu():
        there, here = torch.arange(3, device="cuda"), torch.arange(3)
        assert ((there + 1).device.type, there.cpu().device.type) == ("cuda", "cpu")
        assert (there[here] + torch.tensor(1)).tolist() == [1, 2, 3]
        assert torch.nn.Linear(1, 1).to("cuda").weight.is_cuda
        for wrong in (lambda: there + here, lambda: here[there], lambda: np.array([there[0]])):
            with pytest.raises((RuntimeError, TypeError), match="GPU"):
                wrong()


@pytest.mark.parametrize(
    "kind", ["bert-1", "lstm-1", "lstm-2", "pointer-1", "seq2seq-1", "average", "hf"]
)
def test_every_search_flag_gives_the_cpus_results(kind, transformers):
    names = {"average": [STORED / "lstm-1"] * 2, "hf": f"hf:{transformers['llama']}"}

    def results(device):
        model = wordorder.load_model(names.get(kind, STORED / kind), device)
        found = [wordorder.order_many(BAGS, model, 3, **flags) for flags in FLAGS]
        found.append(wordorder.order_many(BAGS, wordorder.reranked(model, model), 3))
        return [r.score for each in found for r in each] + wordorder.score_many(BAGS, model)

    with pretend_gpu() as gpu:
        found = results("cuda")
    assert gpu.operations
    assert found == pytest.approx(results("cpu"), abs=1e-3)


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("lstm", {"size": 8}),
        ("lstm", {"size": 8, "paper": True}),
        ("lstm", {"size": 8, "like": "lstm-gw", "extra_text": TEXT}),
        ("pointer", {"size": 8, "lstm_encoder": True, "penalty": 1, "squared_penalty": 1}),
        ("seq2seq", {}),
        ("seq2seq", {"rank": 2}),
        ("bert", {"rounded": True}),
    ],
)
def test_training_runs_and_resumes(
    kind, settings, transformers, tiny_encoder, tmp_path, monkeypatch
):
    def train():
        bases = {"seq2seq": transformers["bart"], "bert": tiny_encoder}
        base = {"base": bases[kind]} if kind in bases else {}
        function = getattr(wordorder, f"train_{kind}")
        return function(TEXT, tmp_path, epochs=4, device="cuda", **settings, **base)

    def stop_after_saving(*_):
        raise KeyboardInterrupt

    with pretend_gpu() as gpu:
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(loop.logger, "info", stop_after_saving)
            train()
        assert list(tmp_path.glob("checkpoint-*"))
        folder = train()
    assert gpu.operations
    assert wordorder.score(TEXT[0], folder, "cpu") < 0


@pytest.mark.parametrize("method", ["pointer", "lstm"])
def test_vectors_train_and_are_tested(method):
    tagged = [[(word, word[0]) for word in sentence.split()] for sentence in TEXT]
    with pretend_gpu() as gpu:
        vectors = wordorder.embed(method, TEXT, min_count=1, size=8, epochs=1, device="cuda")
        found = tagging_statistics(vectors, [Fold(*[tagged] * 3)], choose_device(), 0, Schedule(2))
        assert not torch.backends.cudnn.allow_tf32
    assert gpu.operations
    assert found["test"][:, 0].sum() > 0


def test_the_gpu_check_covers_every_gpu_test_and_reports_failure(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    check = importlib.import_module("gpu_check")
    files = (ROOT / "tests").glob("*/*.py")
    marked = (
        file for file in files if re.search(r"[@=](needs_|pytest\.mark\.)gpu", file.read_text())
    )
    assert {f"{file.parent.name}/{file.stem}" for file in marked} == {*check.TESTS}
    assert check.run(["-c", "import time; time.sleep(60)"], 0.5)["outcome"] == "out of time"

    def ran(command, **_):
        return subprocess.CompletedProcess(command, int("pytest" in command), "said")

    monkeypatch.setattr(check, "STORED", tmp_path / "benchmarks")
    monkeypatch.setattr(check.subprocess, "run", ran)
    monkeypatch.setattr("sys.argv", ["gpu_check"])
    with pretend_gpu():
        assert check.main()
    report = json.loads((tmp_path / "gpu-check.json").read_text())
    assert [report[part]["outcome"] for part in ("tests", "benchmarks")] == ["failed", "passed"]
