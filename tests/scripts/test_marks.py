import json

import pytest

import otk
from otk import grammars

TEXT = grammars.theory_files()["devoicing"]
BY_HAND = """Input,Candidate,*Voiced#,MAX,Ident,Other
bad,bat,0,0,1,0
bad,pat,0,0,1,1
dab,da,1,1,0,0
"""


@pytest.fixture
def theory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hand.csv").write_text(BY_HAND, "utf-8")
    (tmp_path / "t.toml").write_text(TEXT, "utf-8")
    return tmp_path / "t.toml"


def test_shows_the_stretch_behind_each_mark(cli, theory):
    cells = cli("marks", theory, "--input", "bad", "--constraints", "Ident", "--json").json["cells"]
    assert [(cell["candidate"], cell["stretches"]) for cell in cells] == [
        ("bat", ["b a «d>t»"]),
        ("pat", ["«b>p» a d>t", "b>p a «d>t»"]),
    ]
    assert "pe«d»" in cli("marks", theory, "--input", "ped", "--candidate", "ped").out
    assert cli("marks", theory, "--candidate", "ped").status == 2


def test_gradient_marks_have_a_stretch_each():
    form = "L H (L1 L)"
    (cell,) = otk.marks(grammars.theory("metrical"), candidate=form, constraints="AFL").cells
    assert cell.stretches == ("«L H» (L1 L)", "L «H» (L1 L)")


def test_lists_the_cells_of_a_table_that_differ(cli, theory):
    checked = cli("marks", theory, "hand.csv", "--json")
    result = json.loads(checked.out)
    assert checked.status == 1 and result == otk.marks(theory, "hand.csv").to_dict()
    assert [tuple(cell.values())[:5] for cell in result["differences"]] == [
        ("bad", "pat", "Ident", 1, 2),
        ("dab", "da", "*Voiced#", 1, 0),
    ]
    assert (result["compared"], result["only_in_table"]) == (9, ["Other"])
    assert "differ in 2 of the 9 cells" in cli("marks", theory, "hand.csv").out


def test_a_candidate_that_cannot_be_read_is_not_passed_as_right(cli, theory):
    theory.with_name("hand.csv").write_text("Input,Candidate,Max\nbad,ba,1\nbad,bax,0\n", "utf-8")
    checked = cli("marks", theory, "hand.csv")
    assert checked.status == 1 and "Not checked: 1 candidate" in checked.out


@pytest.mark.parametrize("name", ["cv", "paka", "polish", "ngx", "devoicing"])
@pytest.mark.slow
def test_a_converted_theory_agrees_with_its_source(name, cli, theory):
    theory.write_text(grammars.theory_files()[name], "utf-8")
    assert cli("convert", theory, "out.txt").status == 0
    assert otk.read("out.txt").tableaux == otk.read(theory).tableaux
    assert cli("marks", theory, "out.txt").status == 0


@pytest.mark.parametrize(
    ("encoding", "newline", "name"),
    [("utf-8-sig", "\r\n", "t.toml"), ("utf-16", "\r\n", "t.toml"), ("utf-8", "\r", "t.toml.txt")],
)
def test_a_theory_reads_however_it_was_saved(encoding, newline, name, tmp_path):
    text = grammars.theory_files()["tongue-root"]
    (tmp_path / name).write_text(text, encoding, newline=newline)
    assert otk.read(tmp_path / name) == grammars.theory("tongue-root").grammar()


def test_a_table_gains_constraints(cli, theory):
    added = ["--add", "*Labial={p b m}", "--add", "NoCoda", "--add", "Dep=0>X"]
    assert cli("convert", "hand.csv", "out.csv", *added).status == 0
    assert otk.read("out.csv").marks[:, 4:].tolist() == [[1, 1, 0], [1, 1, 0], [0, 0, 0]]
    assert cli("convert", "hand.csv", "other.csv", *added, "--ignore", "Othre").status == 2
    more = {"*D": "[obs +voice]", "Length": lambda input, form: len(form)}
    by_theory = otk.add_constraints("hand.csv", more, theory)
    by_mapping = otk.add_constraints("hand.csv", more, {"obs": "p t b d", "voice": "b d a"})
    assert by_theory == by_mapping and by_theory.marks[:, 4:].tolist() == [[1, 3], [0, 3], [1, 2]]


def test_patterns_read_praats_candidates_as_gen_made_them():
    short = grammars.theory("metrical-options").replacing(inputs={"of": "X", "length": [2, 4]})
    whole = short.grammar()
    assert otk.add_constraints(whole.keeping([0]), whole.names[1:]) == whole


def test_an_infinite_theory_gains_a_constraint_before_the_search():
    cv = grammars.theory("cv").replacing(inputs="CV")
    assert cv.grammar().candidates == ("CV",)
    assert "CV.CV" in otk.add_constraints(cv, "Long=# X? X? #").candidates
    with pytest.raises(otk.OtkError, match="add the constraint to its theory"):
        otk.add_constraints(cv.grammar(), "Long=# X? X? #")


def test_a_theory_serves_as_a_grammar_and_searches_again_without_a_constraint():
    cv = grammars.theory("cv")
    assert len(otk.typology(cv).languages) == 12
    assert otk.typology(cv, without="NoCoda").grammar.tableaux[8].candidates == ("CVC",)


@pytest.mark.parametrize(
    "command",
    [
        "fit",
        "compare --drop-each",
        "evaluate --framework maxent",
        "tableau --framework maxent",
        "learn --framework hg",
        "solve --framework hg --negative",
    ],
)
@pytest.mark.slow
def test_what_needs_bounded_candidates_asks_for_a_cap(command, cli, theory):
    theory.write_text(grammars.theory_files()["cv"] + '[attested]\nCVC = "CV.CV"', "utf-8")
    name, *options = command.split()
    refused = cli(name, theory, *options)
    assert refused.status == 2 and "max_insertions" in refused.err


def test_a_bounded_form_in_a_data_file_is_not_taken_for_a_slip():
    with pytest.raises(otk.OtkError, match="bounds it"):
        otk.solve(grammars.theory("cv"), otk.Data([("CV", "CV.CV")]))
