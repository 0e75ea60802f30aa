"""Small random serial theories, against a twin that tries every ranking."""

import math
import random
from functools import cache

import pytest
from naive_serial import Constraint, Theory, random_theory, ranked

import otk
from otk.model.grammar import overt_form

SEEDS = {  # of theories in which the twin finds at least five languages
    "plain": [2, 3, 4, 9, 10, 21],
    "directional": [0, 2, 4, 5, 11, 20],
    "ordered": [0, 4, 10, 22, 34, 61],
    "stratal": [1, 4, 9, 15],
}
CASES = [(kind, seed) for kind, seeds in SEEDS.items() for seed in seeds]
WEIGHABLE = [(kind, seed) for kind in ("plain", "ordered", "stratal") for seed in SEEDS[kind][:3]]
volumes = cache(Theory.volumes)


@pytest.fixture
def theory(kind, seed):
    return random_theory(kind, seed)


@pytest.fixture
def path(theory, tmp_path):
    (tmp_path / "theory.toml").write_text(theory.toml())
    return tmp_path / "theory.toml"


def language(member):
    return tuple(frozenset(map(overt_form, cell.split(" ~ "))) for cell in member.outputs)


def test_the_twin_branches_at_ties():
    """Lamont (2022), in Linguistic Inquiry."""
    order = Constraint("A", "ban", "bb"), Constraint("B", "ban", "a"), Constraint("C", "Ident")
    twin = Theory(("aaaaa",), order, ("a>b", "b>a"))
    assert twin.language([ranked(order)]) == ({"abaab", "ababa", "baaba", "babab"},)


@pytest.mark.parametrize(("kind", "seed"), CASES)
@pytest.mark.slow
def test_each_language_has_the_rankings_that_yield_it(theory, path):
    found = otk.typology(path).languages
    assert len(found) >= 5
    assert {language(each): each.rankings for each in found} == volumes(theory)
    total = math.factorial(len(theory.constraints)) ** (len(theory.levels) or 1)
    assert sum(each.rankings for each in found) == total
    for each in found:
        assert theory.language_of(each.values, "ot") == language(each)


@pytest.mark.parametrize(("kind", "seed"), WEIGHABLE)
@pytest.mark.slow
def test_weights_yield_the_listed_languages_and_no_others(theory, path, seed):
    found, rng = otk.typology(path, framework="hg").languages, random.Random(seed)
    for each in found:
        assert theory.language_of(each.values, "hg") == language(each)
    listed = set(map(language, found))
    assert listed >= set(volumes(theory))
    for _ in range(100):
        weights = {name: rng.expovariate(1) for name in found[0].values}
        assert theory.language_of(weights, "hg") in listed


@pytest.mark.parametrize(("kind", "seed"), CASES)
@pytest.mark.slow
def test_data_are_solved_just_if_some_ranking_yields_them(theory, path, seed):
    languages, rng = list(volumes(theory)), random.Random(seed)
    for mixed in (False, True, True):
        sources = rng.choices(languages, k=2 if mixed else 1)
        forms = [min(rng.choice(sources)[i]) for i in range(len(theory.inputs))]
        wanted = tuple(frozenset([form]) for form in forms)
        solution = otk.solve(path, otk.Data(zip(theory.inputs, forms, strict=True)))
        assert solution.solvable == (wanted in languages)
        if solution.solvable:
            assert theory.language_of(solution.values, "ot") == wanted
