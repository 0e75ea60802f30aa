import re
import shutil
import subprocess
from unicodedata import combining

import docx
import lxml.etree
import lxml.html
import pytest
from rich.cells import cell_len

import otk
from otk import Constraint, Drawing, Grammar, Tableau
from otk.formats.render import tipa
from otk.notation import TRIGRAPHS

CHART = (
    "ʈɖɟɡɢʔɱɳɲŋɴʙʀɾɽɸβθðʃʒʂʐçʝɣχʁħʕɦɬɮʋɹɻɰɭʎʟʘǀǃǂǁɓɗʄɠʛʼʍɥʜʢʡɕʑɺɧɨʉɯɪʏʊøɘɵɤəɛœɜɞʌɔæɐɶɑɒ"
    "ˈˌːˑʰʷʲˠˤⁿˡ˞˥˦˧˨˩ t͡ʃ n̥ s̬ b̤ a̰ t̪ t̺ t̻ u̟ e̠ e̝ e̞ e̘ e̙ n̩ e̯ ə̃́ k̚ σμφω"
)


@pytest.fixture
def tied():
    constraints = [Constraint(r"N\s{O}", 2), Constraint("B", 2), Constraint("C", 1)]
    tableau = Tableau("in", ["a", "b"], [[0, 0, 1], [0, 1, 0]])
    return otk.draw(Grammar(constraints, [tableau]), all=True)


def test_text(tied):
    assert str(tied).splitlines() == [
        "      in ║ NO ┆ B  │ C │",
        "─────────╫────┼────┼───┤",
        " ☞ a. a  ║    ┆    │░*░│",
        "   b. b  ║    ┆ *! │░░░│",
    ]


@pytest.mark.parametrize("width", [40, 80, 132])
def test_text_fits_its_width_and_loses_no_constraint(wide, width):
    text = otk.draw(wide, all=True).to_text(width)
    assert max(map(cell_len, text.splitlines())) <= width
    assert len(set(re.findall(r"Constraint\d\d", text))) == 73
    assert text.count("*") == wide.marks.sum()


def test_text_aligns_wide_and_combining_characters():
    lines = str(otk.draw(Grammar(["C"], [Tableau("t͡ʃ", ["漢字", "ə̃́"], [[0], [1]])]))).splitlines()
    assert len({cell_len(line) for line in lines}) == 1


def test_html(tied, tmp_path):
    tied.save(tmp_path / "t.html")
    page = lxml.html.parse(tmp_path / "t.html")
    assert [cell.text_content() for cell in page.xpath("//tbody/tr[1]/td")][:2] == ["☞ a.", "a"]
    assert page.xpath("//th[contains(@class, 'dashed')]/small/text()") == ["O"]
    assert len(page.xpath("//td[contains(@class, 'shaded')]")) == 2


def test_word(tied, tmp_path):
    tied.save(tmp_path / "t.docx")
    (table,) = docx.Document(tmp_path / "t.docx").tables
    assert [cell.text for cell in table.rows[2].cells] == ["b.", "b", "", "*!", ""]
    assert len(table._tbl.xpath(".//w:shd")) == 2
    assert len(table._tbl.xpath(".//w:right[@w:val='dashed']")) == 3


def test_word_tables_fit_the_page(wide, tmp_path):
    otk.draw(wide, all=True).save(tmp_path / "t.docx")
    tables = docx.Document(tmp_path / "t.docx").tables
    assert sum(len(table.columns) - 2 for table in tables) == 74
    assert max(sum(column.width.inches for column in table.columns) for table in tables) < 6.27


@pytest.mark.slow
def test_too_much_for_word_is_refused(tmp_path):
    grammar = Grammar(map(str, range(298)), [Tableau("in", "x" * 501, [[0] * 298] * 501)])
    with pytest.raises(otk.OtkError, match="150,300 cells"):
        otk.draw(grammar, all=True).save(tmp_path / "t.docx")
    assert not list(tmp_path.iterdir())


def test_names_stay_text(awkward, awkward_grammar, tmp_path):
    drawing = otk.draw(awkward_grammar)
    drawing.save(tmp_path / "t.html")
    drawing.save(tmp_path / "t.docx")
    page = lxml.html.parse(tmp_path / "t.html")
    assert [title.text_content() for title in page.iter("th")] == ["", "<b>in</b>", *awkward]
    (table,) = docx.Document(tmp_path / "t.docx").tables
    assert [cell.text for cell in table.rows[0].cells][2:] == awkward
    assert all(str(drawing).count(name) == 2 for name in awkward)


def test_words_in_headers_are_in_small_capitals_but_sounds_are_not(tmp_path):
    names = ["NoCoda", "Ident(voice)", "*VtV", "*b", "Max[Lab]"]
    drawing = otk.draw(Grammar(names, [Tableau("Input", ["Form"], [[1] * 5])]))
    for suffix in "html", "docx", "tex":
        drawing.save(tmp_path / f"t.{suffix}")
    (table,) = docx.Document(tmp_path / "t.docx").tables
    runs = [run for cell in table.rows[0].cells for run in cell.paragraphs[0].runs]
    assert (
        [run.text for run in runs if run.font.small_caps]
        == lxml.html.parse(tmp_path / "t.html").xpath("//*[@class='caps']/text()")
        == re.findall(r"\\textsc\{(.*?)\}", (tmp_path / "t.tex").read_text())
        == ["NoCoda", "Ident", "Max"]
    )


@pytest.mark.slow
def test_pictures_keep_names_as_text(awkward, awkward_grammar, tmp_path):
    drawing = otk.draw(awkward_grammar)
    for suffix in "svg", "pdf", "png":
        drawing.save(tmp_path / f"t.{suffix}")
    assert (tmp_path / "t.png").read_bytes().startswith(b"\x89PNG")
    assert not lxml.etree.parse(tmp_path / "t.svg").xpath("//*[local-name()='script']")
    if shutil.which("pdftotext"):
        printed = subprocess.check_output(["pdftotext", tmp_path / "t.pdf", "-"], text=True)
        assert all(name in printed for name in awkward)


def test_tipa_has_the_whole_ipa_chart():
    assert tipa.unknown("".join(tipa.commands(CHART))) == []
    assert tipa.commands("ʃán̩ʰ") == [
        r"\textesh{}",
        r"\'{a}",
        r"\textsyllabic{n}",
        r"\textsuperscript{h}",
    ]
    assert tipa.unknown("".join(tipa.commands("aжж"))) == ["ж"]


@pytest.mark.parametrize("engine", ["pdflatex", "xelatex", "lualatex"])
@pytest.mark.slow
def test_latex_compiles_and_prints_the_names(engine, awkward, awkward_grammar, wide, tmp_path):
    if not (shutil.which(engine) and shutil.which("pdftotext")):
        pytest.skip(f"{engine} or pdftotext is not installed")
    signs = [*TRIGRAPHS.values(), *tipa._LETTERS, *tipa._MARKS, *map(chr, range(32, 127)), "漢"]
    every = " ".join(f"ə{sign}a{sign}" if combining(sign[0]) else sign for sign in signs)
    forms = [CHART, "\u0301", *(every[start : start + 30] for start in range(0, len(every), 30))]
    letters = Grammar([CHART], [Tableau("", forms, [[1]] * len(forms))])
    drawings = [
        otk.draw(awkward_grammar),
        otk.draw(wide, framework="maxent"),
        otk.draw(letters, otk.Data([CHART]), all=True),
    ]
    Drawing(tuple(table for d in drawings for table in d.tables)).save(tmp_path / "t.tex")
    run = subprocess.run([engine, "-interaction=batchmode", "t.tex"], cwd=tmp_path, timeout=300)
    log = (tmp_path / "t.log").read_text(errors="replace")
    assert run.returncode == 0, log
    assert "Missing character" not in log
    assert "Overfull" not in log
    printed = subprocess.check_output(["pdftotext", tmp_path / "t.pdf", "-"], text=True)
    for name in awkward:  # the classic fonts draw _ as a rule and ^ as an accent
        assert name in printed or "_" in name or "^" in name
