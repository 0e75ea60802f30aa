"""The values that a user proposes with --initial or --ranking, judged without noise."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, product
from typing import Any, Self

from otk.analysis.options import Space
from otk.model.framework import Framework
from otk.model.grammar import Grammar
from otk.model.language import Word
from otk.model.optima import possible_optima, strata, weights, winners, wrong_outputs


def outputs(grammar: Grammar, t: int) -> list[int]:
    """Return the candidates that can win a tableau; in OT, under some order of equal values."""
    if grammar.framework != Framework.OT:
        return winners(grammar, t)
    best = possible_optima(grammar.tableaux[t].marks, grammar.rankings)
    return [int(grammar.starts[t] + row) for row in best]


@dataclass(frozen=True, eq=False)
class Given:
    """A `grammar` with the values that were given, as a ranking or as weights."""

    grammar: Grammar
    space: Space

    @classmethod
    def of(cls, grammar: Grammar, valued: Grammar, space: Space) -> Self:
        """Give the tableaux of `grammar` the values of `valued`."""
        values = valued.rankings
        if space != Space.RANKINGS:
            if valued.framework != Framework.OT:
                values = weights(values, valued.framework)
            if values.min() <= 0:
                grammar.require_every_candidate("a weight of 0 or less")
        return cls(replace(grammar, data=None).with_values(values, space.framework), space)

    @property
    def noun(self) -> str:
        return "ranking" if self.space == Space.RANKINGS else "weighting"

    @property
    def broken(self) -> list[list[str]]:
        """The fixed rankings, as (higher, lower), that the values do not obey."""
        names, values = self.grammar.names, self.grammar.rankings
        pairs = self.grammar.fixed_rankings
        return [[names[high], names[low]] for high, low in pairs if values[high] <= values[low]]

    def dominations(self, levels: Iterable[range]) -> list[tuple[int, int]]:
        """Return the (higher, lower) pairs that the ranking sets within each level of constraints.

        Between equal values, the fixed rankings decide.
        """
        values, pairs = self.grammar.rankings, list[tuple[int, int]]()
        for level in levels:
            tiers = [[level[c] for c in tier] for tier in strata(values[level])]
            pairs += [pair for upper, lower in pairwise(tiers) for pair in product(upper, lower)]
        return pairs + [(a, b) for a, b in self.grammar.fixed_rankings if values[a] == values[b]]

    def failures(self, words: Iterable[Word]) -> list[dict[str, Any]]:
        """Return the words that are not generated, each with the `rivals` that can win instead."""
        forms = self.grammar.candidates
        return [
            {"input": word.input, "output": word.output, "rivals": [forms[c] for c in wrong]}
            for word in words
            if (wrong := wrong_outputs(self.grammar, word))
        ]

    def caveats(self) -> Iterator[str]:
        """Say what puts it outside the grammars that the answer ranges over."""
        if self.broken:
            high, low = self.broken[0]
            yield f"Your values do not obey the fixed ranking {high} >> {low}."
        if self.space == Space.POSITIVE and self.grammar.rankings.min() <= 0:
            yield "Not all your weights are positive."

    def to_dict(self) -> dict[str, Any]:
        return {"values": self.grammar.values, "broken_rankings": self.broken}
