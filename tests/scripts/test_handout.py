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


@pytest.mark.parametrize(
    "job", ["solve --output", "typology --table", "typology --show grid --table", "fit --table"]
)
def test_a_document_says_that_insertion_was_capped(cli, tmp_path, job):
    (theory := tmp_path / "cap.toml").write_text(
        'symbols = "p t a"\nlibrary = ["Onset", "NoCoda", "Dep"]\nattested = { at = "ta.ta" }\n'
        'gen = { insert = "t a", max_insertions = 2, syllables = "a" }'
    )
    assert cli("convert", theory, tmp_path / "cap.json").status == 0
    command, *options = job.split()
    for source in (theory, tmp_path / "cap.json"):
        assert cli(command, source, *options, tmp_path / "h.html").status == 0
        assert "at most 2 insertions" in (tmp_path / "h.html").read_text("utf-8")
