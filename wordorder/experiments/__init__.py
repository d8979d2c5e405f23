"""Profiles, cached steps, tables and plots. ``__all__`` is what the notebooks may import."""

from wordorder.experiments.beam_picture import plot_beams
from wordorder.experiments.display import describe_gap, say, show_source
from wordorder.experiments.experiment import Experiment
from wordorder.experiments.models import NGram
from wordorder.experiments.plots import plot_bleu_by_beam, plot_lengths
from wordorder.experiments.setup_tables import (
    bounds_table,
    corpus_table,
    kenlm_table,
    ngram_table,
    perplexity_table,
)
from wordorder.experiments.systems import System
from wordorder.experiments.tables import TASK_NAMES, beam_list, gain_table, table_1, table_2

__all__ = [
    "TASK_NAMES",
    "Experiment",
    "NGram",
    "System",
    "beam_list",
    "bounds_table",
    "corpus_table",
    "describe_gap",
    "gain_table",
    "kenlm_table",
    "ngram_table",
    "perplexity_table",
    "plot_beams",
    "plot_bleu_by_beam",
    "plot_lengths",
    "say",
    "show_source",
    "table_1",
    "table_2",
]
