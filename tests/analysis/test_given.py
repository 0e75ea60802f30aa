"""The values that a user gives to solve and typology."""

from collections import Counter
from itertools import permutations

import brute
import numpy as np
import pytest

import otk
from otk.model.language import match

GANG = otk.Grammar("AB", [otk.Tableau("x", "abc", [[0, 3], [3, 0], [1, 1]])])


def winners(grammar, order):
    return [
        tuple(int(start) + row for row in brute.ranked(tableau.marks.tolist(), order))
        for start, tableau in zip(grammar.starts, grammar.tableaux, strict=False)
    ]


def test_equal_values_stand_for_all_their_orders():
    seen = Counter()
    for seed in range(60):
        made = brute.random_grammar(seed, constraints=4)
        grammar = otk.Grammar(made.names, made.tableaux)
        values = np.random.default_rng(seed).integers(0, 3, len(grammar.names))
        initial = dict(zip(grammar.names, values.tolist(), strict=True))
        orders = [
            o for o in permutations(range(len(values))) if (np.diff(values[list(o)]) <= 0).all()
        ]
        languages = [winners(grammar, order) for order in orders]
        typology = otk.typology(grammar, initial=initial)
        expected = [each.name for each in typology.languages if each.winners in languages]
        assert typology.given["languages"] == expected
        assert bool(typology.given["undecided"]) == (len(expected) > 1)

        data = typology.languages[0].data
        failing = [
            word.output
            for word in match(grammar, data).words
            if any(set(each[word.tableaux[0]]) - set(word.parses) for each in languages)
        ]
        given = otk.solve(grammar, data, initial=initial).given
        assert [each["output"] for each in given["failures"]] == failing
        seen.update(open=len(expected) > 1, right=given["generates"], wrong=bool(failing))
    assert min(seen.values()) > 3


@pytest.mark.parametrize(
    ("initial", "outputs"), [("A=5;B=1", "a"), ("1", "c"), ("A=2;B=1", "ac"), ("A=-1;B=1", "b")]
)
def test_weights(initial, outputs):
    typology = otk.typology(GANG, framework="hg", initial=initial)
    named = [each for each in typology.languages if each.name in typology.given["languages"]]
    assert "".join(each.outputs[0] for each in named) == outputs
    solution = otk.solve(GANG, otk.Data(["c"]), framework="hg", initial=initial)
    assert solution.given["generates"] == (outputs == "c")


def test_the_values_bring_their_framework(tmp_path):
    weighted = GANG.with_values([1, 1], "hg")
    otk.write(weighted, tmp_path / "saved.json")
    assert otk.solve(GANG, otk.Data(["c"]), initial=tmp_path / "saved.json").given["generates"]
    assert otk.typology(weighted, ranking="B >> A").framework == "ot"
    several = otk.solve(GANG, {form: otk.Data([form]) for form in "abc"}, ranking="B >> A")
    assert [answer.given for answer in several.languages] == [False, True, False]


def test_the_commands(cli, tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("Input,Output,Frequency,A,B,C\nx,a,1,0,1,0\n,b,0,1,0,1\n")
    options = "--ranking", "B >> A", "--fixed", "A >> B", "--without", "C"
    given = cli("solve", path, *options, "--json").json["given"]
    assert given["failures"] == [{"input": "x", "output": "a", "rivals": ["b"]}]
    assert given["broken_rankings"] == [["A", "B"]]
    assert (
        "yields none of these languages. Your values do not" in cli("typology", path, *options).out
    )
    assert "drop --ranking" in cli("typology", path, "--bounded", *options).err
