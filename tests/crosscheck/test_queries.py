"""The counterparts of Praat's queries, on random grammars that are full of ties."""

from dataclasses import replace
from itertools import combinations, islice, permutations, product

import numpy as np
import pytest

import otk
from otk.analysis.solve import solution

NAMES = "ABCD"


def random_grammar(seed, framework="ot"):
    """Three tableaux share three overt forms, each of which has two parses in every one."""
    random = np.random.default_rng(seed)
    forms = [f"[{form}] \\-> /{form}{parse}/" for form in "xyz" for parse in "12"]
    tableaux = [otk.Tableau(input, forms, random.integers(0, 3, (6, 4))) for input in "ijk"]
    grammar = otk.Grammar([otk.Constraint(name) for name in NAMES], tableaux)
    return grammar.with_values(random.integers(-1, 3, 4).astype(float), framework)


def rows(result, table):
    return list(result.to_frame(table).itertuples(index=False))


@pytest.fixture
def ask(praat, tmp_path):
    def load(grammar):
        otk.write(grammar, tmp_path / "grammar.OTGrammar")
        praat.load("grammar", tmp_path / "grammar.OTGrammar")
        return lambda query, *arguments: praat.run(
            "grammar", f"x = {query}: {', '.join(map(str, arguments))}\nwriteInfoLine: x"
        )[0]

    return load


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("framework", list(otk.Framework))
@pytest.mark.slow
def test_verdicts_and_comparisons(ask, framework, seed):
    grammar = random_grammar(seed, framework)
    query = ask(grammar)
    result = otk.evaluate(grammar, otk.Data(["[x]", "[y]", "[z]"]), noise=0)
    places = list(product((1, 2, 3), range(1, 7)))
    found = dict(zip(places, rows(result, "candidates"), strict=True))
    for place, row in found.items():
        assert row.grammatical == query("Is candidate grammatical", *place)
        assert row.singly_grammatical == query("Is candidate singly grammatical", *place)
    for a, b in combinations(places, 2):
        sign = np.sign(found[a].place - found[b].place)
        if sign or not framework.is_exponential:  # there Praat's rounding can break a tie
            assert sign == query("Compare candidates", *a, *b)
    for row in rows(result, "words"):
        form = f'"{row.word}"'
        assert row.grammatical == query("Is partial output grammatical", form)
        assert row.singly_grammatical == query("Is partial output singly grammatical", form)


@pytest.mark.parametrize("seed", range(3))
def test_minimum_number_correct(praat, ask, tmp_path, seed):
    grammar = random_grammar(seed)
    likeliest = otk.evaluate(grammar, seed=1).probabilities.reshape(3, 6).argmax(axis=1)
    pairs = zip(grammar.tableaux, likeliest, strict=True)
    heard = [otk.Datum(t.input, t.candidates[row], 1) for t, row in pairs]
    data = otk.Data([*heard, otk.Datum("i", grammar.candidates[likeliest[0] - 1], 0)])
    ask(grammar)
    otk.write(data, tmp_path / "pairs.PairDistribution")
    praat.load("pairs", tmp_path / "pairs.PairDistribution")
    praat.seed(1)
    count = praat.call("grammar pairs", "Get minimum number correct", 2, 20_000)
    found = otk.evaluate(grammar, data, seed=1).to_dict()["minimum_correct"]
    assert found == pytest.approx(count / 20_000, abs=0.02)  # five standard errors


@pytest.mark.parametrize("seed", range(12))
def test_correct_rankings_are_those_under_which_praat_gives_only_the_words(praat, ask, seed):
    """Parselmouth's Praat is too old to tabulate them, so it is asked about each ranking."""
    grammar = replace(random_grammar(seed), fixed_rankings=[(0, 1)] * (seed % 2))
    query = ask(grammar)
    words = {1: "[x]", 2: "[y]"}
    expected = []
    for order in permutations(NAMES):
        praat.set_values(-order.index(name) for name in NAMES)
        if (not seed % 2 or order.index("A") < order.index("B")) and not any(
            query("Is candidate grammatical", t, c)
            for t, word in words.items()
            for c, candidate in enumerate(grammar.tableaux[t - 1].candidates, 1)
            if word not in candidate
        ):
            expected.append(order)
    data = otk.Data([otk.Datum("i", "[x]", 1), otk.Datum("j", "[y]", 1)])
    assert list(otk.solve(grammar, data).rankings()) == expected


def test_equivalent_candidates_share_an_input_and_their_marks():
    tableaux = [
        otk.Tableau("i", "abcdef", [[1, 0], [0, 1], [1, 0], [1, 0], [0, 1], [2, 2]]),
        otk.Tableau("j", "ab", [[1, 0], [2, 2]]),
    ]
    grammar = otk.Grammar([otk.Constraint("A"), otk.Constraint("B")], tableaux)
    found = [(row.set, row.candidate) for row in rows(otk.evaluate(grammar, noise=0), "equivalent")]
    assert found == [(1, "a"), (1, "c"), (1, "d"), (2, "b"), (2, "e")]


def test_the_rankings_of_many_constraints_are_streamed(monkeypatch):
    monkeypatch.setattr(solution, "RANKINGS", 5)
    constraints = [otk.Constraint(f"C{n}") for n in range(40)]
    grammar = otk.Grammar(constraints, [otk.Tableau("i", "ab", np.eye(40)[:2])])
    data = otk.Data([otk.Datum("i", "a", 1)])
    found = otk.solve(grammar, data)
    first = set(islice(found.rankings(), 100))
    assert len(first) == 100 and all(r.index("C1") < r.index("C0") for r in first)
    *listed, last = rows(found, "rankings")
    assert len(listed) == 5 and "only the first 5" in last.total_ranking
    with pytest.raises(otk.OtkError, match="no total rankings"):
        otk.solve(grammar, data, framework="hg").rankings()
