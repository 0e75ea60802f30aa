"""Watching a run without disturbing it: its history, its first errors, and its progress."""

import numpy as np

from otk.learning.history import History
from otk.learning.learners.protocol import Task
from otk.learning.run import NO_LIMIT, Run
from otk.learning.trace import Step, Trace


class Recorder:
    """Moves a run on, stopping at each error that is to be traced."""

    def __init__(self, run: Run, task: Task) -> None:
        self.run, self._task = run, task
        self._steps: list[Step] = []

    def advance(self, data: int, errors: int = NO_LIMIT) -> None:
        """As `Run.advance`."""
        run = self.run
        while not run.reached(data) and run.errors < errors:
            tracing, before = len(self._steps) < self._task.trace, run.errors
            run.advance(data, before + 1 if tracing else errors, self._report)
            if tracing and run.errors > before:
                self._steps.append(run.latest_step())

    def history(self) -> History | None:
        run, moments = self.run, np.array(self._task.moments)
        return (
            History(run.grammar.names, moments, run.errors_at, run.snapshots)
            if len(moments)
            else None
        )

    def trace(self) -> Trace:
        return Trace.of(self._steps, self.run.grammar, self.run.settings)

    def _report(self) -> None:
        if self._task.progress:
            self._task.progress(self.run.data, self.run.iterations)
