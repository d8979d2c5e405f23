"""Fine-tuned BART as the search uses it: a language model that has seen the bag."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from wordorder.lm.products import pack_layers
from wordorder.lm.protocol import Phrase
from wordorder.lm.transformer.attention import attention
from wordorder.lm.transformer.model import TransformerModel
from wordorder.lm.transformer.prefix_cache import Step
from wordorder.lm.transformer.seq2seq_text import BRACKETED, BagText
from wordorder.lm.transformer.seq2seq_training import PADDING, padded
from wordorder.text.bags import Item


class Seq2SeqModel(TransformerModel):
    """Its softmax is over all pieces. Only the search is limited to what the bag still holds."""

    best_future, sees_the_bag = "none", True

    def __init__(self, network: Any, text: BagText) -> None:
        config, E = network.config, network.get_input_embeddings().weight
        super().__init__(
            E, None, config.max_position_embeddings, config.decoder_layers * config.d_model
        )
        self.network, self.text, self.end = network.eval().requires_grad_(False), text, text.end
        pack_layers(network)
        self.heads = config.decoder_attention_heads

    def encode(self, item: Item) -> Phrase:
        return self.text.encode(item)

    def pieces_needed(self, bag: Sequence[Phrase]) -> int:
        return len(self.text.source(bag))

    @torch.inference_mode()
    def start(self, bags: Sequence[Sequence[Phrase]]) -> Tensor:
        sources = [tuple(self.text.source(bag)) for bag in bags]
        numbers = {source: n for n, source in enumerate(dict.fromkeys(sources))}
        pieces = padded(list(numbers), self.device)
        self.real = pieces != PADDING
        e = self.network.encoder(pieces.clamp(min=0), self.real).last_hidden_state
        self.bags = [
            torch.stack([self._by_head(a.k_proj(e)), self._by_head(a.v_proj(e))], dim=2).flatten(
                0, 1
            )
            for a in (layer.encoder_attn for layer in self.network.decoder.layers)
        ]
        self.new_cache()
        return self.states_of([(numbers[source], self.text.begin) for source in sources], bags)

    def advance(self, states: Tensor, words: Any) -> Tensor:
        return super().advance(states, torch.as_tensor(words) % BRACKETED)

    def log_probs(self, states: Tensor, candidates: Any) -> Tensor:
        return super().log_probs(states, torch.as_tensor(candidates) % BRACKETED)

    def read(self, step: Step) -> Tensor:
        """BART's decoder, spelled out: its own code wants every row at one position."""
        decoder = self.network.decoder
        places = decoder.embed_positions.weight[step.position + decoder.embed_positions.offset]
        x: Tensor = decoder.layernorm_embedding(decoder.embed_tokens(step.piece) + places)
        real, width = self.real[step.bag], self.real.shape[1]
        slots = step.bag[:, None] * width + torch.arange(width, device=self.device)
        for n, layer in enumerate(decoder.layers):
            a = layer.self_attn
            q, k, v = (self._by_head(project(x)) for project in (a.q_proj, a.k_proj, a.v_proj))
            x = layer.self_attn_layer_norm(x + a.out_proj(step.attend(n, q, k, v, None).flatten(1)))
            a = layer.encoder_attn
            attended = attention(self._by_head(a.q_proj(x)), self.bags[n], slots, real)
            x = layer.encoder_attn_layer_norm(x + a.out_proj(attended.flatten(1)))
            x = layer.final_layer_norm(x + layer.fc2(layer.activation_fn(layer.fc1(x))))
        return x

    def _by_head(self, x: Tensor) -> Tensor:
        return x.view(*x.shape[:-1], self.heads, -1)
