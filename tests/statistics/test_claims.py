"""Fits and comparisons claim no more than the data hold, and depend on nothing arbitrary."""

import math
from dataclasses import replace

import numpy as np
import pytest
from naive_maxent import random_problem

import otk
from otk import Data, Grammar, OtkError, Tableau


@pytest.fixture
def both(cli, faults):
    """Return a command's JSON, after checking that Python gives the same."""

    def run(command, name, **options):
        flags = [
            f"--{key.replace('_', '-')}" + f"={value}" * (value is not True)
            for key, value in options.items()
        ]
        document = cli(command, faults / name, *flags, "--json").json
        assert document == getattr(otk, command)(faults / name, **options).to_dict()
        return document

    return run


def test_a_pruned_theory_is_searched_again(both, faults, tmp_path):
    dropped = both("compare", "pruned.toml", framework="ot", drop_each=True)["models"]
    found = {model["dropped"]: model["log_likelihood"] for model in dropped}
    assert found["*a"] == pytest.approx(50 * math.log(1 / 2) + 50 * math.log(1 / 4), abs=0.02)
    otk.write(otk.read(faults / "pruned.toml"), tmp_path / "saved.json")
    with pytest.raises(OtkError, match="give the theory"):
        otk.compare(tmp_path / "saved.json", framework="ot", drop_each=True)


def test_only_identifiable_parameters_count(both):
    models = both("compare", "one-difference.csv", framework="maxent,ot,hg")["models"]
    aic = 2 - 2 * (70 * math.log(0.7) + 30 * math.log(0.3))
    for each in (*models, both("fit", "one-difference.csv")):
        assert (each["parameters"], each["aic"]) == (1, pytest.approx(aic))


def test_two_overt_forms_have_one_parameter():
    grammar = Grammar("AB", [Tableau("a", "xyy", [[0, 0], [1, 0], [0, 1]])])
    models = otk.compare(grammar, Data({"x": 70, "y": 30}), framework="maxent,hg").models
    assert [model.parameters for model in models] == [1, 1]


def test_one_weights_prior_may_bound_another(both, faults):
    fit = both("fit", "items.csv", priors=faults / "items.priors.csv", negative=True)
    found = fit["values"]["M"], fit["standard_errors"]["M"]
    assert found == pytest.approx((1.742, 0.868), abs=1e-3)


def test_no_test_stands_beside_a_fit_with_a_prior(both, faults):
    priors = faults / "strong.priors.csv"
    models = both("compare", "voicing.csv", priors=priors, drop_each=True)["models"]
    assert [model["p"] for model in models] == [None] * 4


def test_what_a_fit_left_open_is_saved(cli, faults, tmp_path):
    cli("fit", faults / "one-difference.csv", "--output", tmp_path / "d.json")
    (direction,) = otk.read(tmp_path / "d.json").open
    assert direction[0] == pytest.approx(direction[1]) != 0
    assert "open" in cli("evaluate", tmp_path / "d.json", faults / "open-wug.csv").out
    lossy = cli("fit", faults / "one-difference.csv", "--output", tmp_path / "d.txt")
    assert "what the fit left open" in lossy.err


@pytest.mark.parametrize("options", [{}, {"initial": 0}, {"initial": 7}, {"framework": "hg"}])
def test_a_weight_that_a_fold_leaves_open_is_zero(both, options):
    (model,) = both("compare", "untrained-fold.csv", folds=3, **options)["models"]
    assert model["held_out_log_likelihood"] == pytest.approx(300 * math.log(0.5), abs=1e-3)


def test_a_held_out_word_that_unbounded_weights_rule_out_is_impossible():
    grammar = Grammar("A", [Tableau(input, "xy", [[0], [1]]) for input in "ab"])
    data = Data([("a", "x", 9), ("b", "x", 9), ("b", "y", 1)])
    folds = otk.compare(grammar, data, folds=2).models[0].folds
    assert sorted(folds) == pytest.approx([-math.inf, 9 * math.log(0.9)], abs=1e-3)


def test_a_column_of_percentages_holds_no_counts(both):
    assert both("fit", "percent.csv")["tokens"] is None


@pytest.mark.parametrize(
    "data", [Data({"x": 70, "y": 30}, shares=True), Data({"x": 70.5, "y": 29.5})]
)
def test_percentages_are_no_counts(data):
    grammar = Grammar("AB", [Tableau("a", "xy", [[0, 0], [1, 0]])])
    fit = otk.fit(grammar, data).to_dict()
    assert (fit["tokens"], fit["bic"], fit["standard_errors"]["A"]) == (None, None, None)
    comparison = otk.compare(grammar, data, drop_each=True)
    assert {(m["aic"], m["p"]) for m in comparison.to_dict()["models"]} == {(None, None)}
    assert "favour" not in str(list(comparison.parts()))


def test_a_form_between_its_rivals_is_impossible_in_hg(both):
    maxent, hg = both("compare", "between-rivals.csv", framework="maxent,hg")["models"]
    assert (maxent["impossible"], hg["impossible"]) == ([], ["one"])
    assert (hg["log_likelihood"], hg["aic"]) == (None, None)


def shuffled(grammar, data, rng):
    """The same in another order, with a constraint that marks nothing."""
    names, columns = [*grammar.names, "0"], rng.permutation(len(grammar.names) + 1)
    tableaux = [
        Tableau(t.input, [t.candidates[r] for r in rows], marks[np.ix_(rows, columns)])
        for t in grammar.tableaux[::-1]
        for rows, marks in [(rng.permutation(len(t.marks)), np.pad(t.marks, [(0, 0), (0, 1)]))]
    ]
    return Grammar([names[k] for k in columns], tableaux), Data(data.rows[::-1])


@pytest.mark.parametrize(
    ("forms", "framework"), [("xyz", "maxent"), ("xxyyz", "maxent"), ("xy", "hg"), ("xyz", "hg")]
)
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_nothing_depends_on_order_start_or_an_idle_constraint(seed, forms, framework):
    grammar, data = random_problem(seed, forms, [1.0, 0.2, 1.5], tokens=30)
    twins = [replace(t, marks=t.marks[:, [0, 1, 2, 0]]) for t in grammar.tableaux]
    grammar, rng = Grammar("ABCD", twins), np.random.default_rng(seed)
    start = {"initial": "0..9"} if (forms, framework) == ("xyz", "maxent") else {}
    (one,) = otk.compare(grammar, data, framework=framework, folds=2).models
    (two,) = otk.compare(
        *shuffled(grammar, data, rng), framework=framework, folds=2, **start
    ).models
    assert two.values == pytest.approx(one.values | {"0": 0}, abs=1e-3)
    assert (two.aic, *two.folds) == pytest.approx((one.aic, *one.folds), abs=1e-2)


def test_a_prediction_that_rests_on_an_unbounded_weight_is_open():
    grammar = Grammar("A", [Tableau("a", "xy", [[0], [1]])])
    fitted = otk.fit(grammar, Data({"x": 5})).grammar
    assert otk.evaluate(fitted, Data({"x": 5})).prediction.open_inputs == ()
    assert otk.evaluate(fitted, Data({"x": 5, "y": 1})).prediction.open_inputs == ("a",)


def test_an_idle_constraint_does_not_hide_that_a_lead_is_slender():
    grammar = Grammar(["A", "Idle"], [Tableau("a", "xy", [[0, 0], [1, 0]])])
    assert "weak evidence" in next(
        otk.compare(grammar, Data({"x": 14, "y": 6}), drop_each=True).parts()
    )
