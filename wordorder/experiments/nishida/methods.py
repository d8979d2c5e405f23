"""The rows of Nishida and Nakayama's tables, and the variants that test their claims."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from wordorder.embeddings.settings import VectorSettings


@dataclass(frozen=True)
class Method:
    """The profile's settings for `kind`, with `changes`. Random vectors have no kind."""

    name: str
    kind: str | None
    changes: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def settings(self, methods: Mapping[str, VectorSettings], seed: int) -> VectorSettings:
        return replace(methods[self.kind or "sgns"], seed=seed, **self.changes)


RANDOM = Method("Random", None)
SGNS = Method("SGNS", "sgns")
GLOVE = Method("GloVe", "glove")
SSG = Method("SSG", "ssg")
CWINDOW = Method("CWindow", "cwindow")
LSTM_LM = Method("LSTM-LM", "lstm")
UNRETROFITTED = Method("Pointer (w/o ret.)", "pointer", {"sgns_start": False, "penalty": 0})
POINTER = Method("Pointer", "pointer")
LSTM_ENCODER = Method(
    "Pointer (w/o ret., LSTM encoder)", "pointer", {**UNRETROFITTED.changes, "lstm_encoder": True}
)
FULL_SOFTMAX = Method("LSTM-LM (full softmax)", "lstm", {"sampled_words": None})

BASELINES = [SGNS, GLOVE, SSG, CWINDOW, LSTM_LM]
TRAINED = [*BASELINES, UNRETROFITTED, POINTER]


def with_penalty(weight: float) -> Method:
    """The retrofitted pointer network, with another weight on its penalty."""
    return Method(f"Pointer (penalty {weight:g})", "pointer", {"penalty": weight})
