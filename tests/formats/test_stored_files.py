"""The grammars, theories and tables that 0.2.0 stored open whole."""

import json
from pathlib import Path

import pytest

import otk

STORED = Path(__file__).parents[1] / "stored" / "version2"


def test_a_grammar_keeps_its_pairs_and_lexicon():
    grammar = otk.read(STORED / "pairs.json")
    assert grammar.pairs[0][1] > 0.9 and grammar.pairs[0][1] + grammar.pairs[1][0] == 1
    forms = {morpheme.name: morpheme.likeliest for morpheme in grammar.lexicon}
    assert forms == {"wheel": "rad", "load": "lat", "PL": "e"}
    then = json.loads((STORED / "pairs.evaluation.json").read_text("utf-8"))
    now = otk.evaluate(grammar, STORED / "glossed.csv", seed=1)
    assert now.accuracy == pytest.approx(then["accuracy"], abs=0.005)


def test_a_theory_makes_the_same_tableaux():
    then, now = otk.read(STORED / "theory.json"), otk.read(STORED / "theory.toml")
    assert (now.values, now.tableaux, now.data) == (then.values, then.tableaux, then.data)


@pytest.mark.parametrize("name", [".csv", ".xlsx", ".txt", "-fitted.csv"])
def test_rewards_stay_rewards(name):
    assert otk.read(STORED / f"rewards{name}").marks.tolist() == [
        [-1, 0],
        [0, -2],
        [-2, 0],
        [0, -1],
    ]
