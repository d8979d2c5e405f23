"""A long file is ordered a shard at a time, and nothing shows it."""

import pytest
from conftest import assert_refused, toy_sentences

import wordorder
from wordorder.systems.parallel import shards


@pytest.fixture(autouse=True)
def small_shards(monkeypatch):
    monkeypatch.setattr(shards, "SHARD_LINES", 7)


@pytest.mark.parametrize("jobs", [1, 2])
def test_shards_give_what_one_call_gives(cli, toy_folder, toy, jobs):
    lines = [*toy_sentences(60, seed=3), "", "dog"]
    outcome = cli("order", "-m", toy_folder, "--jobs", jobs, stdin="\n".join(lines))
    assert outcome.out.splitlines() == list(map(str, wordorder.order_many(lines, toy)))
    assert outcome.err == ""


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_warning_comes_once(cli, toy_folder, jobs):
    lines = (f"qq {'rr ' * (n // 7)}" for n in range(40))
    outcome = cli("order", "-m", toy_folder, "--jobs", jobs, stdin="\n".join(lines))
    assert outcome.err.count("\n") == outcome.err.count("unknown to the model") == 1


@pytest.mark.parametrize(
    ("last", "flags"), [("<sonp> a", []), ("a " * 1001, []), ("the dog " * 400, ["--beam", 10**6])]
)
def test_a_late_fault_is_found_before_any_output(cli, toy_folder, last, flags):
    outcome = cli("order", "-m", toy_folder, *flags, stdin="a dog\n" * 30 + last)
    assert_refused(outcome, "standard input, line 31:")


def test_only_one_shard_is_held(toy_folder, monkeypatch):
    sizes, orderings = [], shards.orderings
    monkeypatch.setattr(
        shards,
        "orderings",
        lambda bags, *a, **k: sizes.append(len(bags)) or orderings(bags, *a, **k),
    )
    job = shards.Job(wordorder.Options(jobs=1), shards.Notation())
    ordered = shards.order_lines(toy_sentences(70), shards.Choice((str(toy_folder),)), job)
    assert next(ordered)
    assert sum(sizes) == 1 + 7  # the longest line is tried first
    assert len(list(ordered)) == 69
    assert max(sizes) == 7


def test_a_bad_setting_is_not_blamed_on_the_input(cli, toy_folder):
    outcome = cli("order", "-m", toy_folder, "--device", "cuda:99", stdin="a dog")
    assert_refused(outcome, "error: there is no device cuda:99")
