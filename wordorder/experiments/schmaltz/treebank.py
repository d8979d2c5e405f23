"""What can be checked of the paper's setting, with the licensed treebank and without it."""

from functools import cache
from typing import Any

import numpy as np

from wordorder.corpora.corpus import SPLITS
from wordorder.corpora.nltk_data import read_package
from wordorder.corpora.open_wsj import ARTICLES, OPEN_WSJ
from wordorder.corpora.treebanks.base_nps import drop_as_the_authors_did
from wordorder.corpora.treebanks.brackets import read_brackets, tagged_words
from wordorder.corpora.treebanks.head_rules import by_head_rules
from wordorder.experiments.report.display import Listing, Table
from wordorder.experiments.report.tables import recorded
from wordorder.experiments.runs.data import CHECKS, SPLIT_NAMES, TASK_NAMES, counts
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import NGram
from wordorder.experiments.runs.scores import Score, published
from wordorder.experiments.runs.systems import System

COUNT_NAMES = {"sentences": "sentences", "tokens": "tokens", "base_nps": "base NPs"}
CHECKED = {"bnps": System(NGram(), 64), "words": System(NGram(), 64, future="none")}
#: The seed that deals out the placeholders moves BLEU by up to this much.
BLEU_TOLERANCE = 0.3


def check_table(experiment: Experiment) -> Listing:
    """The run's counts and two n-gram scores, against those that the authors' code states."""
    is_ptb = experiment.corpus.name == "ptb"
    checks = {
        f"{SPLIT_NAMES[s.split].capitalize()} {COUNT_NAMES[s.metric]}": s
        for s in counts(experiment.corpus)
    }
    for task, system in CHECKED.items():
        bleu = experiment.bleu(system, task, "valid") if is_ptb else None
        score = experiment.score(CHECKS, system.name, task, "valid", "bleu", bleu)
        checks[f"Validation BLEU, {system.name}, {TASK_NAMES[task]}"] = score
    if is_ptb:
        experiment.record(list(checks.values()))

    def row(name: str, score: Score) -> list[str]:
        form, slack = (".2f", BLEU_TOLERANCE) if score.metric == "bleu" else (",.0f", 0)
        theirs, ours = published(score) or 0, score.value or 0
        if not is_ptb:
            return [name, f"{theirs:{form}}", "not run", "", ""]
        verdict = "agrees" if abs(ours - theirs) <= slack else "differs"
        return [name, f"{theirs:{form}}", f"{ours:{form}}", f"{ours - theirs:+{form}}", verdict]

    rule = f"Counts must be equal, and BLEU within {BLEU_TOLERANCE}."
    why_not = f"This run's corpus is {experiment.corpus.name}, so it has nothing to check."
    return Listing(
        f"The authors' figures for the Penn Treebank. {rule if is_ptb else why_not}",
        ["Figure", "Authors", "This run", "Difference", "Verdict"],
        [row(name, score) for name, score in checks.items()],
    )


def sample_table(experiment: Experiment) -> Table:
    """The head rules and the word-dropping rule, tried on NLTK's sample."""
    return recorded(
        experiment,
        "NLTK's treebank sample, in open-wsj's splits. Agreement is the share of words to which "
        "our rules give the head that NLTK's dependency_treebank does. The rules were settled on "
        "the training articles.",
        ["Articles", "Words", "Heads that agree, %", "Words that the authors' rule drops"],
        lambda: {(SPLIT_NAMES[split].capitalize(),): _sample_row(split) for split in SPLITS},
    )


@cache
def _sample_row(split: str) -> list[Score]:
    assert OPEN_WSJ.syntax
    files = read_package("treebank")
    texts = (files[f"combined/wsj_{n:04}.mrg"].decode() for n in ARTICLES[split])
    trees: list[Any] = [tree for text in texts for tree in read_brackets(text)]
    ours = np.concatenate([by_head_rules(tree).heads for tree in trees])
    theirs = np.concatenate([tree.heads for tree in OPEN_WSJ.syntax.trees(split)])
    for tree in trees:
        drop_as_the_authors_did(tree)
    values = {
        "tokens": len(ours),
        "head_agreement": 100 * float(np.mean(ours == theirs)),
        "dropped_words": len(ours) - sum(len(tagged_words(tree)) for tree in trees),
    }
    place = "treebank-sample", "", "", "nltk-treebank", split, len(trees)
    return [Score(*place, metric, float(value)) for metric, value in values.items()]
