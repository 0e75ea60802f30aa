"""An analysis: a parse for every word, and the grammars under which all of them win."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from otk.analysis.ercs.arguments import Argument, Entailments, worded
from otk.analysis.ercs.comparisons import Comparison, Comparisons, hierarchy
from otk.analysis.ercs.demotion import Ercs
from otk.analysis.limits import CONDITIONS
from otk.analysis.search.problem import Problem
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar, Ints


def ranking_values(strata: Ints) -> Floats:
    """Space strata, numbered from 0, so far apart that the usual noise of 2 hardly mixes them."""
    return 100.0 - 10.0 * strata


def stratified(values: Mapping[str, float]) -> list[list[str]]:
    """Group constraints that are listed from the highest value down."""
    return [list(names) for _, names in groupby(values, key=values.__getitem__)]


def described(values: Mapping[str, float], framework: Framework) -> str:
    if framework == Framework.OT:
        return hierarchy(stratified(values))
    return ", ".join(f"{name} {weight:.0f}" for name, weight in values.items())


class Parse(NamedTuple):
    input: str
    output: str
    parse: str


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """`choice` is the set of the problem's profiles that win."""

    problem: Problem
    choice: int
    framework: Framework

    @cached_property
    def comparisons(self) -> Comparisons:
        return Comparisons(self.problem, self.problem.chosen(self.choice))

    @cached_property
    def entailments(self) -> Entailments:
        return Entailments(self.comparisons.rows)

    @cached_property
    def rankings(self) -> Floats:
        """Each constraint's value, in the grammar's order: as high as can be in OT, small in HG."""
        rows = self.comparisons.rows
        if self.framework == Framework.HG:
            from otk.analysis.ercs.weights import small_weights

            return small_weights(rows)
        strata = np.zeros(rows.shape[1], np.int64)
        for level, stratum in enumerate(Ercs(rows).strata()):
            strata[stratum] = level
        return ranking_values(strata)

    @cached_property
    def grammar(self) -> Grammar:
        return self.problem.grammar.with_values(self.rankings, self.framework)

    @cached_property
    def parses(self) -> tuple[Parse, ...]:
        """The winning parse of each word; of several with the same marks, the first."""
        grammar = self.problem.grammar
        return tuple(
            Parse(
                grammar.tableaux[grammar.tableau_of(profile.parses[0])].input,
                self.problem.words[profile.word].output,
                grammar.candidates[profile.parses[0]],
            )
            for profile in self.problem.chosen(self.choice)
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

        rows = essential(self.comparisons.rows, CONDITIONS)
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
