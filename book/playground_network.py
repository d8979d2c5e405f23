"""A trained pointer network as one ONNX graph, which keeps its weights in 8 bits."""

import json
import logging
import warnings
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from wordorder.lm.bert_pointer import items
from wordorder.lm.bert_pointer.network import BertPointer, Shape, attention
from wordorder.training.weights import expanded, load_tensors


class Rows(nn.Module):
    """Reads new rows, whether of the bag or steps. `visible` says what each may see of the rows in
    `memory` and then of the new ones. Returns their queries, their targets and their memory."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.network = BertPointer(shape)

    def forward(
        self, features: Tensor, place: Tensor, unused: Tensor, visible: Tensor, memory: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        kept = []

        def attend(layer: int, q: Tensor, kv: Tensor) -> Tensor:
            kept.append(kv)
            return attention(q[None], torch.cat([memory[:, layer], kv])[None], visible[None])[0]

        v = self.network.vectors(features.long())
        top = self.network.read(v, place.long(), unused.long(), attend)
        return self.network.U(top), self.network.targets(v, top), torch.stack(kept, dim=1)


class WithStoredWeights(nn.Module):
    """The graph expands them itself, once, when it is opened."""

    def __init__(self, shape: Shape, stored: dict[str, Tensor]) -> None:
        super().__init__()
        self.names, self.without_weights = list(stored), [Rows(shape)]
        for number, tensor in enumerate(stored.values()):
            self.register_buffer(f"weights{number}", tensor)

    def forward(self, *inputs: Tensor) -> Any:
        weights = expanded(dict(zip(self.names, self.buffers(), strict=True)))
        named = {f"network.{name}": tensor for name, tensor in weights.items()}
        return torch.func.functional_call(self.without_weights[0], named, inputs)


def export(weights: Path, folder: Path) -> None:
    """Write ``network.onnx``, and ``reader.json`` with all that is needed to feed it."""
    stored, notes = load_tensors(weights)
    shape = Shape(**notes["shape"])
    row = [shape.layers, 2, shape.heads, shape.size // shape.heads]
    width = len(items.LOOKS) + items.ENDS + items.PIECES
    new, old = torch.export.Dim("new"), torch.export.Dim("old")
    inputs = {
        "features": (torch.zeros(3, width).int(), {0: new}),
        "place": (torch.zeros(3).int(), {0: new}),
        "unused": (torch.zeros(3).int(), {0: new}),
        "visible": (torch.ones(3, 8).bool(), {0: new, 1: torch.export.Dim.DYNAMIC}),
        "memory": (torch.zeros(5, *row), {0: old}),
    }
    examples, sizes = zip(*inputs.values(), strict=True)
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        graph: Any = torch.onnx.export(
            WithStoredWeights(shape, stored).eval(),
            examples,
            input_names=list(inputs),
            output_names=["queries", "targets", "rows"],
            dynamic_shapes=(sizes,),
            verbose=False,
        )
    for node in graph.model.graph:
        node.metadata_props.clear()  # these hold paths of the machine that built the book
    graph.save(folder / "network.onnx", external_data=False)
    reader = {"tokenizer": json.loads(notes["tokenizer"]), "begin": notes["begin"], "row": row}
    reader |= {"looks": items.LOOKS, "pieces": items.PIECES}
    (folder / "reader.json").write_text(json.dumps(reader, separators=(",", ":")))
