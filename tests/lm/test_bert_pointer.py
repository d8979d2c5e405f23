"""The pointer network on an encoder, against brute force and against its own training pass."""

import json
import math
import random
import shutil
import subprocess
import sys
from collections import Counter
from itertools import permutations

import numpy as np
import pytest
import torch
from conftest import assert_refused, toy_sentences
from hypothesis import given, settings, strategies as st
from tiny_transformers import save, save_encoder

import wordorder
from wordorder.lm.bert_pointer.base import start_from
from wordorder.lm.bert_pointer.items import ItemReader
from wordorder.lm.bert_pointer.model import BertPointerModel
from wordorder.lm.bert_pointer.puzzles import STYLES, puzzle, typed
from wordorder.lm.bert_pointer.settings import BertPointerSettings
from wordorder.lm.bert_pointer.training import BertPointerObjective
from wordorder.systems.orderers.neural import ItemOrderer
from wordorder.text.bags import parse, words_of
from wordorder.text.everyday import Notation

ITEMS = ["the", "dog", "Dog", "saw", ".", "``", "''", "big old cat", "日本", "語", "x" * 30]


@pytest.fixture(scope="module")
def model(bert_folder):
    return wordorder.load_model(bert_folder)


def untrained(encoder, **changes):
    """With no weight left at zero, so that every part counts."""
    chosen = BertPointerSettings(str(encoder), dropout=0, **changes)
    network, pieces, begin = start_from(chosen)
    with torch.no_grad():
        for weights in (network.look, network.count, network.ends):
            weights.normal_(0, 0.2)
    return network.double(), ItemReader(pieces, begin), chosen


@settings(max_examples=15)
@given(st.lists(st.sampled_from(ITEMS), max_size=5))
def test_the_search_finds_every_order_and_their_probabilities_sum_to_one(model, bag):
    orders = sorted(set(permutations(bag)))
    expected = dict(zip(orders, map(math.exp, wordorder.score_many(orders, model)), strict=True))
    assert sum(expected.values()) == pytest.approx(1, abs=1e-5)
    found = wordorder.order(bag, model, 120, n_best=120, item_scores=False).n_best
    assert {tuple(o.items): o.probability for o in found} == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("sees_used", [False, True])
def test_training_scores_a_sentence_as_the_search_does(tiny_encoder, sees_used):
    """Training reads the bag in its true order, and the search in another: nothing leaks."""
    network, reader, chosen = untrained(tiny_encoder, sees_used=sees_used)
    lines = ["the dog saw the dog .", *toy_sentences(6, markers=True), "yes"]
    objective = BertPointerObjective(network, reader, lines, [], lines, chosen)
    (batch,) = objective.valid
    loss, sentences = objective.validation_loss(), [example.items for example in batch]
    scores = ItemOrderer(BertPointerModel(network, reader, sees_used)).score(sentences)
    assert loss > 0.5
    assert -sum(scores) / sum(map(len, sentences)) == pytest.approx(loss)


def test_it_learns_the_toy_grammar_in_each_style(model):
    assert str(wordorder.order("the big slept . dog", model)) == "the big dog slept ."
    assert wordorder.order([".", "<sonp> a cat <eonp>", "slept"], model).indices == [1, 2, 0]
    assert wordorder.check_model(model)


def test_lines_and_options_for_other_models_change_nothing(model):
    lines = [*toy_sentences(9), "", "dog"]
    alone = [wordorder.order(line, model, 3) for line in lines]
    for options in ({}, {"paper": True}, {"future": "matching"}, {"single_beam": True}):
        together = wordorder.order_many(lines, model, 3, **options)
        assert [o.indices for o in together] == [o.indices for o in alone]
        assert [o.score for o in together] == pytest.approx([o.score for o in alone], abs=1e-4)
    assert len(wordorder.order(["a", "dog"] * 80, model, 1, item_scores=False)) == 160


def test_every_order_above_a_probability_is_printed_whatever_the_beam(cli, bert_folder, model):
    bag = ["dog", "cat", "saw", "the", "a"]
    orders = list(map(" ".join, permutations(bag)))
    scores = zip(orders, wordorder.score_many(orders, model), strict=True)
    likely = {order for order, score in scores if math.exp(score) >= 0.03}
    flags = "order", "-m", bert_folder, "--beam", 1, "--min-probability"
    assert 2 < len(likely) < 20
    assert set(cli(*flags, 0.03, stdin=orders[0]).out.strip().split("\t")) == likely
    (best,) = json.loads(cli(*flags, 1, "--jsonl", stdin=orders[0]).out)["n_best"]
    assert best["probability"] == pytest.approx(math.exp(best["score"]))
    assert cli(*flags, 0.03, "--n-best", 2, stdin=orders[0]).out.count("\t") == 1
    assert_refused(cli(*flags, 0, stdin="a"), "least probability")


def test_a_model_that_does_not_see_the_bag_gives_no_probability(cli, toy_folder, toy):
    assert wordorder.order("dog the", toy).probability is None
    refusal = cli("order", "-m", toy_folder, "--min-probability", 0.1, stdin="dog the")
    assert_refused(refusal, "sees the bag")


@pytest.mark.parametrize("stored", ["pointer-1", "seq2seq-1"])
def test_the_other_models_that_see_the_bag_share_out_their_last_beam(stored, request):
    folder = request.config.rootpath / "tests/stored" / stored
    found = wordorder.order("the dog saw cat", folder, 24, n_best=24).n_best
    assert sum(order.probability for order in found) == pytest.approx(1)
    assert wordorder.order("the dog saw cat", folder, 24).probability == found[0].probability


def test_words_that_a_model_cannot_tell_apart_share_their_probability(request):
    folder = request.config.rootpath / "tests/stored/pointer-1"
    found = wordorder.order("the dog zzz qqq", folder, 24, n_best=24).n_best
    assert (len(found), sum(order.probability for order in found)) == (12, pytest.approx(0.5))


def test_a_teacher_gets_a_worksheet_and_its_key(cli, bert_folder):
    how = "--tokenize", "--separator", "/"
    worksheet = cli("shuffle", *how, stdin="1. the dog saw a cat.\n").out
    key = cli("order", *how, "-m", bert_folder, "--min-probability", 0.05, stdin=worksheet).out
    assert {"1. the dog saw a cat.", "1. a cat saw the dog."} <= set(key.strip().split("\t"))


@pytest.mark.parametrize("kind", ["roberta", "distilbert"])
def test_berts_relatives_serve_as_well(kind, tmp_path):
    """The copy is checked against the encoder's own code when it is made."""
    base, lines = save_encoder(kind, tmp_path / "base"), toy_sentences(9)
    folder = wordorder.train_bert(lines, tmp_path / "m", base=base, epochs=1, extra_text=["a b"])
    shutil.rmtree(base)
    assert sorted(wordorder.order("b a", folder)) == ["a", "b"]


def test_other_designs_are_refused(cli, tmp_path):
    (text := tmp_path / "text").write_text("a b\n")
    bases = {"mpnet": save_encoder, "gpt2": save}
    for kind, make in bases.items():
        base = make(kind, tmp_path / kind)
        assert_refused(
            cli("train", "bert", text, "-o", tmp_path / "m", "--base", base), kind, "BERT"
        )


def test_only_the_commonest_pieces_learn(tiny_encoder):
    network, reader, chosen = untrained(tiny_encoder, tuned_pieces=1)
    objective = BertPointerObjective(network, reader, ["the dog the cat"], [], ["a"], chosen)
    objective.loss(objective._batches(["the dog the cat"], np.random.default_rng(0))[0]).backward()
    assert tuple(network.E.grad.any(dim=1).nonzero().flatten().tolist()) == reader.pieces_of("the")


def test_extra_text_is_read_once_and_ones_own_in_every_epoch(tiny_encoder):
    network, reader, chosen = untrained(tiny_encoder)
    extra = [f"line {n}" for n in range(9)]
    objective = BertPointerObjective(network, reader, ["own"], extra, ["a"], chosen)
    epochs = (objective.batches(n, np.random.default_rng(0)) for n in range(chosen.schedule.epochs))
    read = Counter(example.line for epoch in epochs for batch in epoch for example in batch)
    assert read == Counter(extra + ["own"] * chosen.schedule.epochs)


def test_the_styles_are_the_bags_that_people_make():
    sentence = parse("<sonp> The dog <eonp> did n't see <sonp> John 's cat <eonp> , OK ?")
    assert typed(sentence) == Notation(tokenize=True).parse("The dog didn't see John's cat, OK?")
    made = {"|".join(map(" ".join, style(sentence, random.Random(0)))) for _, style in STYLES}
    assert "the|dog|did n't|see|john 's|cat|ok" in made
    assert "The|dog|didn't|see|John's|cat,|OK?" in made
    assert len(made) == len(STYLES)
    for seed in range(50):
        assert words_of(puzzle(sentence * 2, seed)) == words_of(sentence * 2)
        assert puzzle(parse("?"), seed) == [("?",)]


def test_typography_changes_nothing_but_a_quote_opens_or_closes(model):
    features = model.model.reader.features
    assert features(("did", "n’t")) == features(("didn't",))
    assert features(("“",)) == features(("``",)) != features(("''",)) == features(("”",))
    assert features(("-LRB-",)) == features(("(",))
    assert len({features((word,)) for word in ("dog", "Dog", "DOG")}) == 3


def test_ordering_does_not_wait_for_transformers(bert_folder):
    code = "import sys, wordorder as w; w.order('a b', sys.argv[1]); print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", code, bert_folder], capture_output=True, check=True)
    assert {b"torch", b"transformers"} & set(run.stdout.split()) == {b"torch"}


@pytest.mark.gpu
def test_on_a_gpu(tiny_encoder, tmp_path):
    lines = toy_sentences(50)
    folder = wordorder.train_bert(lines, tmp_path, base=tiny_encoder, epochs=1, device="cuda")
    cpu, gpu = (wordorder.order_many(lines, folder, 4, device=d) for d in ("cpu", "cuda"))
    assert [o.score for o in gpu] == pytest.approx([o.score for o in cpu], abs=1e-3)
