"""Derivations as tableaux. The expected forms and marks are worked out from the definitions."""

import itertools

import docx
import pytest

import otk
from otk import grammars

RAISED = "raɪtə → rʌɪtə → rʌɪɾə"
TIES = """
symbols = "a b"
inputs = ["ab"]
gen = { serial = true, change = ["a>b", "b>a"] }
[constraints]
Agree = "a b"
"""


@pytest.fixture(autouse=True)
def _examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    otk.examples(["footing", "raising"], write=".")
    (tmp_path / "ties.toml").write_text(TIES, "utf-8")


def column(block, title):
    cells = next(c.cells for c in block.columns if c.title == title)
    return {form.text: cell.text for form, cell in zip(block.columns[1].cells, cells, strict=True)}


def test_feet_are_built_one_at_a_time_and_cells_list_positions():
    first, second, last = otk.draw("footing.toml", input="σσσσσ", all=True).tables
    assert last.notes[-1] == "σσσσσ → (ˌσ.σ).σ.σ.σ → (ˌσ.σ).(ˌσ.σ).σ"
    assert last.title.endswith("Step 3: convergence") and second.title.endswith("Step 2")
    parse = column(first, "Parse-LR")
    assert (parse["(ˌσ.σ).σ.σ.σ"], parse["σ.(ˌσ.σ).σ.σ"]) == ("3,4,5", "1,4,5!")
    assert parse["σ.σ.σ.σ.σ"] == "1,2,3,4,5!"


def test_the_other_direction_leaves_the_first_syllable_stray():
    ranking = "Trochee >> Parse-RL >> Parse-LR >> Iamb"
    drawn = otk.draw("footing.toml", input="σσσσσ", ranking=ranking)
    assert drawn.tables[-1].notes[-1].endswith("→ σ.(ˌσ.σ).(ˌσ.σ)")


def test_each_level_has_its_own_order_of_columns():
    word, phrase = otk.draw("raising.toml", input="raɪtə", all=True).tables
    assert [c.title for c in word.columns[2:]] == ["Raise", "IdentSon", "IdentLow", "Flap"]
    assert [c.title for c in phrase.columns[2:]] == ["Flap", "IdentLow", "IdentSon", "Raise"]
    assert list(phrase.notes) == [RAISED]


def test_an_output_that_is_not_observed_is_remarked_on():
    drawn = otk.draw("raising.toml", input="raɪtə", ranking="Flap >> IdentLow >> IdentSon >> Raise")
    assert drawn.tables[-1].notes[-1] == "But what is observed is rʌɪɾə."


def test_no_parallel_ranking_gives_the_counterbleeding_example():
    parallel = grammars.theory_files()["raising"].replace('"[laɪ][fə]"', '"laɪfə"').splitlines()
    lines = [line for line in parallel if not line.startswith(("levels", "ranking", '"laɪfə"'))]
    grammar = otk.Theory.from_text("\n".join(lines)).grammar()
    (tableau,) = (t for t in grammar.tableaux if t.input == "raɪtə")
    for order in itertools.permutations(range(4)):
        marks = tableau.marks[:, order].tolist()
        assert tableau.overt_forms[marks.index(min(marks))] != "rʌɪɾə"


def test_tied_winners_each_get_their_steps_and_their_line():
    tables = otk.draw("ties.toml").tables
    assert len(tables) == 3 and {*tables[-1].notes} >= {"ab → bb", "ab → aa"}


def test_the_unchanged_form_alone_has_the_hand_in_a_tie():
    (converged,) = (t for t in otk.draw("ties.toml").tables if t.columns[1].title == "aa")
    assert [cell.text for cell in converged.columns[0].cells if "☞" in cell.text] == ["☞ a."]
    assert "The unchanged form wins a tie." in converged.notes


def test_word_gets_a_table_for_each_step_and_the_line():
    otk.draw("raising.toml", input="raɪtə").save("raising.docx")
    document = docx.Document("raising.docx")
    assert len(document.tables) == 2 and RAISED in [p.text for p in document.paragraphs]


def test_ranking_arguments_are_refused_with_a_way_out():
    with pytest.raises(otk.OtkError, match="otk solve lists them"):
        otk.draw("raising.toml", arguments=True)


def test_positions_of_unranked_constraints_are_not_added_up():
    with pytest.raises(otk.OtkError, match="positions cannot be added up"):
        otk.draw("footing.toml", input="σσσ", initial=100)
