import json
import shlex

import pytest

from wordorder.cli.arguments import parser
from wordorder.corpora.corpus import TASKS
from wordorder.experiments import Experiment
from wordorder.experiments.beyond.leaderboard import (
    LEADERBOARD,
    command,
    ranking,
    seconds_a_sentence,
    unbeaten,
)
from wordorder.systems.named import named_models
from wordorder.text.bags import in_order, line_of

#: A linearizer takes minutes to build.
SLOW = [system for system in LEADERBOARD if system.name.startswith("ZGen")]


@pytest.mark.parametrize("system", [s for s in LEADERBOARD if s not in SLOW], ids=lambda s: s.name)
def test_a_rows_commands_give_its_published_outputs(raw_data, cli, tmp_path, monkeypatch, system):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    sample = Experiment("open").sample
    for task in TASKS:
        bags = sample.sentences("test", task, "shuffled")
        lines = [n for n, bag in enumerate(bags) if 8 <= len(bag) <= 10][:3]
        text = "\n".join(line_of(bags[n]) for n in lines)
        (tmp_path / f"data/test.{task}.shuffled").write_text(text)
        outcome = cli(*shlex.split(command(sample, system, task))[1:], "--jsonl")
        if "Hugging Face Hub" in outcome.err and outcome.status:
            pytest.skip(outcome.err)
        published = sample.decoding(system, task, "test").value
        for n, order in zip(lines, map(json.loads, outcome.out.splitlines()), strict=True):
            assert order["text"] == line_of(in_order(bags[n], published["orders"][n]))
            assert order["score"] == pytest.approx(published["scores"][n], abs=0.005)


def test_the_slow_rows_commands_name_their_models_and_searches(raw_data):
    experiment = Experiment("open")
    for system in SLOW:
        given = parser().parse_args(shlex.split(command(experiment, system, "bnps"))[1:])
        (name,) = given.model
        assert named_models()[name].row == system.name
        assert (given.beam, given.future or "none") == (system.beam, system.search["future"])


def test_the_dotted_line_has_just_the_systems_that_none_beats_on_both_counts(raw_data):
    sample = Experiment("open").sample
    bleu = {s: sample.bleu(s, "words", "test").value for s in ranking(sample, "words")}
    time = {s: seconds_a_sentence(sample, s, "words") for s in bleu}
    beaten = {s for s in bleu for other in bleu if bleu[other] > bleu[s] and time[other] <= time[s]}
    assert {*unbeaten(sample, "words")} == bleu.keys() - beaten != bleu.keys()
