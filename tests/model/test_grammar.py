import math

import pytest

import otk
from otk import Constraint, Grammar, Tableau

ONE = [Tableau("in", ["a", "b"], [[0, 1], [1, 0]])]


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Grammar("AB", []), "at least one"),
        (lambda: Grammar("AA", ONE), '2 constraints are called "A"'),
        (lambda: Grammar("ABC", ONE), "there are 3 constraints"),
        (lambda: Grammar("AB", ONE, fixed_rankings=[(0, 1), (1, 0)]), "cycle"),
        (lambda: Grammar("AB", ONE, fixed_rankings=[(0, 0)]), "cycle"),
        (lambda: Grammar("AB", ONE, fixed_rankings=[(0, 2)]), "beyond"),
        (lambda: Grammar("AB", ONE, "stratal"), "unknown framework"),
        (lambda: Constraint("A", math.nan), "undefined"),
        (lambda: Tableau("in", [], []), "no candidates"),
        (lambda: Tableau("in", "ab", [[0, 1], [1]]), "equally long"),
        (lambda: Tableau("in", "a", [[math.inf]]), "row of numbers"),
    ],
)
def test_nonsense_is_refused(build, message):
    with pytest.raises(otk.OtkError, match=message):
        build()


def test_candidates_are_numbered_through_the_grammar():
    grammar = otk.grammars.nocoda()
    assert grammar.candidates == ("pa", "pat", "pa")
    assert [grammar.tableau_of(c) for c in range(3)] == [0, 0, 1]


def test_new_values_make_a_new_grammar_whose_disharmonies_equal_its_rankings():
    old = Grammar([Constraint("A", 1, 7, 0.5), "B"], ONE)
    new = old.with_values([2, 3], "HarmonicGrammar")
    assert new.constraints[0] == Constraint("A", 2, 2, 0.5)
    assert (list(new.values), new.framework) == (["B", "A"], "hg")
    assert old.rankings.tolist() == [1, 100]


def test_marks_cannot_be_changed_behind_the_grammars_back():
    with pytest.raises(ValueError, match="read-only"):
        ONE[0].marks[0, 0] = 5
