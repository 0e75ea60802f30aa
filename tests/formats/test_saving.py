"""Saving a grammar without loss, and writing what other programs read."""

import csv
import json
import random
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import otk
from otk import Constraint, Data, Datum, Grammar, OtkError, Tableau, formats
from otk.api.files import check_savable
from otk.model.lexicon import Morpheme

FULL = Grammar(
    [Constraint("*Coda", -0.1, 2, 0.5, "*C", False), Constraint("Maxʔ", 1 / 3, faithfulness=True)],
    [Tableau("pat", ["pa", "pat"], [[0, 0.5], [1, 0]]), Tableau("pat", ["pa"], [[-1, 0]])],
    "linear-ot",
    0.25,
    [(1, 0)],
    Data([Datum("pat", "pa", 0.1, 1, morphemes=("dog", "PL"))]),
    a_priori=[(1, 0)],
    pruned=True,
    pairs=[[0.5, 0.3], [0.7, 0.5]],
    lexicon=[Morpheme("dog", ("pa", "pat"), ((0.1, 0.9),))],
)
CODAS = Grammar(
    ["*Coda", "Max"],
    [Tableau("pat", ["pa", "pat"], [[0, 1], [1, 0]]), Tableau("pa", ["pa", "p"], [[0, 0], [0, 1]])],
    data=Data([("pat", "pa", 0.75), ("pat", "pat", 0.25), ("pa", "pa", 2)]),
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_our_own_format_keeps_everything():
    otk.write(FULL, "g.json")
    back = otk.read("g.json")
    assert vars(back.data.rows[0]) == vars(FULL.data.rows[0])
    assert list(map(vars, back.constraints)) == list(map(vars, FULL.constraints))
    assert (back, back.a_priori, back.pruned) == (FULL, FULL.a_priori, True)


def test_a_damaged_or_newer_file_is_refused():
    text, rng = formats.encode(FULL, "otk").decode(), random.Random(1)
    values = list(re.finditer(r'"[^"]*"|[-.0-9]+|true|false|\[[^][]*\]', text))
    for value in values:
        other = rng.choice(["null", "[]", '"x"', "-7", "{}", "1e999", "[[1]]", ""])
        Path("g.json").write_bytes((text[: value.start()] + other + text[value.end() :]).encode())
        try:
            otk.info("g.json").to_dict()
        except OtkError as error:
            assert error.file == "g.json"
    for key, cause in ("version", "upgrade otk"), ("format", "no grammar or data"):
        Path("g.json").write_text(json.dumps(json.loads(text) | {key: 2}))
        with pytest.raises(OtkError, match=cause):
            otk.read("g.json")


def test_other_formats_say_what_they_leave_behind(cli):
    otk.write(replace(FULL, tableaux=CODAS.tableaux, data=None), "g.json")
    notes = cli("convert", "g.json", "g.txt").err
    assert all(words in notes for words in ("the likeliest", "only the contenders", "the lexicon"))
    assert otk.read("g.txt").fixed_rankings == FULL.a_priori
    assert "--to otsoft-apriori" in cli("convert", "g.json", "t.txt", "--to", "otsoft").err


@pytest.mark.parametrize("name", ["g.csv", "g.xlsx", "g.json"])
def test_a_fit_with_fractional_marks_is_saved(name, faults, cli):
    path = faults / "fractional-marks.csv"
    assert ".json or .csv" in cli("fit", path, "--output", "g.txt").err
    assert cli("fit", path, "--sigma", 10, "--output", name).status == 0
    assert otk.read(name) == replace(otk.fit(path, sigma=10).grammar, data=None)


def test_an_output_that_would_lose_fixed_rankings_is_refused():
    for name in ("g.csv", "g.toml"):
        with pytest.raises(OtkError, match=r"\.json"):
            check_savable(CODAS.with_a_priori([(0, 1)]), name)


def test_a_table_for_another_program_has_no_row_of_values():
    valued = CODAS.with_values({"Max": 3})
    for grammar, to in (valued, None), (replace(valued, data=None), "csv"):
        otk.write(grammar, "t.csv", to)
        assert "Values" not in Path("t.csv").read_text()
    otk.write(valued, "t.csv", "csv-values")
    assert otk.read("t.csv") == valued


def test_maxent_ot_gets_an_input_for_each_tableau(faults):
    grammar = otk.read(faults / "same-input-twice.csv")
    otk.write(grammar, "t.csv")
    rows = list(csv.DictReader(Path("t.csv").read_text().splitlines()))
    assert [row["Input"] for row in rows] == ["x", "x", "x [tableau 2]", "x [tableau 2]"]
    assert otk.read("t.csv") == grammar


def test_prickett_gets_probabilities_and_no_form_under_two_inputs():
    rows = [line.split(",") for line in formats.encode(CODAS, "prickett").decode().splitlines()]
    forms = [row[1:] for row in rows if len(row) == 3]
    assert forms == [["pa", "0.75"], ["pat", "0.25"], ["pa [tableau 2]", "1"], ["p", "0"]]
    assert all(row[3] for row in rows if len(row) > 3)


def test_otsoft_gets_no_quoting_and_its_own_encoding(cli):
    for form, encoding in ('"ná', "cp1252"), ('"nə', "utf-8"):
        otk.write(Grammar(["C"], [Tableau(form, [form, 'a"'], [[0], [1]])]), "g.json")
        notes = cli("convert", "g.json", "t.txt", "--to", "otsoft").err
        assert Path("t.txt").read_text(encoding).splitlines()[2] == f"{form}\t{form}\t0\t0"
        assert ("will garble ə" in notes) == (encoding == "utf-8")
        assert otk.read("t.txt") == otk.read("g.json")


def test_the_suite_gets_whole_numbers():
    otk.write(CODAS, "g", "suite", data_path="d")
    assert [row.weight for row in otk.read("d")] == [3, 1, 8]
    bare = replace(CODAS, data=None)
    for content, cause in [
        (replace(bare, tableaux=[Tableau("a", ["b"], [[-1, 0]])]), "no negative violations"),
        (bare.with_values({"Max": 1.5}), "whole values"),
        (bare.with_values({"Max": -1}), "whole values"),
        (Data([("a", "b", 3e9)]), "whole frequencies"),
    ]:
        with pytest.raises(OtkError, match=cause):
            formats.encode(content, "suite")


@pytest.mark.skipif(not shutil.which("java"), reason="the Suite needs Java")
def test_the_suite_learns_our_export(shared):
    otk.write(CODAS, "g", "suite", data_path="d")
    settings = {"GRAMMAR_FILE": "g", "DIST_FILE": "d", "ITERATIONS": 20, "FINAL_EVAL_SAMPLE": 10}
    Path("p").write_text("".join(f'"{key}"\t:\t{value}\n' for key, value in settings.items()))
    command = ["java", "-jar", shared.parent / "peers/suite.jar", "EDL", "p"]
    shown = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    learned = re.findall(r"^\*Coda +([.0-9]+)", shown, re.MULTILINE)[-1]
    assert float(learned) == pytest.approx(0.75, abs=0.05)  # P(*Coda >> Max)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2 morphs\nmorph 1\nUR [1]:\tpa\t0 0\n", "--lexicon"),
        ("function: delete\n", "GEN file for Harmonic Serialism"),
        ("type: markedness\n", "CON file for Harmonic Serialism"),
        ("Notes\nThese are the words that we heard on the first day.\n", "f:2: is prose"),
    ],
)
def test_other_files_are_no_lists_of_forms(text, cause):
    Path("f").write_text(text)
    with pytest.raises(OtkError, match=cause):
        otk.read("f")


def test_morphemes_survive():
    Path("d.csv").write_text("Form,Gloss\nbad-e,wheel-PL\nbat,wheel\n")
    otk.write(otk.read("d.csv"), "d.xlsx")
    assert [row.morphemes for row in otk.read("d.xlsx")] == [("wheel", "PL"), ("wheel",)]
    otk.write(Data([Datum("ab", "ab", morphemes=("x", "y"))]), "d", "suite")
    assert otk.read("d").rows[0].morphemes == ("1", "2")


@pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files")
@pytest.mark.slow
def test_a_workbook_with_no_room_gets_one_message():
    otk.write(replace(CODAS, tableaux=CODAS.tableaux * 200, data=None), "g.txt")
    script = """
import resource
from otk.scripts.main import main
resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024))
main(["convert", "g.txt", "t.xlsx"])
"""
    done = subprocess.run([sys.executable, "-B", "-c", script], capture_output=True, text=True)
    assert done.returncode == 2
    assert re.fullmatch(r"otk: t\.xlsx: cannot be written[^\n]*\n", done.stderr)
    assert not Path("t.xlsx").exists()
