from itertools import permutations

import numpy as np

from otk import Constraint, Data, Grammar, Tableau
from otk.model.framework import Framework
from otk.model.language import match
from otk.model.optima import optima, possible_optima, wrong_outputs


def test_possible_optima_are_the_winners_of_every_order_of_the_ties():
    rng = np.random.default_rng(1)
    for _ in range(300):
        marks, values = rng.integers(0, 3, (6, 4)).astype(float), rng.integers(0, 3, 4) * 1.0
        expected = set()
        for order in permutations(range(4)):
            if (np.diff(values[list(order)]) <= 0).all():
                profiles = marks[:, order].tolist()
                expected |= {row for row in range(6) if profiles[row] == min(profiles)}
        assert possible_optima(marks, values).tolist() == sorted(expected)


def test_a_word_that_wins_only_by_pooling_is_wrong_unless_marks_pool():
    grammar = Grammar("AB", [Tableau("in", "xy", [[1, 0], [0, 2]])])
    (word,) = match(grammar, Data(["x"])).words
    assert wrong_outputs(grammar, word) == [1]
    assert wrong_outputs(grammar, word, pooled=True) == []


def test_sums_that_differ_only_by_rounding_tie():
    marks = np.array([[1.0, 1, 0], [0, 0, 1]])
    assert optima(marks, np.array([0.1, 0.2, 0.3]), Framework.HG).tolist() == [0, 1]
    assert optima(marks, np.array([0.1, 0.2, 0.3 + 1e-9]), Framework.HG).tolist() == [0]


def test_maxent_compares_overt_forms_summed_over_their_parses():
    forms = ["a → 1", "b → 1", "b → 2", "b → 3"]
    grammar = Grammar(
        [Constraint("C", 0.5)], [Tableau("in", forms, [[0], [1], [1], [1]])], "maxent"
    )
    verdicts = [wrong_outputs(grammar, match(grammar, Data([form])).words[0]) for form in "ab"]
    assert verdicts == [[1], []]  # 3 exp(-0.5) is more than 1
    assert wrong_outputs(grammar, match(grammar, Data(["a → 1"])).words[0]) == [1]
