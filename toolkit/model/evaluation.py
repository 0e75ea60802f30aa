"""What a grammar makes of its candidates without noise. Plain numpy, so nothing is compiled."""

import numpy as np

from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar, Ints
from otk.model.language import Word

MAX_EXPONENT = 600.0  # higher values are all shifted down together, or exp() would overflow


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
        return np.flatnonzero(total == total.min())
    alive = np.arange(len(marks))
    for stratum in strata(values):
        pooled = marks[alive[:, None], stratum].sum(axis=1)
        alive = alive[pooled == pooled.min()]
        if len(alive) == 1:
            break
    return alive


def winners(grammar: Grammar, tableau: int) -> list[int]:
    """Return a tableau's optimal candidates, numbered through the whole grammar."""
    best = optima(grammar.tableaux[tableau].marks, grammar.rankings, grammar.framework)
    return [int(grammar.starts[tableau] + row) for row in best]


def best_parses(grammar: Grammar, word: Word) -> list[int]:
    """Return the word's interpretive parses: the best of the candidates that sound like it."""
    best = optima(grammar.marks[list(word.parses)], grammar.rankings, grammar.framework)
    return [word.parses[row] for row in best]


def wrong_outputs(grammar: Grammar, word: Word) -> list[int]:
    """Return the optimal candidates that are not parses of the word: none if it is learned.

    A hidden input is that of the word's best parse.
    """
    tableaux = dict.fromkeys(map(grammar.tableau_of, best_parses(grammar, word)))
    return [c for t in tableaux for c in winners(grammar, t) if c not in word.parses]
