"""Standard errors against closed forms, R's glm, a numerical Hessian, and their own coverage."""

import itertools
import math

import numpy as np
import pytest
from naive_maxent import log_likelihood, random_problem

import otk
from otk import Data, Grammar, Tableau


def pairs(*rows, **more):
    """A tableau for each row of the loser's marks less the winner's, and the two counts."""
    tableaux = [
        Tableau(str(t), "xy", [np.maximum(np.negative(marks), 0), np.maximum(marks, 0)])
        for t, (marks, _, _) in enumerate(rows)
    ]
    data = [(str(t), form, n) for t, row in enumerate(rows) for form, n in zip("xy", row[1:])]  # noqa: B905
    return Grammar("ABCDE"[: len(rows[0][0])], tableaux, data=Data(data), **more)


@pytest.mark.parametrize("size", [0.001, 1, 30_000])
def test_the_error_of_a_log_odds(size):
    fit, error = otk.fit(pairs(([size], 30, 10))), math.sqrt(1 / 30 + 1 / 10)
    assert fit.standard_errors == pytest.approx({"A": error / size}, rel=1e-5)
    ends = (math.log(3) + np.array([-1.959964, 1.959964]) * error) / size
    assert fit.intervals["A"] == pytest.approx(ends, rel=1e-4)


def test_a_prior_adds_its_precision():
    fit = otk.fit(pairs(([1], 30, 10)), sigma=0.5)
    p = fit.probabilities[0]
    assert fit.standard_errors["A"] == pytest.approx((40 * p * (1 - p) + 4) ** -0.5)


ODDS = [1, 0, 0], 30, 10


@pytest.mark.parametrize(
    ("rows", "options", "reasons"),
    [
        ([([0, 1, 0], 1, 9)], {}, {"B": "at its bound", "C": "no effect"}),
        ([([0, 1, 1], 9, 1)], {"sigma": 1}, {"B": "inseparable", "C": "inseparable"}),
        ([([0, 1, 0], 9, 0)], {}, {"B": "unbounded", "C": "no effect"}),
        ([([0, 1, 0], 9, 0)], {"sigma": 0.1}, {"B": "held only by the prior", "C": "no effect"}),
        ([([0, 1, 0], 0, 9)], {"negative": True}, {"B": "unbounded", "C": "no effect"}),
        ([([0, 1, -1], 9, 1), ([0, 0, 1], 9, 0)], {}, {"B": "unbounded", "C": "unbounded"}),
        (
            [([0, 1, 0], 6, 4), ([0, 0, 1], 9, 1)],
            {"fixed": "B >> C"},
            dict.fromkeys("BC", "held by a fixed ranking"),
        ),
        ([([0, 1, 0], 10**6, 1), ([0, 0, 1], 3, 1)], {}, {}),
    ],
)
def test_a_weight_without_an_error_has_a_reason(rows, options, reasons):
    fit = otk.fit(pairs(ODDS, *rows), **options)
    assert fit.reasons == {name: (reason,) for name, reason in reasons.items()}
    assert {name for name, error in fit.standard_errors.items() if error is None} == set(reasons)
    if "sigma" not in options:
        assert fit.standard_errors["A"] == pytest.approx(math.sqrt(1 / 30 + 1 / 10), rel=1e-4)


def test_a_weight_that_only_a_ruled_out_candidate_tells_apart_is_inseparable():
    fit = otk.fit(pairs(([1, 1, 0], 30, 10), ([1, 0, 1], 9, 0), ([0, 0, 1], 9, 0)))
    assert fit.reasons == {"A": ("inseparable",), "B": ("inseparable",), "C": ("unbounded",)}


def test_two_overt_forms_cannot_settle_two_weights():
    tableau = Tableau("a", "xyy", [[0, 0], [1, 0], [0, 1]])
    fit = otk.fit(Grammar("AB", [tableau]), Data({"x": 70, "y": 30}))
    assert fit.undetermined == ("A", "B")


def test_proportions_give_no_errors():
    fit = otk.fit(pairs(([1], 0.75, 0.25)))
    assert (fit.standard_errors, fit.reasons) == ({"A": None}, {"A": ("no counts",)})


@pytest.mark.parametrize("seed", range(4))
def test_errors_agree_with_a_numerical_hessian_under_hidden_structure(seed):
    grammar, data = random_problem(seed, "xxyyz", [1.0, 0.5, 1.5], tokens=500)
    data = Data([*data, (None, "y", 7)])  # and a hidden input
    fit = otk.fit(grammar, data, negative=True, starts=2)
    best, steps = fit.grammar.rankings, 1e-3 * np.eye(3)
    hessian = [
        [
            sum(
                a * b * log_likelihood(grammar, data, best + a * one + b * other)
                for a, b in itertools.product((1, -1), repeat=2)
            )
            / -4e-6
            for other in steps
        ]
        for one in steps
    ]
    expected = dict(zip(grammar.names, np.linalg.inv(hessian).diagonal() ** 0.5, strict=True))
    assert fit.standard_errors == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("forms", ["xyz", "xxyyz"])
@pytest.mark.slow
def test_95_percent_of_intervals_cover_the_true_weight(forms):
    truth, samples = {"A": 1.0, "B": 0.5, "C": 1.5}, 150
    covered = [
        low <= truth[name] <= high
        for seed in range(samples)
        for problem in [random_problem(seed, forms, list(truth.values()), tokens=200)]
        for name, (low, high) in otk.fit(*problem, starts=1).intervals.items()
    ]
    assert abs(np.mean(covered) - 0.95) < 3 * math.sqrt(0.95 * 0.05 / len(covered))


def test_glm_on_hungarian(shared):
    fit = otk.fit(shared / "field/otsoft/mayer_hungarian_wug.txt")
    assert fit.log_likelihood == pytest.approx(-695.72965, abs=1e-5)
    for name, expected in {
        "AGREE(back,nonlocal)": (3.5805, 0.3339),
        "AGREE(nonhigh_front,local)": (0.9498, 0.1701),
        "USE_FRONT/sibilant__": (0.3680, 0.1830),
        "USE_BACK/[C0i:C0]__": (0.8041, 0.6313),
    }.items():
        assert (fit.values[name], fit.standard_errors[name]) == pytest.approx(expected, abs=1e-4)
