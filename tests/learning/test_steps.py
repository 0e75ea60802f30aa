"""Single steps of the kernel against the naive twin, on random tableaux."""

from dataclasses import replace

import naive
import numpy as np
import pytest
from random_grammars import first_forms, own_forms, random_grammar, shared_forms, start

import otk
from otk.learning.updates import Update
from otk.model.bounding import unbounded
from otk.model.language import match
from otk.model.optima import probabilities, wrong_outputs
from otk.prediction.inputs import HiddenInputs
from otk.prediction.noisy import Noisy

SHAPES = {
    "small": {},
    "one constraint": {"constraints": 1},
    "many candidates": {"candidates": 200, "constraints": 14, "tableaux": 2, "marks": range(5)},
    "80 constraints": {"constraints": 80, "candidates": 20, "marks": (0,) * 9 + (1,)},
    "fractional and negative marks": {"marks": (-2, -0.25, 0, 0, 0.5, 1.75, 300), "candidates": 20},
    "duplicates": {"constraints": 2, "candidates": 70, "marks": (0, 1)},
    "hidden inputs": {"hidden": True},
}


def draw(rng, grammar, trial):
    """Values of both signs; every other time with ties, except where exp() blurs them."""
    values = rng.normal(1, 2, len(grammar.names))
    return values.round() if trial % 2 and not grammar.framework.is_exponential else values


def possible(grammar, candidates, values):
    rows = grammar.marks[list(candidates)].tolist()
    chances = naive.chances(rows, values.tolist(), grammar.framework)
    return [c for c, chance in zip(candidates, chances, strict=True) if chance > 1e-12]


def rivals(grammar, candidate):
    t = grammar.tableau_of(candidate)
    return range(grammar.starts[t], grammar.starts[t + 1])


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("framework", otk.Framework)
@pytest.mark.slow
def test_outputs_and_rip_parses(framework, shape):
    rng = np.random.default_rng(1)
    grammar = random_grammar(2, framework, centre=1, **SHAPES[shape])
    data = (shared_forms if shape == "hidden inputs" else first_forms)(grammar)
    run = start(grammar, data, parser="rip", noise=0.5, plasticity=1e-3)
    for trial in range(24):
        noisy = draw(rng, grammar, trial)
        if trial >= 12:  # by now the kernel looks only at the candidates near its own values
            run.reset(noisy + rng.normal(0, 0.3, len(noisy)))
            run.advance(run.data + 1500)
        step = run.step(trial % len(data), noisy)
        best = possible(grammar, step.word.parses, noisy)
        assert any(step.produced in rivals(grammar, parse) for parse in best)
        assert step.produced in possible(grammar, rivals(grammar, step.produced), noisy)
        assert step.parse is None if step.produced in step.word.parses else step.parse in best


@pytest.mark.parametrize("framework", ["exponential-hg", "exponential-maxent"])
def test_bounded_candidates_keep_their_chances_under_exponential_weights(framework):
    """Weights so far apart that rounding loses the least, so bounded candidates can even tie."""
    rng, bounded_winners = np.random.default_rng(4), 0
    grammar = random_grammar(
        4, framework, constraints=6, candidates=60, tableaux=3, marks=(1, 2, 3)
    )
    for spread in [1, 5, 40] * 8:
        values = rng.normal(0, spread, 6)
        values -= max(values.max() - 4, 0)
        found = Noisy(grammar.with_values(values), 0, 1).candidates
        for tableau, own in zip(grammar.tableaux, np.split(found, 3), strict=True):
            expected = probabilities(tableau.marks, values, grammar.framework)
            assert own == pytest.approx(expected, abs=1e-9)
            bounded_winners += np.delete(own, unbounded(tableau.marks)).any()
    assert bounded_winners > 5


@pytest.mark.parametrize("framework", ["ot", "hg", "linear-ot"])
def test_every_tied_candidate_is_produced(framework):
    grammar = random_grammar(3, framework, constraints=8, candidates=150, marks=(0, 1), tableaux=1)
    marks = grammar.marks[grammar.marks.sum(axis=1) >= 3]
    grammar = replace(grammar, tableaux=[otk.Tableau("in", map(str, range(len(marks))), marks)])
    run, values = start(grammar, otk.Data(["0"])), np.ones(8)
    best = possible(grammar, range(len(marks)), values)
    assert len(best) > 20
    assert {run.step(0, values).produced for _ in range(1000)} == set(best)


@pytest.mark.parametrize("update", Update.built_in)
@pytest.mark.parametrize("framework", otk.Framework)
@pytest.mark.slow
def test_updates(framework, update):
    rng, errors = np.random.default_rng(1), 0
    for seed, options in enumerate([{}, {"extras": True, "leak": 0.01}, {"constraints": 3}]):
        grammar = random_grammar(seed, framework, marks=(-1, 0, 0, 1, 1, 2.5), **options)
        run = start(grammar, first_forms(grammar), parser="rrip", update=update, plasticity=0.25)
        for trial in range(15):
            run.reset(draw(rng, grammar, trial // 2))
            step = run.step(trial % 3, draw(rng, grammar, trial))
            if step.parse is None:
                assert step.after.tolist() == step.before.tolist()
                continue
            errors += 1
            assert any(step.after == pytest.approx(v) for v in twins(grammar, update, step))
    assert errors >= 15


def twins(grammar, update, step):
    for pick in range(len(grammar.names)):
        values = naive.updated(
            update,
            step.before.tolist(),
            step.disharmonies.tolist(),
            grammar.marks[step.produced].tolist(),
            grammar.marks[step.parse].tolist(),
            0.25,
            framework=grammar.framework,
            own=[constraint.plasticity for constraint in grammar.constraints],
            leak=grammar.leak,
            pick=pick,
        )
        yield naive.repaired(values, grammar.fixed_rankings, lambda: 0.25)


@pytest.mark.parametrize("parser", ["erc", "erc-noisy"])
@pytest.mark.parametrize("shape", ["small", "many candidates", "80 constraints", "duplicates"])
def test_erc_takes_a_parse_at_the_least_lw_distance(parser, shape):
    rng, errors = np.random.default_rng(1), 0
    grammar = random_grammar(4, **SHAPES[shape])
    run = start(grammar, first_forms(grammar), parser=parser)
    for trial in range(40):
        run.reset(draw(rng, grammar, trial))
        step = run.step(trial % 2, draw(rng, grammar, trial))
        if step.parse is not None:
            errors += 1
            values = step.before if parser == "erc" else step.disharmonies
            loser = grammar.marks[step.produced]
            far = {c: naive.lw_distance(loser, grammar.marks[c], values) for c in step.word.parses}
            assert far[step.parse] == min(far.values())
    assert errors >= 10


def wrong_words(grammar, language, noise=0):
    """The kernel's verdicts."""
    return list(Noisy(grammar, noise, 1, quick=True).wrong(language, HiddenInputs.PARSED))


@pytest.mark.parametrize(("values", "wrong"), [([0, 1, 5], 1), ([1, 0, 5], 0), ([1, 1, 5], 1)])
@pytest.mark.parametrize("order", [1, -1])
def test_maxent_judges_a_hidden_input_by_its_best_parses(values, wrong, order):
    tableaux = [
        otk.Tableau("rivalled", ["x", "y"], [[1, 0, 0], [-1, -1, 0]]),
        otk.Tableau("unrivalled", ["x", "z"], [[0, 1, 0], [0, 1, 1]]),
    ]
    grammar = otk.Grammar("ABC", tableaux[::order]).with_values(values, "maxent")
    assert len(wrong_words(grammar, match(grammar, otk.Data([otk.Datum(None, "x")])))) == wrong


@pytest.mark.parametrize("noise", [0, 2])
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("framework", otk.Framework)
@pytest.mark.slow
def test_the_words_reported_wrong_are_the_models(framework, shape, noise):
    rng = np.random.default_rng(1)
    grammar = random_grammar(5, framework, forms=2, **SHAPES[shape])
    data = (shared_forms if shape == "hidden inputs" else first_forms)(grammar)
    if noise and framework.is_maxent:  # full forms, which compete with other full forms
        data = otk.Data((t.input, t.candidates[0]) for t in grammar.tableaux)
    language = match(grammar, data)
    for trial in range(8):
        now = grammar.with_values(draw(rng, grammar, trial) / (10 if trial > 3 else 1))
        expected = [word for word in language.words if wrong_outputs(now, word, not noise)]
        assert wrong_words(now, language, noise) == expected


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize("noise", [0, 2])
def test_with_noise_a_ranking_is_correct_only_in_every_order_of_its_ties(noise, hidden):
    rng, verdicts = np.random.default_rng(1), []
    for seed in range(40):
        grammar = random_grammar(seed, tableaux=2, candidates=8, forms=2, hidden=hidden)
        grammar = grammar.with_values(rng.integers(2, size=5))
        data = otk.Data(["[0.0]"]) if hidden else own_forms(grammar)
        run, twin = (
            start(grammar, data, noise=noise),
            naive.Learner(grammar, data, seed=1, noise=noise),
        )
        run.advance(1)
        verdicts.append(all(twin.knows(parses) for _, parses in twin.data))
        assert (run.tally["first_correct"] == 0) == verdicts[-1]
    assert 2 < sum(verdicts) < 40


def test_sums_that_are_equal_but_for_rounding_tie():
    tableau = otk.Tableau("in", "ab", [[1, 1, 0], [0, 0, 1]])
    grammar = otk.Grammar("ABC", [tableau]).with_values([0.1, 0.2, 0.3], "hg")
    run = start(grammar, otk.Data(["b"]), noise=0)
    assert wrong_words(grammar, run.language)
    run.advance(100)  # so it errs, and learns its way out
    assert not wrong_words(grammar.with_values(run.values), run.language)
