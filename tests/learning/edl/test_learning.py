"""EDL as a user meets it."""

from dataclasses import replace

import numpy as np
import pytest
from random_grammars import own_forms, random_grammar

import otk
from otk.kernel.edl.engine import Beliefs

LEARNERS = ["edl", "edl-online"]
CODAS = otk.Grammar(
    ["NoCoda", "Max", "Dep"],
    [
        otk.Tableau("pat", ["pat", "pa", "pati"], np.eye(3)),
        otk.Tableau("kat", ["kat", "ka", "kati"], np.eye(3)),
    ],
)
DELETING = otk.Data([("pat", "pa")])
VARYING = otk.Data([("pat", "pa", 70), ("pat", "pat", 30)])


@pytest.fixture
def files(tmp_path):
    paths = tmp_path / "codas.txt", tmp_path / "data.csv"
    otk.write(CODAS, paths[0])
    otk.write(DELETING, paths[1])
    return paths


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.slow
def test_the_defaults_learn_hidden_structure(learner):
    grammar = otk.grammars.metrical()
    target = grammar.with_values(np.random.default_rng(3).permutation(12))
    data = own_forms(target)
    result = otk.learn(grammar, data, learner=learner, seed=1)
    assert result.success
    assert result.accuracy > 0.99
    assert otk.evaluate(grammar, data, initial=result.values, noise=0).accuracy == 1


@pytest.mark.parametrize("learner", LEARNERS)
def test_watching_a_run_does_not_change_it(learner):
    plain = otk.learn(CODAS, DELETING, learner=learner, seed=5)
    watched = otk.learn(CODAS, DELETING, learner=learner, seed=5, history=30, criterion=0.9)
    assert watched.grammar == plain.grammar
    assert watched.history.accuracy[0] == pytest.approx(1 / 3, abs=0.05)
    assert watched.history.accuracy[-1] > 0.95
    assert 0 < watched.data_to_criterion <= watched.learned_after
    assert otk.learn(CODAS, DELETING, learner=learner, seed=6).pairs != plain.pairs


def test_variable_data_are_matched_and_have_no_verdict():
    result = otk.learn(CODAS, VARYING, learner="edl", seed=1, samples=500, iterations=100)
    assert (result.success, result.learned_after) == (None, None)
    assert result.word_accuracies == pytest.approx([0.7, 0.3], abs=0.03)
    assert [row.predicted for row in result.frequencies[:2]] == pytest.approx([0.7, 0.3], abs=0.03)


def test_success_takes_more_than_a_right_likeliest_ranking():
    result = otk.learn(CODAS, DELETING, learner="edl-online", iterations=10, seed=1)
    assert not result.wrong_words
    assert result.success is False
    assert "more --iterations may do" in result.verdict()


def test_data_that_no_ranking_generates_fail():
    result = otk.learn(CODAS, otk.Data([("pat", "pa"), ("kat", "kati")]), learner="edl", seed=1)
    assert (result.success, result.solvable, len(result.mistakes)) == (False, False, 1)


def test_a_tie_is_no_success():
    grammar = otk.Grammar("AB", [otk.Tableau("i", "xy", [[0, 1], [0, 1]])])
    result = otk.learn(grammar, otk.Data([("i", "x")]), learner="edl", iterations=20, seed=1)
    assert result.success is False
    assert result.accuracy == pytest.approx(0.5, abs=0.03)


def test_a_form_without_an_input_needs_only_some_input_to_yield_it():
    grammar = replace(
        CODAS, tableaux=[*CODAS.tableaux, otk.Tableau("a", ["a", "pa"], [[0] * 3, [0, 0, 1]])]
    )
    result = otk.learn(grammar, otk.Data(["pa"]), learner="edl", seed=1)
    assert result.success
    assert list(result.values)[-1] == "Max"
    assert otk.evaluate(result.grammar, otk.Data(["pa"]), trials=500).accuracy > 0.95


@pytest.mark.parametrize(
    ("options", "first"),
    [({}, 0.5), ({"bias": 0.8}, 0.8), ({"ranking": "Dep >> Max >> NoCoda"}, 0.1)],
)
def test_the_initial_bias(options, first):
    grammar = CODAS.with_values({"NoCoda": 101})
    result = otk.learn(grammar, DELETING, learner="edl", history=2, **options)
    assert result.history.states[0, 1] == pytest.approx(first)


def test_fixed_rankings_hold_with_what_they_imply_unless_they_are_switched_off():
    options = {"learner": "edl", "fixed": "Dep >> Max >> NoCoda", "iterations": 30, "seed": 1}
    held = otk.learn(CODAS, DELETING, **options)
    assert (held.pairs["Dep"]["NoCoda"], held.accuracy, held.success) == (1, 0, False)
    free = otk.learn(CODAS, DELETING, fixed_rankings=False, **options)
    assert free.success
    assert free.grammar.fixed_rankings == held.grammar.fixed_rankings
    assert otk.evaluate(free.grammar, DELETING, trials=500).accuracy > 0.95


@pytest.mark.parametrize("constraints", [1, 2, 66])
def test_any_number_of_constraints(constraints):
    grammar = random_grammar(1, constraints=constraints, forms=6, marks=np.arange(50))
    result = otk.learn(grammar, own_forms(grammar), learner="edl", iterations=2, samples=2, seed=1)
    assert sorted(result.values.values()) == [10 * (k + 1) for k in range(constraints)]


def test_held_out_words():
    both = otk.Data([("pat", "pa"), ("kat", "ka")])
    assert otk.learn(CODAS, both, learner="edl", hold_out=0.5, seed=1).test_accuracy > 0.95
    other = otk.Data([("kat", "kat")])
    assert otk.learn(CODAS, DELETING, learner="edl", test=other, seed=1).test_accuracy < 0.05


def test_the_command_states_the_criterion_and_draws_the_pairs(cli, files, tmp_path):
    said = cli("learn", *files, "--learner", "edl", "--plot", tmp_path / "pairs.svg")
    assert "no error in 100 fresh draws" in said.out
    assert "Likeliest ranking: " in said.out
    assert "NoCoda" in (tmp_path / "pairs.svg").read_text()
    record = cli("learn", *files, "--learner", "edl", "--samples", 20, "--json").json
    assert record["pairs"]["NoCoda"]["Max"] > 0.95
    assert list(record["values"])[-1] == "Max"


def test_saving_loses_nothing_or_says_what(cli, files, tmp_path):
    result, saved = (
        otk.learn(CODAS, VARYING, learner="edl", iterations=20, seed=1),
        tmp_path / "g.json",
    )
    otk.write(result.grammar, saved)
    assert otk.read(saved) == result.grammar
    again = otk.evaluate(saved, VARYING, trials=10_000, seed=2)
    assert again.prediction.words == pytest.approx(result.word_accuracies, abs=0.02)
    assert (
        otk.evaluate(CODAS, VARYING, initial=saved, trials=10_000, seed=2).accuracy
        == again.accuracy
    )
    assert "drawn by the pairwise probabilities" in cli("evaluate", saved, "--trials", 100).out
    assert "likeliest ranking" in cli("evaluate", saved, "--noise", 0).err
    assert (
        otk.learn(saved, VARYING, history=2).history.states[0].tolist()
        == Beliefs.of(result.grammar).row.tolist()
    )

    praat = cli("learn", *files, "--learner", "edl", "--output", tmp_path / "g.txt", "--json")
    assert "likeliest" in praat.err
    assert otk.read(tmp_path / "g.txt").values == praat.json["values"]


def test_a_grid_has_both_learners_beside_another(files, tmp_path):
    rows = otk.experiment(
        *files,
        learner=[*LEARNERS, "random"],
        samples=[10, 20],
        runs=2,
        jobs=1,
        iterations=500,
        seed=1,
    )
    assert len(rows) == 10
    assert rows.success.all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"framework": "hg"}, "learns rankings"),
        ({"rate": 0.5}, "use --learner edl-online"),
        ({"phonotactic": 5}, "no lexicon"),
        ({"bias": 0.2}, "from 0.5 to 1"),
    ],
)
def test_settings_that_make_no_sense(options, message):
    with pytest.raises(otk.OtkError, match=message):
        otk.learn(CODAS, DELETING, learner="edl", **options)


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        ([[0.5, 0.5], [0.5, 0.5]], "a row and a column"),
        ([[0.5, 0.9, 0.5], [0.5] * 3, [0.5] * 3], "sum to 1"),
        ([[0.5, 1, 0], [0, 0.5, 1], [1, 0, 0.5]], "form a cycle"),
    ],
)
def test_pairs_that_are_no_grammar(pairs, message):
    with pytest.raises(otk.OtkError, match=message):
        replace(CODAS, pairs=pairs)
