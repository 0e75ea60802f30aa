"""Every way of asking what a grammar predicts gives one answer, which is the naive twin's."""

import itertools
import math
from dataclasses import replace

import naive
import numpy as np
import pytest
from random_grammars import random_grammar

import otk
from otk.model.language import match
from otk.prediction.inputs import HiddenInputs
from otk.prediction.prediction import Prediction
from otk.prediction.sources import chances_of

SEEDS = range(6)


def case(seed, framework, **options):
    """Words with hidden structure: two without their inputs, and two variants of one input."""
    grammar = random_grammar(seed, framework, hidden=True, constraints=4, **options)
    forms = grammar.tableaux[0].overt_forms
    rows = [(None, forms[0], 5), (None, forms[1], 2), ("|1|", forms[2], 3), ("|1|", forms[0], 1)]
    return grammar, otk.Data(rows)


def twin(grammar, data, rule, values=None):
    """Return each word's chance without noise, from the definitions."""
    values = grammar.rankings.tolist() if values is None else values

    def among(rows):
        marks = [grammar.marks[c].tolist() for c in rows]
        return dict(zip(rows, naive.chances(marks, values, grammar.framework), strict=True))

    def from_input(t, parses):
        own = among(range(grammar.starts[t], grammar.starts[t + 1]))
        return sum(own.get(parse, 0) for parse in parses)

    def chance(word):
        each = [from_input(t, word.parses) for t in word.tableaux]
        if rule == "uniform":
            return sum(each) / len(each)
        if rule == "any":
            return 1 - math.prod(1 - p for p in each)
        guesses = among(word.parses).items()
        return sum(p * from_input(grammar.tableau_of(c), word.parses) for c, p in guesses)

    return np.array([chance(word) for word in match(grammar, data).words])


def figures(prediction):
    predicted = [row.predicted for row in prediction.frequencies if row.count]
    return [prediction.accuracy, prediction.log_likelihood, *sorted(predicted)]


def expected(chances):
    counts = np.array([5, 2, 3, 1])
    with np.errstate(divide="ignore"):
        return pytest.approx([counts @ chances / 11, counts @ np.log(chances), *sorted(chances)])


@pytest.mark.parametrize("rule", HiddenInputs)
@pytest.mark.parametrize("framework", ["ot", "hg", "maxent"])
def test_evaluate_follows_the_rule_and_names_it(framework, rule):
    for seed in SEEDS:
        grammar, data = case(seed, framework, centre=2, spread=1)
        found = otk.evaluate(grammar, data, noise=0, hidden_inputs=rule)
        assert figures(found.prediction) == expected(twin(grammar, data, rule))
        assert found.to_dict()["hidden_inputs"] == rule and f'"{rule}"' in next(found.parts())
        if framework != "maxent":
            right = [each.correct for each in found.interpretations]
            assert right == (twin(grammar, data, rule) > 1 - 1e-9).tolist()


@pytest.mark.parametrize("rule", HiddenInputs)
def test_certain_pairs_are_their_ranking(rule):
    for seed in SEEDS:
        grammar, data = case(seed, "ot", marks=range(9))  # ties would be left to chance
        certain = replace(grammar, pairs=(grammar.rankings[:, None] > grammar.rankings).tolist())
        found = otk.evaluate(certain, data, hidden_inputs=rule, trials=64)
        assert figures(found.prediction) == expected(twin(grammar, data, rule))


@pytest.mark.parametrize(
    ("framework", "options", "rule"),
    [
        ("ot", {"noise": 0, "iterations": 50}, "parsed"),
        ("hg", {"noise": 0, "iterations": 50}, "parsed"),
        ("maxent", {"iterations": 50, "plasticity": 0.01}, "parsed"),
        ("maxent", {"learner": "fit", "sigma": 3}, "uniform"),
        ("ot", {"learner": "edl", "iterations": 1, "bias": 1}, "any"),
    ],
)
def test_a_run_reports_what_its_grammar_predicts(framework, options, rule):
    for seed in SEEDS:
        grammar, data = case(seed, framework, centre=0.5, spread=0.1, marks=range(9))
        result = otk.learn(grammar, data, seed=seed, **options)
        assert result.to_dict()["hidden_inputs"] == rule
        assert figures(result.prediction) == expected(twin(result.grammar, data, rule))


def test_a_fit_and_a_compared_model_report_what_their_grammars_predict():
    for seed in SEEDS:
        grammar, data = case(seed, "maxent")
        models = otk.compare(grammar, data=data, drop_each=True, starts=2).models
        for fitted in otk.fit(grammar, data, starts=2), *models:
            chances = twin(fitted.grammar, data, "uniform")
            assert figures(fitted.prediction) == expected(chances)
            assert figures(otk.evaluate(fitted.grammar, data).prediction) == expected(chances)
            assert fitted.log_likelihood == pytest.approx(fitted.prediction.log_likelihood)


@pytest.mark.parametrize("rule", HiddenInputs)
def test_noise_over_equal_values_and_even_pairs_make_every_ranking_count(rule):
    for seed in SEEDS[:3]:
        grammar, data = case(seed, "ot", spread=0)
        orders = itertools.permutations(range(4))
        mean = np.mean([twin(grammar, data, rule, list(order)) for order in orders], axis=0)
        even = replace(grammar, pairs=np.full((4, 4), 0.5).tolist())
        for source, quick in itertools.product((grammar, even), (False, True)):
            chances = chances_of(source, 2.0, 10_000, seed, quick=quick)
            found = Prediction(chances, match(grammar, data), rule).words
            assert found == pytest.approx(mean, abs=0.02)  # four standard errors


def test_a_learners_variants_come_from_the_errors_on_the_commonest():
    grammar = otk.Grammar("ABC", [otk.Tableau("x", "abc", np.eye(3))]).with_values([90, 96, 200])
    language = match(grammar, otk.Data([("x", "b", 1), ("x", "a", 98), ("x", "c", 1)]))
    found = Prediction(chances_of(grammar, 2.0, 10**6, 1, quick=True), language)
    rare = math.erfc(6 / 4) / 2
    assert found.words == pytest.approx([rare, 1 - rare, 0], abs=4 * math.sqrt(rare / 10**6))
    assert (found.unseen, found.impossible) == (("c",), ())


@pytest.mark.parametrize("rule", HiddenInputs)
@pytest.mark.parametrize("framework", ["ot", "hg", "maxent"])
def test_neither_order_nor_an_idle_constraint_matters(framework, rule):
    for seed in SEEDS:
        grammar, data = case(seed, framework, centre=2, spread=1)
        rng = np.random.default_rng(seed)
        tableaux = [
            otk.Tableau(t.input, np.array(t.candidates)[rows].tolist(), marks[rows])
            for t in grammar.tableaux[::-1]
            for rows, marks in [(rng.permutation(6), np.pad(t.marks, [(0, 0), (0, 1)]))]
        ]
        other = otk.Grammar([*grammar.constraints, "Idle"], tableaux, framework)
        other = other.keeping(rng.permutation(5).tolist())
        one, two = (
            otk.evaluate(g, otk.Data(rows), noise=0, hidden_inputs=rule).prediction
            for g, rows in ((grammar, data.rows), (other, data.rows[::-1]))
        )
        assert figures(one) == pytest.approx(figures(two))
        assert len(one.wrong_words) == len(two.wrong_words)


@pytest.mark.parametrize(("rule", "chance"), [("parsed", 0), ("any", 1), ("uniform", 0.5)])
def test_one_word_has_one_chance(cli, faults, rule, chance):
    files = faults / "hidden-input.csv", faults / "hidden-input.data.csv"
    options = "--ranking", "A >> B >> C", "--noise", 0, "--json"
    found = cli("evaluate", *files, *options, *("--hidden-inputs", rule) * (rule != "parsed")).json
    assert found["accuracy"] == found["frequencies"][0]["predicted"] == chance
    assert found["log_likelihood"] == (math.log(chance) if chance else None)
    assert (found["hidden_inputs"], found["interpretations"][0]["correct"]) == (rule, chance == 1)


def test_a_candidate_between_its_rivals_is_impossible_in_hg():
    grammar = otk.Grammar("AB", [otk.Tableau("x", "abc", [[2, 0], [1, 1], [0, 2]])], "hg")
    found = otk.evaluate(grammar, otk.Data(["b"]), trials=100)
    assert (found.log_likelihood, found.prediction.impossible) == (-math.inf, ("b",))
