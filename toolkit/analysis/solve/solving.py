"""Deciding exactly whether some grammar generates the data."""

from otk.analysis.limits import ANALYSES, SECONDS, Clock
from otk.analysis.search.deciding import decide
from otk.analysis.search.problem import Problem, ot_or_hg
from otk.analysis.solve.analyses import Analysis
from otk.analysis.solve.solution import Solution
from otk.errors import OtkError
from otk.model.data import Data
from otk.model.grammar import Grammar
from otk.model.language import match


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
    chosen = ot_or_hg(grammar, framework)
    if analyses < 1:
        raise OtkError(f"the number of analyses is {analyses}; it must be at least 1.")
    problem = Problem(grammar, match(grammar, data).words)
    choice = decide(problem, chosen, Clock(seconds))
    analysis = None if choice is None else Analysis(problem, choice, chosen)
    return Solution(problem, chosen, analysis, analyses, seconds)
