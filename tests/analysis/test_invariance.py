"""Exact answers do not depend on the order of rows or columns, or on an idle constraint."""

from fractions import Fraction

import brute
import numpy as np
import pytest

import otk


def shuffled(grammar, rng):
    order = rng.permutation(len(grammar.names)).tolist()
    tableaux = []
    for t in rng.permutation(len(grammar.tableaux)):
        tableau = grammar.tableaux[t]
        rows = rng.permutation(len(tableau.candidates))
        forms = [tableau.candidates[row] for row in rows]
        tableaux.append(otk.Tableau(tableau.input, forms, tableau.marks[rows][:, order]))
    fixed = [tuple(map(order.index, pair)) for pair in grammar.fixed_rankings]
    return otk.Grammar([grammar.names[c] for c in order], tableaux, fixed_rankings=fixed)


def with_idle(grammar, rng):
    place = int(rng.integers(len(grammar.names) + 1))
    names = [*grammar.names[:place], "Idle", *grammar.names[place:]]
    tableaux = [
        otk.Tableau(t.input, t.candidates, np.insert(t.marks, place, 0, axis=1))
        for t in grammar.tableaux
    ]
    fixed = [tuple(c + (c >= place) for c in pair) for pair in grammar.fixed_rankings]
    return otk.Grammar(names, tableaux, fixed_rankings=fixed)


def claims(arguments):
    return frozenset((frozenset(each.above), low) for each in arguments for low in each.below)


def solved(grammar, data, framework):
    solution = otk.solve(grammar, data, framework=framework, analyses=10_000)
    assert solution.complete
    arguments = [claims(analysis.arguments) for analysis in solution.analyses]
    return solution.solvable, len(arguments), set(arguments), claims(solution.required)


def shares(grammar, framework):
    typology = otk.typology(grammar, framework=framework)
    total = sum(language.rankings for language in typology.languages)
    return len(typology.overt_languages), {
        frozenset((d.input, d.output) for d in language.data): Fraction(language.rankings, total)
        for language in typology.languages
    }


@pytest.mark.parametrize("change", [shuffled, with_idle])
@pytest.mark.parametrize(("framework", "seeds"), [("ot", 200), ("hg", 30)])
@pytest.mark.slow
def test_solutions_and_typologies_stay_the_same(change, framework, seeds):
    verdicts = set()
    for seed in range(seeds):
        grammar, rng = brute.random_grammar(seed, constraints=6), np.random.default_rng(seed)
        data, other = brute.random_data(grammar, seed), change(grammar, rng)
        reordered = otk.Data(data.rows[row] for row in rng.permutation(len(data)))
        answer = solved(grammar, data, framework)
        assert solved(other, reordered, framework) == answer, seed
        assert shares(other, framework) == shares(grammar, framework), seed
        verdicts.add(answer[0])
    assert verdicts == {True, False}
