"""A pretrained language model, such as GPT-2, that reads items as ordinary text."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from wordorder.lm.protocol import Phrase
from wordorder.lm.transformer.model import TransformerModel
from wordorder.lm.transformer.pieces import Pieces
from wordorder.lm.transformer.prefix_cache import Prefix, Step
from wordorder.text.bags import Bag, Item, words_of
from wordorder.text.ordinary import ordinary_text

#: The search starts after a full stop, where a first word takes a space like any other.
OPENING = "."
#: As near as text comes to a place in mid-sentence of which nothing is known.
MIDDLE = ". and"
#: "didn't" is not cut into the pieces of "did" and "n't", so the search reads "did not".
STAND_INS = {"n't": "not"}
#: The search attends to all that came before, so a line must fit in any window too.
LIMITS = "max_position_embeddings", "sliding_window", "attention_chunk_size"


class CausalModel(TransformerModel):
    """To the search, an item has the pieces that it would have in the middle of a line."""

    best_future = "matching"

    def __init__(self, network: Any, pieces: Pieces, begin: int, end: int) -> None:
        config, head = network.config.get_text_config(), network.get_output_embeddings()
        context = min(filter(None, (getattr(config, n, None) for n in LIMITS)), default=1024)
        heads = getattr(config, "num_key_value_heads", None) or config.num_attention_heads
        each = getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads
        super().__init__(head.weight, head.bias, context, config.num_hidden_layers * heads * each)
        self.body, self.pieces, self.begin, self.end = network.base_model, pieces, begin, end

    def encode(self, item: Item) -> Phrase:
        return self.pieces.within_text(ordinary_text(STAND_INS.get(w, w) for w in words_of([item])))

    def start(self, bags: Sequence[Sequence[Phrase]]) -> Tensor:
        self.new_cache()
        return self.states_of([self.opening(OPENING)] * len(bags), bags)

    def read(self, step: Step) -> Tensor:
        pieces, positions = step.piece[:, None], step.position[:, None]
        output = self.body(input_ids=pieces, position_ids=positions, use_cache=False, step=step)
        return torch.as_tensor(output.last_hidden_state[:, 0])

    def log_probs_alone(self, phrases: Sequence[Phrase]) -> list[float]:
        """Stands in for unigrams: the later pieces of a word are far likelier than their counts."""
        self.new_cache()
        return self._totals(self.opening(MIDDLE), phrases)

    def pair_scores(self, phrases: Sequence[Phrase]) -> Tensor:
        """Only a phrase's first piece is scored after every phrase. The rest is scored once."""
        alone = torch.tensor([*self.log_probs_alone(phrases), 0.0])
        start, middle = self.opening(OPENING), self.opening(MIDDLE)
        prefixes = [*(middle + phrase for phrase in phrases), start, middle]
        firsts = torch.tensor([*(phrase[0] for phrase in phrases), self.end], device=self.device)
        A = self.log_probs_after(prefixes, firsts.expand(len(prefixes), -1)).double().cpu()
        A[:-1, :-1] += (alone - A[-1])[:-1]
        return A[:-1]

    def opening(self, text: str) -> Prefix:
        return (0, self.begin, *self.pieces.of_text(text))

    def as_printed(self, sentence: Bag) -> Phrase:
        return self.pieces.of_text(ordinary_text(words_of(sentence)).lstrip(" "))

    def text_log_probs(self, texts: Sequence[Phrase], with_end: bool) -> list[float]:
        self.new_cache()
        return self._totals((0, self.begin), [(*text, *[self.end] * with_end) for text in texts])

    def _totals(self, opening: Prefix, texts: Sequence[Phrase]) -> list[float]:
        prefixes = [opening + text[:n] for text in texts for n in range(len(text))]
        following = torch.tensor([p for text in texts for p in text], dtype=torch.long)
        each = self.log_probs_after(prefixes, following.to(self.device)[:, None]).double().cpu()
        return [float(part.sum()) for part in torch.split(each, list(map(len, texts)))]


def attend(
    module: Any, q: Tensor, k: Tensor, v: Tensor, _mask: None, *, step: Step, **settings: Any
) -> tuple[Tensor, None]:
    """An attention function for transformers, over one position of each row."""
    q, k, v = (x[:, :, 0] for x in (q, k, v))
    return step.attend(module.layer_idx, q, k, v, settings.get("scaling"))[:, None], None
