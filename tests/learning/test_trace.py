import csv

import numpy as np
import pytest

import otk
from otk import Data, Grammar, Settings, Tableau, distributions, grammars
from otk.formats.render.trace import explain, write_history
from otk.learning.result import History, Step
from otk.model.language import match

FORMS = ["ta → (ta)", "tá → (tá)", "tá → t(á)"]
GRAMMAR = Grammar("ABC", [Tableau("ta", FORMS, [[0, 0, 1], [1, 0, 0], [0, 1, 0]])])


def account(parse=2, after=(10, 9, 9), **settings):
    word = match(GRAMMAR, Data(["tá"])).words[0]
    step = Step(7, word, np.array([9, 12.5, 8]), 0, parse, np.array([10, 10, 8]), np.array(after))
    return explain(GRAMMAR, [step], Settings(noise=2, **settings))


def test_an_error_is_explained_from_datum_to_update():
    assert account(parser="erc").splitlines()[2:] == [
        "Error 1, at datum 7",
        "  Heard     tá, for the input ta",
        "  Ranking   with noise: B 12.5 ≫ A 9.0 ≫ C 8.0",
        "            without: A 10, B 10 ≫ C 8",
        "  Loser     ta → (ta), which it produced instead",
        "  Parses    a. tá → (tá)",
        "               W: C",
        "               L: A",
        "               LW distance: 2",
        "            b. tá → t(á)",
        "               W: C",
        "               L: B",
        "               LW distance: 1",
        "  Chose     b: the parse at the least LW distance from the loser in the",
        "            noise-free ranking",
        "  Raised    C from 8 to 9",
        "  Lowered   B from 10 to 9",
    ]


def test_other_learners_are_explained_in_their_own_terms():
    assert "t(á) (harmony −12.5)" in account(framework="hg")
    assert "LW distance: 1\n            b. tá → t(á)" in account(parser="erc-noisy")
    idle = account(parse=None, after=(10, 10, 8), parser="eip")
    assert "no parse" in idle
    assert idle.endswith("Moved     nothing")
    assert "at random" in account(learner="random")
    assert explain(GRAMMAR, [], Settings()) == "The learner made no errors."


@pytest.mark.parametrize("parser", ["rip", "rrip", "eip", "eip-rrip", "erc", "erc-noisy"])
def test_real_runs(parser):
    grammar = grammars.metrical(trochaic=True)
    result = otk.learn(
        grammar, distributions.lang3(), parser=parser, iterations=99, trace=9, seed=1
    )
    text = explain(grammar, result.trace, result.settings)
    assert text.count("\nError ") == 9
    assert max(map(len, text.splitlines())) <= 80


def test_history_keeps_every_digit_and_names_stay_text(tmp_path):
    values = np.array([[100, 100], [0.1 + 0.2, -1]])
    history = History(("=ta", "ə,"), np.array([0, 10]), np.array([0, 3]), values)
    write_history(history, tmp_path / "h.csv")
    assert list(csv.reader((tmp_path / "h.csv").read_text("utf-8").splitlines())) == [
        ["data", "errors", "'=ta", "ə,"],
        ["0", "0", "100.0", "100.0"],
        ["10", "3", "0.30000000000000004", "-1.0"],
    ]
