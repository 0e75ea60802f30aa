from collections import Counter

import pandas
import pytest

import otk
from otk import Constraint, Data, Datum, Grammar, OtkError, Tableau
from otk.model import values

NAMES = ["*Voice", "Ident-Voice", "Align(Ft,L;Wd,L)", "Max-C", "Max-V", r"P\s{ARSE}"]
GRAMMAR = Grammar(
    [Constraint(name, 1, abbreviation=f"c{k}") for k, name in enumerate(NAMES)],
    [Tableau("in", "a", [[0] * 6])],
)


@pytest.mark.parametrize(
    ("initial", "expected"),
    [
        ("0; *Voice=9", [9, 0, 0, 0, 0, 0]),
        ("?*Voice=9", [9, 9, 1, 1, 1, 1]),
        ("*=2; Max*=0;", [2, 2, 2, 0, 0, 2]),
        ("Align(Ft,L;Wd,L)=2; c4=3", [1, 1, 2, 1, 3, 1]),
        ({"Align(Ft,L;Wd,L)": 2, "PARSE": -1}, [1, 1, 2, 1, 1, -1]),
    ],
)
def test_values_go_by_name_abbreviation_or_pattern(initial, expected):
    assert values.assigned(GRAMMAR, initial) == expected


def test_random_values_keep_to_their_range_and_their_seed():
    one, again, other = (values.assigned(GRAMMAR, "random; Max*=-2..-1", s) for s in (1, 1, 2))
    assert one == again != other
    assert len(set(one)) == 6
    assert [-2 <= value <= -1 for value in one] == [False, False, False, True, True, False]


@pytest.mark.parametrize(
    "initial", ["high", "Max=", "1..0", "nan", "", "*Max=1", "0..1", "Max-C=3; 1"]
)
def test_values_that_say_nothing_are_refused(initial):
    with pytest.raises(OtkError):
        values.assigned(GRAMMAR, initial)


def test_a_ranking_may_have_braces_patterns_and_commas_in_names():
    ranking = "{Align(Ft,L;Wd,L), *Voice} ≫ Max* >> PARSE"
    assert values.strata(GRAMMAR, ranking) == [[2, 0], [3, 4], [5]]
    assert list(values.ranked(GRAMMAR, ranking).values()) == [30, 0, 30, 20, 20, 10]
    assert values.dominations(GRAMMAR, "Max* >> c0") == [(3, 0), (4, 0)]


def test_values_by_name_are_not_scrambled():
    grammar = GRAMMAR.with_values(range(6))
    assert GRAMMAR.with_values(grammar.values) == grammar
    assert GRAMMAR.with_values(pandas.Series(grammar.values)) == grammar
    with pytest.raises(OtkError, match='no constraint is called "Max"'):
        GRAMMAR.with_values({"Max": 1})


def test_leaving_a_constraint_out_keeps_the_rankings_through_it():
    chain = GRAMMAR.with_a_priori([(0, 1), (1, 2), (2, 3)]).keeping([3, 0])
    assert chain.names == ("Max-C", "*Voice")
    assert chain.fixed_rankings == chain.a_priori == ((1, 0),)


@pytest.mark.parametrize(
    "rows",
    [
        Counter(pa=90, pat=10),
        {"pa": 90, "pat": 10},
        [("pa", 90), ("pat", 10)],
        pandas.DataFrame({"Count": [90, 10], "Output": ["pa", "pat"]}),
        pandas.Series(["pa"] * 90 + ["pat"] * 10).value_counts(),
    ],
)
def test_counts_are_read_as_meant(rows):
    assert Data(rows).rows == (Datum(None, "pa", 90), Datum(None, "pat", 10))


@pytest.mark.parametrize("rows", [{("pat", "pa"): 2}, {"pat": {"pa": 2}}, [["pat", "pa", 2]]])
def test_pairs_are_read_as_meant(rows):
    assert Data(rows).rows == (Datum("pat", "pa", 2),)


@pytest.mark.parametrize(
    "rows", ["pat", 3, [(1, 2)], [("a", "b", "c")], pandas.DataFrame({"output": ["a"], "x": [1]})]
)
def test_what_is_no_data_is_refused(rows):
    with pytest.raises(OtkError):
        otk.Data(rows)
