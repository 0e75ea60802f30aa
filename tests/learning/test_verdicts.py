"""A verdict says no more than is true."""

import math
from dataclasses import replace

import pytest
from scipy.stats import norm

import otk

PAIR = otk.Grammar("AB", [otk.Tableau("in", "ab", [[0, 1], [1, 0]])])


def test_noise_never_pools_equal_values(cli, faults):
    path = faults / "pooled-tie.csv"
    result = cli("learn", path, "--seed", 17, "--iterations", 1000, "--json").json
    assert (result["success"], result["first_correct"], result["solvable"]) == (False, None, False)
    assert not any(otk.learn(path, seed=seed, iterations=10).success for seed in range(40))


def test_success_without_noise_says_when_it_rests_on_pooling(cli, faults):
    assert "rests on adding up" in cli("learn", faults / "pooled-tie.csv", "--update", "edcd").out
    assert otk.learn(faults / "pooled-tie.csv", update="edcd", iterations=9).pooled
    idle = otk.Grammar("ABC", [otk.Tableau("in", "ab", [[0, 1, 0], [1, 0, 0]])])
    result = otk.learn(idle, otk.Data(["a"]), update="edcd", initial="0; A=9", iterations=9)
    assert result.success and not result.pooled


def test_accuracy_under_noise_stands_beside_success():
    result = otk.learn(PAIR, otk.Data(["a"]), initial="0; A=1", iterations=1, seed=1)
    lead = result.values["A"] - result.values["B"]
    assert result.success
    assert result.to_dict()["accuracy"] == pytest.approx(norm.cdf(lead / 8**0.5), abs=0.007)
    assert f"{result.accuracy:.1%} of the time" in next(result.parts())


def test_maxent_judges_overt_forms_and_not_single_parses(cli, faults):
    options = {"framework": "maxent", "initial": "0; B=0.2", "iterations": 1, "plasticity": 1e-6}
    result = otk.learn(faults / "many-parses.csv", **options)
    assert result.success is False and result.mistakes[0].produced.startswith("no")
    assert result.accuracy == pytest.approx(1 / (1 + 3 * math.exp(-0.2)), abs=1e-4)
    fitted = cli("learn", faults / "many-parses.csv", "--learner", "fit", "--sigma", 0.3, "--json")
    assert fitted.json["success"] is False


def test_negative_weights_are_named():
    grammar = otk.Grammar("AB", [otk.Tableau("in", "ab", [[1, 0], [0, 0]])])
    result = otk.learn(grammar, otk.Data(["a"]), framework="hg", initial=1, iterations=2000)
    assert result.success and result.to_dict()["negative"] == ["A"]
    assert "This rests on rewarding violations of A." in next(result.parts())
    assert otk.learn(PAIR, otk.Data(["b"]), initial=0, iterations=99).negative == ()


def test_a_fixed_ranking_holds_under_noise_or_the_result_says_how_often_it_fails():
    data, options = otk.Data(["b"]), {"iterations": 1000, "seed": 1}
    firm = otk.learn(PAIR, data, fixed="A >> B", **options)
    assert firm.values["A"] - firm.values["B"] >= 20 - 1e-9
    assert "Noise reverses" not in next(firm.parts())
    narrow = otk.learn(PAIR, data, fixed="A >> B", gap=2, **options)
    assert narrow.reversals == {"A >> B": pytest.approx(narrow.accuracy, abs=0.007)}
    praats = otk.learn(replace(PAIR, fixed_rankings=[(0, 1)]), data, **options)
    assert praats.reversals["A >> B"] > 0.4 and "A >> B (4" in next(praats.parts())


@pytest.mark.parametrize("framework", ["maxent", "exponential-maxent"])
def test_variable_data_are_fitted_well_by_default(framework):
    best = 700 * math.log(0.7) + 300 * math.log(0.3)
    for seed in range(3):
        data = otk.Data({"a": 700, "b": 300})
        result = otk.learn(PAIR, data, framework=framework, initial=0, iterations=10**5, seed=seed)
        assert best - 1 < result.evaluation.log_likelihood <= best


def test_a_pruned_gen_is_refused_where_bounded_candidates_matter():
    pruned = replace(PAIR, pruned=True)
    for framework in "maxent", "hg", "linear-ot":
        with pytest.raises(otk.OtkError, match="needs every candidate"):
            otk.learn(pruned, otk.Data(["a"]), framework=framework)
        with pytest.raises(otk.OtkError, match="needs every candidate"):
            otk.evaluate(pruned, framework=framework, initial=1)
    assert otk.learn(pruned, otk.Data(["a"]), iterations=100).success
    footed = replace(pruned, tableaux=[otk.Tableau("in", ["a → (a)", "b → b"], [[0, 1], [1, 0]])])
    assert otk.learn(footed, otk.Data(["a → (a)"]), iterations=100).success
    with pytest.raises(otk.OtkError, match="interpretive parsing"):
        otk.learn(footed, otk.Data(["a"]))


def test_a_tableau_without_a_winner_is_named(faults):
    result = otk.learn(faults / "forgotten-winner.csv", iterations=100)
    assert "The data say nothing of 1 input: " in next(result.parts())


def test_large_marks_get_finer_steps():
    large = otk.Grammar("AB", [otk.Tableau("in", "ab", [[0, 100], [100, 0]])])
    data = otk.Data({"a": 700, "b": 300})
    result = otk.learn(large, data, framework="maxent", iterations=10**5, seed=1)
    assert result.frequencies[0].predicted == pytest.approx(0.7, abs=0.05)


def test_exponential_hg_matches_frequencies_by_default():
    result = otk.learn(PAIR, otk.Data({"a": 7, "b": 3}), framework="exponential-hg", seed=1)
    assert result.frequencies[0].predicted == pytest.approx(0.7, abs=0.03)
