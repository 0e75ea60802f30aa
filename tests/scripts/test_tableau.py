import subprocess
import sys

import pytest

import otk
from otk import distributions, grammars

TABLE = "\t\t\tNoCoda\tMax\n\t\t\tNoCoda\tMax\n/p\\swt/\tp\\sw\t1\t\t1\n\tp\\swt\t\t1\t\n"


@pytest.fixture
def table(tmp_path):
    (tmp_path / "table.txt").write_text(TABLE)
    return tmp_path / "table.txt"


def test_a_table_without_values_is_ranked_by_initial(cli, table):
    assert "--ranking" in cli("tableau", table).err
    outcome = cli("tableau", table, "--initial", "NoCoda=2; Max=1")
    assert (outcome.status, outcome.err) == (0, "")
    assert "☞ a. pə " in outcome.out
    assert "☞ b. pət" in cli("tableau", table, "--initial", "NoCoda=1; Max=2").out
    assert "☞ b. pət" in cli("tableau", table, "--ranking", "Max >> NoCoda").out


@pytest.mark.parametrize("input", ["/p\\swt/", "/pət/", "pət"])
def test_an_input_is_found_as_written_or_as_shown(cli, table, input):
    assert "/pət/" in cli("tableau", table, "--input", input).out


@pytest.mark.parametrize(
    ("name", "start"),
    [("t.tex", b"\\documentclass"), ("t.HTML", b"<!DOCTYPE"), ("t.docx", b"PK"), ("t.txt", b" ")],
)
def test_the_extension_chooses_the_format(cli, table, name, start):
    outcome = cli("tableau", table, "--output", table.with_name(name))
    assert (outcome.status, outcome.out) == (0, "")
    assert table.with_name(name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--input", "pat"], 'the nearest are "/pət/"'),
        (["--output", "t.odt"], "use one of .tex"),
        (["--output", "table.txt"], "is an input"),
        (["--candidates", "0"], "1 or more"),
        (["--candidates", "pit"], 'no candidate is "pit"'),
        (["--ranking", "Max > NoCoda"], "write >> between"),
        (["--ranking", "Max >> Max"], "twice"),
        (["--initial", "Dep=1"], "matches no constraint"),
        (["--framework", "magic"], "unknown framework"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(cli, table, options, message, monkeypatch):
    monkeypatch.chdir(table.parent)
    outcome = cli("tableau", table, *options)
    assert outcome.status == 2
    assert message in outcome.err
    assert [path.read_text() for path in table.parent.iterdir()] == [TABLE]


def test_several_inputs_with_data(cli, tmp_path):
    otk.write(grammars.metrical(trochaic=True), tmp_path / "g.txt")
    otk.write(distributions.lang55(), tmp_path / "d.txt")
    files = tmp_path / "g.txt", tmp_path / "d.txt"
    out = cli("tableau", *files, "--input", "L L L", "--input", "|H L|", "--annotate").out
    assert out.count("✓ parses of the observed") == 2
    assert out.index("|L L L|") < out.index("|H L|")


def test_each_ranking_argument_gets_a_small_tableau(cli, table):
    assert cli("tableau", table, "--arguments", "--combination").out.splitlines() == [
        "NoCoda ≫ Max",
        "      /pət/ ║ NoCoda │ Max │",
        "────────────╫────────┼─────┤",
        " ☞ a. pə    ║        │  *  │",
        "   b. pət   ║   *W   │  L  │",
    ]


def test_values_that_break_a_fixed_ranking_are_pointed_out(cli, table):
    drawn = "tableau", table, "--ranking", "Max >> NoCoda", "--fixed"
    assert "fixed ranking NoCoda >> Max" in cli(*drawn, "NoCoda >> Max").err
    assert not cli(*drawn, "Max >> NoCoda").err


def test_a_leading_star_is_part_of_a_name(cli, faults):
    outcome = cli("tableau", faults / "starred-name.csv", "--initial", "0; *Voice=100")
    assert outcome.status == 2
    assert '"*Voice" matches no constraint' in outcome.err
    with pytest.raises(otk.OtkError, match="matches no constraint"):
        otk.draw(faults / "starred-name.csv", initial="0; *Voice=100")


@pytest.mark.slow
def test_nothing_heavy_is_loaded(table):
    command = [sys.executable, "-X", "importtime", "-c", "from otk.scripts.main import *; main()"]
    run = subprocess.run([*command, "tableau", table], capture_output=True, encoding="utf-8")
    assert "☞" in run.stdout
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "typer" in loaded and not loaded & {"numba", "matplotlib", "pandas", "docx"}
