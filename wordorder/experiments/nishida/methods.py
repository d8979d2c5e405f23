"""The rows of Nishida and Nakayama's tables, and the variants that test their claims."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from wordorder.embeddings.settings import NetworkSettings, VectorSettings
from wordorder.text.settings import changed

Changes = Mapping[str, Any]


@dataclass(frozen=True)
class Method:
    """The profile's settings for `kind`, then what tuning chose, and then `changes`. Random
    vectors have no kind."""

    name: str
    kind: str | None
    changes: Changes = field(default_factory=dict, hash=False)
    tuned_as: str = ""  # the method whose tuning it takes, if not its own
    longer_by: "Method | None" = None  # whose epochs it adds to its own

    def settings(
        self,
        methods: Mapping[str, VectorSettings],
        seed: int,
        chosen: Mapping[str, Changes] | None = None,
    ) -> VectorSettings:
        changes = {**(chosen or {}).get(self.tuned_as or self.name, {}), **self.changes}
        epochs = changes.pop("epochs", None)
        settings = changed(
            replace(methods[self.kind or "sgns"], seed=seed, **changes), epochs=epochs
        )
        if self.longer_by:
            more = epochs_of(self.longer_by.settings(methods, seed, chosen))
            return changed(settings, epochs=epochs_of(settings) + more)
        return settings

    def but(self, name: str, **changes: Any) -> "Method":
        return Method(name, self.kind, {**self.changes, **changes}, self.tuned_as or self.name)


def epochs_of(settings: VectorSettings) -> int:
    return (settings.schedule if isinstance(settings, NetworkSettings) else settings).epochs


RANDOM = Method("Random", None)
SGNS = Method("SGNS", "sgns")
GLOVE = Method("GloVe", "glove")
SSG = Method("SSG", "ssg")
CWINDOW = Method("CWindow", "cwindow")
LSTM_LM = Method("LSTM-LM", "lstm")
POINTER = Method("Pointer", "pointer")
_NO_PENALTY = {"penalty": 0, "squared_penalty": 0}
#: The paper does not say where its vectors without retrofitting start, so we try both.
UNRETROFITTED = Method("Pointer (w/o ret.)", "pointer", {"sgns_start": False, **_NO_PENALTY})
UNPENALISED = Method("Pointer (w/o ret., SGNS start)", "pointer", _NO_PENALTY)
#: Pointer's gain over SGNS might come only from reading the text more often.
TRAINED_ON = Method("SGNS (trained on)", "sgns", tuned_as=SGNS.name, longer_by=POINTER)
LSTM_ENCODER = UNRETROFITTED.but("Pointer (w/o ret., LSTM encoder)", lstm_encoder=True)
FULL_SOFTMAX = LSTM_LM.but("LSTM-LM (full softmax)", sampled_words=None)

BASELINES = [SGNS, GLOVE, SSG, CWINDOW, LSTM_LM]
TRAINED = [*BASELINES, UNRETROFITTED, POINTER]


def with_penalty(weight: float) -> Method:
    """The retrofitted pointer network with equation 10 as printed, at this weight."""
    return POINTER.but(f"Pointer (penalty {weight:g})", penalty=weight, squared_penalty=0)
