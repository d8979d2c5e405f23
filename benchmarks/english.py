"""The English model against BART, on one core."""

from pathlib import Path

import torch
from measuring import Figure, Findings, best_time

import wordorder
from wordorder.corpora.corpus import evenly_spaced
from wordorder.lm.transformer import hub
from wordorder.lm.transformer.seq2seq import Seq2SeqModel
from wordorder.lm.transformer.seq2seq_text import BagText
from wordorder.systems.orderers.pretrained import TransformerOrderer
from wordorder.text.files import read_lines

BART, BEAM, SENTENCES = "facebook/bart-base", 8, 30


def plain_bart() -> wordorder.Orderer:
    """Fine-tuning changes its weights, and not the size of a step."""
    network, pieces = hub.bart(BART, dropout=0)
    text = BagText(pieces, network.config.bos_token_id, network.config.eos_token_id)
    return TransformerOrderer(Seq2SeqModel(network, text))


def run(data: Path) -> Findings:
    torch.set_num_threads(1)
    bags = evenly_spaced(read_lines(data / "valid.words.shuffled"), SENTENCES)

    def seconds(model: wordorder.Orderer) -> float:
        wordorder.order("warm up", model)
        return best_time(lambda: wordorder.order_many(bags, model, BEAM, jobs=1), 2) / len(bags)

    ours = seconds(wordorder.load_model("english", "cpu"))
    what = f"`english`, beam {BEAM}, {len(bags)} validation sentences"
    try:
        theirs = seconds(plain_bart())
    except wordorder.ModelError:
        yield Figure(what, f"{ours:.2f} s each", "BART could not be downloaded")
        return
    baseline = f"{theirs:.2f} s for BART; {theirs / ours:.1f} times as fast"
    yield Figure(what, f"{ours:.2f} s each", baseline, "5 times", theirs >= 5 * ours)
