"""How long word vectors take to train."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from statistics import median

from wordorder.embeddings.methods import learn
from wordorder.embeddings.settings import (
    GloveSettings,
    NetworkSettings,
    PointerSettings,
    VectorSettings,
)
from wordorder.experiments.nishida.methods import (
    FULL_SOFTMAX,
    LSTM_LM,
    POINTER,
    TRAINED,
    Method,
    epochs_of,
)
from wordorder.experiments.nishida.study import NOT_RUN, VectorStudy, needs_vectors
from wordorder.experiments.report.claims import Claim, Evidence, Timing, not_run, takes_longer
from wordorder.experiments.report.display import Table
from wordorder.experiments.report.tables import recorded
from wordorder.experiments.runs import ledger
from wordorder.experiments.runs.scores import Score
from wordorder.experiments.runs.store import Result
from wordorder.experiments.runs.timing import middle, repeated
from wordorder.text.keys import Recipe, parameters_of
from wordorder.text.vocabulary import END_ID
from wordorder.training.devices import gpu_name

WARM_UP = 5  # batches


def timed(study: VectorStudy, method: Method) -> Result:
    """The time that a network takes over the first blocks of the text; the value is their size."""
    return middle(timed_runs(study, method))


def timed_runs(study: VectorStudy, method: Method) -> list[Result]:
    settings, blocks = study.settings(method), study.profile.timed_blocks
    assert isinstance(settings, NetworkSettings)
    once = replace(settings, schedule=replace(settings.schedule, epochs=1))

    def run(is_warm_up: bool = False) -> Result:
        text = study.text.blocks
        sizes = [WARM_UP * once.batch_tokens] if is_warm_up else text.sizes[:blocks]
        sentence = text.valid[: text.valid.tolist().index(END_ID) + 1]
        opening = replace(text, sizes=sizes, valid=sentence)

        def train() -> int:
            learn(opening, once, device=study.device)
            return sum(opening.sizes)

        return Result.of(train, gpu=gpu_name(study.device))

    parameters = {"blocks": blocks, **parameters_of(once)}
    recipe = Recipe("vector-time", 1, parameters, (study.text.recipe.key,))
    step = partial(study.store.result, "vector-times", compute=run)
    warm_up = partial(step, compute=partial(run, is_warm_up=True))
    return repeated(recipe, step, study.profile.timed_runs, warm_up)


def words_a_second(study: VectorStudy, method: Method) -> float:
    """A network's rate of training."""
    result = timed(study, method)
    return float(result.value / result.seconds)


def _cell(study: VectorStudy, method: Method, metric: str, value: float) -> Score:
    sentences, whole = study.text_report()["sentences"], round(value, 0)
    place = "vector-time", method.name, "", study.text.name, "train", sentences
    ledger.note(score := Score(*place, metric, whole))
    return score


@needs_vectors
def training_rate_table(study: VectorStudy, methods: Sequence[Method]) -> Table:
    """How many words a second each network trains on."""
    return recorded(
        study.experiment,
        f"Training on the same {timed(study, methods[0]).value:,} tokens, with a vocabulary of "
        f"{study.text_report()['types']:,}.",
        ["Method", "Hardware", "Words a second"],
        lambda: {
            (m.name, timed(study, m).hardware): [
                _cell(study, m, "words_a_second", words_a_second(study, m))
            ]
            for m in methods
        },
    )


def describe_method(settings: VectorSettings) -> str:
    if isinstance(settings, NetworkSettings):
        own = f"{settings.size} units, rate {settings.schedule.rate:g}"
    else:
        own = f"window {settings.window}"
    if isinstance(settings, GloveSettings):
        own += f", x_max {settings.x_max:g}"
    if isinstance(settings, PointerSettings) and settings.squared_penalty:
        own += f", squared penalty {settings.squared_penalty:g}"
    epochs = epochs_of(settings)
    return f"{settings.dimension} dimensions, {own}, {epochs} epoch{'s' * (epochs > 1)}"


@needs_vectors
def vector_time_table(study: VectorStudy) -> Table:
    """Each method's settings, and how long it took to train."""

    def row(method: Method) -> tuple[tuple[str, ...], list[Score]]:
        runs = [study.training(method, seed) for seed in study.seeds]
        hardware = "; ".join(sorted({run.hardware for run in runs}))
        seconds = _cell(study, method, "seconds", median(run.seconds for run in runs))
        return (method.name, describe_method(study.settings(method)), hardware), [seconds]

    return recorded(
        study.experiment,
        "The vectors behind the tables, and the median of their clock times. Pointer's leaves out "
        "the SGNS that it starts from.",
        ["Method", "Settings", "Hardware", "Seconds"],
        lambda: dict(map(row, TRAINED)),
    )


def claims(study: VectorStudy) -> list[Claim]:
    full, sampled = (_slower(study, method) for method in (FULL_SOFTMAX, LSTM_LM))
    text, other = "It trains faster than a language model", {"against a sampled softmax": [sampled]}
    return [Claim("N8", text, "baselines", [full], "against a full softmax", other)]


def _slower(study: VectorStudy, method: Method) -> Evidence:
    what = f"Training {method.name}, against {POINTER.name}"
    if not study.runs:
        return not_run(what, "times", why=NOT_RUN)
    return takes_longer(what, *(Timing.of(timed_runs(study, m)) for m in (method, POINTER)))
