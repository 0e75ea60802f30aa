from dataclasses import replace

import lxml.html
import pandas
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
    assert "☞ a." in shown
    assert any("matches no candidate" in text for text in shown)


def test_big_things_show_their_beginning():
    grammar = grammars.metrical()
    assert cells(grammar)[-1].startswith("59 of 62 tableaux left out")
    assert cells(grammar.tableaux[-1])[-1] == "3,036 of 3,136 rows left out."


def test_a_result_shows_its_values_and_wrong_words():
    grammar = grammars.metrical(trochaic=True)
    result = otk.learn(grammar, distributions.lang55(), iterations=5, seed=1)
    shown = cells(result)
    assert shown[0].startswith(f"Words still wrong: {len(result.wrong_words)} of 62")
    assert {*grammar.names, result.mistakes[0].expected} <= set(shown)


def test_anything_with_a_frame_can_be_shown():
    class Scores(otk.results.Displayable):
        def to_frame(self):
            return pandas.DataFrame({"name": ["<b>", "x"], "n": [1, 2], "p": [0.12345, None]})

        def __repr__(self):
            return "<Scores: 2 rows>"

    assert cells(Scores()) == [
        "Scores: 2 rows",
        "name",
        "n",
        "p",
        "<b>",
        "1",
        "0.123",
        "x",
        "2",
        "",
    ]
    with pytest.raises(OtkError, match="cannot show this int"):
        otk.to_html(3)
