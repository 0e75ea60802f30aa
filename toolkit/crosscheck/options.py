"""The options of a validation."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from otk.errors import OtkError
from otk.learning.updates import Update
from otk.model.framework import Framework
from otk.options import Kind, Options, number, option, whole

PRAAT_UPDATES = tuple(update for update in Update.built_in.values() if update.facts.praat)
# The learner's settings that Praat has too.
SETTINGS = ("noise", "stages", "decrement", "plasticity_noise", "chews", "seed")


def _some_of(known: tuple[Any, ...], named: Callable[[Any], Any]) -> Kind:
    def check(_: str, names: Any) -> tuple[Any, ...]:
        if names == "all":
            return known
        if isinstance(names, str):
            names = re.split(r",(?! high)", names)  # Praat's own names for four rules hold a comma
        chosen = dict.fromkeys(map(named, names if isinstance(names, Iterable) else [names]))
        for choice in chosen:
            if choice not in known:
                raise OtkError(f"Praat does not have {choice}; choose from {', '.join(known)}.")
        return tuple(chosen)

    return Kind(check, str, "NAMES")


@dataclass(frozen=True)
class Checking(Options):
    framework: tuple[Framework, ...] | None = option(
        None,
        "Frameworks, separated by commas, or all. By default all for winners and steps, and ot, "
        "hg and the file's own for whole runs.",
        _some_of(tuple(Framework), Framework.named),
    )
    update: tuple[Update, ...] | None = option(
        None,
        "Update rules, separated by commas, or all. By default all for steps, and symmetric-all "
        "for whole runs.",
        _some_of(PRAAT_UPDATES, Update.named),
    )
    plasticity: float = option(0.02, "The size of a step in whole runs.", number(1e-12, 1e6))
    iterations: int | None = option(
        None, "Data in each whole run. By default, what Praat manages in time.", whole(1, 10**12)
    )
    runs: int = option(60, "Runs of each learner in each program.", whole(20, 100_000))
    timeout: float = option(60.0, "Seconds to wait for an answer from Praat.", number(1e-3, 1e6))
