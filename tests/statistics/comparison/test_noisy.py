"""Stochastic OT and Noisy HG against closed forms and the plain way of picking winners."""

import math
from statistics import NormalDist

import numpy as np
import pytest

import otk
from otk import Data, Framework, Grammar, Tableau
from otk.model.optima import probabilities
from otk.statistics.comparison import noise
from otk.statistics.maxent.observations import Stretches

FRAMEWORKS = ["ot", "hg", "linear-ot", "positive-hg", "exponential-hg"]


@pytest.mark.parametrize("framework", list(map(Framework, FRAMEWORKS)))
@pytest.mark.parametrize("constraints", [3, 70])
def test_winners_are_those_of_plain_evaluation(framework, constraints):
    rng = np.random.default_rng(constraints)
    tables = [
        rng.integers(-2, 9, (n, constraints)) * (rng.random((n, constraints)) < 2 / constraints) / 2
        for n in (1, 4, 7)
    ]
    draws = rng.normal(0.5, 2, (40, constraints))
    found = noise.winners(np.vstack(tables), Stretches(np.array([1, 4, 7])), draws, framework)
    expected = [np.hstack([probabilities(t, draw, framework) for t in tables]) for draw in draws]
    assert pytest.approx(np.array(expected)) == np.hstack(list(found)).T


@pytest.mark.parametrize(
    ("framework", "form"), [("hg", noise.weighted_pairs), ("ot", noise.ranked_pairs)]
)
def test_closed_forms_agree_with_counting_and_with_their_own_slopes(framework, form):
    rng = np.random.default_rng(1)
    margins, values = rng.integers(-2, 3, (12, 4)) * 1.0, np.array([3.0, 1, 0, 4.5])
    margins[0] = 0
    marks = np.stack([0 * margins, margins], axis=1).reshape(-1, 4)
    draws = rng.normal(values, 2, (40_000, 4))
    wins = noise.winners(marks, Stretches(np.full(12, 2)), draws, Framework(framework))
    exact, slopes = form(margins, values)
    assert exact == pytest.approx(np.hstack(list(wins)).mean(axis=1)[::2], abs=4 * 0.5 / 200)
    steps = [form(margins, values + h)[0] - form(margins, values - h)[0] for h in 1e-5 * np.eye(4)]
    assert slopes == pytest.approx(np.array(steps).T / 2e-5, abs=1e-7)


def test_two_constraints_end_as_far_apart_as_the_normal_curve_says(faults):
    for model in otk.compare(faults / "train.csv", framework="hg,ot").models:
        lead = model.values["B"] - model.values["A"]
        assert lead == pytest.approx(NormalDist(0, 2 * math.sqrt(2)).inv_cdf(0.7), abs=1e-4)
        assert model.log_likelihood == pytest.approx(70 * math.log(0.7) + 30 * math.log(0.3))
        assert (model.simulated, model.parameters) == (False, 1)


def test_a_simulated_fit_reaches_the_observed_shares():
    counts = {"x": 140, "y": 50, "z": 10}
    grammar = Grammar("ABC", [Tableau("a", "xyz", np.eye(3))], data=Data(counts))
    best = sum(n * math.log(n / 200) for n in counts.values())
    comparison = otk.compare(grammar, framework="hg,ot")
    for model in comparison.models:
        assert (model.simulated, model.converged) == (True, True)
        assert model.log_likelihood == pytest.approx(best, abs=0.05)
        draws = np.random.default_rng(0).normal(model.grammar.rankings, 2, (100_000, 3))
        assert np.bincount(draws.argmin(axis=1)) / 1e5 == pytest.approx([0.7, 0.25, 0.05], abs=0.01)
    assert 'simulated for "hg", "ot"' in str(list(comparison.parts()))


def test_a_priori_rankings_hold_under_noise(faults):
    for gap, lead in ((None, 20), (3, 3)):
        maxent, ot = otk.compare(
            faults / "train.csv", framework="maxent,ot", fixed="A >> B", gap=gap
        ).models
        assert ot.values["A"] - ot.values["B"] == pytest.approx(lead)
        assert maxent.values["A"] - maxent.values["B"] == pytest.approx(gap or 0)


def test_a_bounded_form_is_impossible_in_ot():
    grammar = Grammar("AB", [Tableau("a", "xy", [[0, 0], [1, 0]])], data=Data({"x": 9, "y": 1}))
    comparison = otk.compare(grammar, framework="maxent,ot")
    ot = comparison.models[1]
    assert (ot.log_likelihood, ot.impossible, ot.aic_weight) == (-math.inf, ("y",), 0)
    assert comparison.to_dict()["models"][1]["log_likelihood"] is None
