import itertools
import shutil

import pytest
import tiny_transformers
import torch
from conftest import assert_refused, toy_sentences
from transformers import BartModel

import wordorder
from wordorder.search import batched, reference
from wordorder.search.problem import Settings
from wordorder.systems.orderers.beam import problem_for
from wordorder.text.bags import parse
from wordorder.training.weights import expanded, load_tensors

TEXT = [line for line in toy_sentences(260, markers=True) if "Name" not in line]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return tiny_transformers.save("bart", tmp_path_factory.mktemp("bart"))


@pytest.fixture(scope="module")
def folder(base, tmp_path_factory):
    """Its base is gone by the time that it is opened."""
    home = tmp_path_factory.mktemp("seq2seq")
    copy = shutil.copytree(base, home / "base")
    settings = {"epochs": 6, "learning_rate": 0.01, "dropout": 0, "device": "cpu"}
    wordorder.train_seq2seq(TEXT, home / "model", base=copy, **settings)
    shutil.rmtree(copy)
    return home / "model"


@pytest.fixture(scope="module")
def bart(folder):
    return wordorder.load_model(folder, "cpu")


def test_one_model_learns_both_tasks(bart):
    for markers in (False, True):
        gold = [s for s in toy_sentences(40, seed=1, markers=markers) if "slept" in s]
        gold = [sentence for sentence in gold if "Name" not in sentence]
        assert len(gold) > 5
        assert [result.text for result in wordorder.order_many(gold, bart, 4)] == gold


def test_scores_equal_a_plain_forward_pass(base, folder, bart):
    network = BartModel.from_pretrained(base).eval()
    network.load_state_dict(load_tensors(next(folder.glob("*.safetensors")))[0], strict=False)
    lines = [
        "dog saw <sonp> a big cat <eonp> .",
        "John slept",
        "a a fish the ate",
        "the ate a fish a",
        "",
    ]
    for line, score in zip(lines, wordorder.score_many(lines, bart), strict=True):
        phrases = list(map(bart.model.encode, parse(line)))
        source, target = (
            torch.tensor([f(phrases)]) for f in (bart.model.text.source, bart.model.text.target)
        )
        top = network(source, decoder_input_ids=target[:, :-1]).last_hidden_state[0]
        expected = (top @ network.shared.weight.T).log_softmax(1).gather(1, target.T[1:]).sum()
        assert score == pytest.approx(expected.item(), abs=1e-3)


def test_the_source_shows_phrases_and_nothing_of_the_order(bart):
    def source(line):
        return bart.model.text.source(map(bart.model.encode, parse(line)))

    assert source("slept <sonp> a dog <eonp> .") == source(". <sonp> a dog <eonp> slept")
    assert source("<sonp> dog <eonp>") != source("dog")


def test_batched_equals_reference_and_brute_force(bart):
    model, lines = bart.model, ["dog <sonp> a dog <eonp> saw the", "fish the a ate big .", "cat"]
    problems = [problem_for(model, list(map(model.encode, parse(s))), "none") for s in lines]
    options = Settings(3, True, False, 3)
    for x, found in zip(problems, batched.search(model, problems, options), strict=True):
        expected = reference.search(model, x, options)
        assert [f.score for f in found] == pytest.approx([e.score for e in expected], abs=1e-3)
    best = max(wordorder.score_many(itertools.permutations(parse(lines[0])), bart))
    assert wordorder.order(lines[0], bart, 24).score == pytest.approx(best, abs=1e-3)
    assert wordorder.order("", bart).text == ""


def test_too_long_a_sentence_is_left_out_of_training_and_refused_after(cli, base, tmp_path):
    (text := tmp_path / "text").write_text(f"a dog slept .\n{'dog ' * 100}\n")
    model = tmp_path / "model"
    outcome = cli("train", "seq2seq", text, "-o", model, "--base", base, "--epochs", 1)
    assert outcome.status == 0
    assert "more than 96 word pieces" in outcome.err
    assert_refused(cli("order", text, "-m", model), "line 2", "context holds 96")


def test_only_bart_is_fine_tuned(tmp_path):
    other = tiny_transformers.save("gpt2", tmp_path / "gpt2")
    with pytest.raises(wordorder.ModelError, match="only BART"):
        wordorder.train_seq2seq(TEXT, tmp_path / "model", base=other)


@pytest.fixture
def adapted(base, tmp_path):
    copy = shutil.copytree(base, tmp_path / "base")
    options = {"rank": 2, "epochs": 2, "extra_text": ["a dog slept ."], "dropout": 0}
    return wordorder.train_seq2seq(TEXT[:40], tmp_path / "model", base=copy, **options)


@pytest.mark.gpu
@pytest.mark.parametrize("rank", [0, 2])
def test_what_a_gpu_trains_orders_alike_on_both(base, tmp_path, rank):
    wordorder.train_seq2seq(TEXT[:80], tmp_path, base=base, rank=rank, epochs=2, device="cuda")
    cpu, gpu = (wordorder.order_many(TEXT[:10], tmp_path, 4, device=d) for d in ("cpu", "cuda"))
    assert [o.score for o in gpu] == pytest.approx([o.score for o in cpu], abs=1e-3)


def test_adapters_alone_are_saved_and_merge_as_peft_merges_them(base, adapted):
    from peft import LoraConfig, get_peft_model

    stored = expanded(load_tensors(next(adapted.glob("*.safetensors")))[0])
    assert all("lora" in name or tensor.dim() == 1 for name, tensor in stored.items())
    config = LoraConfig(r=2, lora_alpha=4, target_modules="all-linear")
    theirs = get_peft_model(BartModel.from_pretrained(base), config)
    assert not theirs.base_model.model.load_state_dict(stored, strict=False).unexpected_keys
    expected, plain = theirs.merge_and_unload().eval(), BartModel.from_pretrained(base).eval()

    ours = wordorder.load_model(adapted)
    phrases = list(map(ours.model.encode, parse("a dog slept .")))
    source, target = (
        torch.tensor([f(phrases)]) for f in (ours.model.text.source, ours.model.text.target)
    )

    def score(network):
        top = network(source, decoder_input_ids=target[:, :-1]).last_hidden_state[0]
        return (top @ network.shared.weight.T).log_softmax(1).gather(1, target.T[1:]).sum().item()

    assert wordorder.score("a dog slept .", ours) == pytest.approx(score(expected), abs=1e-3)
    assert score(expected) > score(plain) + 0.5


def test_adapters_refuse_a_base_that_has_changed_or_gone(cli, adapted, tmp_path):
    other = BartModel.from_pretrained(tmp_path / "base")
    other.encoder.layers[0].fc1.weight.data[0, 0] += 1
    other.save_pretrained(tmp_path / "base")
    assert_refused(cli("order", "-m", adapted, stdin="a dog"), "other weights")
    shutil.rmtree(tmp_path / "base")
    outcome = cli("order", "-m", adapted, stdin="a dog")
    assert_refused(outcome, "needs its base model", "-m english")


def test_adapters_name_the_commit_of_a_base_from_the_hub(base, tmp_path, monkeypatch):
    commit, cached = "c0ffee" + "0" * 34, tmp_path / "hub/models--some--bart"
    shutil.copytree(base, cached / "snapshots" / commit)
    (cached / "refs").mkdir()
    (cached / "refs/main").write_text(commit)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(cached.parent))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    folder = wordorder.train_seq2seq(TEXT[:5], tmp_path / "m", base="some/bart", rank=1, epochs=1)
    assert load_tensors(next(folder.glob("*.safetensors")))[1]["base"] == f"some/bart@{commit}"
    (cached / "refs/main").write_text("f" * 40)
    assert sorted(wordorder.order("b a", folder)) == ["a", "b"]


def test_damaged_weights_are_refused(folder, tmp_path):
    weights = next(shutil.copytree(folder, tmp_path / "copy").glob("*.safetensors"))
    weights.write_bytes(weights.read_bytes()[:-4] + b"oops")
    with pytest.raises(wordorder.ModelError, match="damaged"):
        wordorder.load_model(weights.parent)


@pytest.mark.parametrize("weight", [0, 0.4])
def test_reranking_adds_the_weighted_score(bart, toy, weight):
    items = ["the", "dog", "saw", "John"]
    orders = list(itertools.permutations(items))
    pairs = zip(wordorder.score_many(orders, bart), wordorder.score_many(orders, toy), strict=True)
    expected = sorted((first + weight * second for first, second in pairs), reverse=True)
    result = wordorder.order(items, wordorder.reranked(bart, toy, weight), beam=24, n_best=5)
    assert [o.score for o in result.n_best] == pytest.approx(expected[:5], abs=1e-3)


def test_reranking_from_the_command_line(cli, folder, bart, toy_folder, toy):
    line, flags = "John saw the dog", ["order", "-m", folder, "--beam", 4]
    expected = wordorder.order(line, wordorder.reranked(bart, toy, 2), 4)
    outcome = cli(*flags, "--rerank", toy_folder, "--rerank-weight", 2, "--jsonl", stdin=line)
    assert f'"score": {expected.score}' in outcome.out
    assert_refused(cli(*flags, "--rerank-weight", 2, stdin=line), "--rerank")
    assert_refused(
        cli(*flags, "--rerank", toy_folder, "--rerank-weight", "nan", stdin=line), "weight"
    )


def test_a_reranker_names_the_users_line_and_warns_once(cli, toy_folder, folder):
    outcome = cli(
        "order", "-m", toy_folder, "--rerank", folder, stdin=f"a dog\na cat\n{'dog ' * 99}"
    )
    assert "line 3" in outcome.err
    outcome = cli("order", "-m", folder, "--rerank", toy_folder, stdin="x y\nx y z\nz\n")
    assert outcome.err.count("unknown to the model") == 1
