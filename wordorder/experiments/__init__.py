"""Profiles, cached steps, tables and plots. ``__all__`` is what the notebooks may import."""

from wordorder.experiments.beyond.better_search import (
    future_table,
    mean_log_probability,
    search_figures,
    search_table,
    tuning_table,
)
from wordorder.experiments.beyond.errors import (
    ShortBags,
    error_table,
    exact_table,
    outcomes,
    plot_errors_by_length,
)
from wordorder.experiments.beyond.lab import Lab
from wordorder.experiments.beyond.languages import (
    Languages,
    language_bleu_table,
    language_table,
    plot_gain_by_freedom,
)
from wordorder.experiments.beyond.leaderboard import (
    fiction_table,
    leaderboard,
    plot_leaderboard,
    ranking,
    weight_table,
)
from wordorder.experiments.beyond.your_sentence import order_own, sentence_box
from wordorder.experiments.book.claims import ordering_claims
from wordorder.experiments.nishida.accuracy import vector_gap
from wordorder.experiments.nishida.baselines import (
    training_rate_table,
    vector_time_table,
    words_a_second,
)
from wordorder.experiments.nishida.evidence import vector_claims
from wordorder.experiments.nishida.methods import (
    BASELINES,
    CWINDOW,
    FULL_SOFTMAX,
    GLOVE,
    LSTM_ENCODER,
    LSTM_LM,
    POINTER,
    RANDOM,
    SGNS,
    SSG,
    TRAINED,
    UNRETROFITTED,
    with_penalty,
)
from wordorder.experiments.nishida.neighbours import (
    neighbour_table,
    plot_penalty_sweep,
    plot_word_maps,
    word_map,
)
from wordorder.experiments.nishida.pointer import (
    READINGS,
    plot_architecture,
    plot_attention,
    plot_example,
    ranked_orders,
)
from wordorder.experiments.nishida.study import VectorStudy
from wordorder.experiments.nishida.tables import (
    analogy_table,
    analogy_types_table,
    tagging_table,
    types_won,
    vector_gain_table,
    vector_table,
)
from wordorder.experiments.report.analysis import tagging_accuracy
from wordorder.experiments.report.curves import (
    plot_bleu_by_beam,
    plot_bleu_by_time,
    plot_learning_curves,
    plot_lengths,
)
from wordorder.experiments.report.tables import (
    TASK_NAMES,
    beam_list,
    bleu_table,
    data_table,
    gain_table,
    table_1,
    table_2,
)
from wordorder.experiments.report.verdicts import (
    evidence_table,
    record_claims,
    show_findings,
    verdict_table,
)
from wordorder.experiments.report.wording import (
    describe_claim,
    describe_gap,
    describe_settings,
    say,
    say_if_small,
    show_source,
)
from wordorder.experiments.runs.data import Data
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import GPT2, LSTM, AverageOfSmall, NGram, Pointer, ZGen
from wordorder.experiments.runs.own_systems import own_systems
from wordorder.experiments.runs.systems import (
    COMBINED,
    PRETRAINED,
    SEQ2SEQ,
    SMALL_LSTM,
    System,
    default_search,
)
from wordorder.experiments.schmaltz.algorithm import plot_beams, step_through
from wordorder.experiments.schmaltz.data import (
    bounds_table,
    corpus_table,
    extra_text_table,
    kenlm_table,
    ngram_table,
    perplexity_table,
)
from wordorder.experiments.schmaltz.figure1 import (
    bleu_by_length,
    plot_bleu_by_data,
    plot_figure_1a,
    plot_figure_1b,
)
from wordorder.experiments.schmaltz.speed import ordering_time_table, training_time_table
from wordorder.experiments.schmaltz.syntax import (
    derivation_table,
    linearized,
    plot_tree,
    template_table,
)
from wordorder.experiments.schmaltz.table3 import (
    attachment_gap,
    distortion_gap,
    example_table,
    length_table,
    table_3,
)
from wordorder.experiments.schmaltz.treebank import check_table, sample_table
from wordorder.text.escaping import for_markdown

__all__ = [
    "BASELINES",
    "COMBINED",
    "CWINDOW",
    "FULL_SOFTMAX",
    "GLOVE",
    "GPT2",
    "LSTM",
    "LSTM_ENCODER",
    "LSTM_LM",
    "POINTER",
    "PRETRAINED",
    "RANDOM",
    "READINGS",
    "SEQ2SEQ",
    "SGNS",
    "SMALL_LSTM",
    "SSG",
    "TASK_NAMES",
    "TRAINED",
    "UNRETROFITTED",
    "AverageOfSmall",
    "Data",
    "Experiment",
    "Lab",
    "Languages",
    "NGram",
    "Pointer",
    "ShortBags",
    "System",
    "VectorStudy",
    "ZGen",
    "analogy_table",
    "analogy_types_table",
    "attachment_gap",
    "beam_list",
    "bleu_by_length",
    "bleu_table",
    "bounds_table",
    "check_table",
    "corpus_table",
    "data_table",
    "default_search",
    "derivation_table",
    "describe_claim",
    "describe_gap",
    "describe_settings",
    "distortion_gap",
    "error_table",
    "evidence_table",
    "exact_table",
    "example_table",
    "extra_text_table",
    "fiction_table",
    "for_markdown",
    "future_table",
    "gain_table",
    "kenlm_table",
    "language_bleu_table",
    "language_table",
    "leaderboard",
    "length_table",
    "linearized",
    "mean_log_probability",
    "neighbour_table",
    "ngram_table",
    "order_own",
    "ordering_claims",
    "ordering_time_table",
    "outcomes",
    "own_systems",
    "perplexity_table",
    "plot_architecture",
    "plot_attention",
    "plot_beams",
    "plot_bleu_by_beam",
    "plot_bleu_by_data",
    "plot_bleu_by_time",
    "plot_errors_by_length",
    "plot_example",
    "plot_figure_1a",
    "plot_figure_1b",
    "plot_gain_by_freedom",
    "plot_leaderboard",
    "plot_learning_curves",
    "plot_lengths",
    "plot_penalty_sweep",
    "plot_tree",
    "plot_word_maps",
    "ranked_orders",
    "ranking",
    "record_claims",
    "sample_table",
    "say",
    "say_if_small",
    "search_figures",
    "search_table",
    "sentence_box",
    "show_findings",
    "show_source",
    "step_through",
    "table_1",
    "table_2",
    "table_3",
    "tagging_accuracy",
    "tagging_table",
    "template_table",
    "training_rate_table",
    "training_time_table",
    "tuning_table",
    "types_won",
    "vector_claims",
    "vector_gain_table",
    "vector_gap",
    "vector_table",
    "vector_time_table",
    "verdict_table",
    "weight_table",
    "with_penalty",
    "word_map",
    "words_a_second",
]
