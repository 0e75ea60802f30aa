import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from parselmouth.praat import call

import otk
from otk import formats

TABLE = "Input,Output,Frequency,*Coda,Max\npat,pa,3,0,1\n,pat,1,1,0\n"
DATA = otk.Data([("pat", "pa", 3), ("pat", "pat", 1)])


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("table.csv").write_text(TABLE)


def classes(path):
    return [item.class_name for item in call("Read from file", str(Path(path).resolve()))]


def test_one_file_becomes_two_and_two_one(cli):
    assert "coda.PairDistribution" in cli("convert", "table.csv", "coda.OTGrammar").out
    assert classes("coda.OTGrammar") + classes("coda.PairDistribution") == [
        "OTGrammar",
        "PairDistribution",
    ]
    for output in ("back.csv", "both.txt"):
        assert (
            cli("convert", "coda.OTGrammar", output, "--data", "coda.PairDistribution").status == 0
        )
        assert otk.read(output) == otk.read("table.csv")
    assert classes("both.txt") == ["OTGrammar", "PairDistribution"]


def test_the_file_of_data_never_replaces_another(cli):
    Path("g.data.txt").write_text("mine")
    for _ in range(2):
        assert "g-2.data.txt" in cli("convert", "table.csv", "g.txt").out
    assert Path("g.data.txt").read_text() == "mine"
    assert otk.read("g-2.data.txt") == DATA


def test_a_collection_stays_one_file_unless_a_second_is_named(cli):
    cli("convert", "table.csv", "c.Collection")
    cli("convert", "c.Collection", "binary", "--to", "praat-binary")
    assert classes("binary") == ["OTGrammar", "PairDistribution"]
    cli("convert", "binary", "g", "--data-output", "d", "--to", "suite")
    assert (otk.read("g"), otk.read("d")) == (replace(otk.read("table.csv"), data=None), DATA)


def test_a_column_is_chosen(cli):
    Path("d").write_text('ooTextFile\n"Distributions" 2 "child" "adult" 1 "pa" 9 1')
    assert cli("convert", "d", "all").status == 0
    assert [column.label for column in otk.read("all").columns] == ["child", "adult"]
    assert "child" in cli("convert", "d", "d.csv").err
    assert cli("convert", "d", "d.csv", "--object", "child").status == 0
    assert otk.read("d.csv") == otk.Data([otk.Datum(None, "pa", 9)])


def test_a_priori_rankings_become_fixed_rankings(cli):
    Path("apriori").write_text("\t*Coda\tMax\n*Coda\t\t\nMax\t1\t\n")
    assert cli("convert", "table.csv", "g", "--apriori", "apriori").status == 0
    assert otk.read("g").fixed_rankings == ((1, 0),)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("table.csv table.csv", "is an input"),
        ("table.csv old --data-output old", "two outputs have the same name"),
        ("table.csv old --data-output missing/d", "folder does not exist"),
        ("table.csv old --to pdf", "unknown format"),
        ("table.csv old --data words", "matches no candidate"),
        ("words old --data table.csv", "swapped"),
        ("words old --data-output d", "both a grammar and data"),
        ("fraction.csv old", "0.5 violations"),
        ("missing old", "No such file"),
    ],
)
def test_a_refusal_leaves_every_file_as_it_was(cli, arguments, cause):
    Path("old").write_text("old")
    Path("words").write_text("zzz\n")
    Path("fraction.csv").write_text(TABLE.replace("3,0,1", "3,0,0.5"))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    outcome = cli("convert", *arguments.split())
    assert outcome.status == 2
    assert cause in outcome.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.slow
def test_the_help_lists_every_format(cli):
    words = cli("convert", "--help-all").out.replace(",", " ").replace(".", " ").split()
    assert set(formats.registry.WRITABLE) <= set(words)


@pytest.mark.slow
def test_converting_loads_no_heavy_library():
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-c",
        "from otk.scripts.main import main; main()",
    ]
    done = subprocess.run([*command, "convert", "table.csv", "g"], capture_output=True, text=True)
    assert done.returncode == 0
    assert not [name for name in ("numba", "scipy", "openpyxl", "pandas") if name in done.stderr]


def test_values_and_reading_options_apply(cli):
    cli("convert", "table.csv", "g.json", "--ranking", "Max >> *Coda", "--fixed", "Max >> *Coda")
    grammar = otk.read("g.json")
    assert (list(grammar.values), grammar.a_priori) == (["Max", "*Coda"], ((1, 0),))
    assert otk.read("table.csv", initial="g.json", without="Max").values == {"*Coda": 10}


def test_data_with_tableaux_of_their_own_bring_them(cli, faults):
    other = faults / "train-other-marks.csv"
    assert cli("convert", faults / "train.csv", "g.csv", "--data", other).status == 0
    assert otk.read("g.csv") == otk.read(other)
    assert "--words-only" in cli("convert", "table.csv", "g.csv", "--data", other).err


def test_a_constraint_is_added_from_a_pattern(cli):
    assert cli("convert", "table.csv", "g.csv", "--add", "*t=t").status == 0
    grammar = otk.read("g.csv")
    assert (grammar.names[2], grammar.marks[:, 2].tolist(), grammar.data) == ("*t", [0, 1], DATA)


def test_in_python(tmp_path):
    source = tmp_path / "in.csv"
    source.write_text("input,output,frequency,NoCoda,Max\npat,pa,3,0,1\npat,pat,7,1,0\n")
    grammar, data = otk.convert(source, tmp_path / "out.txt", without="Max")
    assert otk.read(grammar).names == ("NoCoda",)
    assert [(datum.output, datum.weight) for datum in otk.read(data)] == [("pa", 3), ("pat", 7)]
    with pytest.raises(otk.OtkError, match="is an input"):
        otk.convert(source, source)
