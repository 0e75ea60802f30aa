"""The nearest analysis that works, against trying every ranking and every choice of parses."""

from itertools import permutations, product

import numpy as np
import pytest
from scipy.optimize import linprog

from otk.analysis.diagnosis import Diagnoser, briefly, settled_on
from otk.model.data import Data
from otk.model.grammar import Grammar, Tableau
from otk.model.language import match


def system(seed, framework):
    """Four inputs with two forms of three parses each, and a grammar with random values."""
    rng = np.random.default_rng(seed)
    profiles = np.array(list(product(range(3), repeat=5)))
    tableaux = [
        Tableau(
            f"i{t}",
            [f"{form}{t} \\-> {form}{t}.{n}" for form in "ab" for n in range(3)],
            rng.permutation(profiles)[:6],
        )
        for t in range(4)
    ]
    grammar = Grammar("ABCDE", tableaux).with_values(rng.uniform(1, 9, 5), framework)
    return grammar, match(grammar, Data([(f"i{t}", f"a{t}") for t in range(4)])).words


def working(grammar, words, signed=False):
    if grammar.framework == "ot":
        every = {
            tuple(
                min(range(6 * t, 6 * t + 6), key=lambda c: grammar.marks[c, order].tolist())
                for t in range(4)
            )
            for order in permutations(range(5))
        }
        return every & set(product(*(word.parses for word in words)))
    found = set()
    for parses in product(*(word.parses for word in words)):
        rows = [
            grammar.marks[parse] - grammar.marks[c]
            for t, parse in enumerate(parses)
            for c in range(6 * t, 6 * t + 6)
            if c != parse
        ]
        if linprog([0] * 5, rows, [-1] * 20, bounds=(None if signed else 1, None)).success:
            found.add(parses)
    return found


@pytest.mark.parametrize(("framework", "seeds"), [("ot", 60), ("hg", 12)])
@pytest.mark.slow
def test_no_working_analysis_is_nearer(framework, seeds):
    distances = set()
    for seed in range(seeds):
        grammar, words = system(seed, framework)
        settled, every = settled_on(grammar, words), working(grammar, words)
        found = Diagnoser(grammar, words, False).diagnose(settled, grammar.rankings[None], 60)
        assert found.complete
        assert found.needed in (every or {None})
        if every:
            least = min(sum((p,) != s for p, s in zip(a, settled, strict=True)) for a in every)
            assert len(found.changed) == least
            distances.add(least)
            for need in found.needs if framework == "hg" else ():
                differences = need.evidence[0].differences
                assert sum(grammar.values[name] * n for name, n in differences) <= 0
            assert found.needs or not least
    assert len(distances) > 2


def penult():
    """The grammar hears a trochee in both words, but only an iamb can give the short one."""
    long = Tableau(
        "long",
        ["010 \\-> 0(10)", "010 \\-> (01)0", "001 \\-> 0(01)"],
        [[0, 1, 1], [1, 0, 0], [1, 0, 1]],
    )
    short = Tableau("short", ["10 \\-> (10)", "01 \\-> (01)"], [[0, 1, 1], [1, 0, 1]])
    grammar = Grammar(["Trochee", "Iamb", "Nonfinal"], [long, short]).with_values([3, 2, 1])
    return grammar, match(grammar, Data([("long", "010"), ("short", "01")])).words


def test_the_brief_form_names_the_parse_and_the_argument():
    grammar, words = penult()
    assert list(briefly(grammar, words, words[1:])) == [
        "The nearest analysis that works parses 1 word differently, as in (01)0 for 0(10).",
        "This grammar lacks Iamb >> Trochee.",
    ]


def test_a_search_without_time_says_so():
    grammar, words = penult()
    diagnoser, asked = (
        Diagnoser(grammar, words, None),
        (settled_on(grammar, words), np.ones((1, 3))),
    )
    found = diagnoser.diagnose(*asked, 0)
    assert (found.needed, found.complete) == (None, False)
    assert "cut short" in found.verdict(grammar.candidates, [])


def test_negative_weights_are_a_last_resort_for_learners_that_have_them():
    grammar = Grammar(["C"], [Tableau("i", ["a", "b"], [[1], [0]])]).with_values([1], "hg")
    words = match(grammar, Data([("i", "a")])).words
    asked = settled_on(grammar, words), grammar.rankings[None], 60
    assert Diagnoser(grammar, words, False).diagnose(*asked).needed is None
    found = Diagnoser(grammar, words, None).diagnose(*asked)
    assert [need.demand for need in found.needs] == ["0 > C"]
    assert "0 or less" in found.verdict(grammar.candidates, [])
