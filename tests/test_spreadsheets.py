from itertools import product

import pytest

from otk.spreadsheets import as_text, from_text


@pytest.mark.parametrize("name", ["=ta", "+ATR", "-voice", "@x", " =1", "\t=1"])
def test_formulas_get_an_apostrophe(name):
    assert as_text(name) == f"'{name}"


@pytest.mark.parametrize("name", ["", "Max-IO", "*Coda", "'ta", "a=b"])
def test_other_text_is_untouched(name):
    assert as_text(name) == from_text(name) == name


def test_every_text_comes_back():
    for letters in product("'= a", repeat=4):
        assert from_text(as_text("".join(letters))) == "".join(letters)
