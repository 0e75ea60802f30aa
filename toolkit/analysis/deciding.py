"""The search that suits a framework. scipy is slow to load, so it waits until weights are due."""

from contextlib import suppress
from typing import Any

import numpy as np

from otk.analysis.bits import members
from otk.analysis.ercs import Ercs
from otk.analysis.limits import Clock, LimitReached
from otk.analysis.ot import RankingSearch
from otk.analysis.problem import Problem
from otk.analysis.search import Search
from otk.model.framework import Framework
from otk.model.grammar import Floats


def searcher(
    problem: Problem, framework: Framework, clock: Clock, signed: bool = False
) -> Search[Any]:
    if framework == Framework.OT:
        return RankingSearch(problem, clock)
    from otk.analysis.hg import WeightSearch

    return WeightSearch(problem, clock, signed)


def decide(
    problem: Problem, framework: Framework, clock: Clock, signed: bool = False
) -> int | None:
    """Return one option per word that a single grammar makes win, or None if there is none."""
    if framework != Framework.OT:
        # Whatever a ranking does, weights can do, and rankings are quicker to search.
        with suppress(LimitReached):
            if found := decide(problem, Framework.OT, Clock(clock.left() / 4)):
                return found
    search = searcher(problem, framework, clock, signed)
    return search.find(search.viable).found


def contradiction(rows: Floats, framework: Framework) -> list[int]:
    """Return some comparisons that no grammar satisfies together: none, if one satisfies all."""
    ercs = Ercs(rows)
    if alone := ercs.unwinnable():
        return [next(members(alone))]
    if not (found := ercs.contradiction()) or framework == Framework.OT:
        return found
    from otk.analysis.weights import weigh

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
