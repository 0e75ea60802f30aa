"""The candidates never depend on the constraints, pruning aside."""

import pytest

import otk


@pytest.mark.parametrize("pattern", ["# X>0", "X>0 #", "X>0 0>X", "0>X X>0", "t #", "X>0"])
def test_another_constraint_leaves_the_candidates_alone(faults, pattern):
    theory = otk.read_theory(faults / "idle-a.toml")
    assert theory.adding({"New": pattern}).grammar().candidates == theory.grammar().candidates


def test_a_deletion_comes_before_the_insertion_beside_it(faults):
    grammar = otk.read_theory(faults / "idle-a.toml").adding({"Final": "t>0 0>X? #"}).grammar()
    rows = zip(
        grammar.tableaux[0].overt_forms, grammar.marks[:, grammar.positions["Final"]], strict=True
    )
    marks = [(form, number) for form, number in rows if form in ("pa", "pai", "pati")]
    assert sorted(marks) == [("pa", 1), ("pai", 1), ("pati", 0)]


def test_a_constraint_that_marks_nothing_gains_no_likelihood(cli, faults):
    paths = [faults / "idle-a.toml", faults / "idle-b.toml"]
    first, second = (otk.fit(path).log_likelihood for path in paths)
    assert first == pytest.approx(second)
    models = cli("compare", *paths, "--json").json["models"]
    assert [model["log_likelihood"] for model in models] == pytest.approx([first, first])
