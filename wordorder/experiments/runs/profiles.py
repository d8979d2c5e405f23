"""The sizes at which the same notebooks run."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from wordorder.corpora.english import CORPORA
from wordorder.corpora.extra_text import TYPES
from wordorder.corpora.general.mixture import BART_TEXT, ENGLISH_TEXT, Mixture
from wordorder.corpora.languages import LANGUAGES
from wordorder.embeddings.settings import (
    METHODS,
    ORDERER,
    PAPER_METHODS,
    TAGGER,
    GloveSettings,
    LanguageModelSettings,
    PointerSettings,
    VectorSettings,
    WindowSettings,
)
from wordorder.errors import InputError
from wordorder.lm.bert_pointer.settings import BertPointerSettings
from wordorder.lm.lstm.settings import PAPER, Architecture, LSTMSettings
from wordorder.lm.transformer.seq2seq_settings import ADAPTER_RATE, Seq2SeqSettings
from wordorder.syntax.settings import SyntaxSettings
from wordorder.training.schedule import Schedule

_ADAPTER = Seq2SeqSettings(schedule=replace(Seq2SeqSettings().schedule, rate=ADAPTER_RATE), rank=48)
_ENGLISH = BertPointerSettings(dropout=0, rounded=True)
_MULTILINGUAL = BertPointerSettings(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    replace(_ENGLISH.schedule, rate=2e-4),
)


@dataclass(frozen=True)
class VectorProfile:
    """The sizes of the second paper's experiments."""

    methods: Mapping[str, VectorSettings]
    types: int
    seeds: int = 1
    corpora: tuple[str, ...] = CORPORA  # NLTK's, where no Wikipedia is given
    smaller_text: int = 5  # the sweep and the ablation read one sentence in this many
    penalties: tuple[float, ...] = (0, 0.1, 0.3, 1)
    tagger: Schedule = TAGGER
    folds: int | None = None  # None for all
    timed_blocks: int = 3
    timed_runs: int = 1  # as in `Profile`
    #: What tuning chose for each method, by its name.
    chosen: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    #: Tuning doubles a method's epochs at most this often.
    doublings: int = 3
    rounded: bool = False  # whether vectors are rounded to 8 bits before they are tested
    #: The seed that pictures show, and that may be shipped, if it is not a method's last.
    shown_seeds: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Profile:
    name: str
    corpus: str
    #: The LSTM's settings by variant: ``main``, ``gw`` with extra text, ``small`` for averaging,
    #: and ``curve`` for the learning curves. One task may have its own, as ``main-bnps``.
    lstm: Mapping[str, LSTMSettings]
    extra_types: int  # the size of the vocabulary with extra text
    vectors: VectorProfile
    pointer: PointerSettings = ORDERER  # the pointer network that orders the corpus
    rounded_pointer: bool = False  # whether that is rounded to 8 bits, to be shipped
    seq2seq: Seq2SeqSettings = field(default_factory=Seq2SeqSettings)
    adapter: Seq2SeqSettings = _ADAPTER
    adapter_text: Mixture = BART_TEXT
    english: BertPointerSettings = _ENGLISH
    english_text: Mixture = ENGLISH_TEXT
    multilingual: BertPointerSettings = _MULTILINGUAL
    training_sentences: int | None = None  # the first so many; None for all
    extra_sentences: int | None = None  # None for all
    chunker_passes: int = 5
    small_lstms: int = 4  # how many to average
    lstm_seeds: int = 1  # how often LSTM-64 is trained
    syntax: SyntaxSettings = field(default_factory=SyntaxSettings)
    #: If given, a linearizer of the whole corpus makes so many passes, and keeps its best.
    most_passes: int | None = None
    tagger_passes: int = 5
    parser_passes: int = 15
    curve_sizes: tuple[int, ...] = (240, 480, 960, 1921)  # in training sentences
    subsets: int = 5  # how many random ones of each of the `subset_sizes`
    subset_sizes: tuple[int, ...] = (240, 960)
    subset_passes: int = 50  # the most that ZGen's own scripts make
    fewer_subset_passes: int = 20
    languages: tuple[str, ...] = tuple(LANGUAGES)
    language_sentences: tuple[int, int] = (2_400, 300)  # to train on, and in each other split
    sentences: int | None = None  # how many of each evaluation split; None for all
    timed_sentences: int = 20
    timed_runs: int = 1  # more than one are made after a run to warm up
    widest_lstm_beam: int | None = None  # wider ones show as not run
    #: If given, pretrained language models run only on a sample of this many sentences.
    wide_sample: int | None = None
    pretrained: bool = True  # whether to download and run pretrained models
    exact_items: int = 16  # the largest bag that the book searches exactly
    published: bool = False  # whether it has the book's settings, and so reads the record
    #: If given, a table that lacks a cell is drawn on a sample of this many sentences.
    fallback: int | None = None
    checked_sentences: int = 0  # how many of each published cell a table orders again

    @property
    def is_tiny(self) -> bool:
        return self.training_sentences is not None


VARIANTS = "main", "gw", "small", "curve"
_TINY = LSTMSettings(
    Architecture(64, dropout=0, word_dropout=0, weight_dropout=0),
    Schedule(2, rate=0.02),
    batch_tokens=400,
    sampled_words=400,
)
_TINY_NETWORK = 16, 32, 0, Schedule(1, rate=0.02), 1000
_TINY_VECTORS = VectorProfile(
    {
        "sgns": WindowSettings(dimension=16, epochs=1),
        "glove": GloveSettings(16, window=5, epochs=5),
        "ssg": WindowSettings("ssg", 16, epochs=1),
        "cwindow": WindowSettings("cwindow", 16, epochs=1, rate=0.05),
        "lstm": LanguageModelSettings(*_TINY_NETWORK, sampled_words=200),
        "pointer": PointerSettings(*_TINY_NETWORK, sgns_start=True, squared_penalty=0.1),
    },
    types=3_000,
    corpora=("state_union",),
    penalties=(0, 1),
    tagger=Schedule(1, rate=0.01),
    folds=1,
    timed_blocks=1,
    doublings=1,
    rounded=True,
)
_LIGHT_DROPOUT = Architecture(dropout=0.2, word_dropout=0.05, weight_dropout=0.2)
_OPEN = {
    "main": LSTMSettings(
        Architecture(dropout=0.5, weight_dropout=0.5),
        Schedule(32),
        epochs_without_extra=4,
        sampled_words=2000,
        rounded=True,
    ),
    "gw": LSTMSettings(
        _LIGHT_DROPOUT,
        Schedule(9, rate=0.008),
        2000,
        epochs_without_extra=3,
        sampled_words=1500,
        rounded=True,
    ),
    "main-bnps": LSTMSettings(rounded=True),  # does better on validation than "main" there
    "small": LSTMSettings(replace(_LIGHT_DROPOUT, size=128), Schedule(15, rate=0.02), 2000),
    "curve": LSTMSettings(Architecture(128), Schedule(20, rate=0.01)),
}
_TINY_PROFILE = Profile(
    "tiny",
    "open-wsj",
    dict.fromkeys(VARIANTS, _TINY),
    extra_types=3_500,
    vectors=_TINY_VECTORS,
    pointer=PointerSettings(*_TINY_NETWORK, mask_used=True),
    training_sentences=2_500,
    extra_sentences=1_000,
    chunker_passes=1,
    small_lstms=2,
    syntax=SyntaxSettings(passes=1, beam=16),
    subsets=2,
    subset_sizes=(60,),
    subset_passes=2,
    fewer_subset_passes=1,
    tagger_passes=1,
    parser_passes=3,
    curve_sizes=(240, 480),
    languages=("French", "German", "Finnish"),
    language_sentences=(150, 30),
    sentences=30,
    timed_sentences=10,
    widest_lstm_beam=64,
    pretrained=False,
    exact_items=12,
)
#: The authors' recipe, with far fewer units and epochs.
_REHEARSED = replace(
    PAPER,
    architecture=replace(PAPER.architecture, size=16),
    schedule=replace(PAPER.schedule, epochs=1),
)

_OPEN_VECTORS = VectorProfile(
    METHODS,
    types=30_000,
    seeds=3,
    timed_blocks=1,
    timed_runs=3,
    chosen={
        "SGNS": {"epochs": 20},
        "GloVe": {"epochs": 25, "x_max": 3},
        "SSG": {"epochs": 20},
        "CWindow": {"epochs": 20},
        "LSTM-LM": {"epochs": 16},
        "Pointer (w/o ret.)": {"epochs": 8},
        "Pointer (w/o ret., SGNS start)": {"epochs": 2},
        "Pointer": {"epochs": 2, "squared_penalty": 0.03},
    },
    rounded=True,
    shown_seeds=dict.fromkeys(("Pointer", "SGNS", "SSG"), 1),
)
_BOOK = Profile(
    "open",
    "open-wsj",
    _OPEN,
    extra_types=TYPES,
    vectors=_OPEN_VECTORS,
    rounded_pointer=True,
    lstm_seeds=3,
    most_passes=30,
    timed_runs=3,
    wide_sample=300,
    published=True,
)

PROFILES = {
    profile.name: profile
    for profile in (
        replace(_BOOK, name="quick", fallback=50, checked_sentences=3),
        _BOOK,
        Profile(
            "paper",
            "ptb",
            dict.fromkeys(VARIANTS, PAPER),
            extra_types=25_000,
            most_passes=30,
            vectors=VectorProfile(PAPER_METHODS, types=300_000),
        ),
        replace(
            _TINY_PROFILE, name="rehearsal", corpus="ptb", lstm=dict.fromkeys(VARIANTS, _REHEARSED)
        ),
        _TINY_PROFILE,
    )
}


def profile_named(name: str) -> Profile:
    if name not in PROFILES:
        raise InputError(f"the profile must be one of {', '.join(PROFILES)}, not {name!r}")
    return PROFILES[name]


def profile_for(name: str, is_the_books_run: bool) -> Profile:
    """``quick`` has no time to train the book's models again, or on other data: it goes tiny."""
    profile = profile_named(name)
    return (
        profile if is_the_books_run or not profile.fallback else replace(_TINY_PROFILE, name=name)
    )
