from .embeddings.evaluation.analogy import Tally as Tally
from .embeddings.vectors import Vectors as Vectors
from .errors import (
    ClusterError as ClusterError,
    DataError as DataError,
    InputError as InputError,
    ModelError as ModelError,
    TrainingError as TrainingError,
    WordOrderError as WordOrderError,
    WordOrderWarning as WordOrderWarning,
)
from .experiments.book.notebooks import run_notebooks as run_notebooks
from .experiments.runs.data import write_corpus as write_corpus
from .lm.protocol import LanguageModel as LanguageModel
from .metrics.intervals import Difference as Difference, Estimate as Estimate
from .systems.api import (
    order as order,
    order_many as order_many,
    score as score,
    score_many as score_many,
)
from .systems.comparison import Comparison as Comparison, compare as compare
from .systems.conformance import check_model as check_model
from .systems.evaluation import bleu as bleu, bleu_difference as bleu_difference, shuffle as shuffle
from .systems.loader import load_model as load_model, reranked as reranked
from .systems.orderers.protocol import (
    Options as Options,
    Orderer as Orderer,
    Permutation as Permutation,
)
from .systems.ordering import Ordering as Ordering
from .systems.placeholders import restore as restore
from .systems.training import (
    train_bert as train_bert,
    train_lstm as train_lstm,
    train_ngram as train_ngram,
    train_pointer as train_pointer,
    train_seq2seq as train_seq2seq,
    train_syntax as train_syntax,
)
from .systems.word_vectors import (
    embed as embed,
    evaluate_analogy as evaluate_analogy,
    evaluate_pos as evaluate_pos,
    load_vectors as load_vectors,
)

__version__: str
