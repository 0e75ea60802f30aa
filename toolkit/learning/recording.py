"""Watching a run without disturbing it: its history, its first errors, and its progress."""

from collections.abc import Sequence

import numpy as np

from otk.learning.history import History
from otk.learning.learners.protocol import Progress
from otk.learning.run import NO_LIMIT, Run
from otk.learning.trace import Step
from otk.model.grammar import Floats


class Recorder:
    """Moves a run on, stopping wherever there is something to record."""

    def __init__(
        self, run: Run, moments: Sequence[int], trace: int, progress: Progress | None
    ) -> None:
        self.run, self._trace, self._progress = run, trace, progress
        self.steps: list[Step] = []
        self._due = list(reversed(moments))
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
