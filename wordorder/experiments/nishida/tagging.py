"""Table 1: how well a tagger does with each method's vectors."""

from collections.abc import Sequence
from functools import partial

from wordorder.experiments.nishida.evidence import beat
from wordorder.experiments.nishida.methods import (
    BASELINES,
    CWINDOW,
    GLOVE,
    LSTM_LM,
    POINTER,
    RANDOM,
    SGNS,
    SSG,
    TRAINED,
    UNPENALISED,
    UNRETROFITTED,
    Method,
)
from wordorder.experiments.nishida.study import VectorStudy
from wordorder.experiments.nishida.tables import papers_table
from wordorder.experiments.report.claims import Claim
from wordorder.experiments.report.display import Table


def tagging_table(study: VectorStudy, methods: Sequence[Method] = (*TRAINED, RANDOM)) -> Table:
    """Nishida and Nakayama's Table 1: each method's tagging accuracy."""
    return papers_table(
        study, 1, "pos", methods, "with vectors from Wikipedia, on the Penn Treebank"
    )


def claims(study: VectorStudy) -> list[Claim]:
    tag_better = partial(beat, study, "pos")
    best = {
        "from a random start, without retrofitting": tag_better([UNRETROFITTED], BASELINES),
        "from an SGNS start, without the penalty": tag_better([UNPENALISED], BASELINES),
    }
    with_order = tag_better([SSG, CWINDOW, LSTM_LM], [SGNS, GLOVE])
    return [
        Claim(
            "N1",
            "Vectors learned by ordering words tag best",
            "tagging",
            tag_better([POINTER], BASELINES),
            "with retrofitting",
            best,
            is_headline=True,
        ),
        Claim("N2", "Methods that use order tag better", "tagging", with_order),
        Claim(
            "N3",
            "Tagging is better without retrofitting",
            "tagging",
            tag_better([UNRETROFITTED], [POINTER]),
            "from a random start",
            {"from an SGNS start": tag_better([UNPENALISED], [POINTER])},
        ),
    ]
