"""An analysis: a parse for every word, and the grammars under which all of them win."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from otk.analysis.ercs.arguments import Argument, Entailments, worded
from otk.analysis.ercs.biases import Bias, Hierarchy
from otk.analysis.ercs.comparisons import Comparison, Comparisons, hierarchy
from otk.analysis.limits import CONDITIONS
from otk.analysis.options import Solving, Space
from otk.analysis.search.problem import Problem
from otk.model.bits import members
from otk.model.ercs import Ercs
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar
from otk.model.values import A_PRIORI_GAP, STRATUM_GAP, fixed_gaps

TOP = 100.0  # the value of the first stratum


def stratified(values: Mapping[str, float]) -> list[list[str]]:
    """Group constraints that are listed from the highest value down."""
    return [list(names) for _, names in groupby(values, key=values.__getitem__)]


def described(values: Mapping[str, float], framework: Framework) -> str:
    if framework == Framework.OT:
        return hierarchy(stratified(values))
    return ", ".join(f"{name} {weight:.0f}" for name, weight in values.items())


class Parse(NamedTuple):
    """A word, and the candidate that wins for it."""

    input: str
    output: str
    parse: str


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """A parse for every word, with a `grammar` under which all of them win.

    `choice` is the set of the problem's profiles that win.
    """

    problem: Problem
    choice: int
    asked: Solving
    bias: Bias | None = None

    @property
    def framework(self) -> Framework:
        return self.problem.space.framework

    @cached_property
    def comparisons(self) -> Comparisons:
        return self.problem.comparisons(list(members(self.choice)))

    @cached_property
    def entailments(self) -> Entailments:
        return Entailments(self.comparisons.rows, self.asked.seconds)

    @cached_property
    def hierarchy(self) -> Hierarchy:
        rows, pairs = self.comparisons.rows, len(self.comparisons.losers)
        return self.bias.hierarchy(rows, pairs) if self.bias else Hierarchy(Ercs(rows).strata(), {})

    @cached_property
    def rankings(self) -> Floats:
        """Each constraint's value, in the grammar's order, with fixed rankings kept apart."""
        grammar = self.problem.grammar
        apart = fixed_gaps(grammar, True, self.asked.gap, A_PRIORI_GAP)
        if self.framework == Framework.HG:
            from otk.analysis.ercs.weights import small_weights

            values = small_weights(self.comparisons.rows, self.problem.space == Space.SIGNED)
            return values * max([1, *(ceil(gap / (values[a] - values[b])) for a, b, gap in apart)])
        values, value = np.zeros(len(grammar.names)), TOP
        for stratum in self.hierarchy.strata:
            value = min([value, *(values[a] - gap for a, b, gap in apart if b in stratum)])
            values[stratum], value = value, value - STRATUM_GAP
        return values

    @cached_property
    def grammar(self) -> Grammar:
        return self.problem.grammar.with_values(self.rankings, self.framework)

    @cached_property
    def parses(self) -> tuple[Parse, ...]:
        """The winning parse of each word; of several with the same marks, the first."""
        grammar = self.problem.grammar
        firsts = (profile.parses[0] for profile in self.problem.chosen(self.choice))
        return tuple(
            Parse(grammar.tableaux[grammar.tableau_of(c)].input, word.output, grammar.candidates[c])
            for word, c in zip(self.problem.words, firsts, strict=True)
        )

    @cached_property
    def arguments(self) -> tuple[Argument, ...]:
        """In OT, the rankings that are necessary and sufficient for these parses."""
        if self.framework != Framework.OT:
            return ()
        known, names = self.entailments, self.problem.grammar.names
        return worded(known.claims, names, lambda claim: self.comparisons[known.evidence(claim)])

    @cached_property
    def conditions(self) -> tuple[Comparison, ...] | None:
        """In HG, the necessary and sufficient inequalities; None if they are too many to list."""
        if self.framework != Framework.HG:
            return ()
        from otk.analysis.ercs.weights import essential

        rows = essential(self.comparisons.rows, CONDITIONS, self.problem.space == Space.SIGNED)
        return None if rows is None else tuple(self.comparisons[row] for row in rows.tolist())

    def to_dict(self) -> dict[str, Any]:
        values = self.grammar.values
        return {
            "values": values,
            "strata": stratified(values) if self.framework == Framework.OT else None,
            "parses": [parse._asdict() for parse in self.parses],
        }

    def __repr__(self) -> str:
        return f"<Analysis: {described(self.grammar.values, self.framework)}>"
