"""Sheets as phonologists make them, and tables as earlier releases wrote them."""

import csv

import numpy as np
import pandas
import pytest

import otk
from otk import OtkError

TITLES = "Input,Output,Frequency,"


@pytest.fixture
def read(tmp_path):
    def read(text, end="\n", **options):
        (tmp_path / "t.csv").write_bytes((text + "|").replace("|", end).encode())
        return otk.read(tmp_path / "t.csv", **options)

    return read


@pytest.mark.parametrize(
    "table",
    [
        "/a/,Onset,Dep|☞ ta,,*|a,*!,",
        ",/a/,Onset,Dep|☞,ta,,*|,a,*!,",
        "/a/,,Onset,Dep|a.,☞ ta,,*|b.,a,*!,",
        "Input,Output,Onset,Dep|a,→ ta,,*|,a,*!,",
        "Input,Output,Result,Onset,Dep|a,ta,winner,,1|,a,loser,1,",
        "Input,Output,Status,Onset,Dep|a,ta,W,,1|,a,L,1,",
        "Input,Output,Onset,Dep,Grammatical|a,ta,0,1,1|,a,1,0,0",
        "input,output,IsOptimal,Onset,Dep|a,ta,1,0,1|a,a,0,1,0",
        ",,,Markedness,Faithfulness|" + TITLES + "Onset,Dep|a,ta,1,,1|,a,0,1,",
        "Entrada;Saída;Ocorrências;Onset;Dep|a;ta;1;0;1|;a;0;1;0",
        TITLES + "Onset,Dep|a,ta,1,,-1|,a,,-1,",
        TITLES + "Onset,Dep|a,☞ ta,1,,1|,a,,1,",
    ],
)
def test_one_tableau_in_many_guises(table, read):
    grammar = read(table)
    assert (grammar.names, grammar.candidates) == (("Onset", "Dep"), ("ta", "a"))
    assert grammar.marks.tolist() == [[0, 1], [1, 0]]
    assert [(row.output, row.weight) for row in grammar.data] == [("ta", 1)]


def test_a_winner_without_a_frequency_is_refused(read):
    with pytest.raises(OtkError, match='"ta" is marked as a winner'):
        read(TITLES + "Onset,Dep|a,☞ ta,,,1|,a,3,1,")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (TITLES + "A,B,lg|a,b,120,1,0,2.08|,c,33,0,1,1.52", '--ignore "lg"'),
        (TITLES + "A,B,ℋ|a,b,1,0,1,1|,c,0,1,0,2|,d,0,0,2,2", "a harmony"),
        (TITLES + "A,Age|a,b,3,,1|,c,1,1,1|d,e,2,,2|,f,5,1,2", '--ignore "Age"'),
        (TITLES + "A,Freq|a,b,1,0,1|,c,0,1,0", '--keep "Freq"'),
        (TITLES + "Children,A,B|a,b,8,3,0,1|,c,2,7,1,0", '--ignore "Children"'),
        (TITLES + "A,B,Wert|a,b,1,0,1,-1|,c,0,1,0,-2", '--ignore "Wert"'),
        (
            TITLES + "Max,Dep,,Constraint,Weight|a,b,3,1,0,,Max,1|,c,1,0,1,,Dep,2",
            '--ignore "Weight"',
        ),
        ("Input,Syllables,Output,Frequency,A|a,3,b,1,1|,,c,0,", '--ignore "Syllables"'),
        (TITLES + "A|a,b,1.200,1|,c,300,0", "could be 1200"),
        (TITLES + "A,B|a,b,8,0,1|,c,2,1,0||,from my notes", "looks like a remark"),
        (TITLES + "A,B|/a/,b,8,0,1|'west',c,2,1,0", "would start a new tableau"),
        (TITLES + "A,B|a,b,1,,1|,c,0,1,|" + TITLES + "C,D|d,e,1,,1", "other columns starts here"),
        ("Input,Winner,Loser,Onset,Dep|a,ta,a,W,L", "compares winners with losers"),
        (TITLES + "A,B|a,b,1,0,-1|a,c,0,-2,0", "--minus violations"),
    ],
)
def test_what_would_give_a_wrong_number_is_refused(table, message, read):
    with pytest.raises(OtkError, match=message):
        read(table)


def test_negative_marks_are_what_the_user_says(read):
    table = TITLES + "Max,Dep|a,b,1,0,-1|a,c,0,-2,0"
    assert read(table, minus="rewards").marks.tolist() == [[0, -1], [-2, 0]]
    assert read(table, "\r\n", minus="violations").marks.tolist() == [[0, 1], [2, 0]]


@pytest.mark.parametrize(
    ("names", "marks", "option"),
    [
        ("Max,Dep", [[0, -1], [-2, 0]], {"minus": "rewards"}),
        ("Word,Prob", [[0, 2], [1, 0]], {"keep": "Prob"}),
        ("Count,Effort", [[2, 0], [0, 40]], {"keep": ["Count", "Effort"]}),
    ],
)
@pytest.mark.parametrize("header", [TITLES + "{0}", ",,,{0}|,,,{0}"])
def test_tables_that_were_saved_with_bare_names_need_an_option(header, names, marks, option, read):
    first, second = (",".join(map(str, row)) for row in marks)
    table = f"{header.format(names)}|x,a,3,{first}|,b,1,{second}"
    with pytest.raises(OtkError, match=f"--{next(iter(option))}"):
        read(table, "\r\n")
    grammar = read(table, "\r\n", **option)
    assert (",".join(grammar.names), grammar.marks.tolist()) == (names, marks)


def test_a_frame_with_an_index_and_gaps():
    columns = {"Output": ["ta", "a", "i"], "Frequency": [3, np.nan, 1], "Onset": [np.nan, 1, 1]}
    frame = pandas.DataFrame({"Input": ["a", None, "i"], **columns}, index=[7, 3, 12])
    for each in frame, frame.set_index(["Input", "Output"]), frame.convert_dtypes():
        grammar = otk.read(each)
        assert (grammar.marks.tolist(), grammar.starts.tolist()) == ([[0], [1], [1]], [0, 2, 3])


def test_a_program_that_merges_equal_inputs_gets_the_same_likelihood(faults, cli, tmp_path):
    """maxent.ot normalises over all the rows that have one input."""
    path = faults / "same-input-twice.csv"
    assert cli("convert", path, tmp_path / "out.csv").status == 0
    _, *rows = csv.reader((tmp_path / "out.csv").read_text().splitlines())
    inputs, cells = np.array([row[0] for row in rows]), np.array([row[2:] for row in rows], float)
    fit = otk.fit(path)
    scores = np.exp(-cells[:, 1:] @ fit.grammar.rankings)
    total = cells[:, 0] @ np.log(scores / ((inputs[:, None] == inputs) @ scores))
    assert total == pytest.approx(np.log([0.9, 0.1, 0.2, 0.8]) @ [9, 1, 2, 8])
