import importlib.util
import itertools
import json
import os
import subprocess
import sys
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
import tiny_transformers
import torch
from conftest import assert_refused, toy_sentences
from hypothesis import given, settings, strategies as st
from test_batched_search import needs_gpu
from transformers import AutoModelForCausalLM, AutoTokenizer

import wordorder
from wordorder.lm.transformer import hub, model as transformer
from wordorder.lm.transformer.causal import OPENING
from wordorder.lm.transformer.prefix_cache import PrefixCache
from wordorder.search import batched, reference
from wordorder.search.problem import Settings
from wordorder.systems.orderers.beam import problem_for
from wordorder.text.bags import parse
from wordorder.text.ordinary import ordinary_text

word = st.sampled_from(["the", "then", "a", "dog", "dogs", "saw", ".", "$", "'s", "猫", "</s>"])
item = word | st.lists(word, min_size=1, max_size=3).map(" ".join).map("<sonp> {} <eonp>".format)
PRINTED = {
    "The company 's shares did n't rise , he said .": "The company's shares didn't rise, he said.",
    "`` Buy -LRB- now -RRB- '' at $ 3 1\\/2 , or 5 % !": '"Buy (now)" at $3 1/2, or 5%!',
    'He said " no " ; we \'ll see': 'He said "no"; we\'ll see',
    "<sonp> cafe\u0301 owners ' <eonp> dogs": "café owners' dogs",
    "": "",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return cache(lambda kind: tiny_transformers.save(kind, tmp_path_factory.mktemp(kind)))


@pytest.fixture(scope="module")
def load(folder):
    return cache(lambda kind: wordorder.load_model(f"hf:{folder(kind)}", "cpu"))


@cache
def unchanged(name):
    return AutoModelForCausalLM.from_pretrained(name), AutoTokenizer.from_pretrained(name)


def plain_log_probs(name, pieces):
    """By one forward pass of transformers' own code."""
    network, tokenizer = unchanged(name)
    row = torch.tensor([tokenizer.bos_token_id, *pieces, tokenizer.eos_token_id])
    with torch.no_grad():
        return network(row[None, :-1]).logits[0].log_softmax(1).gather(1, row[1:, None])[:, 0]


def assert_scores_are_plain(name, orderer):
    for line, text in PRINTED.items():
        pieces = unchanged(name)[1](text, add_special_tokens=False).input_ids
        expected = plain_log_probs(name, pieces).sum().item()
        assert wordorder.score(line, orderer) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("line", [line for line in PRINTED if "<" not in line])
def test_treebank_tokens_become_ordinary_text(line):
    assert ordinary_text(line.split()).lstrip() == PRINTED[line]


@pytest.mark.parametrize("kind", ["gpt2", "llama"])
def test_scores_equal_a_plain_forward_pass(folder, load, kind):
    assert_scores_are_plain(folder(kind), load(kind))


@pytest.mark.parametrize("kind", ["gpt2", "llama"])
def test_so_do_the_scores_inside_the_search(folder, load, kind):
    model, opening = load(kind).model, load(kind).model.pieces.of_text(OPENING)
    x = problem_for(model, list(map(model.encode, parse("the then a dog dogs saw"))), "matching")
    for order, score in batched.search(model, [x], Settings(5, True, False, 5))[0]:
        pieces = [*opening, *(piece for i in order for piece in x.phrases[i])]
        expected = plain_log_probs(folder(kind), pieces)[len(opening) :].sum().item()
        assert score == pytest.approx(expected, abs=1e-3)


def test_the_smallest_real_model():
    name = "distilbert/distilgpt2"
    try:
        orderer = wordorder.load_model(f"hf:{name}", "cpu")
    except wordorder.ModelError as error:
        if "Hugging Face Hub" not in str(error):
            raise
        pytest.skip(str(error))
    assert_scores_are_plain(name, orderer)
    sentence = "The company 's shares rose sharply ."
    assert wordorder.order(wordorder.shuffle(sentence), orderer, 8).text == sentence


@settings(max_examples=12)
@given(
    st.lists(st.lists(item, min_size=1, max_size=4), min_size=1, max_size=3),
    st.sampled_from(["none", "unigram", "matching"]),
    st.builds(Settings, st.integers(1, 4), st.booleans(), st.just(False), st.integers(1, 4)),
    st.sampled_from([100, 2**13]),
)
def test_batched_equals_reference_whatever_the_cache_holds(
    folder, load, monkeypatch, bags, future, options, slots
):
    model = load("llama").model
    monkeypatch.setattr(model, "slots", slots)
    problems = [problem_for(model, list(map(model.encode, parse(bag))), future) for bag in bags]
    for x, found in zip(problems, batched.search(model, problems, options), strict=True):
        expected = reference.search(model, x, options)
        assert [f.score for f in found] == pytest.approx([e.score for e in expected], abs=1e-3)


@given(st.lists(st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=4), max_size=3)))
def test_no_two_prefixes_share_a_slot_and_none_outlives_its_beginning(requests):
    kept = PrefixCache(12, torch.device("cpu"))
    for request in requests:
        prefixes, before = [(0, *pieces) for pieces in request], dict(kept.slots)
        new = kept.admit(prefixes)
        assert set(prefixes) <= kept.slots.keys()
        assert sorted(kept.slots.values()) == list(range(len(kept.slots)))
        assert all(len(p) == 2 or p[:-1] in kept.slots for p in kept.slots)
        assert all(p in new or before[p] == slot for p, slot in kept.slots.items())
    assert len(kept.slots) <= 12


def test_an_unpruned_beam_equals_brute_force_where_one_word_begins_another(load):
    orderer, items = load("gpt2"), ["the", "then", "n't", "$"]
    the, then = (orderer.model.encode((w,)) for w in items[:2])
    assert the == then[: len(the)] != then
    scores = wordorder.score_many(itertools.permutations(items), orderer)
    result = wordorder.order(items, orderer, beam=24, n_best=24)
    assert [o.score for o in result.n_best] == pytest.approx(sorted(scores, reverse=True), abs=1e-3)
    assert result.score == pytest.approx(wordorder.score(result, orderer), abs=1e-3)


def test_a_users_special_token_is_only_text(load):
    model = load("gpt2").model
    assert model.end not in (*model.encode(("</s>",)), *model.as_printed([("</s>",)]))


def test_it_conforms_and_its_item_scores_add_up(load):
    assert wordorder.check_model(load("gpt2"), ["the dog slept .", "<sonp> a cat <eonp> ate"])
    for order in wordorder.order(". slept the dog", load("gpt2"), 4, n_best=3).n_best:
        assert sum(order.item_scores) == pytest.approx(order.score, abs=1e-3)


def test_other_lines_change_nothing(load):
    lines = ["", "the dog saw a cat .", "dog", "<sonp> a big dog <eonp> slept ."]
    alone = [wordorder.order(parse(line)[::-1], load("gpt2"), 3).text for line in lines]
    assert [o.text for o in wordorder.order_many(lines, load("gpt2"), 3)] == alone


@needs_gpu
def test_a_gpu_agrees_with_the_cpu(folder, load):
    lines, on_gpu = toy_sentences(5), wordorder.load_model(f"hf:{folder('llama')}", "cuda")
    found, expected = (wordorder.order_many(lines, m, 4) for m in (on_gpu, load("llama")))
    assert [o.score for o in found] == pytest.approx([o.score for o in expected], abs=1e-2)


def test_the_commands_say_nothing_but_their_results(cli, folder, load):
    model = f"hf:{folder('gpt2')}"
    expected = wordorder.order("dog a saw", load("gpt2"), 4)
    assert cli("order", "-m", model, "--beam", 4, stdin="dog a saw\n") == (0, f"{expected}\n", "")


@pytest.mark.parametrize("command", ["order", "score"])
def test_a_bag_longer_than_the_context_is_refused(cli, folder, command):
    model, text = f"hf:{folder('gpt2')}", f"a dog\n{'the ' * 100}\n"
    assert_refused(cli(command, "-m", model, stdin=text), "line 2", "context holds 96")


def test_a_window_in_a_nested_configuration_limits_the_line(folder, load):
    name, model = folder("gemma3"), load("gemma3")
    expected = float(plain_log_probs(name, model.model.pieces.of_text("a dog")).sum())
    assert wordorder.score("a dog", model) == pytest.approx(expected, abs=1e-3)
    with pytest.raises(wordorder.InputError, match="context holds 12"):
        wordorder.score("the dog " * 12, model)


def test_the_cache_is_bounded_by_bytes_and_not_kept_after_loading(folder, monkeypatch):
    monkeypatch.setitem(transformer.CACHE_BYTES, "cpu", 20_000)
    for kind in ("gpt2", "llama"):
        model = wordorder.load_model(f"hf:{folder(kind)}", "cpu").model
        assert not hasattr(model, "cache")
        model.text_log_probs([(5, 6, 7)], with_end=True)
        assert 19_000 < sum(table.nbytes for table in model.cache.tables.values()) <= 20_000


def test_loading_names_its_revision_and_fetches_no_code(folder, monkeypatch):
    asked = []

    def from_our_folder(kind, method):
        def load(pretrained_model_name_or_path, **settings):
            asked.append((pretrained_model_name_or_path, settings.pop("revision"), settings))
            return method(folder("bart" if "bart" in asked[-1][0] else "gpt2"), **settings)

        monkeypatch.setattr(hub, kind, SimpleNamespace(from_pretrained=load))

    for kind in ("AutoConfig", "AutoTokenizer", "AutoModelForCausalLM", "BartModel"):
        from_our_folder(kind, getattr(hub, kind).from_pretrained)
    wordorder.load_model("hf:some/one@abc123", "cpu")
    hub.bart("some/bart@abc123", 0)
    assert {each[:2] for each in asked} == {("some/one", "abc123"), ("some/bart", "abc123")}
    assert [s["use_kernels"] for *_, s in asked if "dtype" in s] == [False, False]


def test_a_mistyped_field_in_a_configuration_is_one_line(cli, tmp_path):
    config = tiny_transformers.save("gpt2", tmp_path) / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"n_layer": "two"}))
    assert_refused(cli("order", "-m", f"hf:{tmp_path}", stdin="a dog"), "cannot be loaded")


def test_models_that_cannot_be_used_are_refused(cli, folder, tmp_path):
    def copy(name):
        return tiny_transformers.save("gpt2", tmp_path / name)

    pickled, cut, code, mute = map(copy, ("pickled", "cut", "code", "mute"))
    torch.save(unchanged(pickled)[0].state_dict(), pickled / "pytorch_model.bin")
    (pickled / "model.safetensors").unlink()
    os.truncate(cut / "model.safetensors", 500)
    (code / "config.json").write_text(json.dumps({"auto_map": {"AutoConfig": "mine.Config"}}))
    (code / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (mute / "tokenizer.json").unlink()
    causes = {
        pickled: "model.safetensors",
        cut: "cannot be loaded",
        code: "code of its own",
        mute: "tokenizer",
        tmp_path / "absent": "no such folder",
        folder("gemma2"): "cannot be searched",
        folder("bloom"): "cannot be searched",
        folder("bart"): "no weights",
    }
    for place, cause in causes.items():
        assert_refused(cli("order", "-m", f"hf:{place}", stdin="a dog"), place, cause)
    assert not (tmp_path / "ran").exists()
    assert_refused(cli("order", "-m", f"hf:{folder('gpt2')}", "--exact", stdin="a"), "n-gram")


def test_a_missing_extra_is_named(cli, monkeypatch):
    find_spec = importlib.util.find_spec
    monkeypatch.setattr(
        importlib.util, "find_spec", lambda n: None if n == "transformers" else find_spec(n)
    )
    assert_refused(cli("order", "-m", "hf:any/model", stdin="a"), ".[pretrained]")
    assert_refused(cli("train", "seq2seq", "-", "-o", "unused", stdin="a"), ".[pretrained]")


class EmptyHub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(404)
        self.send_header("X-Error-Code", "RepoNotFound")
        self.end_headers()

    do_GET = do_HEAD

    def log_message(self, *_):
        pass


def test_an_unknown_name_and_no_network_are_told_apart(tmp_path):
    """In a process of its own, as the Hub's address is read on import."""
    script = (
        "import sys, time; from wordorder.cli import main; time.sleep = lambda _: sys.exit(9)\n"
        "for _ in sys.stdin: print(main(['order', sys.argv[1], '-m', 'hf:some/model']), flush=True)"
    )
    (text := tmp_path / "text").write_text("a dog")
    with HTTPServer(("127.0.0.1", 0), EmptyHub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        ours = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "no_proxy": "127.0.0.1"}
        environment = os.environ | ours | {"HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "0"}
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        child = subprocess.Popen(
            [sys.executable, "-c", script, text], env=environment, text=True, **pipes
        )
        print("while the hub is up", file=child.stdin, flush=True)
        assert child.stdout.readline() == "1\n"
        hub.shutdown()
    unknown, unreachable = child.communicate("and once it is down\n")[1].splitlines()
    assert "no such model" in unknown
    assert "cannot be reached" in unreachable
