"""What decides each method's vectors, apart from its text. Needs neither PyTorch nor gensim."""

from dataclasses import dataclass, field, replace
from math import inf
from typing import Literal, Self

from wordorder.text.settings import (
    dropout_setting,
    epochs_setting,
    rate_setting,
    seed_setting,
    setting,
    size_setting,
    such_that,
    whole,
)
from wordorder.training.schedule import Schedule, batch_tokens_for

_WEIGHT = such_that("the penalty must be at least 0", lambda weight: 0 <= weight < inf)
#: The authors do not publish theirs. This one did best in the book's tuning.
SQUARED_PENALTY = 0.03


def _dimension() -> int:
    return setting(100, "numbers in each word's vector", whole("the dimension", 1, 8_192))


def _window(default: int) -> int:
    return setting(default, "words on each side", whole("the window", 1, 50))


@dataclass(frozen=True)
class WindowSettings:
    """word2vec's defaults, which its two order-aware variants share."""

    kind: Literal["sgns", "ssg", "cwindow"] = "sgns"
    dimension: int = _dimension()
    window: int = _window(5)
    negatives: int = 5
    epochs: int = epochs_setting(5)
    rate: float = rate_setting(0.025)
    threshold: float = 1e-3  # commoner words than this share of the text are thinned out
    #: SGNS with a fixed window; SSG with one output vector for all offsets. The two then agree.
    plain: bool = False
    seed: int = seed_setting()


@dataclass(frozen=True)
class GloveSettings:
    dimension: int = _dimension()
    window: int = _window(15)
    x_max: float = setting(
        100,
        "pairs that are rarer than this weigh less",
        such_that("x_max must be above 0", lambda count: 0 < count < inf),
    )
    epochs: int = epochs_setting(25)
    seed: int = seed_setting()


@dataclass(frozen=True)
class NetworkSettings:
    dimension: int = _dimension()
    size: int = size_setting(256)  # of the LSTM, and of any attention
    dropout: float = dropout_setting(0)
    schedule: Schedule = field(default_factory=lambda: Schedule(2, rate=0.01, weight_decay=0.01))
    batch_tokens: int = 2000
    #: If given, an epoch is about this many tokens, and not one pass over the text.
    epoch_tokens: int | None = None
    seed: int = seed_setting()

    def for_text_of(self, tokens: int) -> Self:
        return replace(self, batch_tokens=batch_tokens_for(tokens, self.batch_tokens))


@dataclass(frozen=True)
class LanguageModelSettings(NetworkSettings):
    sampled_words: int | None = 1000  # None for the whole softmax


@dataclass(frozen=True)
class PointerSettings(NetworkSettings):
    lstm_encoder: bool = setting(False, "read the bag with an LSTM: equation 2, and not 3")
    initial_scale: float = 0.4  # the standard deviation of embeddings that start at random
    sgns_start: bool = setting(False, "start from SGNS vectors")
    penalty: float = setting(
        0,
        "the weight of equation 10 as printed, in place of the squared penalty",
        _WEIGHT,
        instead_of="squared_penalty",
    )
    #: Leave chosen words out of equation 7 in training too, as the search always does.
    mask_used: bool = False
    squared_penalty: float = setting(
        0, "the weight of the authors' pull toward SGNS vectors", _WEIGHT, added=True
    )

    @property
    def needs_sgns(self) -> bool:
        return self.sgns_start or self.penalty > 0 or self.squared_penalty > 0


VectorSettings = WindowSettings | GloveSettings | LanguageModelSettings | PointerSettings

METHODS: dict[str, VectorSettings] = {
    "sgns": WindowSettings(),
    "glove": GloveSettings(),
    "ssg": WindowSettings("ssg"),
    "cwindow": WindowSettings("cwindow", rate=0.05),
    "lstm": LanguageModelSettings(),
    "pointer": PointerSettings(sgns_start=True, squared_penalty=SQUARED_PENALTY),
}
#: How the perceptron of the tagging test learns.
TAGGER = Schedule(16, rate=0.003)
TAGGER_UNITS, TAGGER_BATCH = 300, 256
#: For ordering, which has far less text to learn from.
ORDERER = PointerSettings(128, 128, 0.3, Schedule(8, rate=0.015), 1000, mask_used=True)

#: 180 of the paper's sentences, of 15 words and an end, and 20,000 such batches.
_BATCH_TOKENS = 180 * 16
_EPOCH_TOKENS = 20_000 * _BATCH_TOKENS
_CONSTANT_RATE = Schedule(1000, "adam", 0.001, 4e-6, clip=5, steps=(1, 1), patience=10)
_PAPER_NETWORK = 300, 512, 0, _CONSTANT_RATE, _BATCH_TOKENS, _EPOCH_TOKENS
PAPER_POINTER = PointerSettings(
    *_PAPER_NETWORK, initial_scale=1, sgns_start=True, squared_penalty=SQUARED_PENALTY
)
#: The paper's sizes, with what it omits from the authors' code and each baseline's defaults.
PAPER_METHODS: dict[str, VectorSettings] = {
    **{name: replace(settings, dimension=300) for name, settings in METHODS.items()},
    "lstm": LanguageModelSettings(*_PAPER_NETWORK, sampled_words=None),
    "pointer": PAPER_POINTER,
}
