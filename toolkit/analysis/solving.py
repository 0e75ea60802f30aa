"""Deciding exactly whether some grammar generates the data."""

from math import inf

from otk.analysis.analyses import Analysis
from otk.analysis.deciding import decide
from otk.analysis.limits import ANALYSES, SECONDS, Clock, LimitReached
from otk.analysis.problem import Problem, theory
from otk.analysis.solution import Solution
from otk.errors import OtkError
from otk.model.data import Data
from otk.model.grammar import Grammar
from otk.model.language import Language, match


def solve(
    grammar: Grammar,
    data: Data | Grammar | None = None,
    *,
    framework: str | None = None,
    analyses: int = ANALYSES,
    seconds: float = SECONDS,
) -> Solution:
    """Find a total ranking ("ot") or positive weights ("hg") that generate the data, if any do.

    Every optimal candidate of every word must be one of its parses, and the fixed rankings must
    hold. The solution lists up to `analyses` ways to parse the words. If the question is still
    open after `seconds`, this raises `OtkError`.
    """
    chosen = theory(grammar, framework)
    if analyses < 1:
        raise OtkError(f"the number of analyses is {analyses}; it must be at least 1.")
    problem = Problem(grammar, match(grammar, data).words)
    choice = decide(problem, chosen, Clock(seconds))
    analysis = None if choice is None else Analysis(problem, choice, chosen)
    return Solution(problem, chosen, analysis, analyses, seconds)


def exists(grammar: Grammar, language: Language, seconds: float) -> bool | None:
    """Tell whether a learner in the grammar's framework could succeed; None if a limit is reached.

    Unlike `solve`, this allows negative weights where the framework does. In OT it considers
    total rankings, not constraints that tie and pool their marks.
    """
    own, clock = grammar.framework, Clock(seconds)
    signed = own.floor == -inf and not own.is_exponential
    try:
        problem = Problem(grammar, language.words)
        return decide(problem, theory(grammar, None), clock, signed) is not None
    except LimitReached:
        return None
