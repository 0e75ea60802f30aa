"""Where exact work stops. The questions are NP-hard, so some inputs would run for ever."""

import time

from otk.errors import OtkError

SECONDS = 60.0
LANGUAGES = 100_000
ANALYSES = 20
CELLS = 2_000_000_000  # parses × rivals × constraints, at two bits each
CONDITIONS = 200  # weighting conditions; nobody reads more
RANKINGS = 10_000  # total rankings in a table
SUFFICIENT_SETS = 10
BCD_STEPS = 10_000_000  # in its search among sets of faithfulness constraints

# Nobody asks for these by name, so they get only a share of the seconds.
VOLUMES_SHARE = 1 / 10
SETS_SHARE = 1 / 60


class LimitReached(OtkError):
    """The search was stopped before it had an answer."""


class Clock:
    """A time limit that starts now."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self.end = seconds, time.monotonic() + seconds

    def left(self) -> float:
        """Return the seconds that remain, or raise `LimitReached`."""
        left = self.end - time.monotonic()
        if left <= 0:
            raise LimitReached(
                f"stopped at the limit of {self.seconds:g} seconds, before the answer was "
                "complete; raise it with --seconds, or use fewer inputs or constraints."
            )
        return left
