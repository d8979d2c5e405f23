"""The training loop that every neural model shares."""

import logging
import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch

from wordorder.errors import TrainingError
from wordorder.text.progress import progress
from wordorder.training.checkpoint import Run
from wordorder.training.objective import Objective
from wordorder.training.schedule import Schedule
from wordorder.training.step import Step
from wordorder.training.team import Team

logger = logging.getLogger(__name__)
CHECKPOINT_SECONDS = 120
#: A larger model takes longer to save, and is saved that much less often.
CHECKPOINT_PARAMETERS = 30_000_000
#: A GPU must wait for every look at the loss, so we look only this often.
STEPS_BETWEEN_LOOKS = 20
#: In nats for each prediction. Guessing evenly among a million words costs 14.
DIVERGED = 100
OPTIMIZERS = {"adamw": torch.optim.AdamW, "adam": torch.optim.Adam, "sgd": torch.optim.SGD}


def fit[Trained: Objective](
    build: Callable[[], Trained],
    schedule: Schedule,
    checkpoint: Path | None,
    device: torch.device,
    seed: int,
) -> tuple[Trained, list[dict[str, float]]]:
    """Train what `build` makes, resuming from `checkpoint` if it exists. Returns the trained
    objective and each epoch's losses. A run too short to need a checkpoint also logs nothing.
    Under ``torchrun``, every process ends with the same weights."""
    team = Team.launched()
    with _within_memory(), torch.random.fork_rng([device] if device.type == "cuda" else []):
        torch.manual_seed(seed)
        objective = build().to(device)
        optimizer = OPTIMIZERS[schedule.optimizer](
            objective.parameters(), schedule.rate, weight_decay=schedule.weight_decay, fused=True
        )
        run, save_as = Run(objective, optimizer, device), checkpoint if team.leads else None
        if checkpoint and checkpoint.exists():
            run.load(checkpoint)
            if team.leads:
                logger.info("Resuming after %d epochs.", len(run.progress.history))
        step = Step(objective, optimizer, schedule.clip, device, team)
        history = run.progress.history
        patience = schedule.patience or math.inf
        while len(history) < schedule.epochs and run.progress.epochs_since_best < patience:
            batches = objective.batches(len(history), np.random.default_rng([seed, len(history)]))
            _train_epoch(step, run, batches, schedule, save_as, seed)
            with torch.no_grad():  # one process decides when all stop
                valid = objective.eval().validation_loss() if team.leads else 0.0
            valid = team.total(torch.tensor(valid, dtype=torch.float64, device=device)).item()
            train = run.progress.loss_sum / len(batches)
            history.append({"train": train, "valid": _checked(valid, run, schedule)})
            run.progress.step, run.progress.loss_sum = 0, 0.0
            if schedule.patience and run.progress.epochs_since_best == 0:
                run.best = {name: t.clone() for name, t in objective.state_dict().items()}
            if save_as:
                run.save(save_as)
                message = "Epoch %d of %d: loss %.3f in training, %.3f on validation"
                logger.info(message, len(history), schedule.epochs, *history[-1].values())
        if run.best:
            objective.load_state_dict(run.best)
    return objective.eval(), history


@contextmanager
def _within_memory() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:  # on a CPU, PyTorch has no exception of its own for this
        if not (isinstance(error, torch.OutOfMemoryError) or "allocate memory" in str(error)):
            raise
        raise TrainingError("the model does not fit in memory; try a smaller one") from None


def _train_epoch(
    step: Step,
    run: Run,
    batches: Sequence[Any],
    schedule: Schedule,
    checkpoint: Path | None,
    seed: int,
) -> None:
    run.model.train()
    state, epoch, saved_at, losses = run.progress, len(run.progress.history), time.monotonic(), []
    size = sum(parameter.numel() for parameter in run.model.parameters())
    interval = CHECKPOINT_SECONDS * max(1, size / CHECKPOINT_PARAMETERS)
    left = len(batches) - state.step
    with progress(f"Epoch {epoch + 1}", left, "batches", hidden=not step.team.leads) as bar:
        for batch in batches[state.step :]:
            state.step += 1
            rate = schedule.rate_at(epoch, state.step / len(batches))
            losses.append(step(batch, rate, [seed, epoch, state.step]))
            bar.update()
            if state.step % STEPS_BETWEEN_LOOKS == 0 or state.step == len(batches):
                seen = step.team.total(torch.stack(losses)).tolist()
                state.loss_sum += sum(_checked(loss, run, schedule) for loss in seen)
                losses.clear()
                if checkpoint and time.monotonic() - saved_at > interval:
                    run.save(checkpoint)
                    saved_at = time.monotonic()


def _checked(loss: float, run: Run, schedule: Schedule) -> float:
    if not loss < DIVERGED:
        raise TrainingError(
            f"training diverged in epoch {len(run.progress.history) + 1}: the loss is {loss:.3g}; "
            f"try a learning rate below {schedule.rate:g}"
        )
    return loss
