"""The worked examples of Jarosz (2013), Jou (2023) and Pater (2008)."""

from collections import Counter

import naive
import numpy as np
import pytest
from random_grammars import start
from scipy.stats import norm
from significance import binomial

import otk
from otk.learning.parsers import lw_distance

STILL = 1e-12  # a plasticity at which the grammar stays as it is


def tableau(marks, values, framework):
    candidates = otk.Tableau("in", "abcd"[: len(marks)], marks)
    return otk.Grammar("ABCD"[: len(values)], [candidates]).with_values(values, framework)


def test_jarosz_1_the_learner_produces_b():
    grammar = tableau([[0, 1, 1], [1, 0, 0], [0, 2, 0]], [5, 4, 2], "hg")
    step = start(grammar, otk.Data(["c"]), plasticity=0.5).step(0, [5, 4, 2])
    assert step.produced == 1
    assert step.after.tolist() == [5.5, 3, 2]  # her rule (4)


@pytest.mark.parametrize("framework", ["ot", "hg"])
def test_jarosz_2_and_5_rip_demotes_iambic_and_promotes_trochaic(framework):
    grammar, data = otk.grammars.polish(), otk.distributions.polish()
    run = start(grammar, data, framework=framework, parser="rip", plasticity=1)
    step = run.step(0, grammar.rankings)
    assert (step.produced, step.parse) == (3, 2)
    assert (step.after - step.before).tolist() == [0, -1, 1, 0]


def parses_of_ll1l(framework, iambic, parser, noise=2):
    """Her tableaux (12) and (13): the (output, parse) of each error in 4,000 data."""
    forms = [
        "[L1 L L] \\-> (L1 L) L",
        "[L L1 L] \\-> (L L1) L",
        "[L L1 L] \\-> L (L1 L)",
        "[L L L1] \\-> L (L L1)",
    ]
    marks = [[0, 1, 0, 1], [0, 1, 1, 0], [1, 0, 0, 1], [1, 0, 1, 0]]
    grammar = otk.Grammar(["AFL", "AFR", "Trochaic", "Iambic"], [otk.Tableau("LLL", forms, marks)])
    trace = otk.learn(
        grammar.with_values([300, 300, 200, iambic], framework),
        otk.Data(["[L L1 L]"]),
        parser=parser,
        noise=noise,
        plasticity=STILL,
        iterations=4000,
        trace=4000,
        seed=1,
    ).trace
    assert binomial(len(trace), 4000, 0.5)
    return Counter("abcd"[step.produced] + "abcd"[step.parse] for step in trace)


def share_of_c(pairs, chance):
    return binomial(pairs["ac"] + pairs["dc"], pairs.total(), chance)


def test_jarosz_12_rip_parses_with_iambs_that_the_grammar_never_produces():
    assert set(parses_of_ll1l("ot", 100, "rip")) == {"ab"}
    assert share_of_c(parses_of_ll1l("ot", 100, "rrip"), 0.5)
    assert set(parses_of_ll1l("ot", 100, "eip")) == {"ac"}


def test_jarosz_12_with_trochees_nine_times_in_ten():
    iambic = 200 - norm.ppf(0.9) * 2 * 2**0.5
    assert share_of_c(parses_of_ll1l("ot", iambic, "rrip"), 0.5)
    assert share_of_c(parses_of_ll1l("ot", iambic, "eip"), 0.9)


@pytest.mark.parametrize("parser", ["rip", "rrip", "eip"])
def test_jarosz_13_weights_keep_the_trochee(parser):
    assert set(parses_of_ll1l("hg", 100, parser)) == {"ac"}


@pytest.mark.parametrize("noise", [2, 2**0.5])
def test_jarosz_13_with_iambic_at_198(noise):
    # Her 42% for (c) in production and 76% in parsing are these formulas at a noise of √2.
    produced, parsed = norm.cdf(2 / (noise * 2**0.5)), norm.cdf(2 / (noise * 2))
    assert share_of_c(parses_of_ll1l("hg", 198, "eip", noise), produced)
    assert share_of_c(parses_of_ll1l("hg", 198, "rrip", noise), parsed)


@pytest.mark.parametrize(
    ("framework", "values", "chance_of_a"),
    [
        ("hg", [3, 1], 0.5),
        ("hg", [10, 1], norm.cdf(7 / (2 * 10**0.5))),
        ("hg", [10, 10], norm.cdf(-20 / (2 * 10**0.5))),
        ("hg", [1010, 1001], 0),
        ("ot", [10, 10], 0.5),
    ],
)
def test_jarosz_16_noise_matters_less_to_greater_weights(framework, values, chance_of_a):
    grammar = tableau([[0, 3], [1, 0]], values, framework)
    result = otk.learn(grammar, otk.Data(["b"]), plasticity=STILL, iterations=200_000, seed=1)
    assert binomial(result.errors, 200_000, chance_of_a)


LANG_55 = "FootBin WSP Main-L WFR WFL Main-R Trochaic AFR AFL Nonfinal Iambic Parse"
LANG_3 = "FootBin WSP Main-L WFL Iambic Parse Main-R Trochaic Nonfinal WFR AFL AFR"
JOU = {
    "figure 4": (LANG_55, "(L1 L) L", {"(L L1) L": 4, "L (L1 L)": 1, "L (L1) L": 10}),
    "figure 5a": (
        LANG_3,
        "(H1) (L L2) L",
        {"(H1) L (L L2)": 1, "(H1 L) (L L2)": 1, "(H1 L) L (L2)": 6, "(H1) L L (L2)": 7},
    ),
    "figure 5b": (
        LANG_3,
        "(H1) (H2) (L L2) L",
        {
            "(H1) (H2) L (L L2)": 1,
            "(H1) (H2 L) (L L2)": 1,
            "(H1) (H2) L L (L2)": 7,
            "(H1) (H2 L) L (L2)": 7,
        },
    ),
}


def jou(figure):
    ranking, loser, distances = JOU[figure]
    grammar = otk.grammars.metrical(trochaic=True)
    values = [1200.0 - 100 * ranking.split().index(name) for name in grammar.names]
    places = {candidate.split("/")[1]: c for c, candidate in enumerate(grammar.candidates)}
    return grammar.with_values(values), places[loser], {places[p]: d for p, d in distances.items()}


@pytest.mark.parametrize("figure", JOU)
@pytest.mark.parametrize("distance", [lw_distance, naive.lw_distance])
def test_jous_lw_distances(figure, distance):
    grammar, loser, distances = jou(figure)
    marks = grammar.marks
    assert {c: distance(marks[loser], marks[c], grammar.rankings) for c in distances} == distances


@pytest.mark.parametrize("figure", JOU)
def test_jous_rip_takes_the_best_parse_and_erc_any_of_the_nearest(figure):
    grammar, loser, distances = jou(figure)
    best = next(iter(distances))
    data = otk.Data([grammar.candidates[best].split(" \\-> ")[0]])

    def parses(parser):
        trace = otk.learn(
            grammar, data, parser=parser, plasticity=STILL, iterations=400, trace=400, seed=1
        ).trace
        assert [step.produced for step in trace] == [loser] * 400
        return Counter(step.parse for step in trace)

    nearest, chosen = [c for c in distances if distances[c] == 1], parses("erc")
    assert set(parses("rip")) == {best}
    assert set(chosen) == set(nearest)
    assert binomial(chosen[nearest[0]], 400, 1 / len(nearest))


def test_jous_update_for_lang_55():
    grammar, _, _ = jou("figure 4")
    run = start(grammar, otk.Data(["[L L1 L]"]), parser="erc", update="jou", plasticity=1)
    step = run.step(0, grammar.rankings)
    moves = {n: d for n, d in zip(grammar.names, step.after - step.before, strict=True) if d}
    assert moves == pytest.approx(
        dict.fromkeys(["WFR", "Main-R", "AFR"], 1 / 3)
        | dict.fromkeys(["Main-L", "WFL", "AFL", "Nonfinal"], -1)
    )


def pater(seed, **options):
    grammar, data = otk.grammars.pater2008(), otk.distributions.pater2008()
    return otk.learn(grammar, data, iterations=200_000, history=2, seed=seed, **options)


@pytest.mark.parametrize("seed", range(3))
def test_pater_2008_the_symmetric_rule_diverges(seed):
    result = pater(seed)
    assert result.errors > 20_000
    assert result.last_error > 199_900
    assert np.min(result.grammar.rankings) > 500


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("options", [{"update": "magri"}, {"framework": "hg"}, {"update": "edcd"}])
def test_pater_2008_other_learners_converge(seed, options):
    result = pater(seed, **options)
    assert result.success
    assert result.errors < 10_000
    assert result.grammar.framework == "hg" or list(result.values) == list("ABCDE")
