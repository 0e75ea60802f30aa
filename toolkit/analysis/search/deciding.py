"""The search that suits a framework. scipy is slow to load, so it waits until weights are due."""

from contextlib import suppress
from math import inf
from typing import Any

import numpy as np

from otk.analysis.bits import members
from otk.analysis.ercs.demotion import Ercs
from otk.analysis.limits import Clock, LimitReached
from otk.analysis.search.backtracking import Search
from otk.analysis.search.ot import RankingSearch
from otk.analysis.search.problem import Problem, ot_or_hg
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar
from otk.model.language import Language


def searcher(
    problem: Problem, framework: Framework, clock: Clock, signed: bool = False
) -> Search[Any]:
    if framework == Framework.OT:
        return RankingSearch(problem, clock)
    from otk.analysis.search.hg import WeightSearch

    return WeightSearch(problem, clock, signed)


def decide(
    problem: Problem, framework: Framework, clock: Clock, signed: bool = False
) -> int | None:
    """Return one profile per word that a single grammar makes win, or None if there is none."""
    if framework != Framework.OT:
        # Whatever a ranking does, weights can do, and rankings are quicker to search.
        with suppress(LimitReached):
            if found := decide(problem, Framework.OT, Clock(clock.left() / 4)):
                return found
    search = searcher(problem, framework, clock, signed)
    return search.find(search.viable).found


def exists(grammar: Grammar, language: Language, seconds: float) -> bool | None:
    """Tell whether a learner in the grammar's framework could succeed; None if a limit is reached.

    Unlike `solve`, this allows negative weights where the framework does. In OT it considers
    total rankings, not constraints that tie and pool their marks.
    """
    own, clock = grammar.framework, Clock(seconds)
    signed = own.floor == -inf and not own.is_exponential
    try:
        problem = Problem(grammar, language.words)
        return decide(problem, ot_or_hg(grammar, None), clock, signed) is not None
    except LimitReached:
        return None


def contradiction(rows: Floats, framework: Framework) -> list[int]:
    """Return some comparisons that no grammar satisfies together: none, if one satisfies all."""
    ercs = Ercs(rows)
    if alone := ercs.unwinnable():
        return [next(members(alone))]
    if not (found := ercs.contradiction()) or framework == Framework.OT:
        return found
    from otk.analysis.ercs.weights import weigh

    return list(map(int, weigh(rows).contradiction))


def least_contradiction(rows: Floats, fixed: Floats, framework: Framework) -> list[int]:
    """Return a contradiction from which no row can be spared.

    The `fixed` rows are numbered after the others, and take part only if they must.
    """
    found = contradiction(rows, framework)
    if not found and len(fixed):
        found = contradiction(rows := np.vstack([rows, fixed]), framework)
    for row in found[::-1]:
        rest = [other for other in found if other != row]
        if rest and contradiction(rows[rest], framework):
            found = rest
    return found
