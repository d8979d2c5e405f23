"""Training any of the six methods on the same text."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import joblib

from wordorder.embeddings.baselines import glove, sgns, windows
from wordorder.embeddings.settings import (
    GloveSettings,
    LanguageModelSettings,
    PointerSettings,
    VectorSettings,
    WindowSettings,
)
from wordorder.embeddings.text import BlockText
from wordorder.embeddings.vectors import Matrix
from wordorder.training.devices import choose_device, limited_threads

if TYPE_CHECKING:
    from wordorder.embeddings.baselines.language_model import LanguageModelObjective
    from wordorder.embeddings.pointer.training import PointerObjective


class Learned(NamedTuple):
    weights: dict[str, Matrix]  # by name; row n of ``embedding`` is the vector of word n
    losses: list[dict[str, float]]  # a network's, for each epoch


def learn(
    text: BlockText,
    settings: VectorSettings,
    checkpoint: Path | None = None,
    device: str | None = None,
    jobs: int | None = None,
    start: Matrix | None = None,
) -> Learned:
    """Only the two networks use the `checkpoint` and the `device`. A pointer network that needs
    SGNS vectors trains them first, unless it is given them as its `start`."""
    threads = jobs or joblib.cpu_count()
    if isinstance(settings, WindowSettings | GloveSettings):
        return Learned({"embedding": _without_a_network(text, settings, threads)}, [])
    chosen = choose_device(device)
    from wordorder.training.loop import fit

    with limited_threads(jobs):
        objective, losses = fit(
            lambda: objective_for(text, settings, threads, start),
            settings.schedule,
            checkpoint,
            chosen,
            settings.seed,
        )
    weights = objective.network.state_dict()
    return Learned({name: tensor.numpy(force=True) for name, tensor in weights.items()}, losses)


def _without_a_network(
    text: BlockText, settings: WindowSettings | GloveSettings, threads: int
) -> Matrix:
    if isinstance(settings, GloveSettings):
        return glove.train(text, settings, threads)
    train = sgns.train if settings.kind == "sgns" else windows.train
    return train(text, settings, threads)


def objective_for(
    text: BlockText,
    settings: LanguageModelSettings | PointerSettings,
    threads: int,
    start: Matrix | None = None,
) -> "LanguageModelObjective | PointerObjective":
    from wordorder.embeddings.baselines.language_model import LanguageModelObjective
    from wordorder.embeddings.pointer.training import PointerObjective

    if isinstance(settings, LanguageModelSettings):
        return LanguageModelObjective(text, settings)
    if settings.needs_sgns and start is None:
        first = WindowSettings(dimension=settings.dimension, seed=settings.seed)
        start = sgns.train(text, first, threads)
    return PointerObjective(text, settings, start)
