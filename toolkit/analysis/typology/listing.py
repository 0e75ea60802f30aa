"""Factorial typology: finding every language that some ranking or positive weighting generates.

For HG, and for OT when the walk has too many states, the languages come from the search of `solve`,
with every candidate as a parse.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import singledispatch
from itertools import islice
from typing import TypeVar

import numpy as np

from otk.analysis.given import Given, outputs
from otk.analysis.limits import VOLUMES_SHARE, Clock
from otk.analysis.options import Listing, Solving, Space
from otk.analysis.search.deciding import searcher
from otk.analysis.search.problem import Problem
from otk.analysis.solve.analyses import TOP, Analysis
from otk.analysis.typology.languages import Typology
from otk.analysis.typology.walk import TooWide, Walk
from otk.errors import OtkError
from otk.model.bounding import unbounded
from otk.model.grammar import Floats, Grammar
from otk.model.language import Word
from otk.model.values import STRATUM_GAP

Item = TypeVar("Item")


@singledispatch
def typology(grammar: Grammar, asked: Listing, valued: Grammar | None = None) -> Typology:
    found = _listed(grammar, asked)
    if valued is None:
        return found
    given = Given.of(grammar, valued, asked.space(grammar))
    table = found.table
    if given.space == Space.RANKINGS:  # equal values may stand in any order that is allowed
        pairs = given.dominations([range(len(grammar.names))])
        refined = replace(grammar, fixed_rankings=tuple(pairs), a_priori=())
        table = _listed(refined, asked).table
    else:
        best = [c for t in range(len(grammar.tableaux)) for c in outputs(given.grammar, t)]
        table = table[np.isin(table, best).all(axis=1)]
    return replace(found, proposal=given, yielded=frozenset(map(tuple, table.tolist())))


def _listed(grammar: Grammar, asked: Listing) -> Typology:
    space, clock = asked.space(grammar), Clock(asked.seconds)
    walk = Walk(grammar)

    def count() -> dict[tuple[int, ...], int]:
        return walk.volumes(Clock(asked.seconds * VOLUMES_SHARE))

    with suppress(TooWide):
        # Every OT language is an HG language too, so too many of these spare a long search.
        found = np.array(_at_most(walk.languages(clock), asked.limit))
        if space == Space.RANKINGS:
            table = found[np.lexsort(found.T[::-1])]
            return Typology(
                grammar, asked, table, lambda: TOP - STRATUM_GAP * walk.strata(table), count
            )
    # To a word that may sound like anything, each analysis is a language.
    words = [
        Word(tableau.input, "", 1, tuple((start + unbounded(tableau.marks)).tolist()), (t,))
        for t, (start, tableau) in enumerate(zip(grammar.starts, grammar.tableaux, strict=False))
    ]
    problem = Problem(grammar, words, space)
    choices = {
        tuple(profile.parses[0] for profile in problem.chosen(choice)): choice
        for choice in _at_most(searcher(problem, clock).solutions(), asked.limit)
    }
    order = sorted(choices)

    def find_values() -> Floats:
        return np.array([Analysis(problem, choices[row], Solving(gap=0)).rankings for row in order])

    return Typology(grammar, asked, np.array(order), find_values, count)


def _at_most(languages: Iterable[Item], limit: int) -> list[Item]:
    found = list(islice(languages, limit + 1))
    check_size(len(found), limit)
    return found


def check_size(languages: int, limit: int) -> None:
    if languages > limit:
        raise OtkError(
            f"there are more than {limit:,} languages; raise --limit, fix some rankings, or use "
            "fewer inputs or constraints."
        )
