"""Whole runs of the kernel against the naive twin: exactly without chance, else statistically."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache

import naive
import numpy as np
import pytest
from random_grammars import first_forms, random_grammar, shared_forms, start
from significance import binomial, same_frequencies, same_samples

import otk
from otk.learning.updates import Update

SCHEDULE = ("iterations", "order", "stages", "decrement")


def twin_run(grammar, data, seed, **options):
    schedule = {name: options.pop(name) for name in SCHEDULE if name in options}
    return naive.Learner(grammar, data, seed=seed, **options).learn(**schedule)


def untied(seed, framework, **options):
    """A grammar in which no two candidates tie, so that a run without noise is determined."""
    marks = [n + n * n / 1024 for n in range(200)]
    return random_grammar(seed, framework, marks=marks, **options)


@pytest.mark.parametrize("update", sorted(set(Update.built_in) - {"symmetric-one"}))
@pytest.mark.parametrize("framework", ["ot", "hg"])
@pytest.mark.parametrize("chews", [1, 3])
@pytest.mark.slow
def test_runs_without_noise_are_the_twins(framework, update, chews):
    for seed, options in enumerate([{}, {"extras": True, "leak": 1 / 512}, {"forms": 6}]):
        grammar = untied(seed, framework, **options)
        data = first_forms(grammar)
        settings = {"parser": "rip", "update": update, "noise": 0, "chews": chews, "order": "file"}
        settings |= {"plasticity": 1 if framework == "ot" else 1 / 64}
        settings |= {"iterations": 36, "stages": 3, "decrement": 0.5}
        result, twin = otk.learn(grammar, data, **settings), twin_run(grammar, data, 1, **settings)
        assert (result.errors, result.last_error) == (twin.errors, twin.last_error)
        assert result.grammar.rankings == pytest.approx(twin.values)


@pytest.mark.parametrize(
    ("framework", "values", "update"),
    [
        ("ot", [1, 2, 3, 4, 5], "magri"),
        ("hg", [1.1, 2.3, 3.7, 4.1, 5.9], "symmetric-all"),
        ("linear-ot", [-1.1, 2.3, 3.7, 4.1, 5.9], "symmetric-all"),
        ("positive-hg", [-1.1, 2.3, 3.7, 4.1, 5.9], "symmetric-all"),
    ],
)
def test_first_correct_and_changes_are_the_twins(framework, values, update):
    grammar = otk.grammars.pater2008().with_values(values, framework)
    data = otk.distributions.pater2008()
    options = {"update": update, "noise": 0, "plasticity": 0.37}
    twin, changes = naive.Learner(grammar, data, seed=1, **options), 0
    while not all(twin.knows(parses) for _, parses in twin.data):
        before = twin.values
        twin.hear(*twin.data[twin.seen % 4])
        changes += twin.values != before
    result = otk.learn(grammar, data, order="file", iterations=10_000, **options)
    assert (result.success, result.first_correct, result.changes) == (True, twin.seen, changes)


# name: (framework, shape of the grammar, settings)
LEARNERS = {
    **{
        f"{framework} {parser}": (framework, {}, {"parser": parser})
        for framework in ("ot", "hg")
        for parser in ("rip", "rrip", "eip", "eip-rrip")
    },
    "erc": ("ot", {}, {"parser": "erc", "update": "jou"}),
    "erc-noisy": ("ot", {}, {"parser": "erc-noisy", "update": "jou"}),
    "magri with eip": ("ot", {}, {"parser": "eip", "update": "magri"}),
    "symmetric-one": ("ot", {}, {"parser": "rip", "update": "symmetric-one"}),
    "maxent rip": ("maxent", {"centre": 0.5}, {"parser": "rip", "noise": 0}),
    "maxent eip": ("maxent", {"centre": 0.5}, {"parser": "eip", "noise": 0}),
    "floor": ("linear-ot", {"centre": 0}, {"parser": "rrip"}),
    "hidden rip": ("ot", {"hidden": True}, {"parser": "rip"}),
    "hidden rrip": ("hg", {"hidden": True}, {"parser": "rrip"}),
    "hidden eip-rrip": ("ot", {"hidden": True}, {}),
    "chews": ("ot", {}, {"parser": "rip", "chews": 3}),
    "chews with rrip": ("ot", {}, {"parser": "rrip", "chews": 5}),
    "chews that change nothing": (
        "ot",
        {},
        {"parser": "eip", "update": "symmetric-one", "chews": 5},
    ),
    "chews on pairs": ("ot", {"forms": 6}, {"chews": 3}),
    "schedule": ("ot", {"extras": True}, {"parser": "rip", "stages": 2, "plasticity_noise": 2}),
    "shuffled": ("ot", {}, {"parser": "rip", "order": "shuffled"}),
}
RUNS = 60
SEED = 1423  # every word has two likely parses, so the parsers differ and the twin's EIP is quick


def problem(name):
    framework, shape, settings = LEARNERS[name]
    grammar = random_grammar(SEED, framework, **{"centre": 2, "spread": 1, "forms": 2, **shape})
    data = (shared_forms if shape.get("hidden") else first_forms)(grammar)
    return grammar, data, {"iterations": 60, "plasticity": 0.1, **settings}


@cache
def twins(name):
    grammar, data, settings = problem(name)
    runs = [twin_run(grammar, data, seed, **settings) for seed in range(RUNS)]
    return [[run.errors, *run.values] for run in runs]


def ours(name, **bias):
    grammar, data, settings = problem(name)
    runs = [otk.learn(grammar, data, seed=seed, **settings | bias) for seed in range(2 * RUNS)]
    return [[run.errors, *run.grammar.rankings] for run in runs]


@pytest.mark.parametrize("name", LEARNERS)
@pytest.mark.slow
def test_errors_and_final_values_are_distributed_as_the_twins(name):
    assert same_samples(ours(name), twins(name))


@pytest.mark.parametrize(
    ("name", "bias"),
    [
        ("ot rip", {"parser": "eip"}),
        ("erc", {"parser": "erc-noisy"}),
        ("hg rip", {"plasticity": 0.2}),
        ("hg rrip", {"noise": 1}),
        ("chews", {"chews": 1}),
        ("schedule", {"plasticity_noise": 0}),
    ],
)
@pytest.mark.slow
def test_a_planted_bias_is_noticed(name, bias):
    assert not same_samples(ours(name, **bias), twins(name))


def same_parses(name, **bias):
    grammar, data, settings = problem(name)
    settings |= {"plasticity": 1e-12, "iterations": 3000}
    trace = otk.learn(grammar, data, trace=10_000, seed=1, **settings | bias).trace
    chosen = Counter((step.produced, step.parse) for step in trace)
    assert chosen.total() > 300
    both = chosen, twin_run(grammar, data, 1, **settings).chosen
    parses = (Counter(parse for _, parse in pairs.elements()) for pairs in both)
    return same_frequencies(*both) and same_frequencies(*parses)


@pytest.mark.parametrize(
    "name", [n for n in LEARNERS if re.search("ip$|erc", n) and "magri" not in n]
)
@pytest.mark.slow
def test_parse_frequencies_are_the_twins(name):
    assert same_parses(name)


@pytest.mark.parametrize(
    ("name", "parser"), [("ot rrip", "eip"), ("ot rip", "rrip"), ("hg eip", "rip")]
)
def test_parses_from_another_parser_are_noticed(name, parser):
    assert not same_parses(name, parser=parser)


def always_wrong(*weights):
    """Words that always cause an error, so that the trace lists every datum."""
    inputs = [str(n) for n in range(len(weights))]
    grammar = otk.Grammar("A", [otk.Tableau(i, ["good", "bad"], [[0], [1]]) for i in inputs])
    return grammar, otk.Data(zip(inputs, ["bad"] * len(weights), weights, strict=True))


def heard(weights, **options):
    trace = otk.learn(*always_wrong(*weights), trace=100_000, seed=1, **options).trace
    return [int(step.word.input) for step in trace]


def test_words_are_drawn_by_frequency():
    weights = [0.5, 30, 1, 7, 7, 0.01, 12]
    counts = Counter(heard(weights, iterations=20_000))
    assert all(binomial(counts[w], 20_000, x / sum(weights)) for w, x in enumerate(weights))


def test_file_order_is_one_pass_by_default():
    assert heard([2, 1, 3], order="file") == [0, 0, 1, 2, 2, 2]


def test_shuffled_data_keep_their_exact_counts():
    words = heard([2, 1, 3], order="shuffled", iterations=600)
    assert Counter(words) == {0: 200, 1: 100, 2: 300}
    assert binomial(sum(a == b for a, b in zip(words[::2], words[1::2], strict=True)), 300, 14 / 36)


@pytest.mark.parametrize("order", ["shuffled", "file"])
def test_long_presentations_keep_their_counts(order):
    run = start(*always_wrong(2, 1, 4), order=order, iterations=210_000)
    run.advance(210_000)
    assert run.state.mistakes[::2].tolist() == [60_000, 30_000, 120_000]


def test_eip_alone_never_learns_a_form_that_it_cannot_produce():
    grammar, data = otk.grammars.polish(), otk.distributions.polish()
    options = {"initial": "100; Iambic=200; AllFeetRight=200", "iterations": 5000, "seed": 1}
    stuck = otk.learn(grammar, data, parser="eip", **options)
    assert (stuck.errors, stuck.changes, stuck.success) == (5000, 0, False)
    assert otk.learn(grammar, data, **options).success


@pytest.mark.parametrize("honoured", [True, False])
def test_fixed_rankings_hold_unless_switched_off(honoured):
    grammar = replace(otk.grammars.nocoda(), fixed_rankings=[(0, 1)])
    options = {"fixed_rankings": honoured, "iterations": 2000, "seed": 1}
    assert otk.learn(grammar, otk.distributions.nocoda(), **options).success != honoured


def chain(framework):
    """The data want C >> B >> A and, above those, D; a priori, A >> B >> C."""
    marks = np.eye(4)
    tableaux = [otk.Tableau(str(k), ["good", "bad"], marks[[k, k + 1]]) for k in range(3)]
    grammar = otk.Grammar("ABCD", tableaux).with_values([10] * 4, framework)
    return grammar.with_a_priori([(1, 2), (0, 1)]), otk.Data((str(k), "good") for k in range(3))


@pytest.mark.parametrize("options", [{}, {"gap": 3.3}, {"update": "edcd"}, {"learner": "random"}])
@pytest.mark.parametrize("framework", ["ot", "hg"])
def test_a_gap_holds_from_the_start_and_after_every_update(framework, options):
    gap = options.get("gap", 20)
    trace = otk.learn(*chain(framework), iterations=600, trace=600, seed=1, **options).trace
    values = np.array([trace[0].before, *(step.after for step in trace)])
    assert values[0] == pytest.approx([10 + 2 * gap, 10 + gap, 10, 10])
    assert len(trace) > 300
    assert (values[:, :2] - values[:, 1:3] >= gap).all()


def test_constraints_with_a_gap_can_rise_together():
    tableau = otk.Tableau("in", ["good", "bad"], [[0, 0, 1], [0, 1, 0]])
    constraints = ["High", "Low", otk.Constraint("Rooted", 130, plasticity=0)]
    grammar = otk.Grammar(constraints, [tableau]).with_a_priori([(0, 1)])
    result = otk.learn(grammar, otk.Data(["good"]), iterations=5000, seed=1)
    assert result.success
    assert result.values["High"] - result.values["Low"] == pytest.approx(20)


def test_praats_own_fixed_rankings_get_a_gap_only_if_one_is_given():
    grammar, data = chain("ot")
    for gap, least, most in (None, 0, 0.11), (5, 5, 5.01):
        result = otk.learn(replace(grammar, a_priori=()), data, gap=gap, iterations=3000, seed=1)
        assert least <= result.values["B"] - result.values["C"] < most + 0.1


def test_random_search_finds_one_ranking_in_six_at_each_error():
    tableau = otk.Tableau("in", "abc", [[0, 1, 1], [1, 0, 1], [0, 2, 0]])
    grammar = otk.Grammar("ABC", [tableau]).with_values([1, 2, 3])
    data = otk.Data([("in", "a")])  # needs A >> B >> C
    runs = [otk.learn(grammar, data, learner="random", iterations=200, seed=s) for s in range(300)]
    assert all(run.success for run in runs)
    assert binomial(sum(run.errors == 1 for run in runs), 300, 1 / 6)
