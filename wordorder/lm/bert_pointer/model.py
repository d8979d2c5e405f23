"""A trained network as the search uses it: a language model whose words are the bag's items."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from wordorder.lm.bert_pointer.items import ItemReader
from wordorder.lm.bert_pointer.network import BertPointer
from wordorder.lm.neural import NeuralModel
from wordorder.lm.products import pack_layers
from wordorder.lm.protocol import Phrase
from wordorder.lm.transformer.attention import attention
from wordorder.text.bags import Item

NO_WORD = -1


class BertPointerModel(NeuralModel):
    """Every row that the network has read has a slot in `memory`, for its keys and values, and
    the bags' own rows come first. A state is the number of its bag, the slot of its last step, and
    a slot for each row of the bag: that row's own while it is unused, and then that of the step
    which read it. So a state lists just what its next step may see.

    States hold good only until the next `start`."""

    end, best_future, state_bytes = 0, "none", 2**10
    sees_the_bag = writes_only_orders = True

    def __init__(self, network: BertPointer, reader: ItemReader, sees_used: bool = False) -> None:
        self.network, self.reader = network.eval().requires_grad_(False), reader
        self.device, self.sees_used, shape = network.E.device, sees_used, network.shape
        self.word_bytes = self.step_bytes = (2 * shape.layers + 4) * shape.size * network.E.itemsize
        pack_layers(network)

    def encode(self, item: Item) -> Phrase:
        return (self.reader.word(item),)

    @torch.inference_mode()
    def start(self, bags: Sequence[Sequence[Phrase]]) -> Tensor:
        words = [sorted(word for (word,) in bag) for bag in bags]
        numbers = [torch.tensor([self.end, *bag]) for bag in words]
        items = [torch.tensor([self.reader.begin, *(w.features for w in bag)]) for bag in words]
        self.words = pad_sequence(numbers, True, NO_WORD).to(self.device)
        self.real = self.words != NO_WORD
        self.v = self.network.vectors(pad_sequence(items, True).to(self.device))
        d, self.targets, bag = self.network.read_bag(self.v, self.real)
        self.memory = [each.flatten(0, 1) for each in (*bag, d.expand_as(self.v))]
        self.filled = self.words.numel()
        slots = torch.arange(self.filled, device=self.device).view_as(self.words)
        s = torch.arange(len(bags), device=self.device)
        return torch.cat([s[:, None], slots[:, :1], slots], dim=1)

    @torch.inference_mode()
    def advance(self, states: Tensor, words: Any) -> Tensor:
        s, _, slots, unused = self._parts(states)
        copies = unused & (self.words[s] == torch.as_tensor(words, device=self.device)[:, None])
        i, new = copies.byte().argmax(dim=1, keepdim=True), self._new_slots(len(states))
        seen = after = slots.scatter(1, i, new[:, None])
        visible, left = self.real[s], unused.sum(dim=1) - 1
        place = visible.sum(dim=1) - left
        if self.sees_used:
            own = s[:, None] * slots.shape[1] + torch.arange(slots.shape[1], device=self.device)
            seen, visible = torch.cat([after, own], 1), torch.cat([visible, after != own], 1)

        def attend(layer: int, q: Tensor, kv: Tensor) -> Tensor:
            return attention(q, self.memory[layer].index_copy_(0, new, kv), seen, visible)

        if len(states):
            self.memory[-1][new] = self.network.read(self.v[s, i[:, 0]], place, left, attend)
        return torch.cat([s[:, None], new[:, None], after], dim=1)

    @torch.inference_mode()
    def log_probs(self, states: Tensor, candidates: Any) -> Tensor:
        """An item has the probability of all its copies. The end comes when no item is left."""
        s, last, _, unused = self._parts(states)
        selectable = torch.cat([~unused.any(dim=1, keepdim=True), unused[:, 1:]], dim=1)
        d = self.memory[-1][last, None]
        pointed = self.network.point(d, self.targets[s], selectable[:, None])
        copies = self.words[s, None] == torch.as_tensor(candidates, device=self.device)[..., None]
        return torch.where(copies, pointed, -torch.inf).logsumexp(dim=2)

    def _parts(self, states: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        s, last, slots = states[:, 0], states[:, 1], states[:, 2:]
        return s, last, slots, (slots < self.words.numel()) & (self.words[s] > self.end)

    def _new_slots(self, count: int) -> Tensor:
        first, self.filled = self.filled, self.filled + count
        if self.filled > len(self.memory[0]):
            for n, old in enumerate(self.memory):  # what is never written takes no memory
                self.memory[n] = old.new_empty(4 * self.filled, *old.shape[1:])
                self.memory[n][:first] = old[:first]
        return torch.arange(first, self.filled, device=self.device)
