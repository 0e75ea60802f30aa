"""What a grammar makes of its candidates without noise. Plain numpy, so nothing is compiled."""

import math
from collections.abc import Sequence
from functools import singledispatch

import numpy as np

from otk.model.bounding import unbounded
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar, Ints
from otk.model.language import Word

MAX_EXPONENT = 600.0  # higher values are all shifted down together, or exp() would overflow
ROUNDING = 1e-13  # sums that differ by less than this share of their terms are equal


def strata(values: Floats) -> list[Ints]:
    """Return the constraints from the highest value down, equal values together."""
    order = np.argsort(-values, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(values[order])) + 1)


def weights(values: Floats, framework: Framework) -> Floats:
    """Return the weights that a weighted framework makes of the constraints' values."""
    if framework.is_exponential:
        values = np.exp(values - max(values.max() - MAX_EXPONENT, 0))
    return np.maximum(values, framework.floor)


def penalties(marks: Floats, values: Floats, framework: Framework) -> Floats:
    """Return each candidate's weighted sum of marks, which is minus its harmony."""
    total = np.zeros(len(marks))
    for column, weight in zip(marks.T, weights(values, framework), strict=True):
        total += weight * column  # in Praat's order, so that the same sums tie
    return total


def probabilities(marks: Floats, values: Floats, framework: Framework) -> Floats:
    """Return each candidate's chance: as exp(harmony) in MaxEnt, else shared by the optima."""
    if framework.is_maxent:
        total = penalties(marks, values, framework)
        odds = np.exp(total.min() - total)
    else:
        odds = np.zeros(len(marks))
        odds[optima(marks, values, framework)] = 1
    return np.asarray(odds / odds.sum())


def optima(marks: Floats, values: Floats, framework: Framework) -> Ints:
    """Return the best rows of `marks`. In OT, constraints with equal values pool their marks."""
    if framework != Framework.OT:
        total = penalties(marks, values, framework)
        best, sizes = total.argmin(), weights(values, framework)
        margins = marks - marks[best]
        near = abs(margins @ sizes) <= ROUNDING * (abs(margins) @ abs(sizes))
        return np.flatnonzero(near | (total == total[best]))
    alive = np.arange(len(marks))
    for stratum in strata(values):
        pooled = marks[alive[:, None], stratum].sum(axis=1)
        alive = alive[pooled == pooled.min()]
        if len(alive) == 1:
            break
    return alive


def possible_optima(marks: Floats, values: Floats) -> Ints:
    """Return the rows that win in OT under some order of the constraints with equal values."""
    alive, tiers = np.arange(len(marks)), strata(values)
    while tiers and len(alive) > 1:
        rest = marks[alive[:, None], tiers[0]]
        least = (rest == rest.min(axis=0)).all(axis=1)
        if not least.any():  # the order within this stratum matters
            alive = alive[unbounded(marks[alive])]
            return alive[[can_win(marks[alive] - marks[row], tiers) for row in alive]]
        alive, tiers = alive[least], tiers[1:]
    return alive


def can_win(margins: Floats, tiers: list[Ints]) -> bool:
    """Rank each stratum as constraint demotion would, given the rivals' marks less one's own."""
    for left in tiers:
        while len(left):
            harmless = (margins[:, left] >= 0).all(axis=0)
            if not harmless.any():
                return False
            margins, left = margins[~margins[:, left[harmless]].any(axis=1)], left[~harmless]
    return True


def lw_distance(preferences: Floats, values: Floats) -> float:
    """Return how many places the highest W lies below the highest L (Jou 2023).

    `preferences` are the loser's marks minus the parse's. The distance is 0 if a W is above every
    L, and infinite if there is no W.
    """
    ranked = preferences[np.argsort(-values, kind="stable")]
    if not (ranked > 0).any():
        return math.inf
    return float(np.argmax(ranked > 0) - np.argmax(ranked != 0))


@singledispatch
def winners(grammar: Grammar, tableau: int) -> list[int]:
    """Return a tableau's optimal candidates, numbered through the whole grammar."""
    best = optima(grammar.tableaux[tableau].marks, grammar.rankings, grammar.framework)
    return [int(grammar.starts[tableau] + row) for row in best]


@singledispatch
def best_parses(grammar: Grammar, word: Word) -> list[int]:
    """Return the word's interpretive parses: the best of the candidates that sound like it."""
    best = optima(grammar.marks[list(word.parses)], grammar.rankings, grammar.framework)
    return [word.parses[row] for row in best]


@singledispatch
def wrong_outputs(grammar: Grammar, word: Word, pooled: bool = False) -> list[int]:
    """Return the outputs that stand in the word's way: none if it is learned.

    They are the optimal candidates that are not its parses. In OT that is under any order of the
    constraints with equal values, unless their marks are `pooled`. In MaxEnt they stand for the
    forms that are at least as likely as the word. A hidden input is that of the best parse.
    """
    values, parses = grammar.rankings, np.array(word.parses)
    if grammar.framework.is_maxent:
        inputs: Sequence[int] = word.tableaux
        if len(inputs) > 1:
            odds = probabilities(grammar.marks[parses], values, grammar.framework)
            totals = np.bincount(grammar.starts.searchsorted(parses, "right") - 1, odds)
            inputs = np.flatnonzero(totals >= totals.max() * (1 - 1e-9)).tolist()
        return [c for t in inputs for c in _likelier_forms(grammar, word, t)]

    def best(marks: Floats) -> Ints:
        if grammar.framework == Framework.OT and not pooled:
            return possible_optima(marks, values)
        return optima(marks, values, grammar.framework)

    tableaux = word.tableaux
    if len(tableaux) > 1:
        tableaux = tuple(
            dict.fromkeys(map(grammar.tableau_of, parses[best(grammar.marks[parses])]))
        )
    outputs = (grammar.starts[t] + best(grammar.tableaux[t].marks) for t in tableaux)
    return [c for rows in outputs for c in rows.tolist() if c not in word.parses]


def _likelier_forms(grammar: Grammar, word: Word, t: int) -> list[int]:
    """Compare overt forms, summed over their parses; or candidates, if the word is a full one."""
    values, own = grammar.rankings, set(word.parses)
    tableau, start = grammar.tableaux[t], int(grammar.starts[t])
    chances = probabilities(tableau.marks, values, grammar.framework)
    mine = np.array([start + row in own for row in range(len(chances))])
    forms = np.unique(tableau.overt_forms, return_inverse=True)[1]
    if np.isin(forms[~mine], forms[mine]).any():
        forms = np.arange(len(chances))
    share, totals = chances[mine].sum(), np.bincount(forms, chances * ~mine)
    likelier = [f for f in np.argsort(-totals) if totals[f] >= share * (1 - 1e-9)]
    return [start + int(np.argmax(chances * (forms == f))) for f in likelier]
