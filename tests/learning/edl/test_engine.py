"""The compiled sampler and update against their naive twin."""

import random
from collections import Counter
from itertools import combinations, permutations

import naive_edl as naive
import numpy as np
import pytest
from random_grammars import random_grammar
from significance import binomial, same_frequencies, same_samples

import otk
from otk.kernel.edl import engine as engines
from otk.kernel.edl.engine import Beliefs, Engine
from otk.kernel.edl.state import FREE
from otk.model.language import Word, match
from otk.model.lexicon import Morpheme

# Nearly a cycle, where forcing a pair and filtering by it differ most.
PAIRS = np.array(
    [[0.5, 0.9, 0.15, 0.6], [0.1, 0.5, 0.9, 0.3], [0.85, 0.1, 0.5, 0.8], [0.4, 0.7, 0.2, 0.5]]
)
TABLEAUX = {
    "a": [("x", [0, 1, 0, 0]), ("y", [1, 0, 0, 0])],
    "b": [("x", [0, 0, 1, 0]), ("y", [0, 1, 0, 0]), ("x", [1, 0, 0, 1])],
    "c": [("x", [1, 0, 0, 0]), ("y", [0, 0, 1, 1]), ("z", [0, 2, 0, 1])],
    "d": [("x", [0, 0, 0, 1]), ("y", [0, 1, 1, 0])],
}
KNOWN = {input: ((), {(): input}) for input in TABLEAUX}
HIDDEN = {
    "m": ((0.3, 0.6), {(0, 0): "a", (0, 1): "b", (1, 0): "c", (1, 1): "d"}),
    "n": ((0.8,), {(0,): "b", (1,): "c"}),
    "o": ((), {(): ""}),
}
PROBLEMS = {
    "known inputs": (KNOWN, [(3, "a", "x"), (1, "b", "x"), (2, "c", "y"), (1, "c", "z")]),
    "one word": (KNOWN, [(1, "a", "y")]),
    "a lexicon": (HIDDEN, [(3, "m", "x"), (1, "om", "y"), (2, "no", "y")]),
}


def started(grammar, words, pairs, samples, seed=0):
    engine = Engine(grammar, words, seed, samples)
    engine.given(Beliefs.of(grammar, pairs))
    return engine


def drawn(engine, bit):
    """Return each sample's latest ranking in one condition, as (samples, above, below)."""
    n, samples = len(engine.grammar.names), engine.clock["samples"]
    return (engine.state.gates.masks[: n * n, :samples] >> bit & 1).T.reshape(-1, n, n)


def one_block(engine, monkeypatch):
    class PauseError(Exception):
        pass

    def pause():
        raise PauseError

    monkeypatch.setattr(engines, "_EFFORT", 1)
    with pytest.raises(PauseError):
        engine.advance(1, pause)


def problem(name):
    lexicon, words = PROBLEMS[name]
    tableaux = [
        otk.Tableau(input, [f"{f} \\-> {k}" for k, (f, _) in enumerate(rows)], [m for _, m in rows])
        for input, rows in TABLEAUX.items()
    ]
    morphemes = [
        Morpheme(name, tuple(strings.values()), tuple((1 - p, p) for p in chances))
        for name, (chances, strings) in lexicon.items()
    ]
    if lexicon is KNOWN:
        grammar, data = otk.Grammar("ABCD", tableaux), [(i, form, n) for n, i, form in words]
    else:
        grammar = otk.Grammar("ABCD", tableaux, lexicon=morphemes)
        data = [otk.Datum(None, form, n, morphemes=tuple(parts)) for n, parts, form in words]
    return grammar, match(grammar, otk.Data(data), lexical=True).words


def our_iterations(name, samples, runs, rate=None):
    grammar, words = problem(name)
    engine, found = started(grammar, words, PAIRS, samples), []
    if rate:
        engine.clock["online"], engine.clock["rate"] = True, rate
    for run in range(runs):
        engine.given(Beliefs.of(grammar, PAIRS))
        engine.advance(run + 1)
        pairs, features = engine.beliefs
        found.append([*pairs[np.triu_indices(4, 1)], *features[1::2]])
    return np.array(found)


def naive_iterations(name, samples, runs, **options):
    (lexicon, words), rng, pairs = PROBLEMS[name], random.Random(1), PAIRS.tolist()
    return np.array(
        [
            naive.iteration(TABLEAUX, words, pairs, lexicon, samples, rng, **options)
            for _ in range(runs)
        ]
    )


@pytest.mark.parametrize("forced", [False, True])
@pytest.mark.parametrize("certain", [False, True])
@pytest.mark.slow
def test_rankings_are_drawn_as_the_twin_draws_them(forced, certain, monkeypatch):
    pairs, rng = PAIRS.copy(), random.Random(0)
    if certain:
        pairs[3, 1], pairs[1, 3] = 1, 0
    engine = started(*problem("known inputs"), pairs, 6000)
    one_block(engine, monkeypatch)
    pair = tuple(engine.state.sampler.open[2].tolist()) if forced else None
    orders = np.argsort(-drawn(engine, 2 if forced else FREE).sum(axis=2), axis=1)
    ours = Counter(map(tuple, orders.tolist()))
    assert same_frequencies(ours, Counter(naive.ranking(pairs, rng, pair) for _ in range(6000)))
    if forced:
        free = [naive.ranking(pairs, rng) for _ in range(6000)]
        filtered = Counter(order for order in free if order.index(pair[0]) < order.index(pair[1]))
        assert not same_frequencies(ours, filtered)


@pytest.mark.parametrize("rate", [None, 0.25])
@pytest.mark.parametrize("name", ["known inputs", "a lexicon"])
@pytest.mark.slow
def test_an_update_has_the_twins_location_and_spread(name, rate):
    """With few samples, sharing draws between a pair's two conditions would show in the spread."""
    assert same_samples(
        our_iterations(name, 4, 3000, rate), naive_iterations(name, 4, 250, rate=rate)
    )


def test_filtering_in_place_of_forcing_would_be_noticed():
    ours = our_iterations("one word", 40, 300)
    assert same_samples(ours, naive_iterations("one word", 40, 25))
    assert not same_samples(ours, naive_iterations("one word", 40, 25, filtering=True))


def test_counts_go_beyond_a_byte():
    few, many = (our_iterations("a lexicon", samples, 20).mean(axis=0) for samples in (250, 2000))
    assert many == pytest.approx(few, abs=0.02)


@pytest.mark.parametrize("constraints", [2, 9, 12, 13, 70])
def test_each_condition_gives_a_ranking_with_its_pair_and_the_right_winners(
    constraints, monkeypatch
):
    grammar = random_grammar(
        constraints, constraints=constraints, candidates=12, marks=np.arange(4)
    )
    rows = [(t, row) for t, tableau in enumerate(grammar.tableaux) for row in range(12)]
    words = [Word(None, "", 1, (c,), (t,)) for c, (t, _) in enumerate(rows)]
    engine = started(grammar, words, np.full((constraints,) * 2, 0.5), 3)
    state = engine.state
    for block in range(2):
        one_block(engine, monkeypatch)
        size = min(63, constraints * (constraints - 1) // 2)
        conditions = [*state.sampler.open, *state.sampler.open[:, ::-1]][block * size :][:size]
        for bit, (high, low) in enumerate(conditions):
            for sample, above in enumerate(drawn(engine, bit)):
                assert above[high, low]
                assert sorted(above.sum(axis=1)) == list(range(1, constraints + 1))
                order = np.argsort(-above.sum(axis=1))
                wins = state.gates.masks[state.words.gates.members, sample] >> bit & 1
                for tableau, own in zip(grammar.tableaux, wins.reshape(-1, 12), strict=True):
                    profiles = tableau.marks[:, order].tolist()
                    best = {row for row, each in enumerate(profiles) if each == min(profiles)}
                    assert set(np.flatnonzero(own)) == best or len(best) > 1


@pytest.mark.parametrize("constraints", [12, 17])
def test_every_block_updates_its_own_pairs(constraints):
    """A word that needs just a >> b comes out in all the draws one way, and in none the other."""
    names = [f"C{k}" for k in range(constraints)]
    for high, low in random.Random(0).sample(list(permutations(range(constraints), 2)), 40):
        marks = np.eye(constraints)[[low, high]]
        grammar = otk.Grammar(names, [otk.Tableau("i", "wl", marks)])
        engine = started(
            grammar, [Word("i", "w", 1, (0,), (0,))], np.full((constraints,) * 2, 0.5), 50
        )
        engine.advance(1)
        assert engine.beliefs.pairs[high, low] == pytest.approx(50.0001 / 50.0002, abs=1e-12)


def test_certain_pairs_are_fixed_with_what_they_imply_and_a_cycle_gives_way():
    pairs = np.full((4, 4), 0.5)
    for (high, low), doubt in {(0, 1): 1e-30, (1, 2): 1e-25, (2, 0): 1e-20}.items():
        pairs[high, low], pairs[low, high] = 1, doubt
    engine = started(*problem("known inputs"), pairs, 10)
    engine.advance(3)
    assert [engine.beliefs.pairs[pair] for pair in combinations(range(3), 2)] == [1, 1, 1]


def test_the_likeliest_ranking_gives_up_the_least_certain_pair_of_a_cycle():
    engine = started(*problem("known inputs"), PAIRS, 10)
    assert np.argsort(-engine.likeliest()).tolist() == [0, 1, 2, 3]
    assert np.array_equal(engine.beliefs.pairs, PAIRS)


def test_candidates_with_equal_marks_take_turns():
    grammar = otk.Grammar("AB", [otk.Tableau("i", "xyzw", [[0, 1]] * 3 + [[1, 1]])])
    words = [Word("i", "", 1, parses, (0,)) for parses in [(2,), (0, 1, 2), (3,)]]
    one, every, bounded = started(grammar, words, np.full((2, 2), 0.5), 50).chances(3000)
    assert binomial(round(one * 3000), 3000, 1 / 3)
    assert (every, bounded) == (1, 0)


def test_a_problem_too_large_for_memory_is_refused():
    grammar = random_grammar(0, constraints=100)
    with pytest.raises(otk.OtkError, match="the limit is 700 MB"):
        Engine(grammar, [Word(None, "", 1, (0,), (0,))], 0, 100_000)
