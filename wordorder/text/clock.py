"""A clock for work that may be stopped and resumed."""

import time


class Stopwatch:
    _carried = 0.0

    def __init__(self) -> None:
        self._start = self._now()

    @property
    def seconds(self) -> float:
        return self._now() - self._start

    @staticmethod
    def carry(seconds: float) -> None:
        """Add work that was done before a stop to every stopwatch that is running."""
        Stopwatch._carried += seconds

    @staticmethod
    def _now() -> float:
        return time.perf_counter() + Stopwatch._carried
