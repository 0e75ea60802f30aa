import naive
import numpy as np
import pytest
from random_grammars import random_grammar

import otk
from otk.model.language import match
from otk.model.optima import (
    best_parses,
    optima,
    penalties,
    probabilities,
    strata,
    winners,
    wrong_outputs,
)

OT, HG = otk.Framework.OT, otk.Framework.HG


def test_jarosz_1_lower_weights_gang_up():
    marks, weights = np.array([[0, 1, 1], [1, 0, 0], [0, 2, 0]]), np.array([5.0, 4, 2])
    assert penalties(marks, weights, HG).tolist() == [6, 5, 8]
    assert optima(marks, weights, HG).tolist() == [1]
    assert optima(marks, weights, OT).tolist() == [0]


def test_jarosz_2_and_5_final_stress_wins_and_rip_finds_the_trochee():
    grammar = otk.grammars.polish()
    [word] = match(grammar, otk.distributions.polish()).words
    assert word.parses == (1, 2)
    assert winners(grammar, 0) == wrong_outputs(grammar, word) == [3]
    assert best_parses(grammar, word) == [2]


@pytest.mark.parametrize(
    ("weights", "best"), [([10, 1], [0]), ([1010, 1001], [1]), ([3, 1], [0, 1])]
)
def test_jarosz_16_absolute_weights_matter(weights, best):
    assert optima(np.array([[0, 3], [1, 0]]), np.array(weights, float), HG).tolist() == best


def test_tied_constraints_pool_their_marks():
    marks, values = np.array([[0, 2, 0], [1, 0, 9]]), np.array([5.0, 5, 1])
    assert [stratum.tolist() for stratum in strata(values)] == [[0, 1], [2]]
    assert optima(marks, values, OT).tolist() == [1]


@pytest.mark.parametrize("framework", otk.Framework)
def test_probabilities_equal_the_twins(framework):
    for seed in range(40):
        grammar = random_grammar(seed, tableaux=1, marks=(-1, 0, 0, 0.5, 1, 2), centre=1)
        values = grammar.rankings.round(0 if seed % 2 and not framework.is_exponential else 9)
        expected = naive.chances(grammar.marks.tolist(), values.tolist(), framework)
        assert probabilities(grammar.marks, values, framework) == pytest.approx(expected)


def test_a_tie_with_a_wrong_form_is_not_success():
    grammar = otk.Grammar("A", [otk.Tableau("in", ["right", "wrong"], [[1], [1]])])
    [word] = match(grammar, otk.Data([("in", "right")])).words
    assert wrong_outputs(grammar, word) == [1]


def test_a_hidden_input_is_that_of_the_best_parse():
    tableaux = [
        otk.Tableau("rad", ["rat", "rad"], [[1, 0], [0, 1]]),
        otk.Tableau("rat", ["rat", "rad"], [[0, 0], [1, 1]]),
    ]
    grammar = otk.Grammar([otk.Constraint("Ident", 2), otk.Constraint("*Voice", 1)], tableaux)
    [word] = match(grammar, otk.Data(["rat"])).words
    assert best_parses(grammar, word) == [2]
    assert wrong_outputs(grammar, word) == []
