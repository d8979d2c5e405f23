"""The card of the shipped model ``english``."""

from wordorder.experiments.beyond.english import TEST, exact
from wordorder.experiments.runs.constants import REVISIONS
from wordorder.experiments.runs.data import FICTION, TASK_NAMES
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.systems import System
from wordorder.systems.named import Named
from wordorder.text.progress import duration


def card(experiment: Experiment, system: System, name: str, entry: Named) -> str:
    settings, sample = experiment.profile.english, experiment.sample
    training = experiment.training(system.model, "words")
    last, own, extra = training.value["epochs"][-1], training.value["own"], training.value["extra"]
    sources = ", ".join(f"`{source}`" for source in sorted(experiment.profile.english_text.shares))
    facts = {
        "Base model": f"{settings.base}, at the commit {REVISIONS[settings.base][:7]}",
        "Data": f"{own['sentences']:,} training sentences of open-wsj, read "
        f"{settings.schedule.epochs} times; and {extra['tokens']:,} tokens from NLTK's {sources}",
        "Recipe": f"AdamW, at a rate of up to {settings.schedule.rate:g}, in batches of "
        f"{settings.batch_tokens} items",
        "Training": f"{duration(training.seconds).capitalize()}, on {training.hardware}",
        "Size": f"{entry.size}, with each matrix rounded to 8 bits",
        "Validation loss": f"{last['rounded']:.4f} as shipped; {last['valid']:.4f} before rounding",
        **{
            f"Test BLEU, {label}": str(experiment.bleu(system, task, "test"))
            for task, label in TASK_NAMES.items()
        },
        f"BLEU on {sample.describe(FICTION)}": str(sample.bleu(system, "words", FICTION)),
        f"Percent exactly right, of {sample.describe(TEST)}": str(exact(sample, system)),
    }
    listed = "\n".join(f"- **{what}:** {fact}." for what, fact in facts.items())
    return f"""# `{name}`

A pointer network on a small pretrained Transformer, for everyday English. It takes words or
phrases, with or without capitals and punctuation, and it gives each order a probability.
`wordorder order -m {name} --beam {system.beam}` gives the published outputs of {system.name}.

{listed}

The scores are those of {system.name}. Test BLEU is on open-wsj, not on the Penn Treebank.

## Training it again

```sh
wordorder run english --profile open -p recompute True
```

That trains every model of its chapter, into your cache. Another processor rounds its sums
differently, so the weights will be as good but not the same.

## Limits and licence

It is at its best on short sentences. Its text is mostly edited prose, some of it old, and it has
that text's habits about who does what to whom. We kept the evaluation sentences and Brown's fiction
out of that text, but cannot say what the base model had read.

These are the base model's weights, changed by further training. The base model is from the Sentence
Transformers project, which built it on Microsoft's MiniLM, and is under the Apache License 2.0.
Some of the text that it then learned from is licensed for non-commercial use only, so use these
weights for research and teaching."""
