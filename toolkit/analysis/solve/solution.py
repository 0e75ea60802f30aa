"""The answer of `solve`. Whatever goes beyond yes or no is worked out when first asked for."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from otk.analysis.bits import members
from otk.analysis.ercs.arguments import Argument, Claim, beyond, shared, worded
from otk.analysis.ercs.comparisons import Comparison
from otk.analysis.limits import Clock, LimitReached
from otk.analysis.search.deciding import searcher
from otk.analysis.search.ot import RankingSearch
from otk.analysis.search.problem import Problem
from otk.analysis.solve.analyses import Analysis, Parse, described, stratified
from otk.analysis.solve.conflicts import Conflict, conflict
from otk.analysis.solve.necessity import Necessity
from otk.model.framework import Framework
from otk.model.grammar import Grammar
from otk.results import Displayable

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, eq=False, repr=False)
class Solution(Displayable):
    """The first `analysis` found, if any. At most `limit` are listed.

    Each further question may take `seconds`, and then answers as far as it has got.
    """

    problem: Problem
    framework: Framework
    analysis: Analysis | None
    limit: int
    seconds: float

    @property
    def solvable(self) -> bool:
        return self.analysis is not None

    @property
    def names(self) -> tuple[str, ...]:
        return self.problem.grammar.names

    @property
    def grammar(self) -> Grammar | None:
        """A grammar that generates the data."""
        return self.analysis.grammar if self.analysis else None

    @property
    def values(self) -> dict[str, float]:
        """Each constraint's value in that grammar, from the highest down."""
        return self.grammar.values if self.grammar else {}

    @property
    def strata(self) -> list[list[str]]:
        return stratified(self.values) if self.framework == Framework.OT else []

    @property
    def parses(self) -> tuple[Parse, ...]:
        return self.analysis.parses if self.analysis else ()

    @property
    def arguments(self) -> tuple[Argument, ...]:
        """The rankings that those parses need."""
        return self.analysis.arguments if self.analysis else ()

    @property
    def conditions(self) -> tuple[Comparison, ...] | None:
        """The inequalities between weights that those parses need; None if too many to list."""
        return self.analysis.conditions if self.analysis else ()

    @property
    def analyses(self) -> tuple[Analysis, ...]:
        """The distinct ways to parse the words that some grammar generates."""
        return self._listing[0]

    @property
    def complete(self) -> bool:
        """Whether `analyses` is known to hold them all."""
        return self._listing[1]

    @cached_property
    def required(self) -> tuple[Argument, ...]:
        """Rankings that hold in every OT grammar for the data, under any analysis, listed or not.

        Every such plain ranking follows from these. With one analysis they are also sufficient.
        """
        return worded(self._required, self.names)

    def extra(self, analysis: Analysis) -> tuple[Argument, ...]:
        """Return the rankings that an analysis needs beyond the required ones."""
        if self.framework != Framework.OT:
            return ()
        claims = beyond(analysis.entailments.claims, self._required, len(self.names))
        return worded(claims, self.names)

    @property
    def unneeded(self) -> tuple[str, ...] | None:
        """The constraints of which any one could be deleted; None if not decided in time."""
        return self._spare[0]

    @property
    def unneeded_together(self) -> bool | None:
        """Whether all of those could be deleted at once."""
        return self._spare[1]

    @cached_property
    def conflict(self) -> Conflict | None:
        if self.solvable:
            return None
        return conflict(self.problem, self.framework, Clock(self.seconds))

    @cached_property
    def _listing(self) -> tuple[tuple[Analysis, ...], bool]:
        if self.analysis is None:
            return (), True
        found = [self.analysis]
        with suppress(LimitReached):
            search = searcher(self.problem, self.framework, Clock(self.seconds))
            for choice in search.solutions(self.analysis.choice):
                if len(found) == self.limit:
                    break
                found.append(Analysis(self.problem, choice, self.framework))
            else:
                return tuple(found), True
        return tuple(found), False

    @cached_property
    def _required(self) -> list[Claim]:
        if self.analysis is None or self.framework != Framework.OT:
            return []
        known = [analysis.entailments for analysis in self.analyses]
        if self.complete:
            return shared(known)
        # An analysis that is not listed might escape a claim, so look for one that does.
        clock, proven = Clock(self.seconds), list[Claim]()
        with suppress(LimitReached):
            while doubtful := [claim for claim in shared(known) if claim not in proven]:
                for above, low in doubtful:
                    if all(analysis.below(above) >> low & 1 for analysis in known):
                        denial = [(low, high) for high in members(above)]
                        search = RankingSearch(self.problem, clock, denial)
                        if choice := search.find(search.viable).found:
                            known.append(Analysis(self.problem, choice, Framework.OT).entailments)
                        else:
                            proven.append((above, low))
            return shared(known)
        return proven

    @cached_property
    def _spare(self) -> tuple[tuple[str, ...] | None, bool | None]:
        if self.analysis is None:
            return (), None
        names = None
        with suppress(LimitReached):
            necessity = Necessity(self.analysis, Clock(self.seconds))
            spare = [c for c in range(len(self.names)) if necessity.can_spare([c])]
            names = tuple(self.names[c] for c in spare)
            return names, necessity.can_spare(spare)
        return names, None

    def to_dict(self, analyses: bool = False) -> dict[str, Any]:
        """Return the answer and its explanation; with `analyses`, the other analyses too."""
        answer: dict[str, Any] = {"solvable": self.solvable, "framework": self.framework}
        if self.analysis is None:
            return answer | {"conflict": self.conflict and self.conflict.to_dict()}
        conditions = self.conditions
        answer |= {
            **self.analysis.to_dict(),
            "arguments": [argument.to_dict() for argument in self.arguments],
            "conditions": None if conditions is None else [c.to_dict() for c in conditions],
            "unneeded": self.unneeded,
            "unneeded_together": self.unneeded_together,
        }
        if not analyses:
            return answer
        return answer | {
            "required": [argument.to_dict() for argument in self.required],
            "analyses": [
                analysis.to_dict() | {"extra": [a.to_dict() for a in self.extra(analysis)]}
                for analysis in self.analyses
            ],
            "complete": self.complete,
        }

    def to_frame(self) -> "pandas.DataFrame":
        """Return one row per constraint or, if there is no grammar, per conflicting word."""
        import pandas

        if self.conflict:
            rows = [(word.input, word.output, self.conflict.reason) for word in self.conflict.words]
            return pandas.DataFrame(rows, columns=["input", "output", "reason"])
        frame = pandas.DataFrame(list(self.values.items()), columns=["constraint", "value"])
        if self.framework == Framework.OT:
            frame["stratum"] = [n for n, names in enumerate(self.strata, 1) for _ in names]
        return frame

    def __repr__(self) -> str:
        found = described(self.values, self.framework) if self.solvable else "no grammar exists"
        return f"<Solution ({self.framework}): {found}>"
