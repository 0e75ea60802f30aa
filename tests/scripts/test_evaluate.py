import math

import parselmouth
import pytest
from parselmouth.praat import call
from scipy.stats import norm
from significance import binomial

import otk


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tableau = otk.Tableau("pat", ["pa", "pat"], [[0, 1], [1, 0]])
    otk.write(otk.Grammar(["NoCoda", "Max"], [tableau]).with_values([3, 1]), "g.txt")
    otk.write(otk.Data([("pat", "pa", 3), ("pat", "pat", 1)]), "d.txt")


def test_noisy_frequencies_follow_the_closed_form(cli):
    result = cli("evaluate", "g.txt", "d.txt", "--seed", 1, "--json").json
    pa, pat = result["outputs"]
    assert (pa["optimal"], pat["optimal"]) == (True, False)
    assert binomial(round(pa["probability"] * 10**5), 10**5, norm.cdf(2 / (2 * math.sqrt(2))))
    correct = 0.75 * pa["probability"] + 0.25 * pat["probability"]
    assert result["fraction_correct"] == pytest.approx(correct)


def test_maxent_is_exact(cli):
    result = cli("evaluate", "g.txt", "--framework", "maxent", "--json").json
    assert result["outputs"][0]["probability"] == pytest.approx(1 / (1 + math.exp(-2)))
    assert result["fraction_correct"] is None


def test_praat_opens_the_saved_distributions(cli):
    common = "evaluate", "g.txt", "--noise", 0, "--trials", 50, "--output"
    assert (
        cli(*common, "pairs.txt").status == cli(*common, "rows.txt", "--distributions").status == 0
    )
    assert call(parselmouth.read("pairs.txt"), "Get weight", 1) == 50
    assert call(parselmouth.read("rows.txt"), "Get row label", 1) == "pat \\-> pa"


def test_the_interpretive_parse_is_that_of_jarosz_example_5(cli):
    cli("examples", "polish", "--write", ".")
    ranking = "AllFeetRight=4; Iambic=3; Trochaic=2; AllFeetLeft=1"
    arguments = "polish.grammar.txt", "polish.data.txt", "--initial", ranking, "--noise", 0
    (word,) = cli("evaluate", *arguments, "--json").json["interpretations"]
    assert "tɛ(ˈlɛfɔn)" in word["parses"][0] and not word["correct"]
    assert "Fraction correct: 0.0000" in cli("evaluate", *arguments).out


def test_a_hidden_input_comes_from_the_best_parse():
    tableaux = [
        otk.Tableau("rad", ["rat", "rad"], [[0, 1], [1, 0]]),
        otk.Tableau("rat", ["rat", "rad"], [[0, 0], [1, 1]]),
    ]
    grammar = otk.Grammar(["*Voice", "Ident"], tableaux).with_values([50, 100])
    result = otk.evaluate(grammar, otk.Data(["rat"]), trials=1000, seed=1)
    assert result.interpretations[0].input == "rat" and result.fraction_correct == 1
