"""The word vectors that are shipped: their entries in the index, their cards, and their check."""

from collections.abc import Iterator
from pathlib import Path

from wordorder.embeddings.evaluation.analogy import answer
from wordorder.experiments.nishida.accuracy import outcomes, questions, statistics
from wordorder.experiments.nishida.baselines import describe_method
from wordorder.experiments.nishida.methods import POINTER, SGNS, SSG, Method
from wordorder.experiments.nishida.study import VectorStudy
from wordorder.experiments.nishida.tables import TEST_NAMES
from wordorder.metrics.intervals import estimate, percentage
from wordorder.systems.named import Named, named_models
from wordorder.systems.saved.vectors import KIND
from wordorder.systems.word_vectors import load_vectors
from wordorder.text.progress import duration

#: Of each, the seed that the book's pictures show is shipped.
NAMES = {"pointer-vectors": POINTER, "sgns-vectors": SGNS, "ssg-vectors": SSG}
#: Another processor may break a near tie between two answers the other way.
TIES = 5


def _method_and_seed(study: VectorStudy, name: str) -> tuple[Method, int]:
    return NAMES[name], study.shown_seed(NAMES[name])


def folder_of(study: VectorStudy, name: str) -> Path:
    return study.experiment.trainer.trained(study.job(*_method_and_seed(study, name))).folder


def entries(study: VectorStudy) -> dict[str, Named]:
    """Only rounded vectors are small enough to ship."""

    def entry(name: str) -> Named:
        method, seed = _method_and_seed(study, name)
        key, training = study.recipe(method, seed).key, study.training(method, seed)
        file = training.weights[key]
        size = f"{(folder_of(study, name) / file).stat().st_size / 1e6:.1f} MB"
        return Named(
            KIND, "", {}, False, True, key, file, size, training.seconds, method.name, None
        )

    return {name: entry(name) for name in NAMES} if study.profile.rounded else {}


def card(study: VectorStudy, name: str, entry: Named) -> str:
    (method, seed), text = _method_and_seed(study, name), study.text_report()
    scores = "\n".join(
        f"- **{title}, % right:** {estimate(percentage, statistics(study, method, test)[seed])}."
        for test, title in TEST_NAMES.items()
    )
    return f"""# `{name}`

Word vectors by the method {method.name}: seed {seed} of that row of the book. Open them with
`wordorder.load_vectors("{name}")`, or test them with `wordorder evaluate analogy {name}`.

- **Data:** {text["tokens"]:,} tokens of {study.text.description}.
- **Recipe:** {describe_method(study.settings(method))}.
- **Training:** {duration(entry.seconds).capitalize()}, on {study.training(method, seed).hardware}.
- **Size:** {entry.size} for {text["types"]:,} words, rounded to 8 bits before any test.
{scores}

The analogy score leaves out the questions that were used for tuning, and `evaluate` does not.

## Training them again

```sh
make verify NOTEBOOKS="tagging analogy" RETRAIN=vectors-{method.kind}
```

## Limits and licence

Words are in lower case, and every digit is a 7. The text is small, so these are far weaker than
vectors trained on Wikipedia. Some of it is licensed for non-commercial use only, so use them for
research and teaching."""


def wrong_answers(study: VectorStudy) -> Iterator[str]:
    """Put every analogy to the shipped vectors again."""
    for name in (name for name in NAMES if name in named_models()):
        now, then = (
            answer(load_vectors(name), questions()),
            outcomes(study, *_method_and_seed(study, name)),
        )
        if (differ := sum(a != b for a, b in zip(now, then, strict=True))) > TIES:
            yield f"{name}: {differ:,} analogies come out otherwise now"
