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
    assert "Accuracy: 0.0000" in cli("evaluate", *arguments).out


def test_a_hidden_input_comes_from_the_best_parse():
    tableaux = [
        otk.Tableau("rad", ["rat", "rad"], [[0, 1], [1, 0]]),
        otk.Tableau("rat", ["rat", "rad"], [[0, 0], [1, 1]]),
    ]
    grammar = otk.Grammar(["*Voice", "Ident"], tableaux).with_values([50, 100])
    result = otk.evaluate(grammar, otk.Data(["rat"]), trials=1000, seed=1)
    assert result.interpretations[0].input == "rat" and result.fraction_correct == 1


def test_a_fitted_grammar_is_applied_to_the_tableaux_of_the_test(cli, faults):
    cli("learn", faults / "train.csv", "--learner", "fit", "--sigma", 10, "--output", "fit.txt")
    test = faults / "train-other-marks.csv"
    for arguments in ("fit.txt", test), (test, "--initial", "fit.txt"):
        result = cli("evaluate", *arguments, "--json").json
        assert result["outputs"][0]["probability"] == pytest.approx(0.927, abs=5e-4)
    assert otk.evaluate("fit.txt", test).probabilities[0] == pytest.approx(0.927, abs=5e-4)


@pytest.mark.parametrize("frequencies", [("", "", ""), ("Frequency,", "0,", "0,")])
def test_wugs_need_no_attested_forms(cli, tmp_path, frequencies):
    text = "Input,Output,{}Max,NoCoda\nzupt,zu,{}2,0\n,zupt,{}0,1\n".format(*frequencies)
    (tmp_path / "wugs.csv").write_text(text)
    result = cli("evaluate", "g.txt", "wugs.csv", "--framework", "maxent", "--json").json
    assert result["outputs"][0]["probability"] == pytest.approx(1 / (1 + math.exp(-1)))
    assert result["accuracy"] is result["log_likelihood"] is None


def test_sums_that_differ_only_by_rounding_tie(cli, faults):
    options = ["--framework", "hg", "--noise", "0", "--initial", "A=0.1;B=0.2;C=0.3", "--json"]
    assert cli("evaluate", faults / "rounded-tie.csv", *options).json["accuracy"] == 0.5


@pytest.mark.parametrize(
    ("framework", "chance"),
    [
        ("maxent", 1 / (1 + math.exp(-2 / 4))),
        ("exponential-maxent", 1 / (1 + math.exp((math.e - math.e**3) / 4))),
        ("ot", norm.cdf(2 / (8 * math.sqrt(2)))),
        ("hg", norm.cdf(2 / (8 * math.sqrt(2)))),
    ],
)
def test_temperature_and_likelihood_follow_the_closed_form(cli, framework, chance):
    options = "--framework", framework, "--temperature", 4, "--seed", 1
    result = cli("evaluate", "g.txt", "d.txt", *options, "--json").json
    found = result["outputs"][0]["probability"]
    assert result["simulated"] == ("maxent" not in framework)
    assert found == pytest.approx(chance, abs=0.007 if result["simulated"] else 1e-12)
    assert result["log_likelihood"] == pytest.approx(3 * math.log(found) + math.log(1 - found))
    said = "(simulated)" if result["simulated"] else "(exact)"
    assert said in cli("evaluate", "g.txt", "d.txt", *options).out


def test_a_rare_word_is_told_from_an_impossible_one():
    tableau = otk.Tableau("in", ["usual", "rare", "bounded"], [[0, 1], [1, 0], [1, 1]])
    grammar = otk.Grammar("AB", [tableau]).with_values([2000, 1000])
    rare = otk.evaluate(grammar, otk.Data(["rare"]), trials=100, seed=1)
    assert rare.log_likelihood == pytest.approx(math.log(0.5 / 100))
    assert rare.to_dict()["unseen"] == ["rare"] and "much lower" in rare.prediction.likelihood()
    for word, noise in ("bounded", 2), ("rare", 0):
        never = otk.evaluate(grammar, otk.Data([word]), trials=100, noise=noise)
        assert never.log_likelihood == -math.inf
        assert (never.to_dict()["log_likelihood"], never.to_dict()["impossible"]) == (None, [word])
    assert otk.evaluate(grammar, otk.Data(["rare"]), framework="maxent").log_likelihood == -1000


def test_forms_that_the_data_lack_are_listed_and_overt_forms_can_be_saved(cli, tmp_path):
    tableaux = [
        otk.Tableau("pa", ["pa → (pa)", "p → (p)"], [[0, 0], [0, 1]]),
        otk.Tableau("pat", ["pa → (pa)t", "pat → (pat)"], [[0, 1], [1, 0]]),
    ]
    otk.write(otk.Grammar(["NoCoda", "Max"], tableaux).with_values([0, 50]), "lax.txt")
    (tmp_path / "heard.txt").write_text("pa\n")
    result = cli("evaluate", "lax.txt", "heard.txt", "--trials", 10, "--json").json
    assert result["accuracy"] == 1
    assert result["unattested"] == [{"form": "pat", "input": "pat", "probability": 1}]
    assert otk.evaluate("lax.txt", otk.Data([("pa", "pa")]), trials=10).unattested == ()
    saving = "--initial", "NoCoda=100", "--trials", 10, "--output", "next.txt", "--overt"
    assert cli("evaluate", "lax.txt", *saving).status == 0
    assert otk.read("next.txt") == otk.Data({"pa": 20})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--noise 0 --temperature 2", "changes nothing"),
        ("--temperature 0", "temperature must be"),
        ("--overt", "with --output"),
        ("--overt --distributions --output o.txt", "give one"),
    ],
)
def test_bad_options_get_their_cause(cli, options, cause):
    outcome = cli("evaluate", "g.txt", *options.split())
    assert outcome.status == 2 and cause in outcome.err


def test_huge_harmonies_that_tie_share_their_probability():
    result = otk.evaluate("g.txt", "d.txt", framework="exponential-maxent", initial=100)
    assert result.log_likelihood == pytest.approx(4 * math.log(0.5))


@pytest.mark.parametrize("framework", ["positive-hg", "exponential-hg"])
def test_positive_weights_make_a_bounded_word_impossible(framework):
    grammar = otk.Grammar("AB", [otk.Tableau("in", "ab", [[0, 1], [1, 1]])])
    result = otk.evaluate(grammar, otk.Data(["b"]), framework=framework, trials=10)
    assert result.log_likelihood == -math.inf


def test_rounded_ties_in_python(faults):
    options = {"framework": "hg", "noise": 0, "initial": {"A": 0.1, "B": 0.2, "C": 0.3}}
    assert otk.evaluate(faults / "rounded-tie.csv", **options).accuracy == 0.5


def test_responses_are_shown_once_and_plotted(cli, tmp_path):
    out = cli("evaluate", "g.txt", "d.txt", "--framework", "maxent", "--plot", "p.svg").out
    assert out.count("0.881") == 1 and "Observed" in (tmp_path / "p.svg").read_text("utf-8")
    assert "no observed frequencies" in cli("evaluate", "g.txt", "--plot", "q.svg").err


def test_values_that_break_a_fixed_ranking_or_are_all_equal_are_pointed_out(cli):
    def said(*options):
        return cli("evaluate", "g.txt", "--trials", 10, *options).out

    assert f"Max >> NoCoda ({norm.cdf(2 / 8**0.5):.1%})" in said("--fixed", "Max >> NoCoda")
    assert "Max >> NoCoda (100.0%)" in said("--fixed", "Max >> NoCoda", "--noise", 0)
    assert "reversed" not in said("--fixed", "NoCoda >> Max", "--noise", 0)
    assert "same value" in said("--initial", 5) and "same value" not in said()
