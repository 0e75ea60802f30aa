"""The learner `restart`: take big steps, and start afresh whenever the errors do not die down.

It hears one datum at a time, stores none, and judges itself by its own error rate alone.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from otk.learning.learners.gla import Gla
from otk.learning.updates import Update

if TYPE_CHECKING:
    from otk.learning.run import Run

STEP = 2  # the plasticity while searching, in units of the noise
ERRORS = 2  # per constraint, in the shortest window
SLOWDOWN = 2  # a window must last this many times as long as all the attempt's earlier ones


class Restart(Gla):
    name = "restart"

    def hear(self, run: "Run") -> None:
        search(run, run.iterations // 2)
        super().hear(run)


LEARNERS = (Restart(),)


def search(run: "Run", data: int) -> None:
    """Use up `data` data on attempts, and leave the run with the values that erred least often."""
    # Jou's rule lowers more than it raises, which a ranking does not mind but weights do.
    run.use(Update.named("jou" if run.rules["ranked"] else "symmetric-all"))
    run.rules["plasticity"] = STEP * (run.settings.noise or 1)
    initial = best = run.values.copy()
    longest = 0.0  # data per error
    for length in _luby():
        errors, began = length * ERRORS * len(initial), run.data
        while True:
            start = run.data
            run.advance(data, run.errors + errors)
            if (run.data - start) / errors > longest:
                best, longest = run.values.copy(), (run.data - start) / errors
            if run.reached(data):
                run.reset(best)
                run.use(run.settings.update)
                return
            if run.data - start < SLOWDOWN * (start - began):
                break
        run.reset(initial)


def _luby() -> Iterator[int]:
    """Yield 1, 1, 2, 1, 1, 2, 4, ..., so that a problem that needs long attempts gets some."""
    count = length = 1
    while True:
        yield length
        count, length = (count + 1, 1) if count & -count == length else (count, 2 * length)
