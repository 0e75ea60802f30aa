from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

import otk
from otk import grammars
from otk.distributions import generate


def outputs(languages):
    return [tuple(datum.output for datum in data) for data in languages.values()]


@pytest.mark.parametrize("fixed", [(), ((0, 1), (1, 3))])
def test_finds_just_the_languages_of_the_allowed_rankings(fixed):
    grammar = replace(grammars.pater2008(), fixed_rankings=fixed)
    expected = {
        tuple(t.candidates[np.lexsort(t.marks.T[list(order)][::-1])[0]] for t in grammar.tableaux)
        for order in permutations(range(5))
        if all(order.index(high) < order.index(low) for high, low in fixed)
    }
    assert sorted(outputs(generate(grammar, 100, seed=1))) == sorted(expected)


def test_weights_can_gang_up():
    marks = {"one": [[1, 0], [0, 1]], "two": [[1, 0], [0, 2]]}
    grammar = otk.Grammar("AB", [otk.Tableau(name, "ab", rows) for name, rows in marks.items()])
    assert set(outputs(generate(grammar, 9, seed=1))) == {("a", "a"), ("b", "b")}
    for framework in ("hg", "exponential-hg"):
        assert ("b", "a") in outputs(generate(grammar, 3, framework=framework, seed=1))


def test_hidden_structure_is_dropped_unless_asked_for():
    assert len(generate(grammars.polish(), 9, seed=1)) == 3
    assert len(generate(grammars.polish(), 9, seed=1, full=True)) == 4


def test_the_command_repeats_and_never_overwrites(cli, tmp_path):
    otk.write(grammars.pater2008(), tmp_path / "g.txt")
    command = ("generate", tmp_path / "g.txt", "--count", 4, "--output", tmp_path / "out")
    assert cli(*command, "--seed", 1).status == cli(*command, "--seed", 1).status == 0
    assert cli(*command, "--seed", 2).status == cli(*command, "--count", 0).status == 2
    saved = {file.stem: otk.read(file) for file in (tmp_path / "out").iterdir()}
    assert saved == generate(grammars.pater2008(), 4, seed=1)
