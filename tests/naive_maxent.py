"""MaxEnt as the textbook has it, and data drawn from known weights."""

import math

import numpy as np

from otk import Data, Grammar, Tableau


def chance(tableau, output, weights):
    odds = [math.exp(-sum(marks * weights)) for marks in tableau.marks]
    pairs = zip(tableau.candidates, odds, strict=True)
    return sum(odd for form, odd in pairs if form == output) / sum(odds)


def log_likelihood(grammar, data, weights):
    total = 0
    for row in data:
        chances = [
            chance(tableau, row.output, weights)
            for tableau in grammar.tableaux
            if row.input in (None, tableau.input) and row.output in tableau.candidates
        ]
        total += row.weight * math.log(sum(chances) / len(chances))
    return total


def random_problem(seed, forms, weights, tokens, inputs="abcdefgh"):
    """Return random tableaux with these candidates, and so many tokens of each input."""
    rng, outputs = np.random.default_rng(seed), sorted(set(forms))
    tableaux = [Tableau(i, forms, rng.integers(0, 3, (len(forms), len(weights)))) for i in inputs]
    rows = [
        (tableau.input, output, int(count))
        for tableau in tableaux
        for shares in [[chance(tableau, output, weights) for output in outputs]]
        for output, count in zip(outputs, rng.multinomial(tokens, shares), strict=True)
    ]
    return Grammar("ABCDE"[: len(weights)], tableaux), Data(rows)
