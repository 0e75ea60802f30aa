"""Batch MaxEnt against closed forms, a naive objective, and other programs' answers."""

import math
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas
import pytest
from naive_maxent import log_likelihood
from scipy.optimize import brentq, minimize
from threadpoolctl import threadpool_info, threadpool_limits

import otk
from otk import Data, Grammar, OtkError, Tableau
from otk.statistics.maxent import search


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


def test_a_gap_keeps_fixed_rankings_apart_only_if_it_is_given():
    tableaux = [Tableau("a", "xy", [[0, 0], [1, 0]]), Tableau("b", "xy", [[0, 0], [0, 1]])]
    grammar = Grammar(
        "AB", tableaux, data=Data({(i, o): 1 + 2 * (o == "x") for i in "ab" for o in "xy"})
    )
    assert otk.fit(grammar, fixed="A >> B").values == pytest.approx(
        dict.fromkeys("AB", math.log(3))
    )
    low = brentq(lambda w: 1 / (1 + math.exp(w + 1)) + 1 / (1 + math.exp(w)) - 0.5, 0, 9)
    assert otk.fit(grammar, fixed="A >> B", gap=1).values == pytest.approx(
        {"A": low + 1, "B": low}, abs=1e-4
    )


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.slow
def test_large_marks_and_fixed_rankings_reach_the_optimum(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.choice([1, 100, 10_000], 4)
    tableaux = [Tableau(input, "xyz", rng.integers(0, 4, (3, 4)) * sizes) for input in "abcde"]
    data = Data([(input, form, int(rng.integers(1, 99))) for input in "abcde" for form in "xyz"])
    fit = otk.fit(Grammar("ABCD", tableaux), data, fixed="A >> B >> C >> D")
    assert fit.converged
    assert (np.diff(fit.grammar.rankings) <= 0).all()
    # In a chain each weight is the sum of the steps below it, which need only be positive.
    marks = np.cumsum([tableau.marks for tableau in tableaux], axis=2)
    marks, counts = marks / marks.max(axis=(0, 1)), [row.weight for row in data]

    def cost(steps):
        harmonies = -marks @ steps
        return -(harmonies - np.logaddexp.reduce(harmonies, axis=1)[:, None]).ravel() @ counts

    assert fit.log_likelihood > -minimize(cost, np.zeros(4), bounds=[(0, None)] * 4).fun - 1e-5


def test_more_constraints_than_newton_takes():
    rng, count = np.random.default_rng(0), search.NEWTON_LIMIT + 1
    tableaux = [Tableau(str(t), "xy", rng.random((2, count)) < 0.02) for t in range(20)]
    data = Data([(str(t), form, n) for t in range(20) for form, n in (("x", 3), ("y", 1))])
    fit = otk.fit(Grammar(map(str, range(count)), tableaux), data)
    assert (fit.converged, len(fit.undetermined)) == (True, count)
    assert fit.log_likelihood == pytest.approx(20 * (3 * math.log(0.75) + math.log(0.25)))


def test_fits_in_threads_put_back_the_number_of_blas_threads():
    with threadpool_limits(2, "blas"), ThreadPoolExecutor(4) as pool:
        before = threadpool_info()
        fits = list(pool.map(coin, range(11, 40), [10] * 29))
        assert threadpool_info() == before
    assert [fit.values["C"] for fit in fits] == pytest.approx(
        np.log(np.arange(11, 40) / 10), abs=1e-4
    )


def test_paths_and_data_frames_with_their_priors(faults, tmp_path):
    priors = pandas.DataFrame({"Constraint": ["A", "B"], "Mu": [0, 4], "Sigma": [1, 0.5]})
    priors.to_csv(tmp_path / "priors.csv", index=False)
    path = faults / "train.csv"
    expected = otk.fit(otk.read(path), priors={"A": (0, 1), "B": otk.Prior(4, 0.5)}).values
    assert otk.fit(path, priors=tmp_path / "priors.csv").values == expected
    assert otk.fit(pandas.read_csv(path), priors=priors).values == expected
    assert otk.fit(path, priors=priors, without="A").priors == ((4, 0.5),)


def test_the_learner_fit_is_the_same_fit(faults):
    options = {"sigma": 3, "mu": 1, "starts": 3}
    fit = otk.fit(faults / "saddle.csv", **options)
    result = otk.learn(faults / "saddle.csv", learner="fit", **options)
    assert result.values == fit.values
    assert result.statistics == {"log_likelihood": fit.log_likelihood, "converged": True}
    assert result.accuracy == pytest.approx(math.exp(fit.log_likelihood))


def test_weights_that_the_data_leave_open_are_named():
    tableaux = [Tableau("a", "xyz", [[0, 0, 0, 2], [1, 1, 0, 2], [0, 0, 1, 2]])]
    grammar = Grammar("ABCD", tableaux, data=Data(["x", "y", "z"]))
    assert otk.fit(grammar).undetermined == ("A", "B", "D")
    assert otk.fit(grammar, sigma=1).undetermined == ("A", "B", "D")
    assert otk.fit(grammar, initial="D=5").values["D"] == 0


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
    assert fit.log_likelihood == pytest.approx(log_likelihood(grammar, data, best))
    for _ in range(20):
        near = abs(best + [rng.gauss(0, 1e-3) for _ in best])
        score = log_likelihood(grammar, data, near) - sum(near**2) / 18
        assert score < fit.log_likelihood - sum(best**2) / 18 + 1e-10


def test_a_search_that_is_cut_short_says_so(monkeypatch):
    monkeypatch.setattr(search, "MAX_STEPS", 1)
    monkeypatch.setattr(search, "NEWTON_STEPS", 1)
    assert not coin(30_000, 10).converged


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sigma": 0}, "sigma must be"),
        ({"sigma": math.nan}, "sigma must be"),
        ({"mu": 1}, "without its sigma"),
        ({"mu": math.nan, "sigma": 1}, "mu must be"),
        ({"priors": {"C": (0, -1)}}, "sigma above 0"),
        ({"priors": {"c": (0, 1)}}, 'nearest are "C"'),
        ({"priors": {"C": 5}}, "finite mu"),
        ({"sgima": 5}, 'nearest are "sigma"'),
        ({"gap": 2}, "there are none"),
        ({"noise": 2}, 'no setting "noise"'),
        ({"ignore": "Typo"}, "no table has that title"),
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


@pytest.mark.slow
def test_pricketts_learner_fails_on_the_same_metrical_languages(shared):
    grammar = otk.read(shared / "tesar-smolensky/grammar.txt")
    languages = sorted((shared / "tesar-smolensky/languages").iterdir())
    failed = [n for n in range(38, 58) if not otk.fit(grammar, languages[n - 1], starts=1).success]
    assert failed == [41, 44, 45, 52, 56]
    assert all(otk.fit(grammar, languages[n - 1]).success for n in failed)
