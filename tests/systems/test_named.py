import math
import os
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from conftest import ROOT, Outcome, assert_refused, toy_sentences

import wordorder
from wordorder.cli import main
from wordorder.corpora.corpus import TASKS
from wordorder.corpora.extra_text import ExtraText
from wordorder.corpora.treebanks.trees import collapsed
from wordorder.experiments import Experiment
from wordorder.experiments.book.cards import NAMES, data_command, training_command
from wordorder.experiments.schmaltz.syntax import best_pass
from wordorder.syntax.parsing import Parsing
from wordorder.systems import named
from wordorder.systems.named import named_models, path_of
from wordorder.systems.saved.folder import read_manifest

MODELS = {name: model for name, model in named_models().items() if name in NAMES}
SHIPPED = [name for name, model in MODELS.items() if model.is_shipped]
#: The others start from a pretrained model, and their cards give no such command.
FROM_SCRATCH = [name for name, model in MODELS.items() if model.task in TASKS]
#: The test of the leaderboard's commands runs the others.
AT_HAND = [*(name for name in SHIPPED if not MODELS[name].downloads), "ngram", "ngram-bnps"]


@pytest.mark.parametrize("name", AT_HAND)
def test_a_name_gives_the_published_outputs(raw_data, name):
    system, task = NAMES[name]
    sample = Experiment("open").on_at_most(12)
    bags = sample.sentences("test", task, "shuffled")
    found = wordorder.order_many(bags, name, beam=system.beam, paper=system.paper)
    published = sample.decoding(system, task, "test").value
    assert [each.score for each in found] == pytest.approx(published["scores"], abs=0.005)
    assert (
        sum(each.indices != order for each, order in zip(found, published["orders"], strict=True))
        < 2
    )
    assert read_manifest(path_of(name)).file == MODELS[name].file


def test_the_shipped_models_are_small():
    sizes = {file: file.stat().st_size for file in (ROOT / "models").glob("*/*")}
    assert sum(sizes.values()) < 80e6 and max(sizes.values()) < 25e6
    assert sum(size for file, size in sizes.items() if "lstm" in file.parent.name) < 25e6


def test_the_shipped_models_lose_little_to_rounding(raw_data):
    for name in SHIPPED:
        system, task = NAMES[name]
        epochs = Experiment("open").training(system.model, task).value["epochs"]
        assert math.exp(epochs[-1]["rounded"]) < math.exp(min(e["valid"] for e in epochs)) + 0.3


def test_a_path_wins_over_a_name(toy_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lstm").symlink_to(toy_folder)
    assert wordorder.score("the dog slept .", "lstm") == wordorder.score(
        "the dog slept .", toy_folder
    )


def test_a_bad_name_or_file_gets_one_line_with_the_remedy(clone, cli):
    assert_refused(cli("order", "-m", "lsmt", stdin="a"), "lsmt", "wordorder models")
    weights = clone / "models/lstm" / MODELS["lstm"].file
    weights.write_bytes(weights.read_bytes()[:-1])
    assert_refused(cli("order", "-m", "lstm", stdin="a"), "damaged", "git checkout")
    weights.unlink()
    assert_refused(cli("score", "-m", "lstm", stdin="a"), "missing", "git checkout")


def test_without_its_base_model_a_name_fails_and_offers_one_that_needs_none(tmp_path):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    line = [sys.executable, "-m", "wordorder", "order", "-m", "bart"]
    ran = subprocess.run(line, input="a", env=offline, capture_output=True, text=True)
    assert_refused(Outcome(ran.returncode, ran.stdout, ran.stderr), "be reached", "-m english")


def test_the_list_has_every_model_with_its_score(cli):
    lines = {line.split()[0]: line for line in cli("models").out.splitlines() if line}
    assert all(f"{model.bleu:.1f}" in lines[name] for name, model in MODELS.items())
    assert "MB" in lines["lstm"] and "minutes" in lines["zgen"]
    assert "downloading bart-base" in lines["bart"] and "download" not in lines["english"]
    assert "pointer-vectors (Pointer)" in lines["Word"]


class Stopped(Exception):
    """With what a training was asked to learn from."""


@pytest.fixture(scope="module")
def files(raw_data, tmp_path_factory):
    """The real benchmark, with only the gold trees and a little extra text, to save minutes."""
    folder = tmp_path_factory.mktemp("cards")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setattr(Parsing, "training_trees", gold_trees)
        patch.setattr(ExtraText, "tokens", lambda *_: [*map(str.split, toy_sentences(50))])
        assert main(shlex.split(data_command(*MODELS.values()))[1:]) == 0
        yield folder


def gold_trees(parsing, task):
    return list(map(collapsed, parsing.gold, parsing.corpus.sentences("train", task)))


@pytest.mark.parametrize("name", FROM_SCRATCH)
def test_a_cards_command_and_a_first_use_train_as_the_book_did(files, name, monkeypatch, tmp_path):
    def stop(*arguments, **named):
        given = (a for a in (*arguments, *named.values()) if not isinstance(a, Path))
        raise Stopped([getattr(argument, "digest", argument) for argument in given])

    def asked(train, *arguments):
        with pytest.raises(Stopped) as stopped:
            train(*arguments)
        return stopped.value.args

    model, (system, task) = MODELS[name], NAMES[name]
    monkeypatch.setattr(f"wordorder.systems.saved.{model.kind}.train", stop)
    by_the_book = asked(system.model.train, Experiment("open"), task, tmp_path)
    if model.kind == "syntax":  # the others stop at the pass that the book kept, and judge none
        ((trees, settings, extra, _),) = by_the_book
        kept = best_pass(Experiment("open"), system.model, task)
        by_the_book = ([trees, replace(settings, passes=kept), extra, []],)
    if model.kind == "pointer":  # its card gives these two differences
        monkeypatch.setattr("wordorder.systems.training.LONGEST_BAG", 1_000)
        by_the_book = (by_the_book[0][:-1],)
    assert asked(main, shlex.split(training_command(name, model))[1:]) == by_the_book
    if not model.is_shipped:
        assert asked(named._build, name, model, tmp_path) == by_the_book
