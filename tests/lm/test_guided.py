import json
from contextlib import nullcontext
from itertools import permutations

import pytest
import tiny_transformers
import torch
from conftest import toy_sentences
from pretend_gpu import pretend_gpu
from transformers import AutoModelForCausalLM, AutoTokenizer

import wordorder
from wordorder.systems.orderers.committee import Committee, Member

ITEMS = ["slept", "<sonp> the old dog <eonp>", "yesterday", "."]
BAG, WEIGHT = " ".join(ITEMS), 1.5


@pytest.fixture(scope="module")
def bart(tmp_path_factory):
    home = tmp_path_factory.mktemp("bart")
    base = tiny_transformers.save("bart", home / "base")
    return wordorder.train_seq2seq(toy_sentences(20), home / "model", base=base, epochs=1)


def gpt2_with(change, folder):
    file = tiny_transformers.save("gpt2", folder) / "tokenizer.json"
    tokenizer = json.loads(file.read_bytes())
    change(tokenizer["model"]["vocab"])
    file.write_text(json.dumps(tokenizer))
    return folder


@pytest.fixture(scope="module")
def gpt2(tmp_path_factory):
    """It numbers BART's pieces backwards, but for the special ones."""

    def renumber(numbers):
        numbers |= {piece: len(numbers) + 2 - n for piece, n in numbers.items() if n > 2}

    return gpt2_with(renumber, tmp_path_factory.mktemp("gpt2"))


def guided(bart, gpt2, device="cpu"):
    first, guide = (wordorder.load_model(name, device) for name in (bart, f"hf:{gpt2}"))
    return Committee([Member(first, 2, 1), Member(guide, 1, 0, WEIGHT)])


def after_a_full_stop(sentence, gpt2):
    tokenizer, network = (a.from_pretrained(gpt2) for a in (AutoTokenizer, AutoModelForCausalLM))
    text = f". {sentence}".replace("<sonp> ", "").replace(" <eonp>", "").replace(" .", ".")
    pieces = torch.tensor([0, *tokenizer(text, add_special_tokens=False).input_ids, 2])
    log_probs = network(pieces[None, :-1]).logits[0].log_softmax(1)
    return log_probs.gather(1, pieces[1:, None])[1:].sum().item()


def test_a_wide_search_ranks_every_order_by_both_models(bart, gpt2):
    expected = {
        s: wordorder.score(s, bart) + WEIGHT * after_a_full_stop(s, gpt2)
        for s in map(" ".join, permutations(ITEMS))
    }
    found = wordorder.order(BAG, guided(bart, gpt2).searchers[0], 24, n_best=24).n_best
    assert {order.text: order.score for order in found} == pytest.approx(expected, abs=1e-3)


def test_a_committee_judges_the_last_beam_of_its_guided_search(bart, gpt2):
    with_guide = guided(bart, gpt2)
    judged, searched, unguided = (
        {order.text for order in wordorder.order(BAG, model, 3, n_best=3).n_best}
        for model in (with_guide, with_guide.searchers[0], bart)
    )
    assert judged == searched != unguided
    assert wordorder.check_model(with_guide, [BAG, "a cat ate", "a"])


@pytest.mark.parametrize("gpu", [pretend_gpu, pytest.param(nullcontext, marks=pytest.mark.gpu)])
def test_a_gpu_finds_what_a_cpu_does(bart, gpt2, gpu):
    def scores(device):
        model = guided(bart, gpt2, device)
        return [order.score for order in wordorder.order_many([BAG, "", "a cat ate"], model, 3)]

    with gpu():
        found = scores("cuda")
    assert found == pytest.approx(scores("cpu"), abs=1e-2)


def test_a_guide_must_suit_the_model(bart, gpt2, tmp_path):
    other = gpt2_with(lambda numbers: numbers.update({"ÿÿ": numbers.pop("ÿ")}), tmp_path)
    with pytest.raises(wordorder.ModelError, match="must have the word pieces"):
        guided(bart, other)
    with pytest.raises(wordorder.ModelError, match="only BART can be guided"):
        guided(f"hf:{gpt2}", gpt2)
