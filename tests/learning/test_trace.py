import numpy as np
import pytest

import otk
from otk import Data, Grammar, Settings, Tableau, distributions, grammars
from otk.learning.trace import Step, Trace
from otk.model.language import match

FORMS = ["ta → (ta)", "tá → (tá)", "tá → t(á)"]
GRAMMAR = Grammar("ABC", [Tableau("ta", FORMS, [[0, 0, 1], [1, 0, 0], [0, 1, 0]])])


def account(parse=2, after=(10, 9, 9), **settings):
    (word,) = (language := match(GRAMMAR, Data(["tá"]))).words
    step = Step(7, word, np.array([9, 12.5, 8]), 0, parse, np.array([10, 10, 8]), np.array(after))
    return str(Trace.of([step], GRAMMAR, Settings(noise=2, **settings).own(GRAMMAR, language)))


def test_an_error_is_explained_from_datum_to_update():
    assert account(parser="erc").splitlines()[2:] == [
        "Error 1, at datum 7",
        "  Heard     tá, for the input ta",
        "  Ranking   with noise: B 12.5 ≫ A 9 ≫ C 8",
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
    assert "t(á) (harmony -12.5)" in account(framework="hg")
    assert "LW distance: 1\n            b. tá → t(á)" in account(parser="erc-noisy")
    idle = account(parse=None, after=(10, 10, 8), parser="eip")
    assert "no parse" in idle
    assert idle.endswith("Moved     nothing")
    assert "Parses" not in account(learner="random")
    assert str(Trace()) == "The learner made no errors."


@pytest.mark.parametrize("parser", ["rip", "rrip", "eip", "eip-rrip", "erc", "erc-noisy"])
@pytest.mark.slow
def test_real_runs(parser):
    grammar = grammars.metrical(trochaic=True)
    result = otk.learn(
        grammar, distributions.lang3(), parser=parser, iterations=99, trace=9, seed=1
    )
    text = str(result.trace)
    assert text.count("\nError ") == 9
    assert max(map(len, text.splitlines())) <= 80


def test_a_trace_is_a_tuple_that_shows_as_tables():
    result = otk.learn(grammars.nocoda(), distributions.nocoda(), iterations=99, trace=2, seed=1)
    assert isinstance(result.trace, tuple) and isinstance(result.trace[0], otk.Step)
    frame = result.trace.to_frame()
    assert frame.datum.tolist() == [step.datum for step in result.trace]
    assert frame.iloc[0].tolist()[1:] == ["pat", "pa", "pat", "Parse", "NoCoda"]
    assert "Error 2, at datum" in result.trace._repr_html_()
    assert result.to_dict()["trace"] == str(result.trace)
