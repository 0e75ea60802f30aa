"""What `solve` finds. Whatever goes beyond yes or no is worked out when first asked for."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from otk.analysis.ercs.arguments import Argument, Claim, beyond, shared, worded
from otk.analysis.ercs.biases import Bias
from otk.analysis.ercs.comparisons import Comparison
from otk.analysis.given import Given
from otk.analysis.limits import ANALYSES, Clock, LimitReached
from otk.analysis.options import Solving
from otk.analysis.search.deciding import searcher
from otk.analysis.search.ot import RankingSearch
from otk.analysis.search.problem import Problem
from otk.analysis.solve.analyses import Analysis, Parse, stratified
from otk.analysis.solve.conflicts import Conflict, conflict
from otk.analysis.solve.necessity import Necessity, Sufficient
from otk.analysis.solve.rankings import total_rankings
from otk.errors import OtkError
from otk.model.bits import members
from otk.model.framework import Framework
from otk.model.grammar import Grammar
from otk.model.language import Word


@dataclass(frozen=True, eq=False, repr=False)
class Findings:
    """All that a `Solution` knows, apart from how it is shown."""

    problem: Problem
    asked: Solving
    bias: Bias | None
    first: Analysis | None
    proposal: Given | None

    @property
    def solvable(self) -> bool:
        """Whether some grammar generates the data."""
        return self.first is not None

    @property
    def framework(self) -> Framework:
        return self.problem.space.framework

    @property
    def analysis(self) -> Analysis | None:
        """The analysis that is shown: under bcd or lfcd, the most restrictive of `analyses`."""
        return self.analyses[0] if self.bias and self.first else self.first

    @property
    def words(self) -> Sequence[Word]:
        return self.problem.words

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
        """In OT, the names of the constraints in each stratum, from the top down."""
        return stratified(self.values) if self.framework == Framework.OT else []

    @property
    def parses(self) -> tuple[Parse, ...]:
        """The parse that the shown analysis gives each word."""
        return self.analysis.parses if self.analysis else ()

    @property
    def arguments(self) -> tuple[Argument, ...]:
        """The rankings that those parses need."""
        return self.analysis.arguments if self.analysis else ()

    @property
    def conditions(self) -> tuple[Comparison, ...] | None:
        """The inequalities between weights that those parses need; None if too many to list."""
        return self.analysis.conditions if self.analysis else ()

    @cached_property
    def given(self) -> dict[str, Any] | None:
        """For `initial` or `ranking`: whether it `generates` the data, and else its `failures`."""
        if self.proposal is None:
            return None
        failures = self.proposal.failures(self.problem.words)
        return self.proposal.to_dict() | {"generates": not failures, "failures": failures}

    @cached_property
    def untested(self) -> tuple[int, ...]:
        """The positions of the tableaux for which the data give no winner."""
        grammar = self.problem.grammar
        tested = {t for word in self.problem.words for t in word.tableaux}
        if self.analysis:
            winning = self.problem.chosen(self.analysis.choice)
            tested = {grammar.tableau_of(c) for profile in winning for c in profile.parses}
        return tuple(t for t in range(len(grammar.tableaux)) if t not in tested)

    @cached_property
    def inputs(self) -> list[str]:
        return [tableau.input for tableau in self.problem.grammar.tableaux]

    @property
    def without_winner(self) -> tuple[str, ...]:
        """The inputs of those tableaux."""
        return tuple(self.inputs[t] for t in self.untested)

    @property
    def faithfulness(self) -> tuple[str, ...] | None:
        """Under bcd or lfcd, the constraints that were taken for faithfulness."""
        return tuple(self.names[c] for c in self.bias.faithful) if self.bias else None

    @property
    def r_measure(self) -> int | None:
        """Under bcd or lfcd, how often a markedness constraint dominates one of those."""
        return self.bias.r_measure(self.grammar.rankings) if self.bias and self.grammar else None

    @property
    def ties(self) -> dict[int, list[list[str]]]:
        """Under bcd, for a stratum's number from 1, the other sets that would have done as well."""
        ties = self.analysis.hierarchy.ties if self.bias and self.analysis else {}
        return {n + 1: [[self.names[c] for c in other] for other in ties[n]] for n in ties}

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

    def rankings(self) -> Iterator[tuple[str, ...]]:
        """Yield every total ranking that generates the data, with any parses, from the top down."""
        if self.framework != Framework.OT:
            raise OtkError('weights have no total rankings; solve with framework="ot".')
        orders = total_rankings(self.problem, self.asked.seconds) if self.solvable else ()
        return (tuple(self.names[c] for c in order) for order in orders)

    def extra(self, analysis: Analysis) -> tuple[Argument, ...]:
        """Return the rankings that an analysis needs beyond the required ones."""
        if self.framework != Framework.OT:
            return ()
        claims = beyond(analysis.entailments.claims, self._required, len(self.names))
        return worded(claims, self.names)

    @cached_property
    def sufficient(self) -> Sufficient | None:
        """The smallest `sets` of constraints that generate the data; None if not decided."""
        with suppress(LimitReached):
            return self._necessity.sufficient() if self._necessity else None
        return None

    @property
    def unneeded(self) -> tuple[str, ...] | None:
        """The constraints of which any one could be deleted; None if not decided."""
        return self._spare[0]

    @property
    def unneeded_together(self) -> bool | None:
        """Whether all of those could be deleted at once."""
        return self._spare[1]

    @cached_property
    def conflict(self) -> Conflict | None:
        """If there is no grammar, a few words that show why."""
        return None if self.solvable else conflict(self.problem, Clock(self.asked.seconds))

    @cached_property
    def _listing(self) -> tuple[tuple[Analysis, ...], bool]:
        if self.first is None or not self.problem.ambiguous:
            return (self.first,) if self.first else (), True
        found, complete = [self.first], False
        with suppress(LimitReached):
            search = searcher(self.problem, Clock(self.asked.seconds))
            for choice in search.solutions(self.first.choice):
                if len(found) == (self.asked.analyses or ANALYSES):
                    break
                found.append(replace(self.first, choice=choice))
            else:
                complete = True
        if bias := self.bias:
            found.sort(key=lambda analysis: -bias.r_measure(analysis.rankings))
        return tuple(found), complete

    @cached_property
    def _required(self) -> list[Claim]:
        if self.analysis is None or self.framework != Framework.OT:
            return []
        known = [analysis.entailments for analysis in self.analyses]
        if self.complete:
            return shared(known)
        # An analysis that is not listed might escape a claim, so look for one that does.
        clock, proven = Clock(self.asked.seconds), list[Claim]()
        with suppress(LimitReached):
            while doubtful := [claim for claim in shared(known) if claim not in proven]:
                for above, low in doubtful:
                    if all(analysis.below(above) >> low & 1 for analysis in known):
                        denial = [(low, high) for high in members(above)]
                        search = RankingSearch(self.problem, clock, denial)
                        if choice := search.find(search.viable).found:
                            known.append(replace(self.analysis, choice=choice).entailments)
                        else:
                            proven.append((above, low))
            return shared(known)
        return proven

    @cached_property
    def _necessity(self) -> Necessity | None:
        # Without a constraint, a candidate that was pruned might tie with the winner.
        if self.analysis is None or self.problem.grammar.pruned:
            return None
        return Necessity(self.analysis, self.asked.seconds)

    @cached_property
    def _spare(self) -> tuple[tuple[str, ...] | None, bool | None]:
        names = None if self.solvable else tuple[str, ...]()
        if necessity := self._necessity:
            with suppress(LimitReached):
                spare = necessity.unneeded()
                names = tuple(self.names[c] for c in members(spare))
                return names, necessity.suffice(necessity.every ^ spare, Clock(self.asked.seconds))
        return names, None
