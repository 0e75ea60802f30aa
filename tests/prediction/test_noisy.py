"""The chances of words under fixed values, against the naive twin."""

from collections import Counter

import naive
import numpy as np
import pytest
from random_grammars import first_forms, own_forms, random_grammar, shared_forms, start
from significance import same_frequencies

import otk
from otk.model.language import match
from otk.prediction.inputs import HiddenInputs
from otk.prediction.noisy import Noisy

PARSED = HiddenInputs.PARSED


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize("framework", otk.Framework)
def test_without_noise_the_chances_are_exact(framework, hidden):
    grammar = random_grammar(1, framework, hidden=hidden, marks=(0, 1))
    data = (shared_forms if hidden else first_forms)(grammar)
    states = (
        np.random.default_rng(1).integers(-1, 3, (6, 5))
        + np.arange(5) * 0.01 * framework.is_exponential
    )
    twin = naive.Learner(grammar, data, seed=1)

    def among(candidates, values):
        shares = naive.chances([twin.marks[c] for c in candidates], values, framework)
        return zip(candidates, shares, strict=True)

    def chance(parses, values):
        return sum(
            guess * share
            for parse, guess in among(parses, values)
            for c, share in among(twin.rivals[parse], values)
            if c in parses
        )

    expected = [[chance(parses, values) for _, parses in twin.data] for values in states.tolist()]
    found = Noisy(grammar, 0, 1).along(states, match(grammar, data), PARSED, 100)
    assert found == pytest.approx(np.array(expected))


@pytest.mark.parametrize("framework", ["ot", "hg", "linear-ot"])
@pytest.mark.slow
def test_with_noise_they_are_as_in_the_plain_loop(framework):
    grammar = random_grammar(7, framework, tableaux=6, constraints=6, candidates=20, spread=6)
    data, trials = own_forms(grammar), 100_000
    states = np.array([grammar.rankings + 3, grammar.rankings])
    found = Noisy(grammar, 2, 1).along(states, match(grammar, data), PARSED, trials)[1]
    for row, chance in zip(data.rows, found, strict=True):
        run = start(grammar, otk.Data([row]), shortcuts=False, plasticity=1e-12, parser="rip")
        run.advance(trials)
        errors = run.errors, round((1 - chance) * trials)
        assert same_frequencies(*(Counter(wrong=n, right=trials - n) for n in errors))
    assert 0 < (found > 0.9).sum() < 6


def test_snapshots_are_the_values_at_which_a_run_would_have_stopped():
    grammar, moments = random_grammar(1), [0, 1, 7, 500, 2000]
    watched = start(grammar, first_forms(grammar), chews=2, moments=moments)
    stopped = start(grammar, first_forms(grammar), chews=2)
    watched.advance(2000)
    past = watched.history()
    for moment, values, errors in zip(moments, past.values, past.errors, strict=True):
        stopped.advance(moment)
        assert (stopped.values.tolist(), stopped.errors) == (values.tolist(), errors)
