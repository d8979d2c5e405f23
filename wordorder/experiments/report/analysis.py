"""Per-sentence statistics of validation outputs beyond BLEU: attachment and distortion."""

import hashlib
from collections.abc import Mapping, Sequence

import numpy as np

from wordorder.corpora.corpus import evenly_spaced
from wordorder.corpora.treebanks.trees import ROOT, Tree
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.store import Recipe, Result
from wordorder.experiments.runs.systems import System
from wordorder.metrics.alignment import align, distortion_of
from wordorder.metrics.attachment import attachment_counts
from wordorder.metrics.intervals import Statistics
from wordorder.text.bags import Bag, generator_for, item_of_each_word, words_of

Numbers = Sequence[Sequence[int]]  # one for each word of each sentence


def lengths(experiment: Experiment) -> Statistics:
    return np.array(list(map(len, experiment.sentences("valid", "words"))))


def distortion(experiment: Experiment, system: System, task: str) -> Statistics:
    outputs = experiment.outputs(system, task, "valid")
    return np.array(list(map(distortion_of, outputs, experiment.sentences("valid", task))))


def parsed_attachment(experiment: Experiment, system: System, task: str) -> Statistics:
    """Of the parser's trees over the system's output."""
    outputs = experiment.outputs(system, task, "valid")
    heads = _parsed(experiment, outputs, experiment.decoding(system, task, "valid").weights)
    return _attachment(experiment, task, heads, _aligned(experiment, outputs, task))


def own_attachment(experiment: Experiment, system: System, task: str) -> Statistics:
    """Of the trees that a syntactic system built as it ordered."""
    outputs = experiment.outputs(system, task, "valid")
    item_heads = experiment.decoding(system, task, "valid").value["heads"]
    heads = list(map(_word_heads, outputs, item_heads))
    return _attachment(experiment, task, heads, _aligned(experiment, outputs, task))


def ceiling_attachment(experiment: Experiment, task: str, at_random: bool) -> Statistics:
    """Of the parser's trees over the true order, with copies aligned truly or `at_random`."""
    gold = experiment.sentences("valid", task)
    truly = [range(length) for length in lengths(experiment)]
    alignments = _aligned(experiment, gold, task) if at_random else truly
    return _attachment(experiment, task, _parsed(experiment, gold, {}), alignments)


def tagging_accuracy(experiment: Experiment) -> float:
    """The percentage of validation words that the parser's tagger gets right."""

    def accuracy() -> float:
        tagger, trees = experiment.parsing.parser.tagger, _gold_trees(experiment)
        found = (tag for tree in trees for _, tag in tagger.tag(words_of(tree.items)))
        gold = [tag for tree in trees for tag in tree.tags]
        return 100 * sum(map(str.__eq__, found, gold)) / len(gold)

    parser = experiment.parsing.recipe.key
    recipe = Recipe("tag-valid", 1, {"sample": experiment.profile.sentences}, (parser,))
    return float(experiment.store.result(parser, recipe, lambda: Result.of(accuracy)).value)


def _gold_trees(experiment: Experiment) -> list[Tree]:
    return evenly_spaced(experiment.parsing.syntax.trees("valid"), experiment.profile.sentences)


def _aligned(experiment: Experiment, outputs: Sequence[Bag], task: str) -> Numbers:
    pairs = zip(outputs, experiment.sentences("valid", task), strict=True)
    return [align(output, gold, generator_for(gold, seed=0)) for output, gold in pairs]


def _attachment(experiment: Experiment, task: str, heads: Numbers, aligned: Numbers) -> Statistics:
    gold_heads = (tree.heads for tree in _gold_trees(experiment))
    gold = experiment.sentences("valid", task)
    return np.array(list(map(attachment_counts, heads, aligned, gold_heads, gold)))


def _word_heads(items: Bag, heads: Sequence[int]) -> list[int]:
    item_of = item_of_each_word(items)
    return [ROOT if heads[item] == ROOT else item_of.index(heads[item]) for item in item_of]


def _parsed(experiment: Experiment, outputs: Sequence[Bag], weights: Mapping[str, str]) -> Numbers:
    parsing, sentences = experiment.parsing, list(map(words_of, outputs))
    text = hashlib.sha256("\n".join(map(" ".join, sentences)).encode()).hexdigest()

    def run() -> Result:
        parser = parsing.parser
        return Result.of(lambda: [parser.parse(words).heads for words in sentences], dict(weights))

    recipe = Recipe("parse", 1, {}, (parsing.recipe.key, text))
    return list(experiment.store.result(parsing.recipe.key, recipe, run).value)
