from dataclasses import replace

import lxml.html
import pytest

import otk
from otk import Data, OtkError, distributions, grammars


def cells(thing):
    page = lxml.html.fromstring(thing._repr_html_())
    assert not page.xpath("//script | //b")
    return [element.text_content() for element in page.iter("p", "th", "td")]


def test_names_stay_text_in_every_display(awkward, awkward_grammar):
    for thing in (
        awkward_grammar,
        awkward_grammar.tableaux[0],
        otk.draw(awkward_grammar),
        Data(awkward),
    ):
        assert set(awkward) <= set(cells(thing))


def test_data_that_do_not_fit_do_not_hide_the_grammar():
    shown = cells(replace(grammars.nocoda(), data=Data(["zzz"])))
    assert "NoCoda" in shown
    assert any("matches no candidate" in text for text in shown)


def test_big_things_show_their_beginning():
    grammar = grammars.metrical()
    assert cells(grammar)[-1].startswith("59 of 62 tableaux left out")
    assert cells(grammar.tableaux[-1])[-1] == "3,106 of 3,136 candidates left out."


def test_a_single_tableau_has_its_constraints_names():
    assert cells(grammars.nocoda().tableaux[0]) == [
        *("", "pat", "NoCoda", "Parse"),
        *("a.", "pa", "", "*"),
        *("b.", "pat", "*", ""),
    ]


def test_a_result_shows_its_answer_and_its_values():
    grammar = grammars.metrical(trochaic=True)
    result = otk.learn(grammar, distributions.lang55(), iterations=5, seed=1)
    shown = cells(result)
    assert shown[0] == next(iter(result.parts())).splitlines()[0]
    assert set(grammar.names) <= set(shown)


def test_other_things_are_refused():
    with pytest.raises(OtkError, match="cannot show this int"):
        otk.to_html(3)
