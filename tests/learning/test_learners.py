"""The learners `restart` and `random`."""

import itertools

import numpy as np
import pytest
from scipy.stats import ttest_1samp

import otk
from otk.learning.learners import restart
from otk.learning.run import Run
from otk.model.language import match
from otk.model.optima import wrong_outputs


@pytest.mark.parametrize("name", ["lang3", "lang55"])
@pytest.mark.slow
def test_restart_learns_what_rip_seldom_does(name):
    grammar, data = otk.grammars.metrical(trochaic=True), getattr(otk.distributions, name)()
    for seed in range(10):
        result = otk.learn(grammar, data, learner="restart", iterations=100_000, seed=seed)
        assert not any(wrong_outputs(result.grammar, word) for word in result.language.words)


def test_restart_never_looks_at_whether_it_is_correct(monkeypatch):
    grammar, data = otk.grammars.metrical(trochaic=True), otk.distributions.lang3()
    options = {"learner": "restart", "parser": "rip", "iterations": 20_000, "seed": 1}
    sighted, begin = otk.learn(grammar, data, **options), Run.__init__

    def blindfolded(run, *arguments, **options):
        begin(run, *arguments, **options)
        run.tally["watching"] = False

    monkeypatch.setattr(Run, "__init__", blindfolded)
    blind = otk.learn(grammar, data, **options)
    assert sighted.first_correct is not None and blind.first_correct is None
    assert blind.values == sighted.values


@pytest.mark.parametrize("framework", ["ot", "hg", "maxent"])
def test_restart_matches_variable_frequencies(framework):
    grammar = otk.Grammar("AB", [otk.Tableau("in", ["a", "b"], [[0, 1], [1, 0]])], framework)
    data = otk.Data([("in", "a", 80), ("in", "b", 20)])
    result = otk.learn(grammar, data, learner="restart", plasticity=0.001, iterations=10**5, seed=1)
    assert otk.evaluate(result.grammar, seed=1).probabilities[0] == pytest.approx(0.8, abs=0.03)


def test_attempts_lengthen_as_the_luby_sequence():
    lengths = list(itertools.islice(restart._luby(), 15))
    assert lengths == [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]


@pytest.mark.slow
def test_random_search_makes_as_many_errors_as_the_odds_say():
    """One ranking in 24 is right, so the number of fresh rankings is geometric with mean 24."""
    names, marks = "ABCD", np.eye(4)
    tableaux = [otk.Tableau(names[k], ["yes", "no"], marks[[k + 1, k]]) for k in range(3)]
    grammar = otk.Grammar(names, tableaux).with_values([1, 2, 3, 4])
    data = otk.Data([(name, "yes") for name in names[:3]])
    runs = [otk.learn(grammar, data, learner="random", iterations=2000, seed=s) for s in range(600)]
    assert all(list(run.values) == list(names) for run in runs)
    assert ttest_1samp([run.errors for run in runs], 24).pvalue > 1e-4


def test_settings_that_a_learner_cannot_use_are_dropped():
    grammar = otk.grammars.nocoda()
    language = match(grammar, otk.distributions.nocoda())
    for learner in "random", "fit":
        odd = otk.Settings(learner=learner, parser="rip", plasticity=3, seed=1)
        plain = otk.Settings(learner=learner, seed=1)
        assert odd.resolved(grammar, language) == plain.resolved(grammar, language)
