"""A title gives a column its role, and an option settles whatever is doubtful."""

import re
import shlex
from pathlib import Path

import numpy as np
import pandas
import pytest

import otk
from otk import OtkError


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(text):
    Path("t.csv").write_text(text.replace("|", "\n"), encoding="utf-8")
    return "t.csv"


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
def test_line_ends_change_no_number(end, faults):
    def read(name, **options):
        Path("t.csv").write_bytes(end.join([*(faults / name).read_bytes().splitlines(), b""]))
        return otk.read("t.csv", **options)

    assert read("crlf-row-numbers.csv").names == ("NoCoda", "Max")
    for name, option in ("crlf-negative.csv", "--minus"), ("crlf-thousands.csv", "--decimal"):
        with pytest.raises(OtkError, match=option):
            read(name)
    assert read("crlf-negative.csv", minus="violations").marks.tolist() == [[1, 0], [0, 1]]
    for sign, count in ("comma", 1200), ("point", 1.2):
        assert [row.weight for row in read("crlf-thousands.csv", decimal=sign).data] == [count, 300]


def test_a_line_break_in_a_cell_is_a_space():
    assert otk.read(saved('Input,Output,Frequency,"No|Coda"|a,b,1,1')).names == ("No Coda",)


def test_blanks_as_r_passes_them(faults):
    frame = pandas.read_csv(faults / "voicing.csv")
    filled = frame.fillna(dict.fromkeys(frame.columns[2:], -(2**31)))
    for each in filled, filled.convert_dtypes():
        assert otk.read(each) == otk.read(faults / "voicing.csv")


@pytest.mark.parametrize("title", ["Obs", "Rate", "Num", "P", "N"])
@pytest.mark.parametrize("order", [[0, 1, 2, 3, 4], [0, 1, 4, 2, 3]])
def test_a_vague_title_above_small_numbers_is_asked_about(title, order, faults):
    frame = pandas.read_csv(faults / "no-frequencies.csv").rename(columns={"Obs": title})
    frame = frame.iloc[:, order]
    with pytest.raises(OtkError, match=f'--frequency "{title}".*--keep "{title}"'):
        otk.read(frame)
    assert (len(otk.read(frame, keep=title).names), otk.read(frame, keep=title).data) == (3, None)
    assert [row.weight for row in otk.read(frame, frequency=title).data] == [2, 1]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("case-contrast.csv", -8.699),
        ("quoted-input.txt", -2.249),
        ("wordlist-titled.csv", -122.062),
        ("wordlist-marks.txt", -1.22062),
        ("repeated-input.csv", -34.795),
    ],
)
def test_ordinary_tables_are_fitted(name, expected, faults, cli):
    outcome = cli("fit", faults / name, "--json")
    assert outcome.json["log_likelihood"] == pytest.approx(expected, abs=1e-3)
    assert ("maxent.ot would merge" in outcome.err) == (name == "repeated-input.csv")


def test_the_layout_of_the_ucla_phonotactic_learner(faults):
    grammar = otk.read(faults / "ucla-scores.txt")
    assert (grammar.rankings.tolist(), grammar.framework) == ([2.5, 1.25], "maxent")
    assert (len(grammar.tableaux), (grammar.marks @ grammar.rankings).tolist()) == (
        1,
        [0, 2.5, 3.75],
    )


def test_the_title_of_a_single_column_is_no_word(faults):
    assert otk.read(faults / "one-column.csv") == otk.Data(["ta", "da", "at", "ata", "ada"])
    with pytest.raises(OtkError, match="a title or a word"):
        otk.read(saved("word|ta"))
    assert otk.read("t.csv", keep="word") == otk.Data(["word", "ta"])
    assert otk.read("t.csv", columns="output=word") == otk.Data(["ta"])


@pytest.mark.parametrize(
    "columns",
    [
        "input=item,output=response,frequency=hits",
        ["input=column 3", "output=column 2,frequency=column 1"],
        {"input": "Item", "output": "response", "frequency": "hits"},
    ],
)
def test_columns_are_named_where_titles_do_not_say(columns):
    rows = "hits,response,item{}|3,pa,pat{}|1,pat,pat{}"
    data = otk.Data([("pat", "pa", 3), ("pat", "pat", 1)])
    assert otk.read(saved(rows.format("", "", "")), columns=columns) == data
    grammar = otk.read(saved(rows.format(",Max", ",1", ",0")), columns=columns)
    assert (grammar.names, grammar.data) == (("Max",), data)


@pytest.mark.parametrize("columns", ["colour=a", "input", "input=a,input=b", "input=nowhere"])
def test_faulty_columns(columns, faults):
    with pytest.raises(OtkError, match="columns"):
        otk.read(faults / "voicing.csv", columns=columns)


def test_inputs_under_an_unknown_title_do_not_make_one_tableau():
    path = saved("Frequency,Lexeme,Candidate,Max|3,pat,pa,1|1,pat,pat,0|2,tak,ta,1|2,tak,tak,0")
    with pytest.raises(OtkError, match='--columns "input=Lexeme"'):
        otk.read(path)
    assert len(otk.read(path, columns="input=Lexeme").tableaux) == 2
    assert len(otk.read(path, ignore="Lexeme").tableaux) == 1


def test_all_doubts_come_in_one_message_that_can_be_pasted(cli):
    path = saved(
        "Input,Output,Frequency,Max,Dep,Age,US$,|x,a,1.200,-1,0,1,40,7|,b,30,0,-1,1,90|,,,9,9"
    )
    doubts = cli("info", path).err.splitlines()[1:]
    options = [re.search(r'--\w+ ("[^"]+"|\w+)', doubt)[0] for doubt in doubts]
    assert len(options) == 6
    assert cli("convert", path, "g.json", *shlex.split(" ".join(options))).status == 0
    grammar = otk.read("g.json")
    assert grammar.marks.tolist() == [[1, 0], [0, 1]]
    assert [row.weight for row in grammar.data] == [1200, 30]


@pytest.mark.parametrize("to", ["csv", "otsoft", "xlsx", "hgr", "csv-values"])
def test_rewards_are_labelled(to):
    grammar = otk.Grammar(["Max", "Dep"], [otk.Tableau("a", "xy", [[0, -1], [-2, 0]])])
    otk.write(grammar, "t", to)
    assert to == "xlsx" or "Max (rewards)" in Path("t").read_text()
    assert (otk.read("t").names, otk.read("t").tableaux) == (grammar.names, grammar.tableaux)


def test_percentages_are_shares_and_stay_pairs(faults):
    data = otk.read(faults / "percent.csv").data
    frame = pandas.read_csv(faults / "percent.csv").ffill().iloc[:, :3]
    assert data.shares == otk.Data(frame).shares == otk.read(frame).shares is True
    assert not otk.read(faults / "voicing.csv").data.shares
    assert b"PairDistribution" in otk.formats.encode(data)
    for name in "t.csv", "t.json":
        otk.write(data, name)
        assert otk.read(name).shares
    assert np.isnan(otk.fit(faults / "percent.csv").bic)
