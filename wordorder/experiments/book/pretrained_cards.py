"""The cards of the shipped models that start from a pretrained one."""

from collections.abc import Mapping

from wordorder.corpora.general.mixture import Mixture
from wordorder.experiments.beyond.english import TEST, exact
from wordorder.experiments.runs.constants import REVISIONS
from wordorder.experiments.runs.data import FICTION, TASK_NAMES
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.systems import System
from wordorder.lm.bert_pointer.settings import BertPointerSettings
from wordorder.lm.transformer.seq2seq_settings import Seq2SeqSettings
from wordorder.systems.named import Named
from wordorder.text.progress import duration

HABITS = """Its text is mostly edited prose, some of it old, and it has that text's habits about who
does what to whom. We kept the evaluation sentences and Brown's fiction out of that text, but cannot
say what the base model had read."""
NON_COMMERCIAL = """Some of the text that it then learned from is licensed for non-commercial use
only, so use these weights for research and teaching."""


def english_card(experiment: Experiment, system: System, name: str, entry: Named) -> str:
    profile = experiment.profile
    facts = _training(experiment, system, entry, profile.english, profile.english_text, "items")
    return f"""# `{name}`

A pointer network on a small pretrained Transformer, for everyday English. It takes words or
phrases, with or without capitals and punctuation, and it gives each order a probability.
`wordorder order -m {name} --beam {system.beam}` gives the published outputs of {system.name}.

{_with_scores(facts, experiment, system)}

{_training_again("english")}

## Limits and licence

It is at its best on short sentences.
{HABITS}

These are the base model's weights, changed by further training. The base model is from the Sentence
Transformers project, which built it on Microsoft's MiniLM, and is under the Apache License 2.0.
{NON_COMMERCIAL}"""


def bart_card(experiment: Experiment, system: System, name: str, entry: Named) -> str:
    settings, text = experiment.profile.adapter, experiment.profile.adapter_text
    facts = _training(experiment, system, entry, settings, text, "word pieces")
    return f"""# `{name}`

Low-rank adapters, of rank {settings.rank}, that teach BART to read a bag of English words or
phrases and write its sentence. The base model is downloaded from the Hugging Face Hub on first use.
`wordorder order -m {name} --beam {system.beam}` gives the published outputs of {system.name}.

{_with_scores(facts, experiment, system)}

{_training_again("best")}

## Limits and licence

It has learned only from text with capitals and punctuation, and it read the newspaper last.
{HABITS}

This folder holds the adapters, and the base model's biases and layer norms as changed by further
training. The base model is BART (Lewis et al., 2020), from Meta, under the Apache License 2.0.
{NON_COMMERCIAL}"""


def _training(
    experiment: Experiment,
    system: System,
    entry: Named,
    settings: BertPointerSettings | Seq2SeqSettings,
    text: Mixture,
    unit: str,
) -> dict[str, str]:
    training = experiment.training(system.model, "words")
    last, own, extra = training.value["epochs"][-1], training.value["own"], training.value["extra"]
    sources = ", ".join(f"`{source}`" for source in sorted(text.shares))
    return {
        "Base model": f"{settings.base}, at the commit {REVISIONS[settings.base][:7]}",
        "Data": f"{own['sentences']:,} training sentences of open-wsj, read "
        f"{settings.schedule.epochs} times; and {extra['tokens']:,} tokens from NLTK's {sources}",
        "Recipe": f"AdamW, at a rate of up to {settings.schedule.rate:g}, in batches of "
        f"{settings.batch_tokens} {unit}",
        "Training": f"{duration(training.seconds).capitalize()}, on {training.hardware}",
        "Size": f"{entry.size}, with each matrix rounded to 8 bits",
        "Validation loss": f"{last['rounded']:.4f} as shipped; {last['valid']:.4f} before rounding",
    }


def _with_scores(facts: Mapping[str, str], experiment: Experiment, system: System) -> str:
    sample = experiment.sample
    scores = {
        **{
            f"Test BLEU, {label}": experiment.bleu(system, task, "test")
            for task, label in TASK_NAMES.items()
        },
        f"BLEU on {sample.describe(FICTION)}": sample.bleu(system, "words", FICTION),
        f"Percent exactly right, of {sample.describe(TEST)}": exact(sample, system),
    }
    listed = "\n".join(f"- **{what}:** {fact}." for what, fact in {**facts, **scores}.items())
    return f"""{listed}

The scores are those of {system.name}. Test BLEU is on open-wsj, not on the Penn Treebank."""


def _training_again(chapter: str) -> str:
    return f"""## Training it again

```sh
wordorder run {chapter} --profile open -p recompute True
```

That trains every model of its chapter, into your cache. Another processor rounds its sums
differently, so the weights will be as good but not the same."""
