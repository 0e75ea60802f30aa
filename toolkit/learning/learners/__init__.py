"""The learners, one to a module."""

import importlib
import pkgutil
from typing import Any

from otk.learning.learners.protocol import Learner
from otk.model.grammar import Grammar

DEFAULT = "gla"
_MODULES = sorted((m.name for m in pkgutil.iter_modules(__path__)), key=lambda m: m != DEFAULT)

LEARNERS: dict[str, Learner[Any]] = {
    learner.name: learner
    for module in _MODULES
    for learner in getattr(importlib.import_module(f"{__name__}.{module}"), "LEARNERS", ())
}
STATISTICS = {name: kind for each in LEARNERS.values() for name, kind in each.statistics.items()}


def default_for(grammar: Grammar) -> str:
    """Name a learner that can go on from all that this grammar holds."""
    more = grammar.lexicon or grammar.pairs is not None or not grammar.marked
    return next((name for name, each in LEARNERS.items() if more and each.lexical), DEFAULT)
