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


def test_only_a_theory_can_drop_a_constraint_once_gen_is_pruned(cli, faults, tmp_path):
    theory, whole, less = faults / "pruned.toml", tmp_path / "whole.json", tmp_path / "less.json"
    assert cli("convert", theory, whole).status == 0
    assert cli("convert", theory, less, "--without", "*a").status == 0
    for command in "typology", "info":
        refused = cli(command, whole, "--without", "*a")
        assert refused.status == 2 and "give the theory" in refused.err
    assert cli("typology", theory, "--initial", less, "--without", "*a").status == 0
