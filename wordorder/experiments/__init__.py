"""Profiles, cached steps, tables and plots. ``__all__`` is what the notebooks may import."""

from wordorder.experiments.analysis import tagging_accuracy
from wordorder.experiments.beam_picture import plot_beams
from wordorder.experiments.cost_tables import ordering_time_table, training_time_table
from wordorder.experiments.display import describe_gap, describe_settings, say, show_source
from wordorder.experiments.experiment import Experiment
from wordorder.experiments.models import LSTM, AverageOfSmall, NGram, ZGen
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
from wordorder.experiments.syntax_plots import (
    bleu_by_length,
    plot_bleu_by_data,
    plot_figure_1a,
    plot_figure_1b,
)
from wordorder.experiments.syntax_tables import (
    attachment_gap,
    distortion_gap,
    example_table,
    length_table,
    table_3,
)
from wordorder.experiments.systems import System
from wordorder.experiments.tables import (
    TASK_NAMES,
    beam_list,
    bleu_table,
    data_table,
    gain_table,
    table_1,
    table_2,
)
from wordorder.experiments.tree_picture import (
    derivation_table,
    linearized,
    plot_tree,
    template_table,
)

__all__ = [
    "LSTM",
    "TASK_NAMES",
    "AverageOfSmall",
    "Experiment",
    "NGram",
    "System",
    "ZGen",
    "attachment_gap",
    "beam_list",
    "bleu_by_length",
    "bleu_table",
    "bounds_table",
    "corpus_table",
    "data_table",
    "derivation_table",
    "describe_gap",
    "describe_settings",
    "distortion_gap",
    "example_table",
    "extra_text_table",
    "gain_table",
    "kenlm_table",
    "length_table",
    "linearized",
    "ngram_table",
    "ordering_time_table",
    "perplexity_table",
    "plot_beams",
    "plot_bleu_by_beam",
    "plot_bleu_by_data",
    "plot_bleu_by_time",
    "plot_figure_1a",
    "plot_figure_1b",
    "plot_learning_curves",
    "plot_lengths",
    "plot_tree",
    "say",
    "show_source",
    "table_1",
    "table_2",
    "table_3",
    "tagging_accuracy",
    "template_table",
    "training_time_table",
]
