"""Which constraints the data can do without."""

from collections.abc import Sequence

from otk.analysis.bits import bits, members
from otk.analysis.ercs.demotion import Ercs
from otk.analysis.limits import Clock
from otk.analysis.search.deciding import decide
from otk.analysis.search.problem import Problem
from otk.analysis.solve.analyses import Analysis
from otk.model.framework import Framework

_SUSPECTS = 20  # words tried first, since a few that fail together settle the matter


class Necessity:
    """Deletes constraints from a solved problem, and starts from the analysis that is known."""

    def __init__(self, analysis: Analysis, clock: Clock) -> None:
        self.analysis, self.clock = analysis, clock
        self.ercs = Ercs(analysis.comparisons.rows)
        self.own = len(analysis.comparisons.losers)

    def can_spare(self, deleted: Sequence[int]) -> bool:
        """Tell whether some grammar without these constraints generates the data."""
        self.clock.left()
        problem, framework = self.analysis.problem, self.analysis.framework
        if not (failing := self._failing(deleted)):
            return True
        if all(len(word.parses) == 1 for word in problem.words):
            return False
        winners = set(self.analysis.comparisons.winners[failing].tolist())
        suspects = [word for word in problem.words if not winners.isdisjoint(word.parses)]
        return all(
            decide(Problem(problem.grammar, words, deleted), framework, self.clock)
            for words in (suspects[:_SUSPECTS], problem.words)
        )

    def _failing(self, deleted: Sequence[int]) -> list[int]:
        """Return comparisons of the known analysis that then fail: none if it still stands."""
        own = (1 << self.own) - 1
        ercs = self.ercs.without(deleted, own)
        failing = ercs.demote(ercs.rows)[1]
        if failing and self.analysis.framework == Framework.HG:
            from otk.analysis.ercs.weights import weigh

            rows = self.analysis.comparisons.rows.copy()
            rows[: self.own, deleted] = 0
            failing = bits(weigh(rows, start=self.analysis.rankings).contradiction.tolist())
        return list(members(failing & own))
