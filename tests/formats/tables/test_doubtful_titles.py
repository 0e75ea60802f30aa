"""Columns whose titles say that they are no constraints or inputs, wherever they stand."""

import math

import pytest

import otk


@pytest.mark.parametrize("titles", ["Nr,Word", "English,Word", "Word,IPA"])
def test_a_word_list_is_never_cut_into_tableaux_of_one_row(tmp_path, titles):
    labels = "1234" if "Nr" in titles else ["one", "two", "three", "four"]
    rows = zip(labels, ["pa,30,0,0", "pat,10,1,0", "pra,6,0,1", "prat,2,1,1"], strict=True)
    path, output = tmp_path / "words.csv", titles.partition(",")[2]
    path.write_text("\n".join([f"{titles},Count,*Coda,*CC", *map(",".join, rows)]))
    with pytest.raises(otk.OtkError, match=f'--columns "output={output}"'):
        otk.fit(path)
    found = otk.fit(path, columns=f"output={output}").values
    assert found == pytest.approx({"*Coda": math.log(3), "*CC": math.log(5)}, abs=1e-4)


@pytest.mark.parametrize(("title", "cells"), [("Nr", "1234"), ("Notes", " 2  ")])
def test_numbers_under_such_a_title_are_asked_about(tmp_path, title, cells):
    rows = zip(["pat,pa,30,,1", ",pat,10,1,", "pant,pa,25,,2", ",pan,5,1,1"], cells, strict=True)
    path = tmp_path / "table.csv"
    path.write_text("\n".join([f"Input,Output,Frequency,*Coda,Max,{title}", *map(",".join, rows)]))
    with pytest.raises(otk.OtkError, match=f'--ignore "{title}"'):
        otk.read(path)
    assert otk.read(path, ignore=title).names == ("*Coda", "Max")
