from .beyond.better_search import (
    SMALL_LSTM as SMALL_LSTM,
    future_table as future_table,
    mean_log_probability as mean_log_probability,
    search_figures as search_figures,
    search_table as search_table,
    tuning_table as tuning_table,
)
from .beyond.errors import (
    ShortBags as ShortBags,
    error_table as error_table,
    exact_table as exact_table,
    outcomes as outcomes,
    plot_errors_by_length as plot_errors_by_length,
)
from .beyond.lab import Lab as Lab
from .beyond.languages import (
    Languages as Languages,
    language_bleu_table as language_bleu_table,
    language_table as language_table,
    plot_gain_by_freedom as plot_gain_by_freedom,
)
from .beyond.leaderboard import (
    leaderboard as leaderboard,
    plot_leaderboard as plot_leaderboard,
    ranking as ranking,
)
from .beyond.pretrained import (
    COMBINED as COMBINED,
    PRETRAINED as PRETRAINED,
    SEQ2SEQ as SEQ2SEQ,
    fiction_table as fiction_table,
    weight_table as weight_table,
)
from .beyond.your_sentence import order_own as order_own, sentence_box as sentence_box
from .book.claims import ordering_claims as ordering_claims, vector_claims as vector_claims
from .nishida.accuracy import vector_gap as vector_gap
from .nishida.analogy import (
    analogy_table as analogy_table,
    analogy_types_table as analogy_types_table,
    types_won as types_won,
)
from .nishida.baselines import (
    training_rate_table as training_rate_table,
    vector_time_table as vector_time_table,
    words_a_second as words_a_second,
)
from .nishida.methods import (
    BASELINES as BASELINES,
    CWINDOW as CWINDOW,
    FULL_SOFTMAX as FULL_SOFTMAX,
    GLOVE as GLOVE,
    LSTM_ENCODER as LSTM_ENCODER,
    LSTM_LM as LSTM_LM,
    POINTER as POINTER,
    RANDOM as RANDOM,
    SGNS as SGNS,
    SSG as SSG,
    TRAINED as TRAINED,
    UNRETROFITTED as UNRETROFITTED,
    with_penalty as with_penalty,
)
from .nishida.neighbours import (
    neighbour_table as neighbour_table,
    plot_word_maps as plot_word_maps,
    word_map as word_map,
)
from .nishida.penalty import plot_penalty_sweep as plot_penalty_sweep
from .nishida.pointer import (
    READINGS as READINGS,
    plot_architecture as plot_architecture,
    plot_attention as plot_attention,
    plot_example as plot_example,
    ranked_orders as ranked_orders,
)
from .nishida.study import VectorStudy as VectorStudy
from .nishida.tables import vector_gain_table as vector_gain_table, vector_table as vector_table
from .nishida.tagging import tagging_table as tagging_table
from .report.curves import (
    plot_bleu_by_beam as plot_bleu_by_beam,
    plot_learning_curves as plot_learning_curves,
)
from .report.tables import (
    beam_list as beam_list,
    bleu_table as bleu_table,
    example_table as example_table,
    gain_table as gain_table,
    perplexity_table as perplexity_table,
)
from .report.verdicts import (
    evidence_table as evidence_table,
    record_claims as record_claims,
    show_findings as show_findings,
    verdict_table as verdict_table,
)
from .report.wording import (
    describe_claim as describe_claim,
    describe_gap as describe_gap,
    describe_settings as describe_settings,
    for_markdown as for_markdown,
    say as say,
    say_if_small as say_if_small,
    show_source as show_source,
)
from .runs.data import TASK_NAMES as TASK_NAMES, Data as Data
from .runs.experiment import Experiment as Experiment
from .runs.models import (
    GPT2 as GPT2,
    LSTM as LSTM,
    AverageOfSmall as AverageOfSmall,
    NGram as NGram,
    Pointer as Pointer,
    ZGen as ZGen,
)
from .runs.own_systems import own_systems as own_systems
from .runs.systems import System as System, default_search as default_search
from .schmaltz.algorithm import plot_beams as plot_beams, step_through as step_through
from .schmaltz.data import (
    bounds_table as bounds_table,
    corpus_table as corpus_table,
    plot_lengths as plot_lengths,
)
from .schmaltz.figure1 import (
    bleu_by_length as bleu_by_length,
    distortion_gap as distortion_gap,
    length_table as length_table,
    plot_figure_1a as plot_figure_1a,
    plot_figure_1b as plot_figure_1b,
)
from .schmaltz.little_data import data_table as data_table, plot_bleu_by_data as plot_bleu_by_data
from .schmaltz.more_data import extra_text_table as extra_text_table
from .schmaltz.ngram import kenlm_table as kenlm_table, ngram_table as ngram_table
from .schmaltz.speed import (
    ordering_time_table as ordering_time_table,
    plot_bleu_by_time as plot_bleu_by_time,
    training_time_table as training_time_table,
)
from .schmaltz.syntax import (
    derivation_table as derivation_table,
    linearized as linearized,
    plot_tree as plot_tree,
    template_table as template_table,
)
from .schmaltz.table1 import table_1 as table_1
from .schmaltz.table2 import table_2 as table_2
from .schmaltz.table3 import (
    attachment_gap as attachment_gap,
    table_3 as table_3,
    tagging_accuracy as tagging_accuracy,
)
from .schmaltz.treebank import check_table as check_table, sample_table as sample_table
