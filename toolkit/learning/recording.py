"""Watching a run without disturbing it: its history, its first errors, and its progress."""

from collections.abc import Callable

import numpy as np

from otk.errors import OtkError
from otk.learning.result import History, Step
from otk.learning.run import NO_LIMIT, Run
from otk.model.grammar import Floats

Progress = Callable[[int, int], None]

MAX_RECORDS = 100_000


class Recorder:
    """Moves a run on, stopping wherever there is something to record."""

    def __init__(self, run: Run, history: int, trace: int, progress: Progress | None) -> None:
        if not (0 <= history <= MAX_RECORDS and 0 <= trace <= MAX_RECORDS):
            raise OtkError(f"a history or a trace takes from 0 to {MAX_RECORDS:,} entries.")
        self.run, self._trace, self._progress = run, trace, progress
        self.steps: list[Step] = []
        # Most learning happens early, so the points are spaced logarithmically.
        points = np.geomspace(run.iterations, 1, history).round()
        self._due = sorted({0, *map(int, points)}, reverse=True) if history else []
        self._points: list[tuple[int, int, Floats]] = []

    def advance(self, data: int, errors: int = NO_LIMIT) -> None:
        """As `Run.advance`."""
        run = self.run
        while not run.reached(data) and run.errors < errors:
            tracing, before = len(self.steps) < self._trace, run.errors
            stop = min(data, self._due[-1]) if self._due else data
            run.advance(stop, before + 1 if tracing else errors, self._report)
            if tracing and run.errors > before:
                self.steps.append(run.latest_step())
            if self._due and run.reached(self._due[-1]):
                self._points.append((self._due.pop(), run.errors, run.values.copy()))

    def history(self) -> History | None:
        if not self._points:
            return None
        data, errors, values = map(np.array, zip(*self._points, strict=True))
        return History(self.run.grammar.names, data, errors, values)

    def _report(self) -> None:
        if self._progress:
            self._progress(self.run.data, self.run.iterations)
