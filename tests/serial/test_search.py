"""Exact typologies and solutions of serial theories, against one derivation for each grammar."""

from collections import Counter
from itertools import permutations, product

import pytest

import otk

CLUSTERS = """
symbols = "a H"
classes.place = "p t k"
inputs = ["patka", "paHka"]
library = ["Max"]
[gen]
serial = true
syllables = "a"
never = ["onset onset", ". nucleus"]
operations = { Debuccalize = "place>H", Drop = "H>0" }
[constraints]
CodaCond = "[place coda]"
HavePlace = "H"
MaxPlace = { operation = "Debuccalize" }
"""
LEVELS = """
levels = ["word", "phrase"]
symbols = "a b c"
inputs = ["a", "b"]
gen.change = ["a>b", "b>c"]
[constraints]
NoA = "a"
NoB = "b"
Keep = "a>b"
"""
CYCLE = """
symbols = "a b"
inputs = ["a"]
gen = { serial = true, change = ["a>b", "b>a"] }
[constraints]
NotA = "a>a"
NotB = "b>b"
"""


def derived(grammar, values=None):
    derivations = grammar.derivations
    return tuple(" ~ ".join(derivations.derive(i, values).outputs) for i in derivations.starts)


@pytest.mark.parametrize("text", [CLUSTERS, LEVELS], ids=["clusters", "levels"])
def test_volumes_agree_with_deriving_under_every_ranking(theory, text):
    found = otk.typology(theory(text))
    orders = product(*(permutations(level) for level in found.grammar.derivations.columns))
    expected = Counter(derived(found.grammar, sum(order, ())) for order in orders)
    assert {tuple(each.outputs): each.rankings for each in found.languages} == expected


@pytest.mark.parametrize("framework", ["ot", "hg"])
@pytest.mark.parametrize("text", [CLUSTERS, LEVELS], ids=["clusters", "levels"])
def test_each_language_has_a_grammar_and_is_solved(theory, text, framework):
    found = otk.typology(path := theory(text), framework=framework)
    for each in found.languages:
        assert derived(each.grammar) == tuple(each.outputs)
        solution = otk.solve(path, each.data, framework=framework)
        assert solution.solvable == all("~" not in output for output in each.outputs)
        if solution.solvable:
            assert derived(solution.grammar) == tuple(each.outputs)
            assert solution.to_dict()["derivations"][0][0] == found.inputs[0]


def test_the_second_consonant_of_a_cluster_cannot_be_lost(theory):
    path = theory(CLUSTERS)
    steps = otk.solve(path, otk.Data([("patka", "pa.ka")])).derivations
    assert steps == [["patka", "paH.ka", "pa.ka"]]
    solution = otk.solve(path, otk.Data([("paHka", "pa.ka"), ("patka", "pa.ta")]))
    assert [word.output for word in solution.conflict.words] == ["pa.ta"]


def test_required_rankings_are_those_of_every_grammar_for_the_data(theory):
    solution = otk.solve(theory(CLUSTERS), otk.Data([("patka", "pa.ka")]))
    names = solution.names
    orders = [o for o in permutations(range(4)) if derived(solution.grammar, o)[0] == "pa.ka"]
    always = {(a, b) for a, b in permutations(range(4), 2) if all(o[a] > o[b] for o in orders)}
    direct = {(a, b) for a, b in always if not any({(a, c), (c, b)} <= always for c in range(4))}
    plain = {(r.above[0], low) for r in solution.required if len(r.above) == 1 for low in r.below}
    assert direct <= {(names.index(a), names.index(b)) for a, b in plain} <= always


def test_a_given_ranking_is_judged(theory):
    path, ranking = theory(CLUSTERS), "CodaCond >> HavePlace >> Max >> MaxPlace"
    found = otk.typology(path, ranking=ranking)
    (yielded,) = (each for each in found.languages if each.name in found.given["languages"])
    assert yielded.outputs == ["pa.ka", "pa.ka"]
    given = otk.solve(path, otk.Data([("patka", "pat.ka")]), ranking=ranking).given
    assert given["failures"] == [{"input": "patka", "output": "pat.ka", "rivals": ["pa.ka"]}]


def test_fixed_rankings_halve_the_volumes(theory):
    assert sum(otk.typology(theory(CLUSTERS), fixed=["Max >> HavePlace"]).volumes) == 12


def test_a_cycle_stops_a_typology_and_solves_nothing(theory):
    with pytest.raises(otk.OtkError, match="cycle"):
        otk.typology(theory(CYCLE))
    assert not otk.solve(theory(CYCLE), otk.Data([("a", "b")])).solvable


@pytest.mark.parametrize("typed", ["pá", "[pá]", "pa\u0301", "p-á"])
def test_a_form_is_found_as_in_a_parallel_theory(theory, typed):
    text = """
    symbols = "p a á"
    inputs = ["pa"]
    gen = { serial = true, change = ["a>á"] }
    constraints = { Toneless = "a", Keep = "a>á" }
    """
    assert otk.solve(theory(text), otk.Data([("pa", typed)])).strata == [["Toneless"], ["Keep"]]
