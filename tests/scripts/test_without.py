"""Leaving a constraint out goes together with every way of giving values."""

import pytest

import otk

WHOLE = otk.Grammar("ABC", [otk.Tableau("in", "xy", [[0, 1, 1], [1, 0, 0]])])
DATA = otk.Data([("in", "x")])
VALUED = WHOLE.with_values({"A": 20, "B": 10})


@pytest.mark.parametrize(
    "values", [{"initial": VALUED}, {"initial": VALUED.keeping([0, 1])}, {"ranking": "A >> B"}]
)
def test_values_apply_to_the_constraints_that_are_left(values):
    assert otk.evaluate(WHOLE, without="C", noise=0, **values).grammar.values == {"A": 20, "B": 10}
    rows = otk.experiment(WHOLE, DATA, without="C", noise=0, iterations=5, runs=1, **values)
    assert rows.filter(like="value_").iloc[0].to_dict() == {"value_A": 20, "value_B": 10}
