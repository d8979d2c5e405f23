"""Low-rank adapters (Hu et al., 2022): a linear layer's W becomes W + 2 B A; A and B learn."""

import zlib
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor

SCALE = 2
A, B = ".lora_A.default.weight", ".lora_B.default.weight"


def add_adapters(network: Any, rank: int) -> None:
    """After this only the adapters, the biases and the layer norms learn."""
    from peft import LoraConfig, inject_adapter_in_model

    layers = [name for name, part in network.named_modules() if type(part) is torch.nn.Linear]
    config = LoraConfig(r=rank, lora_alpha=SCALE * rank, target_modules=layers)
    for weights in inject_adapter_in_model(config, network).parameters():
        weights.requires_grad |= weights.dim() == 1


@torch.no_grad()
def merge(network: Any, learned: Mapping[str, Tensor]) -> None:
    """Fold what was learned into a plain network, which then runs as fast as before."""
    for name, weights in learned.items():
        if name.endswith(A):
            layer = name.removesuffix(A)
            network.get_submodule(layer).weight.addmm_(learned[layer + B], weights, alpha=SCALE)
        elif not name.endswith(B):
            network.get_parameter(name.replace(".base_layer", "")).copy_(weights)


def fingerprint(network: Any) -> int:
    """Of a plain network. Adapters mean nothing on other weights than those they learned on."""
    starts = (weights.detach().flatten()[:64] for weights in network.parameters())
    return zlib.crc32(torch.cat(list(starts)).numpy().tobytes())
