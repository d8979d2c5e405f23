"""Two real processes, under torchrun, over gloo on loopback."""

import json
import os
import subprocess
import sys

import pytest
import team_training
import tiny_transformers
import torch

import wordorder
from wordorder.systems.saved import lstm
from wordorder.systems.saved.folder import read_manifest
from wordorder.training import step
from wordorder.training.devices import choose_device


def test_two_processes_train_as_one_does_and_resume(tmp_path):
    bart = tiny_transformers.save("bart", tmp_path / "base")
    (two := tmp_path / "two").mkdir()
    (two / "text").write_text("\n".join(team_training.LINES))
    torchrun = ["-m", "torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1"]
    command = [
        sys.executable,
        *torchrun,
        "--nproc-per-node",
        "2",
        team_training.__file__,
        two,
        bart,
    ]
    loopback = {**os.environ, "GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}
    ran = subprocess.run(command, env=loopback, capture_output=True, text=True, timeout=600)
    assert ran.returncode == 0, ran.stderr
    assert "Warning" not in ran.stderr

    first, second = (json.loads((two / f"{rank}.json").read_text()) for rank in (0, 1))
    assert first == second
    for kind, epochs in team_training.losses(tmp_path / "one", bart).items():
        assert epochs[1]["train"] < epochs[0]["train"] - 0.01, kind
        assert first[kind] == [pytest.approx(epoch, rel=1e-4) for epoch in epochs], kind
    assert read_manifest(two / "stopped").file == read_manifest(two / "unbroken").file
    assert len(list((two / "command").iterdir())) == 2
    assert "dog" in wordorder.load_vectors(two / "vectors.txt").words


def test_each_process_takes_its_own_gpu(monkeypatch):
    launched = {"TORCHELASTIC_RUN_ID": "", "RANK": "5", "WORLD_SIZE": "8", "LOCAL_RANK": "1"}
    monkeypatch.setattr(os, "environ", launched)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 4)
    assert choose_device() == choose_device("cuda") == torch.device("cuda:1")
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    with pytest.raises(wordorder.InputError, match="no device cuda:1"):
        choose_device()


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_scaled_16_bit_training_follows_32_bit(tmp_path, monkeypatch, device):
    half = step.half_precision if device == "cuda" else lambda device: torch.float16
    text, bart = team_training.parse_all(team_training.LINES), tmp_path / "base"
    tiny_transformers.save("bart", bart)
    reading = team_training.Seq2SeqSettings(str(bart), team_training.SGD, 0, 60)
    sentences = team_training.LSTMSettings(team_training.PLAIN, team_training.SGD, 14)

    def last_losses(precision):
        monkeypatch.setattr(step, "half_precision", precision)
        on, numbered = torch.device(device), team_training.TEXT
        runs = [team_training.seq2seq.train(text, text, tmp_path / "bart", reading, on)]
        if device == "cuda":  # few CPUs have a float16 LSTM
            runs.append(lstm.train(numbered, numbered, tmp_path / "lstm", sentences, on))
        return [epochs[-1]["valid"] for epochs in runs]

    rounded, exact = last_losses(half), last_losses(lambda device: None)
    assert rounded != exact
    assert rounded == pytest.approx(exact, rel=0.03)
