"""The search that suits a problem. scipy is slow to load, so it waits until weights are due."""

from contextlib import suppress
from math import inf
from typing import Any

from otk.analysis.limits import Clock, LimitReached
from otk.analysis.options import Question, Space
from otk.analysis.search.backtracking import Backtracking
from otk.analysis.search.ot import RankingSearch
from otk.analysis.search.problem import Problem
from otk.model.grammar import Grammar
from otk.model.language import Language


def searcher(problem: Problem, clock: Clock) -> Backtracking[Any]:
    if problem.space == Space.RANKINGS:
        return RankingSearch(problem, clock)
    from otk.analysis.search.hg import WeightSearch

    return WeightSearch(problem, clock)


def decide(problem: Problem, clock: Clock) -> int | None:
    """Return one profile per word that a single grammar makes win, or None if there is none."""
    if problem.space != Space.RANKINGS:
        # Whatever a ranking does, weights can do, and rankings are quicker to search.
        with suppress(LimitReached):
            ranked = RankingSearch(problem, Clock(clock.left() / 4))
            if found := ranked.find(ranked.viable).found:
                return found
    search = searcher(problem, clock)
    return search.find(search.viable).found


def reach(grammar: Grammar, negative: bool | None = None) -> Space:
    """Return the grammars that a learner in this one's framework can end with.

    Weights may be `negative` by default where the framework lets them. In OT these are total
    rankings, not constraints that tie and pool their marks.
    """
    own, space = grammar.framework, Question().space(grammar)
    if negative is None:
        negative = own.floor == -inf and not own.is_exponential and not grammar.pruned
    return Space.SIGNED if negative and space == Space.POSITIVE else space


def exists(
    grammar: Grammar, language: Language, seconds: float, negative: bool | None = None
) -> bool | None:
    """Tell whether some grammar within a learner's `reach` succeeds; None if a limit is reached."""
    try:
        problem = Problem(grammar, language.words, reach(grammar, negative))
        return decide(problem, Clock(seconds)) is not None
    except LimitReached:
        return None
