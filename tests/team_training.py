"""Trains every kind of network, alone or under torchrun: ``team_training.py FOLDER BART``."""

import json
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import torch
from conftest import toy_sentences

import wordorder
from wordorder.cli import main
from wordorder.embeddings.methods import learn
from wordorder.embeddings.settings import LanguageModelSettings, PointerSettings
from wordorder.embeddings.text import BlockText
from wordorder.lm.lstm.settings import Architecture, LSTMSettings
from wordorder.lm.transformer.seq2seq_settings import Seq2SeqSettings
from wordorder.systems.saved import lstm, pointer, seq2seq
from wordorder.text.bags import parse_all
from wordorder.text.numbered import NumberedText
from wordorder.text.vocabulary import Vocabulary, frequent_words
from wordorder.training import loop, step
from wordorder.training.schedule import Schedule
from wordorder.training.team import Team

CPU, LINES = torch.device("cpu"), toy_sentences(40)
WORDS = [line.split() for line in LINES]
TEXT = NumberedText.of(WORDS, Vocabulary.keeping(frequent_words(WORDS)))
# Unlike Adam, SGD shows a gradient of the wrong size.
SGD = Schedule(2, "sgd", rate=0.3, clip=100, patience=None)
PLAIN = Architecture(8, 2, dropout=0, word_dropout=0, weight_dropout=0)


def losses(folder, bart):
    """Batches hold from one to four sentences, so shares are uneven and some are empty."""
    blocks, bags = BlockText.of(TEXT, TEXT), parse_all(LINES)
    sentences = LSTMSettings(PLAIN, SGD, batch_tokens=14)
    stream = replace(sentences, batch_tokens=15, stream_steps=5)
    pointing = PointerSettings(
        8, 8, 0, replace(SGD, rate=0.1), 14, initial_scale=2, penalty=0.1, squared_penalty=0.1
    )
    reading = Seq2SeqSettings(str(bart), SGD, 0, 60)
    with patch.object(step, "half_precision", lambda device: None):
        return {
            "sentences": lstm.train(TEXT, TEXT, folder / "sentences", sentences, CPU),
            "stream": lstm.train(TEXT, TEXT, folder / "stream", stream, CPU),
            "pointer": pointer.train(blocks, folder / "pointer", pointing, CPU),
            "vectors": learn(blocks, LanguageModelSettings(8, 8, 0, SGD, 14, None, 0, None)).losses,
            "bart": seq2seq.train(bags, bags, folder / "bart", reading, CPU),
        }


def stopped_and_unbroken(folder):
    """The stream with dropout: each process has randomness and a carried state of its own."""
    settings = LSTMSettings(Architecture(8), SGD, batch_tokens=12, stream_steps=3)
    lstm.train(TEXT, TEXT, folder / "unbroken", settings, CPU)
    take = step.Step.__call__

    def stopping(self, batch, rate, place):
        if place[1:] == [1, 25]:
            raise KeyboardInterrupt
        return take(self, batch, rate, place)

    with (
        patch.object(loop, "CHECKPOINT_SECONDS", 0),
        patch.object(step.Step, "__call__", stopping),
        suppress(KeyboardInterrupt),
    ):
        lstm.train(TEXT, TEXT, folder / "stopped", settings, CPU)
    assert [path.name[:10] for path in (folder / "stopped").iterdir()] == ["checkpoint"]
    lstm.train(TEXT, TEXT, folder / "stopped", settings, CPU)


if __name__ == "__main__":
    folder, bart = map(Path, sys.argv[1:])
    (folder / f"{Team.launched().rank}.json").write_text(json.dumps(losses(folder, bart)))
    stopped_and_unbroken(folder)
    text, small = str(folder / "text"), ["--epochs", "1", "--size", "8", "--device", "cpu"]
    assert main(["train", "lstm", text, "-o", str(folder / "command"), *small]) == 0
    assert wordorder.order("slept John .", folder / "command").items  # in every process
    assert main(["embed", "lstm", text, "-o", str(folder / "vectors.txt"), *small]) == 0
