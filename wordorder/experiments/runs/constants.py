"""The code and the constants that decide results, though they are nobody's settings.

Changing one of these constants changes the keys of the results that depend on it. When you change
what a part's code gives, raise its version. Leave the first values as they are: a constant enters
a key only once it differs from that, so that what was stored before is still found.
"""

from pkgutil import resolve_name
from typing import Any

from wordorder.text.keys import if_changed

#: For each part, its version and its constants' first values.
PARTS: dict[str, tuple[int, dict[str, Any]]] = {
    "search": (1, {"lm.ngram.trie:GRID": 2.0**24}),
    "matching": (1, {"search.future:TEMPERATURE": 0.5, "search.matching:ROUNDS": 50}),
    "ngram": (1, {}),
    "lstm": (1, {}),
    "pointer": (1, {}),
    "seq2seq": (1, {}),
    "bert": (1, {"lm.bert_pointer.puzzles:SHORT": 18}),
    "committee": (1, {"systems.orderers.committee:ROUNDS": 4, "search.span_moves:LONGEST": 40}),
    "causal": (
        1,
        {
            "lm.transformer.causal:OPENING": ".",
            "lm.transformer.causal:MIDDLE": ". and",
            "lm.transformer.causal:STAND_INS": {"n't": "not"},
        },
    ),
    "linearizer": (
        1,
        {
            "syntax.feature_lm:ORDER": 4,
            "syntax.feature_lm:FOLDS": 5,
            "syntax.features:LM_BINS": (20, 10, 5, 2),
            "syntax.features:LM_FLOOR": -12.5,
        },
    ),
    "fiction": (
        1,
        {
            "corpora.fiction:GENRES": ("ck", "cl", "cm", "cn", "cp"),
            "corpora.fiction:SENTENCES": 300,
            "corpora.fiction:LENGTHS": range(5, 41),
        },
    ),
    "vector-text": (
        1,
        {
            "embeddings.text:BLOCK_TOKENS": 2**17,
            "embeddings.text:LONGEST": 50,
            "embeddings.text:HELD_OUT": 100,
            "embeddings.text:MOST_HELD_OUT": 10_000,
        },
    ),
    "vectors": (
        1,
        {
            "embeddings.baselines.glove:FIRST_SQUARES": 400,
            "embeddings.baselines.windows:NOISE_TABLE": 2**22,
        },
    ),
    "tagging": (
        1,
        {"embeddings.settings:TAGGER_UNITS": 300, "embeddings.settings:TAGGER_BATCH": 256},
    ),
    "analogy": (1, {"embeddings.evaluation.analogy:MOST_WORDS": 300_000}),
}

#: The commits on the Hugging Face Hub that the book uses. To use another, give it to the model.
REVISIONS = {
    "openai-community/gpt2": "607a30d783dfa663caf39e06633721c8d4cfcd7e",
    "HuggingFaceTB/SmolLM2-135M": "93efa2f097d58c2a74874c7e644dbc9b0cee75a2",
    "facebook/bart-base": "aadd2ab0ae0c8268c7c9693540e9904811f36177",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
}


def changes_to(*parts: str) -> dict[str, Any]:
    """What a key must hold of these parts."""
    changes: dict[str, Any] = {}
    for part in parts:
        version, constants = PARTS[part]
        pairs = {name: (resolve_name(f"wordorder.{name}"), c) for name, c in constants.items()}
        changes |= if_changed(**{f"{part} version": (version, 1)}, **pairs)
    return changes
