"""The typology of a serial theory. A language is all the leaves that have the same outputs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np

from otk.analysis.given import Given
from otk.analysis.limits import VOLUMES_SHARE, Clock
from otk.analysis.options import Listing, Space
from otk.analysis.solve.analyses import TOP, described
from otk.analysis.typology.languages import Typology
from otk.analysis.typology.listing import check_size
from otk.model.ercs import Ercs
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar, Tableau
from otk.model.values import STRATUM_GAP
from otk.serial.regions import RankingRegions
from otk.serial.search import Goal, Leaf, Search, comparisons
from otk.serial.steps import SerialGrammar

Outputs = tuple[tuple[str, ...], ...]  # for each input, its final forms


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SerialTypology(Typology):
    """Its `outcomes` have a tableau for each input, in which each set of final forms is a tie."""

    finals: Grammar
    open: Sequence[bool] = field(default=())

    TIED: ClassVar[str] = "Forms joined by ~ are the ends of derivations that part at a tie."

    @property
    def outcomes(self) -> Grammar:
        return self.finals

    def described(self, values: dict[str, float]) -> str:
        levels = self.grammar.by_level(values)
        return "; ".join(described(level, self.framework) for level in levels)

    def left_open(self, valued: Grammar) -> list[bool]:
        return list(self.open)


def typology(grammar: SerialGrammar, asked: Listing, valued: Grammar | None = None) -> Typology:
    space, clock = asked.space(grammar), Clock(asked.seconds)
    search = Search.of(grammar, space)
    found = _languages(search, clock, asked.limit)
    order = sorted(found)
    finals, numbers = _numbered(list(grammar.derivations.starts), order)

    def row(outputs: Outputs) -> tuple[int, ...]:
        return tuple(number.get(forms, -1) for number, forms in zip(numbers, outputs, strict=True))

    def find_values() -> Floats:
        return np.array([_values(grammar, found[outputs][0], space) for outputs in order])

    def find_volumes() -> dict[tuple[int, ...], int]:
        clock, ranking, languages = Clock(asked.seconds * VOLUMES_SHARE), search, found
        if space != Space.RANKINGS:
            ranking = Search.of(grammar, Space.RANKINGS)
            languages = _languages(ranking, clock, asked.limit)
        regions = ranking.regions
        assert isinstance(regions, RankingRegions)
        return {
            row(outputs): sum(regions.volume(leaf[-1].rows, clock) for leaf in leaves)
            for outputs, leaves in languages.items()
        }

    table = np.array([row(outputs) for outputs in order])
    whole = SerialTypology(grammar, asked, table, find_values, find_volumes, finals=finals)
    if valued is None:
        return whole
    given = Given.of(grammar, valued, space)
    yielded = _languages(Search.within(grammar.derivations, given), clock, asked.limit)
    varying = [len(set(column)) > 1 for column in zip(*yielded, strict=True)]
    return replace(whole, proposal=given, yielded=frozenset(map(row, yielded)), open=varying)


def _languages(search: Search, clock: Clock, limit: int) -> dict[Outputs, list[Leaf]]:
    found: dict[Outputs, list[Leaf]] = {}
    for leaf in search.leaves([Goal([input]) for input in search.derivations.starts], clock):
        found.setdefault(tuple(derived.outputs for derived in leaf), []).append(leaf)
        check_size(len(found), limit)
    return found


def _numbered(
    inputs: Sequence[str], languages: Sequence[Outputs]
) -> tuple[Grammar, list[dict[tuple[str, ...], int]]]:
    """Return the final forms as candidates, and for each input where each set of them starts."""
    tableaux, numbers, start = [], [], 0
    for input, column in zip(inputs, zip(*languages, strict=True), strict=True):
        forms, marks, starts = list[str](), list[list[int]](), dict[tuple[str, ...], int]()
        for number, tied in enumerate(sorted(set(column))):
            starts[tied] = start + len(forms)
            forms += tied
            marks += [[number]] * len(tied)
        tableaux.append(Tableau(input, forms, marks))
        numbers.append(starts)
        start += len(forms)
    return Grammar(["Outcome"], tableaux, Framework.OT), numbers


def _values(grammar: Grammar, leaf: Leaf, space: Space) -> Floats:
    """Return one of a leaf's grammars."""
    rows = comparisons(leaf, grammar)
    if space != Space.RANKINGS:
        from otk.analysis.ercs.weights import small_weights  # late, as scipy is slow to import

        return small_weights(np.unique(rows[(rows < 0).any(axis=1)], axis=0))
    values = np.empty(len(grammar.names))
    for depth, stratum in enumerate(Ercs(rows).strata()):
        values[stratum] = TOP - STRATUM_GAP * depth
    return values
