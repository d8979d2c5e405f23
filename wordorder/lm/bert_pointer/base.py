"""Starting the network from a pretrained encoder's weights."""

from typing import Any

import torch
from torch import Tensor

from wordorder.errors import ModelError
from wordorder.lm.bert_pointer.items import ItemReader
from wordorder.lm.bert_pointer.network import PLACES, BertPointer, Shape, attention
from wordorder.lm.bert_pointer.settings import BertPointerSettings
from wordorder.lm.transformer import hub
from wordorder.lm.transformer.pieces import Pieces

#: An item of the bag starts from the mean of so many positions' vectors.
USUAL_LENGTH = 24


def start_from(settings: BertPointerSettings) -> tuple[BertPointer, Pieces, int]:
    """The network, its tokenizer, and the piece that starts a text."""
    encoder, pieces, begin = hub.encoder(settings.base)
    try:
        network = _copy_of(encoder, settings.dropout)
        agrees = _agree(network, encoder, ItemReader(pieces, begin), begin)
    except (AttributeError, ValueError, RuntimeError, IndexError):
        agrees = False
    if not agrees:
        kind = encoder.config.model_type
        cause = f"a model of the type {kind} does not have the layers of BERT or RoBERTa"
        raise ModelError(cause, settings.base)
    if not settings.pretrained:
        network = BertPointer(network.shape, settings.dropout)
    return network, pieces, begin


@torch.no_grad()
def _copy_of(encoder: Any, dropout: float) -> BertPointer:
    """BERT's relatives name their parts in their own ways, but make them in one order."""
    inputs, config = encoder.embeddings, encoder.config
    parts = [part for name, part in encoder.named_modules() if ".layer." in name]
    linear = [part for part in parts if isinstance(part, torch.nn.Linear)]
    norms = [part for part in parts if isinstance(part, torch.nn.LayerNorm)]
    pieces, size = inputs.word_embeddings.weight.shape
    layers, heads, wide = config.num_hidden_layers, config.num_attention_heads, len(linear[4].bias)
    network = BertPointer(Shape(pieces, size, layers, heads, wide, norms[0].eps), dropout)
    network.E.copy_(inputs.word_embeddings.weight)
    network.norm.load_state_dict(inputs.LayerNorm.state_dict())
    first = getattr(inputs, "padding_idx", -1) + 1  # RoBERTa skips its first positions
    positions = inputs.position_embeddings.weight[first:][: PLACES - 1]
    if hasattr(inputs, "token_type_embeddings"):
        positions = positions + inputs.token_type_embeddings.weight[0]
    network.place[0] = positions[1:USUAL_LENGTH].mean(dim=0)
    network.place[1 : 1 + len(positions)] = positions
    for n, layer in enumerate(network.layers):
        q, k, v, *rest = (part.state_dict() for part in linear[6 * n : 6 * n + 6])
        theirs = [{name: torch.cat([q[name], k[name], v[name]]) for name in q}, *rest]
        theirs += [norm.state_dict() for norm in norms[2 * n : 2 * n + 2]]
        ours = "qkv", "mix", "up", "down", "first_norm", "last_norm"
        for name, weights in zip(ours, theirs, strict=True):
            layer.get_submodule(name).load_state_dict(weights)
    return network


@torch.no_grad()
def _agree(network: BertPointer, encoder: Any, reader: ItemReader, begin: int) -> bool:
    """Whether the copy reads a plain text as the encoder's own code does."""
    text = [begin, *(piece for word in hub.PROBE.split() for piece in reader.pieces_of(word))]
    pieces, place = torch.tensor([text]), torch.arange(1, len(text) + 1)

    def attend(_: int, q: Tensor, kv: Tensor) -> Tensor:
        return attention(q, kv, torch.ones(1, 1, len(text), dtype=torch.bool))

    ours = network.eval().read(network.E[pieces], place, 0 * place, attend)
    return torch.allclose(ours, encoder(pieces).last_hidden_state, atol=1e-3)
