import copy
import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
import torch
from conftest import assert_refused, toy_sentences
from hypothesis import given, settings, strategies as st
from test_batched_search import WORDS, assert_same, item, needs_gpu, problem, without_ties

import wordorder
from wordorder.embeddings.methods import objective_for
from wordorder.embeddings.pointer.attention import scores
from wordorder.embeddings.pointer.model import PointerModel
from wordorder.embeddings.pointer.network import PointerNetwork
from wordorder.embeddings.settings import METHODS, PAPER_METHODS, SQUARED_PENALTY, PointerSettings
from wordorder.embeddings.text import BlockText
from wordorder.search import batched, reference
from wordorder.search.problem import Settings
from wordorder.systems.orderers.neural import NeuralOrderer
from wordorder.text.numbered import NumberedText
from wordorder.text.settings import changed
from wordorder.text.vocabulary import END_ID, Vocabulary

pytestmark = pytest.mark.filterwarnings("ignore::wordorder.WordOrderWarning")
SMALL = PointerSettings(dimension=6, size=8, initial_scale=1)


def random_network(lstm_encoder=False):
    torch.manual_seed(0)
    network = PointerNetwork(len(WORDS), replace(SMALL, lstm_encoder=lstm_encoder))
    return network.double().eval().requires_grad_(False)


NETWORK, WITH_ENCODER = random_network(), random_network(lstm_encoder=True)
MODELS = [PointerModel(n, dict.fromkeys(WORDS, 1)) for n in (NETWORK, WITH_ENCODER)]
sentences = st.lists(st.integers(0, len(WORDS) - 1), min_size=1, max_size=7)


def pointed(network, sentence, places, padding=(), mask_used=False):
    """Each step's distribution over the sentence's words. Word n is at places[n] in the bag."""
    n, bag = len(sentence), [word for _, word in sorted(zip(places, sentence, strict=True))]
    real = torch.arange(n + len(padding))[None] < n
    y = torch.tensor([[*places, *range(n, n + len(padding))]])
    return network(torch.tensor([[*bag, *padding]]), real, y, mask_used)[0, :n][:, places].exp()


@given(sentences, st.randoms(), st.lists(st.integers(0, 11), max_size=4), st.booleans())
def test_neither_the_bags_order_nor_padding_matters(sentence, random, padding, mask_used):
    places = list(range(len(sentence)))
    plain = pointed(NETWORK, sentence, places, (), mask_used)
    assert torch.allclose(plain.sum(dim=1), torch.ones(len(sentence)).double())
    assert torch.equal(plain == 0, torch.ones_like(plain).tril(-1).bool() & mask_used)
    random.shuffle(places)
    assert torch.allclose(pointed(NETWORK, sentence, places, padding, mask_used), plain)


def test_the_lstm_encoder_sees_the_order_but_not_the_padding():
    plain = pointed(WITH_ENCODER, [5, 7, 8], [0, 1, 2])
    assert torch.allclose(pointed(WITH_ENCODER, [5, 7, 8], [0, 1, 2], padding=[3, 4]), plain)
    assert not torch.allclose(pointed(WITH_ENCODER, [5, 7, 8], [2, 0, 1]), plain)


def test_the_network_follows_the_equations():
    p = {name: tensor.numpy() for name, tensor in NETWORK.state_dict().items()}
    e = p["embedding"][[5, 7, 8]]
    d, c, expected = np.tanh(p["G.weight"] @ e.sum(0) + p["G.bias"]), 0, []
    for x in (p["begin"], e[0], e[1]):
        gates = p["D.weight_ih_l0"] @ x + p["D.weight_hh_l0"] @ d
        gates = (gates + p["D.bias_ih_l0"] + p["D.bias_hh_l0"]).reshape(4, -1)
        i, f, _, o = 1 / (1 + np.exp(-gates))
        c = f * c + i * np.tanh(gates[2])
        d = o * np.tanh(c)
        S = np.tanh(e @ p["W.weight"].T + p["W.bias"] + p["U.weight"] @ d) @ p["u.weight"][0]
        expected.append(np.exp(S) / np.exp(S).sum())
    assert np.allclose(pointed(NETWORK, [5, 7, 8], [0, 1, 2]), expected)


def test_a_score_is_the_masked_probability_of_all_copies():
    by_place = pointed(NETWORK, [5, 8, 10, 5, 9, END_ID], list(range(6)), mask_used=True)
    expected = by_place.diagonal().log().sum().item() + math.log(2)  # either "the" may come first
    assert wordorder.score("the dog saw the cat", NeuralOrderer(MODELS[0])) == pytest.approx(
        expected
    )


@settings(max_examples=40)
@given(
    st.lists(st.lists(item, min_size=1, max_size=5).map(without_ties), min_size=1, max_size=3),
    st.sampled_from(MODELS),
    st.builds(Settings, st.integers(1, 5), st.booleans(), st.booleans(), st.integers(1, 5)),
)
def test_batched_equals_reference(bags, model, options):
    problems = [problem(model, bag) for bag in bags]
    for x, found in zip(problems, batched.search(model, problems, options), strict=True):
        assert_same(found, reference.search(model, x, options))


def test_an_unpruned_beam_equals_brute_force():
    orderer, items = NeuralOrderer(MODELS[0]), ["the", "the", "big dog", "saw", "gnu"]
    best = max(wordorder.score_many(itertools.permutations(items), orderer))
    assert wordorder.order(items, orderer, beam=120).score == pytest.approx(best)


def toy_objective(**changes):
    tokens = [sentence.split() for sentence in toy_sentences(60)]
    text = NumberedText.of(tokens, Vocabulary.keeping(WORDS))
    objective = objective_for(BlockText.of(text, text), replace(SMALL, **changes), threads=1)
    return objective, objective.batches(0, np.random.default_rng(0))[0]


def test_the_start_and_the_penalty_are_separate_switches():
    started, _ = toy_objective(sgns_start=True)
    assert torch.equal(started.network.embedding, started.sgns)
    pulled, batch = toy_objective(penalty=3)
    distance = (pulled.network.embedding - pulled.sgns).square().sum().sqrt().item()
    ordering = pulled.mean_loss(*pulled.sentences_of(batch))
    assert distance > 1
    extra = (pulled.loss(batch) - ordering).item() * pulled.loss_weight(batch)
    assert extra == pytest.approx(3 * distance, rel=1e-4)
    # Equation 10 has no derivative where training starts.
    both, batch = toy_objective(sgns_start=True, penalty=1)
    both.loss(batch).backward()
    assert both.network.embedding.grad.isfinite().all()


def test_the_authors_penalty_is_a_mean_over_the_batchs_distinct_words():
    objective, batch = toy_objective(squared_penalty=3, batch_tokens=12)
    sentences, chosen = objective.sentences_of(batch)
    spans = zip(sentences.starts[chosen], sentences.lengths[chosen], strict=True)
    words = {word for start, length in spans for word in sentences.ids[start : start + length]}
    squares = (objective.network.embedding - objective.sgns).square().sum(dim=1).tolist()
    assert 2 < len(words) < len(squares)
    extra = objective.loss(batch) - objective.mean_loss(sentences, chosen)
    assert extra.item() == pytest.approx(3 * np.mean([squares[n] for n in words]), rel=1e-4)


@pytest.mark.parametrize(
    ("asked", "weights"),
    [
        ({}, (0, SQUARED_PENALTY)),
        ({"penalty": 1}, (1, 0)),
        ({"penalty": 0}, (0, 0)),
        ({"squared_penalty": 2, "penalty": 1}, (1, 2)),
    ],
)
def test_an_explicit_penalty_is_still_equation_10_alone(asked, weights):
    for defaults in (METHODS, PAPER_METHODS):
        found = changed(defaults["pointer"], **asked)
        assert (found.penalty, found.squared_penalty) == weights


@pytest.mark.parametrize("scales", [(0.1, 0.1), (4, 4), (9, 40), (40, 9), (30, 30)])
def test_scoring_by_pairs_equals_the_formula_and_its_gradients(scales):
    """Long training makes one side large, and that must not cost it the fast way."""
    torch.manual_seed(0)
    inputs = scales[0] * torch.randn(2, 3, 19), scales[1] * torch.randn(2, 5, 19), torch.randn(19)
    a, b, u = (tensor.requires_grad_() for tensor in inputs)
    both, weights = (scores(a, b, u), (a[:, None] + b[:, :, None]).tanh() @ u), torch.randn(2, 5, 3)
    assert ("ByPairs" in both[0].grad_fn.name()) == (min(scales) < 30)
    ours, theirs = ([S, *torch.autograd.grad((S * weights).sum(), inputs)] for S in both)
    for found, expected in zip(ours, theirs, strict=True):
        assert torch.allclose(found, expected, atol=1e-4)


@needs_gpu
@pytest.mark.parametrize("lstm_encoder", [False, True])
def test_a_gpu_gives_the_same_loss_and_gradients(lstm_encoder):
    cpu, batch = toy_objective(lstm_encoder=lstm_encoder, mask_used=True)
    cpu.sgns, cpu.settings = torch.randn_like(cpu.network.embedding), replace(SMALL, penalty=1)
    gpu = copy.deepcopy(cpu.double()).cuda()
    losses = [objective.loss(batch) for objective in (cpu, gpu)]
    assert losses[1].item() == pytest.approx(losses[0].item())
    for loss in losses:
        loss.backward()
    for ours, theirs in zip(cpu.parameters(), gpu.parameters(), strict=True):
        assert torch.allclose(ours.grad, theirs.grad.cpu())


@needs_gpu
def test_a_gpu_finds_the_same_orders():
    gpu = PointerModel(copy.deepcopy(NETWORK).cuda(), MODELS[0].counts)
    lines = toy_sentences(100, markers=True)
    both = [wordorder.order_many(lines, NeuralOrderer(model), 8) for model in (MODELS[0], gpu)]
    assert [r.text for r in both[1]] == [r.text for r in both[0]]


def test_the_defaults_learn_a_toy_grammar_in_five_epochs(tmp_path, cli):
    (text := tmp_path / "toy.txt").write_text("\n".join(toy_sentences(3000)))
    assert cli("train", "pointer", text, "-o", tmp_path / "model", "--epochs", 5).status == 0
    # These have one noun phrase, and so one grammatical order.
    unseen = [s for s in toy_sentences(200, seed=1) if "slept" in s]
    shuffled = "\n".join(" ".join(sorted(s.split())) for s in [*unseen, ""]) + "\n"
    assert cli("order", "-m", tmp_path / "model", stdin=shuffled).out.splitlines() == [*unseen, ""]
    assert_refused(cli("order", *["-m", tmp_path / "model"] * 2, stdin="a"), "only LSTM")


def test_every_switch_survives_saving(tmp_path):
    options = {"sgns_start": True, "penalty": 0.5, "lstm_encoder": True, "size": 8, "epochs": 1}
    lines = [*toy_sentences(50, markers=True), " ".join(toy_sentences(60))]
    found = [
        wordorder.score_many(lines[:5], wordorder.train_pointer(lines, tmp_path / name, **options))
        for name in ("once", "again")
    ]
    assert found[0] == found[1]
    assert wordorder.load_model(tmp_path / "once").model.network.encoder is not None
