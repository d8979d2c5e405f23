"""What decides an LSTM language model, apart from its text. Needs no PyTorch."""

from dataclasses import dataclass, field, replace
from typing import Any

from wordorder.text.settings import (
    added,
    dropout_setting,
    seed_setting,
    setting,
    size_setting,
    whole,
)
from wordorder.training.schedule import Schedule, batch_tokens_for


@dataclass(frozen=True)
class Architecture:
    size: int = size_setting(384)  # of the embeddings and of each layer
    layers: int = setting(1, "layers of the LSTM", whole("the number of layers", 1, 16))
    tied: bool = True  # one matrix for input and output embeddings (Press and Wolf, 2017)
    initial_range: float | None = None  # start all parameters uniform within this, if given
    dropout: float = dropout_setting(0.4)  # on each layer's input, and before the softmax
    # The regularisers of Merity et al. (2018):
    same_mask: bool = True  # drop the same units at every step of a sentence
    word_dropout: float = 0.1  # of whole input embeddings
    weight_dropout: float = 0.3  # of the recurrent matrix


@dataclass(frozen=True)
class LSTMSettings:
    architecture: Architecture = field(default_factory=Architecture)
    schedule: Schedule = field(default_factory=Schedule)
    batch_tokens: int = 1000
    #: Read the text as one stream, this many steps at a time, and not as shuffled sentences.
    stream_steps: int | None = None
    #: Leave any extra text out of this many last epochs.
    epochs_without_extra: int = 0
    #: Before those, estimate the softmax from a sample of about this many words.
    sampled_words: int | None = None
    seed: int = seed_setting()
    rounded: bool = added(False)  # whether the trained matrices are saved in 8 bits

    @classmethod
    def of(cls, saved: dict[str, Any]) -> "LSTMSettings":
        """From the settings in a model's manifest."""
        steps = saved["schedule"]["steps"]
        schedule = Schedule(**saved["schedule"] | {"steps": steps and tuple(steps)})
        architecture = Architecture(**saved["architecture"])
        return replace(cls(**saved), architecture=architecture, schedule=schedule)

    def for_text_of(self, tokens: int) -> "LSTMSettings":
        return replace(self, batch_tokens=batch_tokens_for(tokens, self.batch_tokens))


#: The recipe in the authors' code.
PAPER = LSTMSettings(
    Architecture(
        size=650,
        layers=2,
        tied=False,
        initial_range=0.02,
        dropout=0.5,
        same_mask=False,
        word_dropout=0,
        weight_dropout=0,
    ),
    Schedule(30, "sgd", rate=1, weight_decay=0, clip=5, steps=(11, 1.5), patience=None),
    batch_tokens=20 * 35,
    stream_steps=35,
    seed=1,
)
