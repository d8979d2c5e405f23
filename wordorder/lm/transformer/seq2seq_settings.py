"""What decides a model that reads the bag, apart from its text. Needs no PyTorch."""

from dataclasses import dataclass, field, replace

from wordorder.text.settings import (
    added,
    dropout_setting,
    seed_setting,
    setting,
    whole,
)
from wordorder.training.schedule import Schedule, batch_tokens_for

#: Adapters start from nothing, so they need more than pretrained weights do. At rank 48, a rate
#: of 1.5e-3 makes the loss rise.
ADAPTER_RATE = 6e-4


@dataclass(frozen=True)
class Seq2SeqSettings:
    base: str = setting("facebook/bart-base", "a BART model's name or folder")
    schedule: Schedule = field(
        default_factory=lambda: Schedule(3, rate=1.5e-4, weight_decay=0.01, patience=None)
    )
    dropout: float = dropout_setting(0.1)
    batch_tokens: int = 800  # in pieces of the output
    #: How often a sentence keeps its phrases. Otherwise its bag is one of loose words.
    phrase_share: float = 0.35
    seed: int = seed_setting()
    rank: int = setting(
        0,
        f"train and save only adapters of this rank, by default at a rate of {ADAPTER_RATE:g}",
        whole("the rank", 0, 1_024),
        added=True,
    )
    epochs_without_extra: int = added(1)  # at the end, unless that leaves none with it

    def for_text_of(self, tokens: int) -> "Seq2SeqSettings":
        return replace(self, batch_tokens=batch_tokens_for(tokens, self.batch_tokens))
