"""Training any of the six methods on the same text."""

from pathlib import Path
from typing import TYPE_CHECKING

import joblib
import numpy as np

from wordorder.embeddings import glove, sgns, windows
from wordorder.embeddings.settings import (
    GloveSettings,
    LanguageModelSettings,
    PointerSettings,
    VectorSettings,
    WindowSettings,
)
from wordorder.embeddings.text import BlockText
from wordorder.embeddings.vectors import Matrix, Vectors
from wordorder.errors import TrainingError
from wordorder.training.devices import choose_device, limited_threads

if TYPE_CHECKING:
    from wordorder.embeddings.language_model import LanguageModelObjective
    from wordorder.embeddings.pointer_training import PointerObjective


def train_vectors(
    text: BlockText,
    settings: VectorSettings,
    checkpoint: Path,
    device: str | None = None,
    jobs: int | None = None,
) -> Vectors:
    """Only the two networks use the `checkpoint` and the `device`."""
    threads = jobs or joblib.cpu_count()
    if isinstance(settings, WindowSettings):
        matrix = (sgns if settings.kind == "sgns" else windows).train(text, settings, threads)
    elif isinstance(settings, GloveSettings):
        matrix = glove.train(text, settings, threads)
    else:
        chosen = choose_device(device)
        from wordorder.training.loop import fit

        with limited_threads(jobs):
            objective, _ = fit(
                lambda: objective_for(text, settings, threads),
                settings.schedule,
                checkpoint,
                chosen,
                settings.seed,
            )
        matrix = objective.network.embedding.numpy(force=True)
    return vectors_of(text, matrix)


def objective_for(
    text: BlockText, settings: LanguageModelSettings | PointerSettings, threads: int
) -> "LanguageModelObjective | PointerObjective":
    from wordorder.embeddings.language_model import LanguageModelObjective
    from wordorder.embeddings.pointer_training import PointerObjective

    if isinstance(settings, LanguageModelSettings):
        return LanguageModelObjective(text, settings)
    first = WindowSettings(dimension=settings.dimension, seed=settings.seed)
    start = sgns.train(text, first, threads) if settings.needs_sgns else None
    return PointerObjective(text, settings, start)


def vectors_of(text: BlockText, matrix: Matrix) -> Vectors:
    """The rows of the words that occur, commonest first."""
    if not np.isfinite(matrix).all():
        raise TrainingError("training diverged: some vectors are not finite")
    counts, words = text.frequencies, list(text.counts)
    rows = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return Vectors([words[row] for row in rows], matrix[rows])
