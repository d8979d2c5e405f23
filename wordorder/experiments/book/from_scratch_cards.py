"""The models that start from nothing: how to train each again, and the shipped ones' cards."""

import math

from wordorder.experiments.report.wording import describe_settings
from wordorder.experiments.runs.data import TASK_NAMES
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import LSTM
from wordorder.experiments.runs.systems import System
from wordorder.syntax.settings import STRONGEST, SyntaxSettings
from wordorder.systems.named import Named
from wordorder.systems.training import LONGEST_BAG
from wordorder.text.progress import duration

POINTER_DIFFERENCES = f"""
Unlike the book, this command cuts up the few sentences of more than {LONGEST_BAG} tokens, and does
not round the weights."""


def training_command(name: str, entry: Named) -> str:
    """From the files that `data_command` writes."""
    train, task = f"data/train.{entry.task}", entry.task
    if entry.kind == "ngram":
        return f"wordorder train ngram {train}.gold -o my-{name}"
    if entry.kind == "pointer":
        return f"wordorder train pointer {train}.gold -o my-{name} --valid data/valid.{task}.gold"
    if entry.kind == "lstm":
        flags = f"--valid data/valid.{task}.gold --like {name}"
        flags += f" --extra-text data/extra.{task}" * entry.extra_text
        return f"wordorder train lstm {train}.gold -o my-{name} {flags}"
    settings = SyntaxSettings(**entry.settings)
    switches = " --pos-dictionary" * settings.dictionary + " --lm" * settings.lm
    flags = "" if settings.shared else f" --paper{switches}"
    flags += f" --epochs {settings.passes}" * (settings.passes != STRONGEST.passes)
    flags += " --lm-text data/extra.words" * entry.extra_text
    return f"wordorder train syntax {train}.trees -o my-{name}{flags}"


def data_command(*models: Named) -> str:
    flags = " --with-trees" * any(model.kind == "syntax" for model in models)
    flags += " --with-extra-text" * any(model.extra_text for model in models)
    return f"wordorder data open-wsj data{flags}"


def lstm_card(experiment: Experiment, system: System, name: str, entry: Named) -> str:
    model, task = system.model, entry.task
    assert isinstance(model, LSTM)
    epochs = experiment.training(model, task).value["epochs"]
    before, after = math.exp(min(e["valid"] for e in epochs)), math.exp(epochs[-1]["rounded"])
    recipe = describe_settings(model.settings(experiment, task), model.extra)
    validation = {
        "Validation perplexity": f"{after:.2f} as shipped; {before:.2f} before rounding",
        f"BLEU of {system.name}, validation": str(experiment.bleu(system, task, "valid")),
    }
    return _card(experiment, system, name, entry, "The LSTM language model", recipe, validation)


def pointer_card(experiment: Experiment, system: System, name: str, entry: Named) -> str:
    settings = experiment.profile.pointer
    epochs = experiment.training(system.model, entry.task).value["epochs"]
    before, after = min(e["valid"] for e in epochs), epochs[-1]["rounded"]
    recipe = (
        f"{settings.size} units; {settings.schedule.epochs} epochs of AdamW, at a rate of up to "
        f"{settings.schedule.rate:g}; dropout of {settings.dropout:.0%}; used words masked"
    )
    validation = {"Validation loss": f"{after:.4f} as shipped; {before:.4f} before rounding"}
    return _card(experiment, system, name, entry, "The pointer network", recipe, validation)


def _card(
    experiment: Experiment,
    system: System,
    name: str,
    entry: Named,
    what: str,
    recipe: str,
    validation: dict[str, str],
) -> str:
    model, task = system.model, entry.task
    training, sentences = experiment.training(model, task), experiment.corpus.sizes("train")
    phrases = " It expects base noun phrases between `<sonp>` and `<eonp>`." * (task == "bnps")
    facts = {
        "Data": f"The {sentences['sentences']:,} training sentences of open-wsj, from the Wall "
        "Street Journal" + ", and NLTK's Reuters newswire" * entry.extra_text,
        "Recipe": recipe,
        "Training": f"{duration(training.seconds).capitalize()}, on {training.hardware}",
        "Size": f"{entry.size}, with each matrix rounded to 8 bits",
        **validation,
        f"BLEU of {system.name}, test": str(experiment.bleu(system, task, "test")),
    }
    listed = "\n".join(f"- **{label}:** {fact}." for label, fact in facts.items())
    flags = " --paper" * model.has_future_cost
    differences = POINTER_DIFFERENCES * (entry.kind == "pointer")
    return f"""# `{name}`

{what} behind the book's {model.name()} rows for the task {TASK_NAMES[task]}.
`wordorder order -m {name}{flags}` gives the published outputs of {system.name}.

{listed}

BLEU is on open-wsj, not on the Penn Treebank, with its 95% interval.

## Training it again

```sh
{data_command(entry)}
{training_command(name, entry)}
```

Another processor rounds its sums differently, so the weights will be as good but not the same.\
{differences}

## Limits and licence

It knows the tokenised English of financial news from the 1980s. It cannot tell rare words apart,
nor numbers, and does poorly on everyday sentences.{phrases}

The text that it learned from is licensed for non-commercial use only, so use these weights for
research and teaching."""
