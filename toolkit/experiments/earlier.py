"""The defaults of earlier releases, by the format of their records.

An experiment carries on under those that it began with, so that no learner is one thing in some
rows and another in the rest.
"""

import math
from dataclasses import replace
from functools import lru_cache
from statistics import fmean
from typing import Any

from otk.learning.settings import Settings
from otk.model.framework import Framework
from otk.model.grammar import Grammar
from otk.model.language import Language, varies_across_inputs

FORMAT = 3


def resolved(learner: Settings, grammar: Grammar, language: Language, began: int) -> Settings:
    """Fill in a learner's defaults, as they were for an experiment that `began` in this format."""
    today = learner.resolved(grammar, language)
    if began == FORMAT:
        return today
    then: dict[str, Any] = {"plasticity": 0.1, "stages": 1, "cooling": 0.0}
    if began == 1:
        then["starts"] = 1
    elif not (learner.plasticity or learner.stages or "plasticity" in learner.unused) and (
        language.varies or varies_across_inputs(grammar, language)
    ):
        then |= _schedule(grammar, today.framework)
    given = replace(learner, **{k: v for k, v in then.items() if vars(learner)[k] is None})
    return given.resolved(start(grammar, today, began), language)


def start(grammar: Grammar, settings: Settings, began: int) -> Grammar:
    """Return the grammar to learn from. Even OT's untouched 100s used to stand as weights."""
    stands = began < FORMAT and "plasticity" not in settings.unused
    return _reframed(grammar, settings.framework) if stands else grammar


@lru_cache(maxsize=8)
def _reframed(grammar: Grammar, framework: Any) -> Grammar:
    return replace(grammar, framework=framework)


def _schedule(grammar: Grammar, framework: str | None) -> dict[str, Any]:
    """Return the defaults of format 2 for data that vary."""
    blank = (grammar.rankings == 100).all()
    if framework == Framework.EXPONENTIAL_MAXENT:
        return {"plasticity": 0.01, "stages": 3, "initial": 0.0 if blank else None}
    if framework in (Framework.OT, Framework.EXPONENTIAL_HG):
        return {"plasticity": 1.0, "stages": 4}
    squared = 2 * fmean(tableau.marks.var(axis=0).sum() for tableau in grammar.tableaux)
    finer = math.ceil(math.log10(max(squared / 20, 1)))
    return {"plasticity": 1.0, "stages": min(4 + finer, 12), "initial": 10.0 if blank else None}
