"""Harmonies, correlations and fitted temperatures, against closed forms and scipy."""

import math

import numpy as np
import pytest
from scipy import optimize, special, stats

import otk
from otk.model.data import Datum

MARKS = np.array([[1, 0], [0, 1], [2, 1]]), np.array([[1, 0], [0, 2], [0, 3]])
HARMONIES = np.array([-marks @ [1, 1.5] for marks in MARKS])
FORMS = [(input, output) for input in "ab" for output in "xyz"]


def grammar(framework="maxent"):
    tableaux = [otk.Tableau(input, "xyz", marks) for input, marks in zip("ab", MARKS, strict=True)]
    return otk.Grammar("AB", tableaux, framework).with_values([1, 1.5])


def counts(*numbers):
    return otk.Data(dict(zip(FORMS, numbers, strict=False)))


def pair(first, second, framework="maxent", **options):
    two = otk.Grammar("A", [otk.Tableau("a", "xy", [[0], [1]])], framework).with_values([2])
    return otk.evaluate(two, counts(first, second), temperature="fit", **options)


def test_harmony_is_minus_the_weighted_sum_at_any_temperature():
    found = otk.evaluate(grammar(), counts(1, 2, 3, 4, 5, 6), temperature=3).to_dict()
    for table in ("outputs", "frequencies"):
        assert [row["harmony"] for row in found[table]] == HARMONIES.ravel().tolist()
    exponential = otk.evaluate(grammar("exponential-maxent"))
    assert exponential.outputs[0].harmony == pytest.approx(-math.e)
    assert {output.harmony for output in otk.evaluate(grammar("ot"), noise=0).outputs} == {None}


def test_the_correlation_counts_unattested_candidates():
    found = otk.evaluate(grammar(), counts(6, 4, 0, 15, 4, 1))
    expected = stats.pearsonr([0.6, 0.4, 0, 0.75, 0.2, 0.05], special.softmax(HARMONIES, 1).ravel())
    assert (found.correlation, found.correlated.forms) == (pytest.approx(expected[0]), 6)
    assert pair(3, 1).correlation is None


def test_ratings_decide_the_correlation_and_the_temperature():
    ratings = [6, 5, 1.5, 7, 3, 2]
    rows = [Datum(*form, 0, rating=r) for form, r in zip(FORMS, ratings, strict=True)]

    def r(temperature):
        return stats.pearsonr(ratings, special.softmax(HARMONIES / temperature, 1).ravel())[0]

    assert otk.evaluate(grammar(), otk.Data(rows)).correlation == pytest.approx(r(1))
    found = otk.evaluate(grammar(), otk.Data(rows), temperature="fit")
    best = optimize.minimize_scalar(lambda t: -r(t), bounds=(0.5, 50)).x
    assert found.temperature == pytest.approx(best, rel=1e-4)


def test_the_best_temperature_has_a_closed_form():
    assert pair(12, 3).temperature == pytest.approx(2 / math.log(4), rel=1e-6)
    noisy = pair(12, 3, "hg", noise=1, seed=1, trials=20_000)
    assert noisy.temperature == pytest.approx(2 / stats.norm.ppf(0.8), rel=0.05)


@pytest.mark.parametrize(("numbers", "limit"), [((5, 0), 0.001), ((2, 5), 1000), ((5, 5), 1000)])
def test_a_search_that_runs_to_a_limit_says_so(numbers, limit):
    found = pair(*numbers)
    assert (found.temperature, found.fitted.limit) == (pytest.approx(limit), True)
    assert "No best temperature" in next(found.parts())


def test_a_temperature_needs_something_to_fit():
    with pytest.raises(otk.OtkError, match="frequencies or ratings"):
        otk.evaluate(grammar(), temperature="fit")
    with pytest.raises(otk.OtkError, match="the same at every temperature"):
        pair(3, 1, initial=0)
    with pytest.raises(otk.OtkError, match='a number or "fit"'):
        otk.evaluate(grammar(), temperature="best")


def test_the_plot_has_each_candidates_lead():
    figure = otk.plots.frequencies(otk.evaluate(grammar(), counts(6, 4)))
    predicted, observed = (dots.get_offsets().tolist() for dots in figure.axes[1].collections)
    assert [x for x, _ in predicted] == [2, 0.5, -0.5, -2, -2.5, -3.5]
    assert predicted[0][1] == pytest.approx(special.softmax(HARMONIES[1])[0])
    assert observed == [[0.5, 0.6], [-0.5, 0.4]]


def test_a_long_tableau_is_listed_in_part():
    tableau = otk.Tableau("a", map(str, range(10_001)), np.arange(10_001)[:, None] / 1000)
    long = otk.Grammar("A", [tableau], "maxent").with_values([1])
    found = otk.evaluate(long, otk.Data(["9000"])).to_dict()
    assert [int(row["candidate"]) for row in found["outputs"]] == [*range(1000), 9000]
    assert found["unlisted"] == 9000


def test_words_beyond_a_tableau_of_strings_are_scored_by_harmony(tmp_path):
    theory = tmp_path / "strings.toml"
    lines = 'strings = { of = "X", length = [1, 2] }', "[classes]", 'all = "p t"', "[constraints]"
    theory.write_text("\n".join(["version = 1", *lines, 'P = "p"']))
    ratings = {"t": 7, "pt": 5, "ptp": 2, "ppp": 1.5}
    data = otk.Data(Datum(None, form, rating=rating) for form, rating in ratings.items())
    found = otk.evaluate(theory, data, initial=1, temperature=2)
    assert [score.harmony for score in found.scores] == [0, -1, -2, -3]
    odds = np.exp(np.array([0, -1, -2, -3]) / 2)
    total = (1 + odds[1]) + (1 + odds[1]) ** 2
    assert [s.probability for s in found.scores] == pytest.approx([*odds[:2] / total, None, None])
    assert found.correlation == pytest.approx(stats.pearsonr([*ratings.values()], odds)[0])


@pytest.mark.parametrize(
    ("framework", "values", "counts", "said"),
    [
        ("hg", [2, 1, 9], [1, 0], "Without noise the grammar gets every word right"),
        ("ot", [50, 50, 90], [1, 0], "their marks are added up"),
        ("ot", [50, 51, 90], [3, 2], "The data vary"),
    ],
)
def test_what_an_accuracy_leaves_unsaid_is_said(framework, values, counts, said):
    tableau = otk.Tableau("x", ["a", "b"], [[0, 1, 0], [2, 0, 0]])
    data = otk.Data(Datum("x", form, n) for form, n in zip("ab", counts, strict=True))
    grammar = otk.Grammar(["A", "B", "C"], [tableau], framework).with_values(values)
    assert said in next(otk.evaluate(grammar, data, seed=1).parts())
    plain = otk.evaluate(grammar.with_values([90, 20, 50]), otk.Data([("x", "a", 1)]), seed=1)
    assert said not in next(plain.parts())
