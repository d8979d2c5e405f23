"""The tables that describe the data and the language models."""

import importlib.util
import math
from collections import defaultdict
from collections.abc import Sequence

from wordorder.corpora.corpus import SPLITS, TASKS
from wordorder.experiments.report.display import Table
from wordorder.experiments.report.tables import TASK_NAMES, recorded
from wordorder.experiments.runs.experiment import SPLIT_NAMES, Experiment
from wordorder.experiments.runs.models import Model, NGram
from wordorder.experiments.runs.scores import Score
from wordorder.lm.ngram.kenlm_binary import KenLMModel
from wordorder.systems.api import score_many
from wordorder.systems.evaluation import bleu
from wordorder.systems.orderers.protocol import Orderer
from wordorder.systems.saved.folder import read_manifest
from wordorder.text.bags import Bag, Item, generator_for, line_of
from wordorder.text.vocabulary import RARE, RARE_CAPITAL


def corpus_table(experiment: Experiment) -> Table:
    """The size of each split, and how much of it is unknown to the models."""

    def row(split: str) -> list[Score]:
        sizes = experiment.corpus.sizes(split)
        values = {
            **sizes,
            "types": len(set(_mapped_words(experiment, split))),
            "unknown_percent": unknown_percent(experiment, split),
        }
        return [
            experiment.score("corpus", "", "", split, metric, value, sizes["sentences"])
            for metric, value in values.items()
        ]

    return recorded(
        experiment,
        f"The splits of {experiment.corpus.name}. Types are counted after the vocabulary rule; "
        "unknown tokens are those that become unk or UNK.",
        ["Split", "Sentences", "Tokens", "Base NPs", "Types", "Unknown, %"],
        lambda: {(SPLIT_NAMES[split].capitalize(),): row(split) for split in SPLITS},
    )


def unknown_percent(experiment: Experiment, split: str) -> float:
    words = _mapped_words(experiment, split)
    return 100 * sum(word in (RARE, RARE_CAPITAL) for word in words) / len(words)


def _mapped_words(experiment: Experiment, split: str) -> list[str]:
    return [word for s in experiment.corpus.sentences(split, "words", "mapped") for (word,) in s]


def bounds_table(experiment: Experiment) -> Table:
    """BLEU for doing nothing, and for getting every word that a model can see right."""

    def cell(label: str, task: str) -> Score:
        gold = experiment.sentences("valid", task)
        outputs = experiment.sentences("valid", task, "shuffled")
        if label == "Ceiling":
            mapped = experiment.sentences("valid", task, "mapped")
            outputs = list(map(_redealt, gold, mapped))
        return experiment.score("bounds", label, task, "valid", "bleu", bleu(outputs, gold))

    labels = {"Shuffled": "The shuffled input", "Ceiling": "True order, placeholders at random"}
    return recorded(
        experiment,
        f"The floor and the ceiling: BLEU on {experiment.describe('valid')}, with 95% intervals.",
        ["Output", *TASK_NAMES.values()],
        lambda: {(text,): [cell(label, task) for task in TASKS] for label, text in labels.items()},
    )


def _redealt(gold: Bag, mapped: Bag) -> list[Item]:
    """The true order, with the items that look alike to a model exchanged at random."""
    alike = defaultdict(list)
    for item, look in zip(gold, mapped, strict=True):
        alike[look].append(item)
    generator = generator_for(gold, seed=0)
    return [alike[look].pop(generator.randrange(len(alike[look]))) for look in mapped]


def ngram_table(experiment: Experiment, model: NGram) -> Table:
    """How many n-grams of each order the model holds."""

    def row(task: str) -> list[Score]:
        sentences = len(experiment.corpus.sentences("train", task))
        return [
            experiment.score("ngrams", model.name(), task, "train", f"{n}-grams", count, sentences)
            for n, count in enumerate(experiment.training(model, task).value["ngrams"], 1)
        ]

    return recorded(
        experiment,
        f"The n-grams of the {model.order}-gram models of {experiment.corpus.name}.",
        ["Task", *(f"{n}-grams" for n in range(1, model.order + 1))],
        lambda: {(name,): row(task) for task, name in TASK_NAMES.items()},
    )


def perplexity_table(experiment: Experiment, models: Sequence[Model]) -> Table:
    """Each model's validation perplexity."""

    def cell(model: Model, task: str) -> Score:
        value = experiment.perplexity(model, task, "valid")
        return experiment.score("perplexity", model.name(), task, "valid", "perplexity", value)

    return recorded(
        experiment,
        f"Perplexity on {experiment.describe('valid')}. The second column counts phrase markers, "
        "which are easy to predict, so the columns cannot be compared with each other.",
        ["Model", *TASK_NAMES.values()],
        lambda: {(model.name(),): [cell(model, task) for task in TASKS] for model in models},
    )


def extra_text_table(experiment: Experiment) -> Table:
    """The training text with and without the extra text."""
    report = experiment.extra_text_report() if experiment.extra_text.available else {}

    def row(system: str, sizes: dict[str, float]) -> list[Score]:
        count = int(sizes.get("sentences", 0))
        cells = [
            experiment.score("extra-text", system, "", "train", metric, sizes.get(metric), count)
            for metric in ("sentences", "tokens", "types")
        ]
        for split in ("valid", "test"):
            count, rate = len(experiment.corpus.sentences(split, "words")), sizes.get(split)
            cells += [
                experiment.score("extra-text", system, "", split, "unknown_percent", rate, count)
            ]
        return cells

    valid = len(experiment.corpus.sentences("valid", "bnps"))
    f1 = experiment.score(
        "extra-text", "Chunker", "bnps", "valid", "f1", report.get("chunker_f1"), valid
    )
    experiment.record([f1])
    return recorded(
        experiment,
        f"The training text, and the share of tokens in the other splits of "
        f"{experiment.corpus.name} that it leaves unknown. {experiment.extra_text.description}",
        ["Text", "Sentences", "Tokens", "Types", "Unknown in validation, %", "In test, %"],
        lambda: {
            ("Treebank",): row("LSTM", report.get("without", {})),
            ("Treebank+GW",): row("LSTM+GW", report.get("with", {})),
        },
    )


def kenlm_table(experiment: Experiment, model: NGram) -> Table:
    """KenLM reads our ARPA file, and both programs score every validation sentence."""
    installed = importlib.util.find_spec("kenlm") is not None

    def cell(task: str) -> Score:
        def largest_error(orderer: Orderer) -> float:
            sentences = experiment.sentences("valid", task, "mapped")
            folder = experiment.trained.folder(model, task)
            kenlm = KenLMModel(folder / read_manifest(folder).file).model
            return max(
                float(abs(ours / math.log(10) - kenlm.score(line_of(sentence))))
                for sentence, ours in zip(sentences, score_many(sentences, orderer), strict=True)
            )

        value = experiment.measure(model, task, "kenlm", {}, largest_error) if installed else None
        error = value.value if value else None
        return experiment.score("kenlm", model.name(), task, "valid", "log10_error", error)

    return recorded(
        experiment,
        f"The largest gap between our log10 score and KenLM's over {experiment.describe('valid')}."
        + ("" if installed else " The kenlm package is not installed here."),
        ["Model", *TASK_NAMES.values()],
        lambda: {(model.name(),): [cell(task) for task in TASKS]},
    )
