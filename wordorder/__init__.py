"""Put shuffled words back in order. ``__all__`` is the public surface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wordorder.errors import (
    ClusterError,
    DataError,
    InputError,
    ModelError,
    TrainingError,
    WordOrderError,
    WordOrderWarning,
)

__version__ = "0.1.0"

if TYPE_CHECKING:
    from wordorder.embeddings.evaluation.analogy import Tally
    from wordorder.embeddings.vectors import Vectors, load_vectors
    from wordorder.experiments.book.notebooks import run_notebooks
    from wordorder.experiments.runs.data import write_corpus
    from wordorder.lm.protocol import LanguageModel
    from wordorder.metrics.intervals import Difference, Estimate
    from wordorder.systems.api import order, order_many, score, score_many
    from wordorder.systems.comparison import Comparison, compare
    from wordorder.systems.conformance import check_model
    from wordorder.systems.evaluation import bleu, bleu_difference, shuffle
    from wordorder.systems.loader import load_model, reranked
    from wordorder.systems.orderers.protocol import Options, Orderer, Permutation
    from wordorder.systems.ordering import Ordering
    from wordorder.systems.placeholders import restore
    from wordorder.systems.training import (
        train_lstm,
        train_ngram,
        train_pointer,
        train_seq2seq,
        train_syntax,
    )
    from wordorder.systems.word_vectors import embed, evaluate_analogy, evaluate_pos

# Imported on first use, so that `wordorder --help` does not wait for numba.
_HOMES = {
    "embeddings.evaluation.analogy": ["Tally"],
    "embeddings.vectors": ["Vectors", "load_vectors"],
    "experiments.runs.data": ["write_corpus"],
    "experiments.book.notebooks": ["run_notebooks"],
    "lm.protocol": ["LanguageModel"],
    "metrics.intervals": ["Difference", "Estimate"],
    "systems.api": ["order", "order_many", "score", "score_many"],
    "systems.comparison": ["Comparison", "compare"],
    "systems.conformance": ["check_model"],
    "systems.evaluation": ["bleu", "bleu_difference", "shuffle"],
    "systems.loader": ["load_model", "reranked"],
    "systems.orderers.protocol": ["Options", "Orderer", "Permutation"],
    "systems.ordering": ["Ordering"],
    "systems.placeholders": ["restore"],
    "systems.training": [
        "train_lstm",
        "train_ngram",
        "train_pointer",
        "train_seq2seq",
        "train_syntax",
    ],
    "systems.word_vectors": ["embed", "evaluate_analogy", "evaluate_pos"],
}

__all__ = [
    "ClusterError",
    "Comparison",
    "DataError",
    "Difference",
    "Estimate",
    "InputError",
    "LanguageModel",
    "ModelError",
    "Options",
    "Orderer",
    "Ordering",
    "Permutation",
    "Tally",
    "TrainingError",
    "Vectors",
    "WordOrderError",
    "WordOrderWarning",
    "bleu",
    "bleu_difference",
    "check_model",
    "compare",
    "embed",
    "evaluate_analogy",
    "evaluate_pos",
    "load_model",
    "load_vectors",
    "order",
    "order_many",
    "reranked",
    "restore",
    "run_notebooks",
    "score",
    "score_many",
    "shuffle",
    "train_lstm",
    "train_ngram",
    "train_pointer",
    "train_seq2seq",
    "train_syntax",
    "write_corpus",
]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"wordorder.{module}"), name)
    raise AttributeError(f"module 'wordorder' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
