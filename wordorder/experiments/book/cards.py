"""The models that have names: their entries in the index, and the shipped ones with their cards."""

import json
import math
from dataclasses import asdict
from pathlib import Path
from typing import Any

from wordorder.corpora.corpus import TASKS
from wordorder.experiments.beyond.english import ENGLISH
from wordorder.experiments.book import english_card, vector_cards
from wordorder.experiments.nishida.study import VectorStudy
from wordorder.experiments.report.wording import describe_settings
from wordorder.experiments.runs.data import TASK_NAMES
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import LSTM, English, Model, NGram, ZGen
from wordorder.experiments.runs.systems import System
from wordorder.experiments.schmaltz.syntax import best_pass
from wordorder.syntax.settings import STRONGEST, SyntaxSettings
from wordorder.systems import named
from wordorder.systems.named import Named
from wordorder.systems.saved.folder import MANIFEST
from wordorder.text.files import write_bytes, write_lines
from wordorder.text.keys import parameters_of
from wordorder.text.progress import duration

#: Each name's row of the book, and its task.
NAMES = {
    "english": (ENGLISH, "words"),
    "lstm": (System(LSTM()), "words"),
    "lstm-bnps": (System(LSTM()), "bnps"),
    "lstm-gw": (System(LSTM(extra=True)), "words"),
    "lstm-gw-bnps": (System(LSTM(extra=True)), "bnps"),
    "ngram": (System(NGram()), "words"),
    "ngram-bnps": (System(NGram()), "bnps"),
    "zgen": (System(ZGen()), "words"),
    "zgen-bnps": (System(ZGen()), "bnps"),
    "zgen-pos-bnps": (System(ZGen(pos=True)), "bnps"),
    "zgen-lm-gw-pos-bnps": (System(ZGen(pos=True, lm=True, extra=True)), "bnps"),
    "zgen-shared": (System(ZGen(pos=True, lm=True, shared=True)), "words"),
    "zgen-shared-bnps": (System(ZGen(pos=True, lm=True, shared=True)), "bnps"),
}


def entries(experiment: Experiment) -> dict[str, Named]:
    orderers = {name: _entry(experiment, system, task) for name, (system, task) in NAMES.items()}
    return orderers | vector_cards.entries(VectorStudy.beside(experiment))


def _entry(experiment: Experiment, system: System, task: str) -> Named:
    model, training = system.model, experiment.training(system.model, task)
    recipe = model.recipe(experiment, task)
    settings: dict[str, Any] = {}  # a shipped model has its own, in its manifest
    if is_shipped := isinstance(model, LSTM | English):
        folder = _folder_of(experiment, model, task)
        size = (folder / training.weights[recipe.key]).stat().st_size
        kind, extra = ("lstm", model.extra) if isinstance(model, LSTM) else ("bert", False)
        amount = f"{size / 1e6:.1f} MB"
    elif isinstance(model, ZGen):
        kind, extra, amount = "syntax", model.extra, f"{training.value['weights']:,} weights"
        settings = parameters_of(model.settings(experiment))
        settings["passes"] = best_pass(experiment, model, task)  # stopping there is the same
    else:
        kind, extra, amount = "ngram", False, f"{sum(training.value['ngrams']):,} n-grams"
        settings = {"order": recipe.parameters["order"]}
    return Named(
        kind=kind,
        task="both" if model.serves_both_tasks else task,
        settings=settings,
        extra_text=extra,
        is_shipped=is_shipped,
        key=recipe.key,
        file=training.weights[recipe.key],
        size=amount,
        seconds=training.seconds,
        row=system.name,
        bleu=round(experiment.bleu(system, task, "test").value, 4),
    )


def _folder_of(experiment: Experiment, model: Model, task: str) -> Path:
    return experiment.trainer.trained(experiment.decoder.job(model, task)).folder


def write_models(experiment: Experiment, models: dict[str, Named], folder: Path) -> None:
    study = VectorStudy.beside(experiment)
    for name, entry in models.items():
        if entry.is_shipped:
            if name in NAMES:
                system, task = NAMES[name]
                source = _folder_of(experiment, system.model, task)
                write_card = _card if entry.kind == "lstm" else english_card.card
                card = write_card(experiment, name, entry)
            else:
                source, card = (
                    vector_cards.folder_of(study, name),
                    vector_cards.card(study, name, entry),
                )
            if source != folder / name:
                older = {*(folder / name).glob("*.safetensors")} - {folder / name / entry.file}
                for file in (entry.file, MANIFEST):
                    write_bytes(folder / name / file, [(source / file).read_bytes()])
                for path in older:
                    path.unlink()
            write_lines(folder / name / "README.md", [card])
    index = {"format": named.FORMAT, "models": {name: asdict(e) for name, e in models.items()}}
    write_lines(folder / named.INDEX, [json.dumps(index, indent=1)])
    write_lines(folder / "README.md", [_overview(models)])


def training_command(name: str, entry: Named) -> str:
    """From the files that `data_command` writes."""
    train, task = f"data/train.{entry.task}", entry.task
    if entry.kind == "ngram":
        return f"wordorder train ngram {train}.gold -o my-{name}"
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


def _overview(models: dict[str, Named]) -> str:
    from_scratch = {n: m for n, m in models.items() if n in NAMES and m.task in TASKS}
    commands = "\n".join(training_command(*each) for each in from_scratch.items())
    return f"""# The book's models

`-m NAME` takes any of these. Those with a folder here are shipped, and have a card there. The rest
are large or hold corpus text, so they are built on first use, and come out the same every time.
All learn from newspaper text that is licensed for non-commercial use only.

{named.listing(models, "github")}

The cards of `english` and of the vectors say how to train those again. For the rest:

```sh
{data_command(*models.values())}
{commands}
```

`make publish` writes this folder. Do not edit it."""


def _card(experiment: Experiment, name: str, entry: Named) -> str:
    system, task = NAMES[name]
    model = system.model
    assert isinstance(model, LSTM)
    training = experiment.training(model, task)
    epochs, sizes = training.value["epochs"], experiment.corpus.sizes("train")
    before, after = math.exp(min(e["valid"] for e in epochs)), math.exp(epochs[-1]["rounded"])
    valid, test = (experiment.bleu(system, task, split) for split in ("valid", "test"))
    data = (
        f"The {sizes['sentences']:,} training sentences of open-wsj, from the Wall Street Journal"
    )
    data += ", and NLTK's Reuters newswire" * model.extra
    phrases = " It expects base noun phrases between `<sonp>` and `<eonp>`." * (task == "bnps")
    facts = [
        ["Data", data],
        ["Recipe", describe_settings(model.settings(experiment, task), model.extra)],
        ["Training", f"{duration(training.seconds).capitalize()}, on {training.hardware}"],
        ["Size", f"{entry.size}, with each matrix rounded to 8 bits"],
        ["Validation perplexity", f"{after:.2f} as shipped; {before:.2f} before rounding"],
        [f"BLEU of {system.name}, validation", str(valid)],
        [f"BLEU of {system.name}, test", str(test)],
    ]
    listed = "\n".join(f"- **{what}:** {fact}." for what, fact in facts)
    return f"""# `{name}`

The LSTM language model behind the book's {model.name()} rows for the task {TASK_NAMES[task]}.
`wordorder order -m {name} --paper` gives the published outputs of {system.name}.

{listed}

BLEU is on open-wsj, not on the Penn Treebank, with its 95% interval.

## Training it again

```sh
{data_command(entry)}
{training_command(name, entry)}
```

Another processor rounds its sums differently, so the weights will be as good but not the same.

## Limits and licence

It knows the tokenised English of financial news from the 1980s. It cannot tell rare words apart,
nor numbers, and does poorly on everyday sentences.{phrases}

The text that it learned from is licensed for non-commercial use only, so use these weights for
research and teaching."""
