"""Harmonically bounded candidates: those that no ranking, or no positive weighting, lets win."""

import logging
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from otk.analysis.ercs.demotion import fixed_rows
from otk.analysis.limits import SECONDS, Clock
from otk.analysis.search.deciding import least_contradiction
from otk.analysis.search.problem import ot_or_hg
from otk.model.bounding import unbounded
from otk.model.data import Data
from otk.model.grammar import Grammar, Tableau
from otk.model.language import match


@dataclass(frozen=True)
class Bounded:
    """Under every grammar, one of the rivals in `by` beats the candidate.

    If `fixed`, that is only because of the fixed rankings. `number` counts through the grammar.
    """

    input: str
    candidate: str
    by: tuple[str, ...]
    fixed: bool
    number: int


def bounded(
    grammar: Grammar, *, framework: str | None = None, seconds: float = SECONDS
) -> tuple[Bounded, ...]:
    """List the candidates that never win, whether one rival bounds them or several together."""
    chosen, clock = ot_or_hg(grammar, framework), Clock(seconds)
    fixed = fixed_rows(grammar.fixed_rankings, len(grammar.names))
    found = []
    for start, tableau in zip(grammar.starts.tolist(), grammar.tableaux, strict=False):
        strong = unbounded(tableau.marks)
        marks = tableau.marks[strong]
        for row, candidate in enumerate(tableau.candidates):
            clock.left()
            differences = marks - tableau.marks[row]
            differing = differences.any(axis=1)
            if proof := least_contradiction(differences[differing], fixed, chosen):
                rivals = strong[differing]
                by = tuple(tableau.candidates[rivals[r]] for r in proof if r < len(rivals))
                found.append(
                    Bounded(tableau.input, candidate, by, len(by) < len(proof), start + row)
                )
    return tuple(found)


def without_bounded(
    grammar: Grammar, *, framework: str | None = None, seconds: float = SECONDS
) -> Grammar:
    """Return the grammar with only the candidates that can win, and any that its data attest."""
    return without(grammar, bounded(grammar, framework=framework, seconds=seconds))


def without(grammar: Grammar, losers: tuple[Bounded, ...]) -> Grammar:
    keep = np.ones(len(grammar.candidates), bool)
    keep[[loser.number for loser in losers]] = False
    attested = grammar.data is not None and any(datum.weight for datum in grammar.data)
    for word in match(grammar).words if attested else ():
        if not keep[list(word.parses)].any():
            keep[list(word.parses)] = True
            logging.getLogger("otk").info('"%s" is bounded, but attested: it stays.', word.output)
    tableaux = [
        Tableau(tableau.input, compress(tableau.candidates, kept), tableau.marks[kept])
        for tableau, kept in zip(
            grammar.tableaux, np.split(keep, grammar.starts[1:-1]), strict=True
        )
    ]
    data = grammar.data
    if data is not None:
        left = {(t.input, form) for t in tableaux for form in (*t.candidates, *t.overt_forms)}
        data = Data([d for d in data if d.weight or (d.input, d.output) in left], data.source)
    return replace(grammar, tableaux=tuple(tableaux), data=data)
