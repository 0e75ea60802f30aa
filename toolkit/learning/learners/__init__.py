"""The learners, one to a module, and the one way to run any of them."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from otk.errors import OtkError
from otk.learning import curves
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


def default_for(grammar: Grammar) -> str:
    """Name a learner that can go on from all that this grammar holds."""
    more = grammar.lexicon or grammar.pairs is not None
    return next((name for name, each in LEARNERS.items() if more and each.lexical), DEFAULT)


def run(
    grammar: Grammar,
    language: Language,
    settings: "Settings",
    *,
    history: int = 0,
    trace: int = 0,
    progress: Progress | None = None,
    test: curves.Test | None = None,
    criterion: float | None = None,
    draws: int = curves.DRAWS,
    decide: Callable[..., bool | None] | None = None,
) -> Result:
    """As `otk.learn`, for data that are already matched to the grammar."""
    settings = settings.resolved(grammar, language)
    learner, length = settings.algorithm, settings.iterations or 1
    history, trace = _RECORDS.check("history", history), _RECORDS.check("trace", trace)
    if trace and not learner.traced:
        raise OtkError(f"the learner {learner.name} does not learn from errors, so has no trace.")
    shown = curves.moments(length, history) if history and learner.gradual else ()
    checked = curves.checkpoints(length) if criterion and learner.gradual else ()
    moments = tuple(sorted({*shown, *checked}))
    result = learner.learn(Task(grammar, language, settings, moments, trace, progress))
    past = result.history
    result = replace(
        result,
        history=None,
        checkpoints=(past.at(checked) if shown else past) if past and checked else None,
        traced=bool(trace),
        test=test,
        criterion=criterion,
        draws=draws,
        decide=decide,
    )
    if past and shown:
        return replace(result, history=replace(past.at(shown), result=result))
    return result
