import csv
import re
import shutil
from dataclasses import replace

import pytest

import otk
from otk import distributions, grammars

FILES = ("pater2008.grammar.txt", "pater2008.data.txt")
QUICK = ("--iterations", 200, "--runs", 2)


@pytest.fixture(autouse=True)
def folder(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("examples", "pater2008", "polish", "--write", ".")


def column(name, file="runs.csv"):
    with open(file, encoding="utf-8") as rows:  # noqa: PTH123
        return list(dict.fromkeys(row[name] for row in csv.DictReader(rows)))


@pytest.mark.slow
def test_lists(cli):
    lists = ["--update", "jou,Weighted all up, high down (2012)", "--initial", "1, 2; A=3"]
    lists += ["--noise", "default", "--noise", "1e0", "--fixed-rankings", "yes,FALSE"]
    assert cli("experiment", *FILES, *lists, *QUICK, "--json").json["rows"] == 32
    assert column("update") == ["jou", "magri"]
    assert column("initial") == ["1.0", "2; A=3"]
    assert column("noise") == ["2.0", "1.0"]
    assert column("fixed_rankings") == ["true", "false"]


@pytest.mark.slow
def test_every_setting_has_an_option(cli):
    for name, value in vars(otk.Settings()).items():
        option = f"--{name.replace('_', '-')}"
        assert cli("experiment", *FILES, option, "nonsense").err.count("nonsense") == 1, value


@pytest.mark.parametrize(
    "arguments",
    [
        FILES[::-1],
        FILES[:1],
        (*FILES, "--typology"),
        (*FILES, "--parser", "rip,"),
        (*FILES, "--output", FILES[1]),
        (*FILES, "--output", "nowhere/runs.csv"),
        (FILES[0], "missing"),
    ],
)
@pytest.mark.slow
def test_bad_usage_changes_nothing(cli, tmp_path, arguments):
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    refused = cli("experiment", *arguments)
    assert refused.status == 2 and refused.err.startswith("otk: ")
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_typology(cli):
    assert cli("experiment", "polish.grammar.txt", "--typology", *QUICK, "--json").json["rows"] == 6


def test_a_table_is_its_own_data(cli):
    otk.write(replace(grammars.nocoda(), data=distributions.nocoda()), "table.csv")
    assert cli("experiment", "table.csv", *QUICK).status == 0
    assert column("language") == ["table"]


@pytest.mark.slow
def test_a_folder_of_pricketts_files(cli, shared, tmp_path):
    (tmp_path / "tsog").mkdir()
    shutil.copy(shared / "field/hidden-csv/prickett_ts1.csv", "tsog/ts1.csv")
    praats = shared / "tesar-smolensky"
    options = ("--iterations", 3000, "--seed", "1,2", "--output")
    cli("experiment", praats / "grammar.txt", praats / "languages/ts001.txt", *options, "a.csv")
    command = ("experiment", praats / "grammar.txt", "tsog", *options, "b.csv")
    assert cli(*command, "--words-only").status == 0
    assert column("value_Parse", "a.csv") == column("value_Parse", "b.csv")
    assert cli("experiment", "tsog/ts1.csv", "tsog", *options, "c.csv").status == 0
    assert column("language", "c.csv") == ["ts1"]
    assert (
        cli("replicate", "jarosz-2013", "--languages", "tsog", *QUICK, "--json").json["runs"] == 2
    )


def test_report(cli, tmp_path):
    lists = ("--update", "symmetric-all,magri", "--plasticity", 1, "--iterations", 5000)
    cli("experiment", *FILES, *lists, "--seed", 1)
    means = {
        each["label"]: each["mean"] for each in cli("report", "runs.csv", "--json").json["learners"]
    }
    assert means["magri"] == 100 > means["symmetric-all"]  # Pater (2008), Magri (2012)
    shown = cli("report", "runs.csv", "--plot", "a.svg", "--curves", "b.png")
    assert re.search(r"symmetric-all +magri +-\d", shown.out) and "pater2008.data" in shown.out
    assert (tmp_path / "a.svg").stat().st_size and (tmp_path / "b.png").stat().st_size
    assert cli("report", "runs.csv", "--plot", "runs.csv").status == 2
    (tmp_path / "runs.csv").write_bytes((tmp_path / "runs.csv").read_bytes()[:-70])
    assert "19 of 20 runs" in cli("report", "runs.csv").err
