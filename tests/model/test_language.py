import naive
import numpy as np
import pytest

import otk
from otk.model.language import match


def grammar_of(*tableaux):
    return otk.Grammar("A", [otk.Tableau(i, forms, [[0]] * len(forms)) for i, forms in tableaux])


def parses(grammar, datum, substring=False):
    return match(grammar, otk.Data([datum], substring=substring)).words[0].parses


def test_an_equal_string_beats_an_overt_form_which_beats_a_substring():
    forms = ["pat", "pa \\-> (pa)", "pa"]
    assert parses(grammar_of(("x", forms)), "pa") == (2,)
    assert parses(grammar_of(("x", forms[:2])), "pa") == (1,)
    assert parses(grammar_of(("x", forms[:1])), "pa", substring=True) == (0,)


@pytest.mark.parametrize(
    ("datum", "expected"),
    [("L L1", (0, 1)), ("/(L L1)/", (0,)), ("(L L1)", (0,)), ("L L1 L", (2,)), ("[pa]", (3,))],
)
def test_a_whole_level_matches_with_or_without_its_delimiters(datum, expected):
    forms = ["[L L1] → /(L L1)/", "[L L1] → /L (L1)/", "[L L1 L] → /(L L1) L/", "pa"]
    assert parses(grammar_of(("x", forms)), datum) == expected


@pytest.mark.parametrize("datum", ["pa", "ta", "[pat", "/pat/", "L1"])
def test_a_piece_of_a_form_matches_nothing(datum):
    with pytest.raises(otk.OtkError, match="matches no candidate"):
        parses(grammar_of(("x", ["[pat]", "ta[ta]", "[ta][ta]", "[L1 L] → /(L1) L/"])), datum)


def test_a_form_found_at_two_levels_needs_its_delimiters():
    grammar = grammar_of(("x", ["|pat| [pa]", "|pa| [pat]"]))
    assert parses(grammar, "[pa]") == (0,)
    with pytest.raises(otk.OtkError, match="more than one level"):
        parses(grammar, "pa")


def test_an_input_confines_the_search():
    grammar = grammar_of(("pat", ["pa", "pat"]), ("pa", ["pa"]))
    assert parses(grammar, ("pa", "pa")) == (2,)
    assert parses(grammar, "pa") == (0, 2)


@pytest.mark.parametrize("substring", [False, True])
def test_parses_equal_the_twins(substring):
    rng = np.random.default_rng(1)

    def form():
        return "".join(rng.choice(["a", "b"], rng.integers(1, 4)))

    for _ in range(200):
        grammar = grammar_of(
            *((i, [form() + f" \\-> {form()}" * rng.integers(2) for _ in range(4)]) for i in "xy")
        )
        datum = otk.Datum(rng.choice([None, "x", "y"]), form())
        if expected := naive.parses_of(grammar, datum.input, datum.output, substring):
            assert list(parses(grammar, datum, substring)) == expected
        else:
            with pytest.raises(otk.OtkError, match="matches no candidate"):
                parses(grammar, datum, substring)


def test_accents_match_however_they_were_typed():
    assert parses(grammar_of(("x", ["pa", "p\u00e1"])), "pa\u0301") == (1,)


def test_rows_of_one_word_add_up_and_unattested_rows_drop_out():
    data = otk.Data([("x", "a", 2), ("x", "b", 0), ("y", "a", 1), ("x", "a", 3)])
    language = match(grammar_of(("x", "ab"), ("y", "ab")), data)
    assert [word.weight for word in language.words] == [5, 1]
    assert language.tokens == ((0, 2), (1, 1), (0, 3))
    assert not language.varies


def test_two_outputs_of_one_input_are_free_variation():
    assert match(grammar_of(("x", "ab")), otk.Data([("x", "a"), ("x", "b")])).varies


@pytest.mark.parametrize(
    ("datum", "message"),
    [
        (otk.Datum("pat", "bat", line=7), 'data.txt:7: "bat" matches no .* nearest are "pat"'),
        (otk.Datum("bat", "pat", line=7), 'data.txt:7: no tableau has the input "bat"'),
        (otk.Datum("pat", ""), "matches no candidate"),
        (otk.Datum("pat", "pat", 0), "no form is attested"),
    ],
)
def test_data_that_fit_nothing_are_refused(datum, message):
    with pytest.raises(otk.OtkError, match=message):
        match(otk.grammars.nocoda(), otk.Data([datum], "data.txt"))


def test_swapped_or_missing_arguments_are_refused():
    with pytest.raises(otk.OtkError, match="first argument must be a grammar"):
        match(otk.distributions.nocoda(), otk.grammars.nocoda())
    with pytest.raises(otk.OtkError, match="no data"):
        match(otk.grammars.nocoda())
