"""Batch MaxEnt against closed forms, a naive objective, and other programs' answers."""

import math
import random

import pytest
from scipy.optimize import brentq

import otk
from otk import Data, Grammar, OtkError, Tableau
from otk.learning.maxent import search


def coin(heads, tails, **options):
    """One constraint, against tails."""
    data = Data([("a", "x", heads), ("a", "y", tails)])
    return otk.fit(Grammar(["C"], [Tableau("a", "xy", [[0], [1]])]), data, **options)


def test_the_weight_is_the_log_odds():
    fit = coin(30, 10)
    expected = 30 * math.log(0.75) + 10 * math.log(0.25)
    assert fit.values == pytest.approx({"C": math.log(3)})
    assert fit.log_likelihood == pytest.approx(expected)
    assert (fit.aic, fit.bic) == pytest.approx((2 - 2 * expected, math.log(40) - 2 * expected))
    assert [row.predicted for row in fit.frequencies] == pytest.approx([0.75, 0.25])
    assert (fit.grammar.framework, fit.success, fit.converged) == ("maxent", None, True)
    assert fit.to_frame()[["constraint", "value"]].values.tolist() == [["C", fit.values["C"]]]


def test_weights_go_below_zero_only_if_allowed():
    assert coin(10, 30).values == {"C": 0}
    assert coin(10, 30, negative=True).values == pytest.approx({"C": -math.log(3)})


@pytest.mark.parametrize("initial", [None, 0, 100])
@pytest.mark.parametrize(("mu", "sigma"), [(0, 1), (3, 0.5), (0, 1e4)])
def test_the_penalty_is_half_the_squared_distance(mu, sigma, initial):
    weight = brentq(lambda w: 1000 / (1 + math.exp(w)) - (w - mu) / sigma**2, 0, 100)
    for prior in ({"mu": mu, "sigma": sigma}, {"sigma": 7, "priors": {"C": (mu, sigma)}}):
        fit = coin(1000, 0, initial=initial, **prior)
        assert fit.values["C"] == pytest.approx(weight, abs=1e-5)
        assert fit.penalty == pytest.approx((weight - mu) ** 2 / 2 / sigma**2, rel=1e-4)


def test_fixed_rankings_order_the_weights():
    tableaux = [Tableau("a", "xy", [[0, 0], [1, 0]]), Tableau("b", "xy", [[0, 0], [0, 1]])]
    data = Data([("a", "x", 6), ("a", "y", 4), ("b", "x", 9), ("b", "y", 1)])
    grammar = Grammar("AB", tableaux, fixed_rankings=[(0, 1)], data=data)
    pooled = otk.fit(grammar)
    assert pooled.converged
    assert pooled.values == pytest.approx({"A": math.log(3), "B": math.log(3)}, abs=1e-5)
    free = otk.fit(grammar, fixed_rankings=False)
    assert free.values == pytest.approx({"A": math.log(1.5), "B": math.log(9)}, abs=1e-5)


def test_weights_that_the_data_leave_open_are_named():
    tableaux = [Tableau("a", "xyz", [[0, 0, 0, 2], [1, 1, 0, 2], [0, 0, 1, 2]])]
    grammar = Grammar("ABCD", tableaux, data=Data(["x", "y", "z"]))
    assert otk.fit(grammar).undetermined == ("A", "B", "D")
    assert otk.fit(grammar, sigma=1).undetermined == ("A", "B", "D")
    assert otk.fit(grammar, initial="D=5").values["D"] == pytest.approx(5)
    assert otk.fit(grammar, initial="A=5").values["D"] == pytest.approx(1)


def naive_log_likelihood(grammar, data, weights):
    total = 0
    for row in data:
        chances = []
        for tableau in grammar.tableaux:
            if row.input in (None, tableau.input) and row.output in tableau.candidates:
                odds = [math.exp(-sum(marks * weights)) for marks in tableau.marks]
                pairs = zip(tableau.candidates, odds, strict=True)
                chances.append(sum(odd for form, odd in pairs if form == row.output) / sum(odds))
        total += row.weight * math.log(sum(chances) / len(chances))
    return total


@pytest.mark.parametrize("seed", range(20))
def test_the_fit_is_a_peak_with_hidden_structure_and_hidden_inputs(seed):
    rng = random.Random(seed)
    tableaux = [
        Tableau(input, "xxyyz", [[rng.randint(0, 3) for _ in "ABC"] for _ in range(5)])
        for input in "abc"
    ]
    inputs = ["a", "b", None]
    data = Data(otk.Datum(rng.choice(inputs), rng.choice("xyz"), n) for n in range(1, 7))
    grammar = Grammar("ABC", tableaux)
    fit = otk.fit(grammar, data, sigma=3, starts=2)
    best = fit.grammar.rankings
    assert fit.log_likelihood == pytest.approx(naive_log_likelihood(grammar, data, best))
    for _ in range(20):
        near = abs(best + [rng.gauss(0, 1e-3) for _ in best])
        score = naive_log_likelihood(grammar, data, near) - sum(near**2) / 18
        assert score < fit.log_likelihood - sum(best**2) / 18 + 1e-10


def test_a_search_that_is_cut_short_says_so(monkeypatch):
    monkeypatch.setattr(search, "MAX_STEPS", 1)
    monkeypatch.setattr(search, "NEWTON_STEPS", 1)
    assert not coin(30, 10, initial=20).converged


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sigma": 0}, "sigma must be"),
        ({"sigma": math.nan}, "sigma must be"),
        ({"mu": 1}, "without its sigma"),
        ({"mu": math.nan, "sigma": 1}, "mu must be"),
        ({"priors": {"C": (0, -1)}}, "sigma above 0"),
        ({"priors": {"c": (0, 1)}}, 'nearest are "C"'),
        ({"initial": "high"}, "initial value"),
    ],
)
def test_nonsense_is_refused(options, message):
    with pytest.raises(OtkError, match=message):
        coin(1, 1, **options)


def test_maxent_ots_sample(shared):
    fit = otk.fit(otk.read(shared / "field/maxent-ot/mayer_sample_blank_cells.csv"), sigma=10)
    assert fit.log_likelihood == pytest.approx(-1.444645, abs=2e-6)
    assert fit.frequencies[0].predicted == pytest.approx(0.51385, abs=1e-5)


def test_the_maxent_grammar_tools_russian(shared):
    grammar = otk.read(shared / "field/maxent-grammar-tool/gouskova_russian.txt")
    weights = otk.fit(grammar, sigma=math.sqrt(100_000 / 2)).grammar.rankings
    assert weights == pytest.approx(
        [6.2359, 0.3723, 0, 0.2436, 0, 0.7362, 4.2566, 1.7212], abs=3e-3
    )


def test_the_maxent_grammar_tools_japanese(shared):
    folder = shared / "field/maxent-grammar-tool"
    grammar = otk.read(folder / "lee_japanese.txt")
    priors = otk.read_priors(folder / "lee_japanese.priors.txt", grammar, "maxent-tool")
    weights = otk.fit(grammar, priors=priors).grammar.rankings
    assert weights == pytest.approx([36.6516, 18.3258, 18.3258], abs=1e-4)


def test_pricketts_learner_fails_on_the_same_metrical_languages(shared):
    grammar = otk.read(shared / "tesar-smolensky/grammar.txt")
    languages = sorted((shared / "tesar-smolensky/languages").iterdir())
    failed = [n for n in range(38, 58) if not otk.fit(grammar, languages[n - 1], starts=1).success]
    assert failed == [41, 44, 45, 52, 56]
