"""The learners, one to a module, and the one way to run any of them."""

import importlib
import pkgutil
from typing import TYPE_CHECKING

import numpy as np

from otk.errors import OtkError
from otk.learning.learners.protocol import Learner, Progress, Task
from otk.learning.result import Result
from otk.model.grammar import Grammar
from otk.model.language import Language
from otk.options import whole

if TYPE_CHECKING:
    from otk.learning.settings import Settings

DEFAULT = "gla"
_RECORDS = whole(0, 100_000)
_MODULES = sorted((m.name for m in pkgutil.iter_modules(__path__)), key=lambda m: m != DEFAULT)

LEARNERS: dict[str, Learner] = {
    learner.name: learner
    for module in _MODULES
    for learner in getattr(importlib.import_module(f"{__name__}.{module}"), "LEARNERS", ())
}
STATISTICS = {name: kind for each in LEARNERS.values() for name, kind in each.statistics.items()}


def run(
    grammar: Grammar,
    language: Language,
    settings: "Settings",
    *,
    history: int = 0,
    trace: int = 0,
    progress: Progress | None = None,
) -> Result:
    """As `otk.learn`, for data that are already matched to the grammar."""
    settings = settings.resolved(grammar, language)
    learner = settings.algorithm
    history, trace = _RECORDS.check("history", history), _RECORDS.check("trace", trace)
    if trace and not learner.traced:
        raise OtkError(f"the learner {learner.name} does not learn from errors, so has no trace.")
    # Most learning happens early, so the moments are spaced logarithmically.
    points = np.geomspace(settings.iterations or 1, 1, history).round() if history else ()
    moments = tuple(sorted({0, *map(int, points)})) if history and learner.gradual else ()
    return learner.learn(Task(grammar, language, settings, moments, trace, progress))
