"""GPT-2 under the batched search, against the same search with no cache, a sentence at a time."""

from collections.abc import Sequence
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any

import torch
from measuring import Figure, Findings, best_time
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForCausalLM

import wordorder
from wordorder.lm.transformer.prefix_cache import Prefix
from wordorder.systems.orderers.pretrained import CausalOrderer
from wordorder.text.files import read_lines

NAME, BEAM, WORDS, SENTENCES = "openai-community/gpt2", 16, 12, 8


@torch.inference_mode()
def from_scratch(network: Any, prefixes: Sequence[Prefix], candidates: Tensor) -> Tensor:
    """Every prefix is read from its beginning, by transformers' own code."""
    if not prefixes:
        return torch.empty(candidates.shape)
    rows = pad_sequence([torch.tensor(prefix[1:]) for prefix in prefixes], batch_first=True)
    top = network.base_model(rows, use_cache=False).last_hidden_state
    last = top[range(len(rows)), [len(prefix) - 2 for prefix in prefixes]]
    return network.lm_head(last).log_softmax(1).gather(1, candidates)


@torch.inference_mode()
def in_one_pass(network: Any, texts: Sequence[tuple[int, ...]], with_end: bool) -> list[float]:
    end = network.config.eos_token_id
    rows = [torch.tensor([end, *text, *[end] * with_end]) for text in texts]
    padded = pad_sequence(rows, batch_first=True)
    each = network(padded[:, :-1]).logits.log_softmax(2).gather(2, padded[:, 1:, None])
    return [float(scores[: len(row) - 1].sum()) for scores, row in zip(each, rows, strict=True)]


def run(data: Path) -> Findings:
    try:
        ours = wordorder.load_model(f"hf:{NAME}", "cpu")
    except wordorder.ModelError:
        yield Figure("GPT-2", "not run: it could not be downloaded")
        return
    network, plain = AutoModelForCausalLM.from_pretrained(NAME), CausalOrderer(copy(ours.model))
    plain.model.log_probs_after = partial(from_scratch, network)
    plain.model.text_log_probs = partial(in_one_pass, network)
    lines = read_lines(data / "valid.words.shuffled")
    bags = [line for line in lines if len(line.split()) == WORDS][:SENTENCES]
    wordorder.order("warm up", ours)

    def one_by_one(orderer: wordorder.Orderer) -> list[wordorder.Ordering]:
        return [wordorder.order(bag, orderer, BEAM, item_scores=False) for bag in bags]

    together = best_time(lambda: wordorder.order_many(bags, ours, BEAM), 2) / len(bags)
    alone = best_time(lambda: one_by_one(ours), 1) / len(bags)
    theirs = best_time(lambda: one_by_one(plain), 1) / len(bags)
    what = f"GPT-2, beam {BEAM}, {len(bags)} sentences of {WORDS} words"
    baseline = f"{theirs:.1f} s for the plain search; {theirs / together:.1f} times as fast"
    met = together < 2 and theirs >= 3 * together
    yield Figure(what, f"{together:.2f} s each", baseline, "under 2 s, 3 times", met)
    yield Figure("The same, given one at a time", f"{alone:.2f} s each", "", "under 2 s", alone < 2)
