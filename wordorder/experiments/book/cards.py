"""The models that have names: their entries in the index, and the shipped ones with their cards."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from wordorder.corpora.corpus import TASKS
from wordorder.experiments.beyond.best import ADAPTED
from wordorder.experiments.beyond.english import ENGLISH
from wordorder.experiments.book import vector_cards
from wordorder.experiments.book.from_scratch_cards import (
    data_command,
    lstm_card,
    pointer_card,
    training_command,
)
from wordorder.experiments.book.pretrained_cards import bart_card, english_card
from wordorder.experiments.nishida.study import VectorStudy
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import (
    LSTM,
    AdaptedBART,
    English,
    Model,
    NGram,
    Pointer,
    ZGen,
)
from wordorder.experiments.runs.systems import System
from wordorder.experiments.schmaltz.syntax import best_pass
from wordorder.systems import named
from wordorder.systems.named import Named
from wordorder.systems.saved.folder import MANIFEST
from wordorder.text.files import write_bytes, write_lines
from wordorder.text.keys import parameters_of

#: Each name's row of the book, and its task.
NAMES = {
    "bart": (ADAPTED, "words"),
    "english": (ENGLISH, "words"),
    "lstm": (System(LSTM()), "words"),
    "lstm-bnps": (System(LSTM()), "bnps"),
    "lstm-gw": (System(LSTM(extra=True)), "words"),
    "lstm-gw-bnps": (System(LSTM(extra=True)), "bnps"),
    "ngram": (System(NGram()), "words"),
    "ngram-bnps": (System(NGram()), "bnps"),
    "pointer": (System(Pointer()), "words"),
    "pointer-bnps": (System(Pointer()), "bnps"),
    "zgen": (System(ZGen()), "words"),
    "zgen-bnps": (System(ZGen()), "bnps"),
    "zgen-pos-bnps": (System(ZGen(pos=True)), "bnps"),
    "zgen-lm-gw-pos-bnps": (System(ZGen(pos=True, lm=True, extra=True)), "bnps"),
    "zgen-shared": (System(ZGen(pos=True, lm=True, shared=True)), "words"),
    "zgen-shared-bnps": (System(ZGen(pos=True, lm=True, shared=True)), "bnps"),
}
#: The models that are shipped, with their kinds and what writes their cards.
SHIPPED = {
    LSTM: ("lstm", lstm_card),
    Pointer: ("pointer", pointer_card),
    English: ("bert", english_card),
    AdaptedBART: ("seq2seq", bart_card),
}


def entries(experiment: Experiment) -> dict[str, Named]:
    orderers = {name: _entry(experiment, system, task) for name, (system, task) in NAMES.items()}
    return orderers | vector_cards.entries(VectorStudy.beside(experiment))


def _entry(experiment: Experiment, system: System, task: str) -> Named:
    model, training = system.model, experiment.training(system.model, task)
    recipe = model.recipe(experiment, task)
    settings: dict[str, Any] = {}  # a shipped model has its own, in its manifest
    if is_shipped := type(model) in SHIPPED:
        folder = _folder_of(experiment, model, task)
        size = (folder / training.weights[recipe.key]).stat().st_size
        kind, extra = SHIPPED[type(model)][0], isinstance(model, LSTM) and model.extra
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
        downloads=model.downloads(experiment),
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
                card = SHIPPED[type(system.model)][1](experiment, system, name, entry)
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


def _overview(models: dict[str, Named]) -> str:
    from_scratch = {n: m for n, m in models.items() if n in NAMES and m.task in TASKS}
    commands = "\n".join(training_command(*each) for each in from_scratch.items())
    return f"""# The book's models

`-m NAME` takes any of these. Those with a folder here are shipped, and have a card there. The rest
are large or hold corpus text, so they are built on first use, and come out the same every time.
All learn from newspaper text that is licensed for non-commercial use only.

{named.listing(models, "github")}

The cards of `bart`, `english` and the vectors say how to train those again. For the rest:

```sh
{data_command(*models.values())}
{commands}
```

`make publish` writes this folder. Do not edit it."""
