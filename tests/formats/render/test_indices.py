import docx
import pytest

import otk
from otk.notation import indexed

FORMS = {"ama": "am₂,₃a", "su.mu.lat": "s-u.m-u.lat", "ta.ta.kun": "ta~.ta.kun"}
GRAMMAR = otk.Grammar(
    ["A"], [otk.Tableau("x", [f"{a} \\-> {b}" for a, b in FORMS.items()], [[0], [1], [2]])]
)


def test_a_form_that_only_adds_structure_stands_alone():
    assert indexed("x", GRAMMAR.candidates) == ("x", list(FORMS.values()))
    assert indexed("x", ["ama → am-pa"]) == ("x", ["ama → am-pa"])


def test_a_spelled_alignment_keeps_its_boundaries_and_its_own_indices():
    assert indexed("at-ta", ["ata → a t>0 - t a"]) == ("a₁t₂-t₃a₄", ["a₁-t₃a₄"])
    assert indexed("adnoo", ["ando → a n₃ d₂ o>0 o"]) == ("adnoo", ["a₁n₃d₂o₅"])


@pytest.mark.parametrize(
    ("kind", "pieces"),
    [
        ("txt", FORMS.values()),
        ("html", ["am₂<sub>,</sub>₃a", "s-u.m-u.lat", "ta~.ta.kun"]),
        ("tex", [r"\textsubscript{,}", r"\textsubscript{3}", "s-u.m-u.lat", r"ta$\sim$.ta.kun"]),
    ],
)
def test_indices_morphemes_and_copies_are_written(kind, pieces, tmp_path):
    otk.draw(GRAMMAR).save(file := tmp_path / f"t.{kind}")
    assert all(piece in file.read_text("utf-8") for piece in pieces)


def test_word_lowers_the_comma_and_keeps_a_form_that_can_be_typed_back(tmp_path):
    otk.draw(GRAMMAR).save(tmp_path / "t.docx")
    cells = docx.Document(tmp_path / "t.docx").tables[0].column_cells(1)[1:]
    assert [cell.text for cell in cells] == list(FORMS.values())
    assert [run.text for run in cells[0].paragraphs[0].runs if run.font.subscript] == [","]
