"""Every strategy and rule against the real Praat, on seeded random grammars."""

from collections import Counter

import numpy as np
import pytest
from random_grammars import first_forms, random_grammar, shared_forms
from significance import same_frequencies, same_samples

import otk
from otk.crosscheck import Check, steps
from otk.crosscheck.options import PRAAT_UPDATES
from otk.crosscheck.runs import check_runs
from otk.crosscheck.verdicts import Difference
from otk.crosscheck.winners import check_winners

MARKS = (-1, 0, 0, 1, 1, 2)
PLAIN = {"marks": MARKS}
EVERYTHING = {"marks": MARKS, "extras": True, "leak": 0.01}
HIDDEN = {"marks": MARKS, "hidden": True, "extras": True}


def problem(seed, framework, shape):
    grammar = random_grammar(seed, framework, **shape)
    return grammar, (shared_forms if shape.get("hidden") else first_forms)(grammar)


@pytest.mark.parametrize("shape", [PLAIN, HIDDEN], ids=["plain", "hidden"])
@pytest.mark.slow
def test_winners_and_parses(case, shape):
    check = Check("winners")
    check_winners(case(*problem(1, "ot", shape), otk.Framework), check)
    assert check.disagreements == []
    assert check.agreed > 1000


@pytest.mark.parametrize("update", PRAAT_UPDATES)
@pytest.mark.parametrize("framework", otk.Framework)
@pytest.mark.slow
def test_steps(case, monkeypatch, framework, update):
    monkeypatch.setattr(steps, "TRIALS", 8)
    check = Check("updates")
    for seed, shape in enumerate([PLAIN, EVERYTHING, HIDDEN]):
        steps.check_steps(case(*problem(seed, framework, shape), updates=[update]), check)
    assert check.disagreements == []
    assert check.agreed >= 3
    if update.startswith("symmetric") or update == "weighted-uncancelled":
        assert set(check.differences) <= {Difference.TIED_PARSE}


def compare_runs(case, grammar, data, **options):
    check = Check("runs")
    settings = {"framework": grammar.framework, "plasticity": 0.25, "iterations": 60, **options}
    check_runs(case(grammar, data), check, [otk.Settings(**settings)], runs=40)
    assert check.disagreements == []
    return check


LIVELY = {"centre": 2, "spread": 1, "forms": 2}  # with seed 1423, EIP soon finds a parse
PAIRS = {"centre": 2, "spread": 1, "forms": 2, "candidates": 2}


@pytest.mark.parametrize("framework", otk.Framework)
@pytest.mark.slow
def test_runs_in_every_framework(case, framework):
    check = compare_runs(case, *problem(1423, framework, LIVELY))
    assert check.agreed >= (1 if framework.is_maxent else 2 if framework.floor >= 0 else 3)


@pytest.mark.parametrize("update", PRAAT_UPDATES)
@pytest.mark.slow
def test_runs_with_every_rule(case, update):
    check = compare_runs(case, *problem(1423, "ot", LIVELY), update=update, noise=2)
    assert check.agreed >= 1 or set(check.differences) >= {Difference.VACATION}


@pytest.mark.parametrize(
    ("framework", "shape", "options", "agreed"),
    [
        ("ot", LIVELY, {"stages": 3, "decrement": 0.5}, 3),
        ("hg", LIVELY, {"plasticity_noise": 1}, 3),
        ("ot", LIVELY, {"chews": 3}, 2),
        ("ot", PAIRS, {"chews": 3}, 3),
        ("ot", LIVELY, {"chews": 10, "update": "symmetric-one", "plasticity": 0.05}, 2),
        ("hg", LIVELY | {"hidden": True}, {"chews": 5, "plasticity": 0.05}, 2),
        ("maxent", PAIRS, {}, 4),
        ("ot", LIVELY | {"extras": True, "leak": 0.05}, {"plasticity_noise": 0.3}, 3),
        ("ot", LIVELY | {"extras": True}, {"fixed_rankings": False}, 3),
        ("ot", LIVELY | {"hidden": True}, {}, 3),
        ("hg", LIVELY | {"hidden": True}, {}, 3),
    ],
    ids=str,
)
@pytest.mark.slow
def test_runs_with_each_setting(case, framework, shape, options, agreed):
    assert compare_runs(case, *problem(1423, framework, shape), **options).agreed >= agreed


@pytest.mark.parametrize("framework", ["ot", "hg", "exponential-hg"])
@pytest.mark.parametrize("chews", [1, 3])
def test_pairs_in_file_order(case, framework, chews):
    marks = np.random.default_rng(1).permutation(100)  # so that no candidates tie
    grammar = random_grammar(1, framework, marks=marks, forms=6, extras=True, leak=0.001)
    order = np.random.default_rng(2).integers(3, size=40)
    pairs = [(grammar.tableaux[t].input, grammar.tableaux[t].candidates[0]) for t in order]
    both = case(grammar, otk.Data(pairs))
    for name, strings in zip(("inputs", "outputs"), zip(*pairs, strict=True), strict=True):
        both.hand_over(name, otk.Data(strings, listed=True))
    step = 0.7 if framework == "ot" else 0.01
    both.praat.call("grammar inputs outputs", "Learn", 0, "Symmetric all", step, 0, True, chews)
    ours = otk.learn(grammar, otk.Data(pairs), order="file", noise=0, plasticity=step, chews=chews)
    assert ours.changes > 10
    assert ours.grammar.rankings == pytest.approx(both.praat.get_values()[0])


def test_overt_forms_in_file_order(case):
    grammar = otk.grammars.metrical(trochaic=True).with_values(np.sqrt(np.arange(100, 112)))
    data = otk.Data([row.output for row in otk.distributions.lang55()] * 3, listed=True)
    both = case(grammar, data)
    both.hand_over("forms", data)
    arguments = (0, "Symmetric all", 0.1, 0, True, 1, 0)
    both.praat.call("grammar forms", "Learn from partial outputs", *arguments)
    ours = otk.learn(grammar, data, order="file", noise=0, parser="rip")
    assert ours.changes > 5
    assert ours.grammar.rankings == pytest.approx(both.praat.get_values()[0])


def output_counts(both, trials, noise):
    """Have Praat produce every input, and count each candidate."""
    script = f"""
    outputs = To output Distributions: {trials}, {noise}
    n = Get number of rows
    for row to n
        count = Get value: row, 1
        appendInfoLine: count
    endfor
    Remove
    """
    return both.praat.run("grammar", script)


@pytest.mark.parametrize("framework", otk.Framework)
def test_output_distributions(case, framework):
    grammar, data = problem(1, framework, {"marks": MARKS, "centre": 0.5, "spread": 0.5})
    theirs = output_counts(case(grammar, data), 20_000, 1)
    ours = otk.evaluate(grammar, noise=1, trials=20_000, seed=1).probabilities * 20_000
    assert same_frequencies(*(Counter(dict(enumerate(np.round(n)))) for n in (ours, theirs)))


@pytest.mark.slow
def test_hayes_finnish_predicted_frequencies(case, shared):
    grammar = otk.read(shared / "field/otsoft/hayes_finnish.txt")
    both = case(grammar, grammar.data)
    words = both.language.words
    tableaux, candidates = both.for_praat.tableaux, both.for_praat.candidates
    pairs = [(tableaux[w.tableaux[0]].input, candidates[w.parses[0]], w.weight) for w in words]
    both.hand_over("pairs", otk.Data(pairs))
    schedule = {"plasticity": 1, "stages": 3, "decrement": 0.1, "iterations": 30_000}
    ours, theirs = [], []
    for seed in range(20):
        both.praat.set_values(grammar.rankings)
        both.praat.call("grammar pairs", "Learn", 2, "Symmetric all", 1, 10_000, 0.1, 3, 0, True, 1)
        theirs.append(output_counts(both, 2000, 2) / 2000)
        learned = otk.learn(grammar, seed=seed, **schedule).grammar
        ours.append(otk.evaluate(learned, trials=2000, seed=seed).probabilities)
    # otk shares a tie exactly, where Praat draws, so only untied shares vary alike.
    untied = [len(np.unique(t.marks, axis=0)) == len(t.marks) for t in tableaux for _ in t.marks]
    assert same_samples(np.array(ours)[:, untied], np.array(theirs)[:, untied])
    assert np.mean(ours, axis=0) == pytest.approx(np.mean(theirs, axis=0), abs=0.03)
