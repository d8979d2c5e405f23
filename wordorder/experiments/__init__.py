"""Profiles, cached steps, tables and plots. ``__all__`` is what the notebooks may import."""

from wordorder.experiments.beam_picture import plot_beams
from wordorder.experiments.cost_tables import ordering_time_table, training_time_table
from wordorder.experiments.display import describe_gap, describe_settings, say, show_source
from wordorder.experiments.experiment import Experiment
from wordorder.experiments.models import LSTM, AverageOfSmall, NGram
from wordorder.experiments.plots import (
    plot_bleu_by_beam,
    plot_bleu_by_time,
    plot_learning_curves,
    plot_lengths,
)
from wordorder.experiments.setup_tables import (
    bounds_table,
    corpus_table,
    extra_text_table,
    kenlm_table,
    ngram_table,
    perplexity_table,
)
from wordorder.experiments.systems import System
from wordorder.experiments.tables import (
    TASK_NAMES,
    beam_list,
    bleu_table,
    gain_table,
    table_1,
    table_2,
)

__all__ = [
    "LSTM",
    "TASK_NAMES",
    "AverageOfSmall",
    "Experiment",
    "NGram",
    "System",
    "beam_list",
    "bleu_table",
    "bounds_table",
    "corpus_table",
    "describe_gap",
    "describe_settings",
    "extra_text_table",
    "gain_table",
    "kenlm_table",
    "ngram_table",
    "ordering_time_table",
    "perplexity_table",
    "plot_beams",
    "plot_bleu_by_beam",
    "plot_bleu_by_time",
    "plot_learning_curves",
    "plot_lengths",
    "say",
    "show_source",
    "table_1",
    "table_2",
    "training_time_table",
]
