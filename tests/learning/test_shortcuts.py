"""Skipping error-free data and futile EIP samples must leave every distribution as it is.

The shortcuts act only on words that seldom err, or that EIP seldom produces, so all the runs here
are in that regime. Each planted bias is in the shortcuts' own table of chances: that it is noticed
shows both that the test has power and that the shortcuts were in use.
"""

from collections import Counter
from functools import cache

import naive
import numpy as np
import pytest
from random_grammars import own_forms, random_grammar, start
from scipy.stats import norm
from significance import binomial, same_frequencies, same_samples

import otk
from otk.model.language import match

STILL = 1e-12  # a plasticity at which the grammar stays as it is
BOTH = pytest.mark.parametrize("framework", ["ot", "hg"])
NOISY = ["ot", "hg", "linear-ot", "positive-hg", "exponential-hg"]
ALL = pytest.mark.parametrize("framework", [*NOISY, "maxent"])
PLANTED = pytest.mark.parametrize("planted", [False, True], ids=["true", "biased"])


def begin(grammar, data, bias=1, **options):
    run = start(grammar, data, **{"plasticity": STILL, **options})
    run.screen.tail[:] *= bias
    if grammar.framework == "maxent" and bias != 1:  # it has no table, so bias the word's risk
        run.rules["plasticity"] = 0
        run.advance(3000)
        run.state.words.table["risk"] *= bias
        run.tally["data"] = run.tally["errors"] = run.state.mistakes[:] = 0
    return run


def productions(grammar, t, count=400_000, noise=2):
    """Count the winners of a tableau under noise, in plain numpy."""
    rng = np.random.default_rng(t)
    values = rng.normal(grammar.rankings, noise, (count, len(grammar.names)))
    values = np.maximum(values, grammar.framework.floor)
    if grammar.framework == "ot":  # with marks below 4, powers of 4 make weights a ranking
        values = 4.0 ** values.argsort(axis=1).argsort(axis=1)
    if grammar.framework == "exponential-hg":
        values = np.exp(values - values.min(axis=1, keepdims=True))
    marks = grammar.tableaux[t].marks
    costs = values @ marks.T
    costs += rng.random(costs.shape) * 1e-7  # ties
    if grammar.framework == "maxent":
        costs = marks @ grammar.rankings - rng.gumbel(size=costs.shape)
    counts = np.bincount(costs.argmin(axis=1))
    return Counter({int(grammar.starts[t]) + c: int(n) for c, n in enumerate(counts) if n})


def duel(framework, z):
    """A word that errs when noise overturns a lead of `z` standard deviations."""
    tableau = otk.Tableau("in", ["right", "wrong"], [[0, 1], [1, 0]])
    return otk.Grammar("AB", [tableau]).with_values([50 + z * 2 * 2**0.5, 50], framework)


@BOTH
@pytest.mark.parametrize("z", [0.4, 0.7, 1.01, 1.99, 3.06, 4.2])
def test_the_error_rate_is_the_closed_form(framework, z):
    data = min(int(40_000 / norm.sf(z)), 10**7)
    run = begin(duel(framework, z), otk.Data(["right"]))
    run.advance(data)
    assert binomial(run.errors, data, norm.sf(z))


@BOTH
def test_an_error_rate_three_percent_too_low_is_noticed(framework):
    run = begin(duel(framework, 1.99), otk.Data(["right"]), bias=0.97)
    run.advance(2 * 10**6)
    assert not binomial(run.errors, 2 * 10**6, norm.sf(1.99))


def is_covered(grammar, data):
    run = begin(grammar, data, parser="rip")
    run.advance(1000)
    return run.screen.covers["chance"][0] < 0.5


@cache
def settled(framework, seed):
    """Find a random tableau in which several rivals, with overlapping covers, are rare winners."""
    spread = 2 if framework == "maxent" else 6
    for attempt in range(seed * 1000, seed * 1000 + 1000):
        grammar = random_grammar(
            attempt, framework, tableaux=1, constraints=7, candidates=20, spread=spread, centre=6
        )
        data = own_forms(grammar)
        parses = naive.parses_of(grammar, None, data.rows[0].output)
        wrong = [n for c, n in productions(grammar, 0, 2000).items() if c not in parses]
        if 30 < sum(wrong) < 120 and sum(n > 3 for n in wrong) >= 3 and is_covered(grammar, data):
            return grammar, data, parses, productions(grammar, 0)
    raise AssertionError("no such tableau")


@ALL
@PLANTED
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_each_wrong_output_is_as_frequent_as_in_numpy(framework, seed, planted):
    grammar, data, parses, counts = settled(framework, seed)
    run = begin(grammar, data, bias=0.9 if planted else 1, parser="rip")
    run.advance(10**6)
    ours = Counter(dict(enumerate(run.state.mistakes.tolist()))) + Counter(right=10**6 - run.errors)
    theirs = Counter()
    for candidate, count in counts.items():
        theirs["right" if candidate in parses else candidate] += count
    assert same_frequencies(ours, theirs) != planted


def errors_of(run, count):
    steps = []
    for errors in range(1, count + 1):
        run.advance(10**9, errors)
        steps.append(run.latest_step())
    return steps


@ALL
@pytest.mark.slow
def test_the_noise_behind_an_error_and_its_rip_parse_are_as_in_the_plain_loop(framework):
    grammar, data, _, _ = settled(framework, 0)
    fast, plain = (
        errors_of(begin(grammar, data, parser="rip", shortcuts=on, seed=on + 1), 4000)
        for on in (True, False)
    )
    assert same_samples(*([step.disharmonies for step in steps] for steps in (fast, plain)))
    assert same_frequencies(
        *(Counter((s.produced, s.parse) for s in steps) for steps in (fast, plain))
    )


def long_shots(framework, lead):
    """A form with three parses, each of which needs luck to beat the usual winner."""
    forms = ["usual", "rare \\-> 1", "rare \\-> 2", "rare \\-> 3"]
    marks = [[0, 1, 1, 1], [1, 0, 1, 1], [1, 1, 0, 1], [1, 1, 1, 0]]
    grammar = otk.Grammar("ABCD", [otk.Tableau("in", forms, marks)])
    return grammar.with_values([20 + lead, 20, 19.4, 18.5], framework)


def chance_of_being_highest(values, k):
    x = np.linspace(values[k] - 20, values[k] + 20, 4001)
    others = np.prod([norm.cdf(x, value, 2) for value in np.delete(values, k)], axis=0)
    return np.trapezoid(norm.pdf(x, values[k], 2) * others, x)


@pytest.mark.parametrize("framework", ["ot", "hg", "exponential-hg"])
@PLANTED
@pytest.mark.parametrize(("lead", "others"), [(5, 0), (9.5, 0), (5, 10), (9.5, 10)])
@pytest.mark.slow
def test_eip_finds_each_parse_and_gives_up_as_the_closed_form_says(
    framework, lead, others, planted
):
    grammar = long_shots(framework, lead)
    chances = np.array([chance_of_being_highest(grammar.rankings, k) for k in (1, 2, 3)])
    found = 1 - (1 - chances.sum()) ** 1000
    run = begin(grammar, otk.Data([("in", "rare", 1), ("in", "usual", others)]), parser="eip")
    if planted:
        run.screen.tail[:] *= 0.93 ** np.arange(len(run.screen.tail))  # against the far parses
    parses = Counter(s.parse for s in errors_of(run, 12_000) if s.word.output == "rare")
    expected = {None: 1 - found} | dict(enumerate(found * chances / chances.sum(), 1))
    assert all(binomial(parses[c], parses.total(), p) for c, p in expected.items()) != planted


def finals(grammar, data, runs, length, first_seed=0, **options):
    rows = []
    for seed in range(first_seed, first_seed + runs):
        run = begin(grammar, data, seed=seed, **options)
        run.advance(length)
        rows.append([run.errors, run.tally["last_error"], *run.values])
    return rows


@cache
def drifting_twins(framework, parser):
    grammar, data, _, _ = settled(framework, 1)
    twins = (
        naive.Learner(grammar, data, seed=s, parser=parser, plasticity=0.01) for s in range(30)
    )
    return [[t.errors, t.last_error, *t.values] for t in (twin.learn(700) for twin in twins)]


@BOTH
@PLANTED
@pytest.mark.slow
def test_drifting_runs_are_distributed_as_the_twins(framework, planted):
    grammar, data, _, _ = settled(framework, 1)
    options = {"parser": "rrip", "plasticity": 0.01, "bias": 0.5 if planted else 1}
    ours = finals(grammar, data, 200, 700, **options)
    assert same_samples(ours, drifting_twins(framework, "rrip")) != planted


def restless(framework):
    """Words that pull against each other, so that the values never stop wandering."""
    grammar = random_grammar(7, framework, tableaux=12, constraints=6, candidates=20, spread=9)
    return grammar, otk.Data([*own_forms(grammar).rows[1:], ("|0|", "[0.1]", 0.3)])


@cache
def plain_runs(problem, framework, parser, runs, length):
    grammar, data = problem(framework)
    options = {"parser": parser, "plasticity": 0.1, "first_seed": runs, "shortcuts": False}
    return finals(grammar, data, runs, length, **options)


def metrical(framework):
    grammar = otk.grammars.metrical(trochaic=True).with_values([10] * 12, framework)
    return grammar, otk.Data(otk.distributions.lang55().rows[:28])


@BOTH
@PLANTED
@pytest.mark.parametrize("parser", ["rip", "eip"])
@pytest.mark.parametrize(
    ("problem", "runs", "length"), [(restless, 100, 4000), (metrical, 60, 20_000)]
)
@pytest.mark.slow
def test_learning_is_distributed_as_in_the_plain_loop(
    problem, runs, length, framework, parser, planted
):
    options = {"parser": parser, "plasticity": 0.1, "bias": 0.5 if planted else 1}
    ours = finals(*problem(framework), runs, length, **options)
    assert same_samples(ours, plain_runs(problem, framework, parser, runs, length)) != planted


@pytest.mark.parametrize("parser", ["rip", "eip-rrip"])
@pytest.mark.parametrize("framework", ["linear-ot", "positive-hg", "maxent", "exponential-hg"])
@pytest.mark.slow
def test_learning_in_the_other_frameworks_is_distributed_as_in_the_plain_loop(framework, parser):
    ours = finals(*metrical(framework), 60, 12_000, parser=parser, plasticity=0.1)
    assert same_samples(ours, plain_runs(metrical, framework, parser, 40, 12_000))


def slipping(framework):
    """Lang 55's shorter words, with 3% of slips that are spread over all their other forms."""
    grammar, data = metrical(framework)
    rows = []
    for word in match(grammar, data).words:
        tableau = grammar.tableaux[word.tableaux[0]]
        slips = sorted(set(tableau.overt_forms) - {word.output})
        rows += [(tableau.input, word.output, 97)]
        rows += [(tableau.input, slip, 3 / len(slips)) for slip in slips]
    return grammar, otk.Data(rows)


@pytest.mark.parametrize(
    ("framework", "bias"), [*((f, 1) for f in [*NOISY, "maxent"]), ("ot", 0.5), ("hg", 0.5)]
)
@pytest.mark.slow
def test_learning_among_slips_is_distributed_as_in_the_plain_loop(framework, bias):
    ours = finals(*slipping(framework), 60, 8000, parser="eip", plasticity=0.1, bias=bias)
    assert same_samples(ours, plain_runs(slipping, framework, "eip", 40, 8000)) == (bias == 1)


@pytest.mark.parametrize(
    ("marks", "values"),
    [
        ([[1, 0], [1, 1]], [32, 0]),  # rounding hides the second mark
        ([[0, 0], [0, 1]], [0, -741]),  # its weight rounds to 0
        ([[3, 2, 0], [0, 0, 1]], [0, 0, 7]),  # two constraints gang up
    ],
)
def test_exponential_weights_err_as_often_as_in_the_plain_loop(marks, values):
    grammar = otk.Grammar("ABC"[: len(values)], [otk.Tableau("in", ["right", "wrong"], marks)])
    grammar = grammar.with_values(values, "exponential-hg")
    counts = []
    for on in True, False:
        run = begin(grammar, otk.Data(["right"]), shortcuts=on, seed=on + 1, update="jou")
        run.advance(400_000)
        counts.append(Counter(wrong=run.errors, right=400_000 - run.errors))
    assert counts[1]["wrong"] > 1000
    assert same_frequencies(*counts)


@pytest.mark.parametrize("offset", [0, -0.25], ids=["midway", "a sliver"])
def test_eip_drops_a_parse_only_if_it_lies_midway_between_two_rivals(offset):
    marks = [[2, 0], [0, 2], [1, 1 + offset]]
    grammar = otk.Grammar("AB", [otk.Tableau("in", ["a", "b", "heard"], marks)], "hg")
    grammar = grammar.with_values([2, 10])
    chance = productions(grammar, 0)[2] / 400_000
    run = begin(grammar, otk.Data(["heard"]), parser="eip")
    run.screen.anchors["stuck"] = True
    found = sum(step.parse is not None for step in errors_of(run, 2000))
    assert (chance == 0) == (offset == 0) == (run.screen.covers["size"][1] == 0)
    assert binomial(found, 2000, 1 - (1 - chance) ** 1000)


@pytest.mark.parametrize(
    ("framework", "marks", "values"),
    [
        ("linear-ot", [[2, 0], [0, 2], [1, 1]], [4, 7]),  # midway: it ties if both sink
        ("positive-hg", [[2, 0], [0, 2], [1, 1]], [5, 8]),
        ("linear-ot", [[0, 0], [1, 1]], [3, 5]),  # bounded
        ("linear-ot", [[0, 1, 0], [1, 0, 1]], [7, -1, -40]),  # one lies out of the noise's reach
        ("positive-hg", [[0, 1, 2], [1, 0, 0]], [11, -40, 1.5]),
    ],
)
@pytest.mark.slow
def test_eip_under_a_floor_finds_a_rare_parse_as_often_as_the_plain_loop(framework, marks, values):
    forms = [*"ab"[: len(marks) - 1], "heard"]
    grammar = otk.Grammar("ABC"[: len(values)], [otk.Tableau("in", forms, marks)])
    grammar = grammar.with_values(values, framework)
    run = begin(grammar, otk.Data(["heard"]), parser="eip")
    run.screen.anchors["stuck"] = True
    found = sum(step.parse is not None for step in errors_of(run, 3000))
    plain = begin(grammar, otk.Data(["heard"]), parser="eip", shortcuts=False, seed=2)
    expected = sum(step.parse is not None for step in errors_of(plain, 3000))
    assert run.screen.covers["chance"][1] < 0.5
    assert same_frequencies(*(Counter(found=n, missed=3000 - n) for n in (found, expected)))


def test_no_cover_outlasts_a_value_that_comes_back_within_reach_of_the_floor():
    tableau = otk.Tableau("in", ["right", "wrong"], [[1, 0], [0, 1]])
    grammar = otk.Grammar("AB", [tableau]).with_values([-40, 12], "linear-ot")
    run = begin(grammar, otk.Data(["right"]))
    run.advance(10_000)
    run.reset([0, 11.5])
    run.advance(10_000 + 4 * 10**6)
    assert binomial(run.errors, 4 * 10**6, norm.sf(11.5 / (2 * 2**0.5)))


@BOTH
@pytest.mark.slow
def test_a_word_with_a_hidden_input_does_not_disturb_the_skipping_of_another(framework):
    tableaux = [
        otk.Tableau("one", ["x \\-> 1", "wrong"], [[0, 1, 0], [1, 0, 0]]),
        otk.Tableau("two", ["x \\-> 2"], [[1, 1, 1]]),
    ]
    grammar = otk.Grammar("ABC", tableaux).with_values([54, 50, 90], framework)
    data = otk.Data([("one", "x", 1), otk.Datum(None, "x", 20)])
    options = {"parser": "rip", "plasticity": 0.002}
    fast = finals(grammar, data, 300, 3000, **options)
    assert same_samples(fast, finals(grammar, data, 300, 3000, 300, shortcuts=False, **options))
