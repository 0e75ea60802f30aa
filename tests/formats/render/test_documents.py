import csv
import shutil
import subprocess

import docx
import lxml.html
import openpyxl
import pytest

import otk
from otk.results import Column, Presentable, Table


class Scores(Presentable):
    def __init__(self, names):
        self.names = names

    def parts(self):
        yield "The answer is <b>50%</b>."
        rows = [(name, -n / 3, n % 2 == 0) for n, name in enumerate(self.names)]
        yield Table("scores", "Scores & such", ["Name", Column("Score", "z.2f"), "Even"], rows)
        yield Table("empty", "", ["Nothing"], [])
        yield Table("more", "", [Column("N", "d")], lambda: [(7,), (None,)], detail=True)


@pytest.fixture
def scores(awkward):
    return Scores([*awkward, "ʃə"])


def test_csv_holds_the_main_table_in_full_and_no_formula(scores, tmp_path):
    otk.write_table(scores, tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_bytes().startswith(b"\xef\xbb\xbf")  # or Excel garbles IPA
    rows = list(csv.reader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines()))
    assert rows[0] == ["Name", "Score", "Even"]
    assert rows[2] == ["a&b", repr(-1 / 3), "FALSE"]
    assert [row[0] for row in rows[-2:]] == ["'=ta", "ʃə"]


def test_a_workbook_has_a_sheet_for_each_table(scores, tmp_path):
    otk.write_table(scores, tmp_path / "t.xlsx", "all")
    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    assert book.sheetnames == ["scores", "empty", "more", "in words"]
    names, numbers, even = (column[1:] for column in book["scores"].columns)
    assert [(cell.value, cell.data_type) for cell in names] == [(n, "s") for n in scores.names]
    assert numbers[1].value == -1 / 3
    assert (even[1].value, even[1].data_type) == (False, "b")


def test_word_and_html_have_the_rounded_figures(scores, tmp_path):
    otk.write_table(scores, tmp_path / "t.docx")
    otk.write_table(scores, tmp_path / "t.html")
    document, page = docx.Document(tmp_path / "t.docx"), lxml.html.parse(tmp_path / "t.html")
    assert document.paragraphs[0].text == page.findtext(".//p") == "The answer is <b>50%</b>."
    rows = [[cell.text for cell in row.cells] for row in document.tables[0].rows[1:]]
    assert rows == [[cell.text_content() for cell in row] for row in page.xpath("//tbody/tr")]
    assert rows[1] == ["a&b", "−0.33", "no"]
    assert [row[0] for row in rows] == scores.names


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles(scores, tmp_path):
    otk.write_table(scores, tmp_path / "t.tex", "all")
    subprocess.run(["pdflatex", "-interaction=batchmode", "t.tex"], cwd=tmp_path, check=True)
    printed = subprocess.check_output(["pdftotext", tmp_path / "t.pdf", "-"], text=True)
    assert all(text in printed for text in ("<b>50%</b>", "*C#", "[bold]", r"\input{x}", "0.33"))


def test_a_frame_is_the_main_table_or_the_one_named(scores):
    assert list(scores.to_frame().columns) == ["name", "score", "even"]
    assert scores.to_frame("more").n[0] == 7


@pytest.mark.parametrize(
    ("name", "show", "message"),
    [
        ("t.csv", "all", "holds one table"),
        ("t.csv", "mroe", "choose from scores, empty, more, all"),
        ("t.png", (), "use one of .csv"),
    ],
)
def test_what_cannot_be_saved_is_refused(scores, tmp_path, name, show, message):
    with pytest.raises(otk.OtkError, match=message):
        otk.write_table(scores, tmp_path / name, show)
    assert not list(tmp_path.iterdir())
