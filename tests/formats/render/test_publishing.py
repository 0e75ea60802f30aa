"""What goes into a paper, and what must survive a failed save."""

import shutil
import subprocess
from pathlib import Path

import docx
import pytest

import otk
from otk import Data, Grammar, Tableau
from otk.results import P_VALUE, Presentable, Table, advised, paragraph
from otk.scripts.presenting import present

CODAS = Grammar(["Max", "NoCoda"], [Tableau("pat", ["pat", "pa"], [[0, 1], [1, 0]])])


class Advising(Presentable):
    def parts(self):
        yield paragraph([advised("It fell short.", "add --more."), "*--x is a constraint."])
        yield advised("", "Try --less.")
        yield Table("tests", "", [P_VALUE], [(1.2e-88,), (0.0496,), (1.0,), (None,)])


def test_a_document_has_findings_and_the_screen_has_advice_too(tmp_path, capsys):
    present(Advising(), False, tmp_path / "t.docx", None)
    screen, paper = capsys.readouterr().out, docx.Document(tmp_path / "t.docx")
    assert all(t in screen for t in ("It fell short; add --more.", "Try --less.", "1.2e-88"))
    assert [p.text for p in paper.paragraphs if p.text] == [
        "It fell short.",
        "*--x is a constraint.",
    ]
    cells = [cell.text for cell in paper.tables[0].columns[0].cells]
    assert cells == ["p", "< .001", ".050", "> .999", ""]
    otk.write_table(Advising(), tmp_path / "t.csv")
    assert "1.2e-88" in (tmp_path / "t.csv").read_text("utf-8")


@pytest.mark.parametrize(("other", "extensions"), [("small.csv", False), ("full.txt", True)])
def test_models_keep_extensions_only_to_be_told_apart(tmp_path, other, extensions):
    files = [tmp_path / "full.csv", tmp_path / other]
    files[0].write_text("Input,Output,Frequency,A,B\nx,a,900,0,1\nx,b,100,1,0\n")
    files[1].write_text("Input,Output,Frequency,B\nx,a,900,1\nx,b,100,0\n")
    otk.write_table(otk.compare(files), tmp_path / "t.html")
    page = (tmp_path / "t.html").read_text("utf-8")
    assert (".csv" in page) == extensions
    assert "full" in page and "--negative" not in page


def test_a_file_held_open_is_refused_and_a_result_is_still_printed(tmp_path, monkeypatch, capsys):
    held, opener = tmp_path / "t.xlsx", Path.open
    held.write_bytes(b"old")

    def as_on_windows(path, mode="r", *rest, **options):
        if path == held and mode != "rb":
            raise PermissionError(13, "Permission denied")
        return opener(path, mode, *rest, **options)

    monkeypatch.setattr(Path, "open", as_on_windows)
    with pytest.raises(otk.OtkError, match="close it"):
        otk.learn("not even read.csv", output=held)
    with pytest.raises(otk.OtkError, match="close it"):
        present(Advising(), False, held, None)
    assert "It fell short" in capsys.readouterr().out
    assert held.read_bytes() == b"old"


def test_the_rivals_that_justify_the_ranking_come_first():
    forms = ["near", "nearer", "worse", "faithful", "winner"]
    marks = [[0, 3], [0, 2], [3, 0], [2, 0], [0, 1]]
    grammar = Grammar(["OCP", "Ident"], [Tableau("in", forms, marks)])
    (table,) = otk.draw(grammar, ranking="OCP >> Ident", candidates=3).tables
    assert [cell.text for cell in table.columns[1].cells] == ["winner", "faithful", "nearer"]
    assert [column.title for column in table.columns[2:]] == ["OCP", "Ident"]


def test_curves_have_either_axis():
    run = otk.learn(CODAS, Data(["pa"]), iterations=50, history=10, seed=1)
    assert otk.plots.history(run).axes[0].get_xscale() == "symlog"
    assert {a.get_xscale() for a in otk.plots.history(run, axis="linear").axes} == {"linear"}
    with pytest.raises(otk.OtkError, match="log or linear"):
        otk.plots.history(run, axis="square")


@pytest.mark.parametrize(
    ("engine", "before", "after"),
    [
        ("pdflatex", r"\usepackage{tipa}", ""),
        ("pdflatex", "", r"\usepackage[T1,tone,extra]{tipa}"),
        ("xelatex", r"\usepackage{fontspec}\setmainfont{DejaVu Serif}", ""),
    ],
)
@pytest.mark.slow
def test_the_preamble_suits_a_paper(tmp_path, engine, before, after):
    if not (shutil.which(engine) and shutil.which("pdffonts")):
        pytest.skip(f"needs {engine} and pdffonts")
    grammar = Grammar(["Max"], [Tableau("ʃəŋ", ["ˈt͡ʃʰə̃ŋ˥", "n̩ʔɛː"], [[0], [1]])])
    otk.draw(grammar).save(tmp_path / "t.tex")
    own = (tmp_path / "t.tex").read_text("utf-8").partition("into its own.")[2]
    own = own.replace(r"\begin{document}", after + r"\begin{document}")
    (tmp_path / "paper.tex").write_text(r"\documentclass{article}" + before + own, "utf-8")

    def run(*words):
        return subprocess.run(words, cwd=tmp_path, capture_output=True, check=False)

    log = run(engine, "-interaction=nonstopmode", "-halt-on-error", "paper.tex")
    if b'"DejaVu Serif" cannot be' in log.stdout:
        pytest.skip("needs the font DejaVu Serif")
    assert log.returncode == 0, log.stdout[-800:]
    assert (b"tipa" in run("pdffonts", "paper.pdf").stdout.lower()) == (engine == "pdflatex")
