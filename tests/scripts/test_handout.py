import docx
import lxml.html
import pytest

TABLE = """Input,Candidate,Frequency,Max,NoCoda,Onset,Dep,Ident
pat,pat,1,0,1,0,0,0
,pa,0,1,0,0,0,0
"""


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text(TABLE, "utf-8")


def test_a_handout_has_the_ranking_the_diagram_the_arguments_and_the_tableaux(cli, tmp_path):
    for name in "h.docx", "h.html", "h.tex":
        assert cli("solve", "t.csv", "--output", name).status == 0
    word = docx.Document("h.docx")
    assert len(word.inline_shapes) == 1 and word.tables[0].cell(0, 0).text == "Stratum"
    assert "☞" in word.tables[-1].cell(1, 0).text
    page = lxml.html.parse("h.html").getroot()
    assert len(page.findall(".//img")) == 1 and "Max ≫ NoCoda" in page.text_content()
    tex = (tmp_path / "h.tex").read_text("utf-8")
    assert tex.count(r"\node") == 3  # Max, NoCoda, and one list of the unranked three


def test_weights_have_no_diagram(cli):
    assert cli("solve", "t.csv", "--framework", "hg", "--output", "h.docx").status == 0
    assert not len(docx.Document("h.docx").inline_shapes)


def test_a_table_with_winners_and_no_ranking_is_offered_a_solution(cli):
    assert "otk solve t.csv --output" in cli("tableau", "t.csv").err
