"""Every column and row gets its true role, or the table is refused with the way to settle it."""

import re
import shlex
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import openpyxl
import pandas
import pytest

import otk
from otk import OtkError


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(text, **options):
    Path("t.csv").write_text(text.replace("|", "\n"), encoding="utf-8")
    return otk.read("t.csv", **options)


def frequencies(content):
    return [row.weight for row in getattr(content, "data", content) or ()]


VOICING = ["Ident", "OCP", "*VoicedGeminate"], [95, 5, 80, 20, 40, 60]
FAULTS = {
    "harmony-columns.csv": VOICING,
    "proportion-column.csv": VOICING,
    "solver-sheet.tsv": (["NoHiatus", "KeepVowel"], [20, 80, 10, 90]),
    "tableau-frequency.tsv": (["UseMo", "UseRi"], [90, 10]),
    "constraint-at-left.csv": (["Onset", "Max", "Dep"], [1]),
    "mora-count.csv": (["MoraCount", "Max"], []),
    "weights-above.txt": (["NoCoda", "Max"], [30, 10]),
    "sum-row.csv": (["A", "B"], [30, 10]),
    "otworkplace.xlsx": (["NoCluster", "KeepC", "NoExtraV"], []),
    "lexeme-column.tsv": (["NoVoicedCoda", "KeepVoice"], [0.2, 0.8]),
    "case-contrast.tsv": (["NeedStress", "NoFinalStress"], [1, 1]),
    "hand-winner.csv": (["A", "B"], [1]),
    "dash-marks.csv": (["A", "B"], [1]),
    "twin-columns.csv": (["A", "B", "C"], [70, 30]),
    "fractional-marks.csv": (["A", "B"], [70, 30]),
}


@pytest.mark.parametrize("name", FAULTS)
def test_tables_that_once_were_misread(name, faults, cli):
    grammar, facts = otk.read(faults / name), cli("info", faults / name, "--json").json
    assert (list(grammar.names), frequencies(grammar)) == FAULTS[name]
    roles = [(column["title"], column["role"]) for column in facts["columns"]]
    assert [title for title, role in roles if role == "constraint"] == FAULTS[name][0]


@pytest.mark.parametrize(
    ("names", "log_likelihood"),
    [
        (["solver-sheet.tsv"], -83.011),
        (["tableau-frequency.tsv"], -32.508),
        (["bare-grammar.txt", "bare-pairs-spaces.txt"], 15 * np.log(0.25) + 45 * np.log(0.75)),
        (["bare-grammar.txt", "bare-pairs-tabs.txt"], 15 * np.log(0.25) + 45 * np.log(0.75)),
    ],
)
def test_their_fits(names, log_likelihood, faults, cli):
    paths, expected = [faults / name for name in names], pytest.approx(log_likelihood, abs=1e-3)
    assert cli("fit", *paths, "--json").json["log_likelihood"] == expected
    assert otk.fit(*paths).log_likelihood == expected


@pytest.mark.parametrize("name", FAULTS)
def test_the_commands_that_misread_them(name, faults, cli):
    names, counts = FAULTS[name]
    if len(counts) > 1:
        assert sorted(cli("fit", faults / name, "--sigma", 10, "--json").json["values"]) == sorted(
            names
        )
    elif counts:
        assert cli("solve", faults / name, "--json").json["solvable"]
    else:
        assert cli("solve", faults / name).status == 2  # there are no data


def test_their_other_answers(faults, cli):
    fit = otk.fit(faults / "harmony-columns.csv", sigma=10)
    assert fit.grammar.values["Ident"] == pytest.approx(4.711, abs=1e-3)
    assert re.search("left out H .*eH .*Predicted", cli("info", faults / "harmony-columns.csv").err)
    assert otk.read(faults / "weights-above.txt").values == {"NoCoda": 3, "Max": 2}
    assert len(otk.read(faults / "case-contrast.tsv").tableaux) == 2
    assert len(cli("typology", faults / "otworkplace.xlsx", "--json").json["members"]) == 3
    for name in ("constraint-at-left.csv", "hand-winner.csv", "dash-marks.csv"):
        assert otk.solve(faults / name).solvable
    assert cli("convert", faults / "pairs-only.csv", "pairs.txt").status == 0
    assert otk.read("pairs.txt") == otk.Data([("pat", "pa", 1)])


def test_text_that_is_not_unicode(faults, cli):
    path = faults / "mac-roman.txt"
    assert "Windows-1252" in cli("info", path).err
    outcome = cli("info", path, "--encoding", "mac-roman")
    assert "pát" in outcome.out
    assert "Windows-1252" not in outcome.err
    assert 'no encoding "roman"' in cli("info", path, "--encoding", "roman").err
    for encoding in ("shift-jis", "utf-16-le", "utf-8"):
        Path("words").write_text("パン\npan\n", encoding=encoding)
        assert otk.read("words", encoding=encoding) == otk.Data(["パン", "pan"])
    assert otk.read("words", encoding="mac-roman") == otk.Data(["パン", "pan"])


def random_table(rng):
    """Return a table as a dict of columns, with its constraints' names and its tableaux' sizes."""
    sizes = rng.integers(2, 5, rng.integers(1, 6))
    stock = [list("ABCDEFGH"), ["*Coda", "Max", "Dep", "Onset", "Lapse", "Harmony"]]
    names = stock[rng.integers(2)][: rng.integers(2, 9)]
    marks = rng.choice([0, 0, 0, 1, 1, 2], (sizes.sum(), len(names)))
    table = {
        "Input": np.repeat([f"in{t}" for t in range(len(sizes))], sizes),
        "Output": [f"out{c}" for c in range(len(marks))],
        "Frequency": rng.integers(1, rng.choice([4, 100]), len(marks)),
    }
    return table | dict(zip(names, marks.T, strict=True)), names, sizes


def computed_columns(rng, table, names, sizes, weights):
    def total(values):
        return np.repeat(np.add.reduceat(values, np.cumsum(sizes) - sizes), sizes)

    counts = table["Frequency"]
    harmony = np.column_stack([table[name] for name in names]) @ weights
    chances = np.exp(-harmony) / total(np.exp(-harmony))
    columns = {
        ("Score", "Penalty", "Harmony score", "Total", "Disharmony"): harmony * rng.choice([1, -1]),
        ("eH", "exp(-H)", "MaxEnt value", "Potenz"): np.exp(-harmony),
        ("Z", "Summe"): total(np.exp(-harmony)),
        ("P", "Predicted", "prob", "Prognose"): chances,
        ("ln p", "LogProb"): np.log(chances),
        ("Proportion", "Observed %", "Anteil"): counts / total(counts),
        ("Expected", "Predicted count"): chances * total(counts),
        ("Likelihood", "LL"): counts * np.log(chances),
        ("Error",): abs(chances - counts / total(counts)),
    }
    places, share = rng.choice([3, 4, 15]), rng.choice([0, 0.3, 0.6, 1])
    return {
        str(rng.choice(titles)): values.round(places)
        for titles, values in columns.items()
        if rng.random() < share
    }


def decorated(rng, table, names, sizes):
    """Return the table with some computed columns, totals and weights, perhaps out of order."""
    weights = rng.uniform(0.6, 3.4, len(names)).round(rng.choice([0, 1, 2]))
    frame = pandas.DataFrame(table | computed_columns(rng, table, names, sizes, weights))
    rows = frame.to_dict("records")
    if rng.random() < 0.3:
        label = {rng.choice(["Input", "Output"]): rng.choice(["Total", "Sum", "Gesamt", ""])}
        rows.append(frame.iloc[:, 2:].sum().to_dict() | label)
    if rng.random() < 0.3:
        label = {rng.choice(["Input", "Output"]): rng.choice(["Weights", "weight:", ""])}
        rows.insert(rng.choice([0, len(rows)]), dict(zip(names, weights, strict=True)) | label)
    order = rng.permutation(frame.columns) if rng.random() < 0.4 else frame.columns
    return pandas.DataFrame(rows, columns=order)


def pasted(message, names):
    """Return the options that a user who knows the table would copy from a message."""
    options = []
    for doubt in message.splitlines()[message.count("\n") > 0 :]:
        shown = [shlex.split(each) for each in re.findall(r'--(?:ignore|keep) "[^"]*"', doubt)]
        assert shown, doubt
        options += shown[-1] if shown[-1][1] in names else shown[0]
    return options


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.slow
def test_additions_and_moves_give_the_same_problem_at_once_or_after_one_question(end, cli):
    outcomes = Counter()
    for seed in range(300):
        rng = np.random.default_rng(seed)
        table, names, sizes = random_table(rng)
        decorated(rng, table, names, sizes).to_csv("t.csv", index=False, lineterminator=end)
        options = {"ignore": [], "keep": []}
        try:
            grammar = otk.read("t.csv")
        except OtkError as error:
            words = pasted(error.cause, [*names, *table["Output"]])
            for option, value in zip(words[::2], words[1::2], strict=True):
                options[option[2:]].append(value)
            outcomes["refused"] += 1
            grammar = otk.read("t.csv", **options)
            assert seed % 10 or cli("info", "t.csv", *words).status == 0, seed
        # A fit depends on nothing but these.
        assert sorted(grammar.names) == sorted(names), seed
        for name, marks in zip(grammar.names, grammar.marks.T, strict=True):
            assert marks.tolist() == table[name].tolist(), seed
        assert np.diff(grammar.starts).tolist() == sizes.tolist(), seed
        assert frequencies(grammar) == table["Frequency"].tolist(), seed
        if seed % 15 == 0:
            pandas.DataFrame(table).to_csv("plain.csv", index=False)
            plain = otk.fit("plain.csv", sigma=3, keep=names)
            fit = otk.fit("t.csv", sigma=3, **options)
            assert fit.grammar.values == pytest.approx(plain.grammar.values, abs=1e-3), seed
            outcomes["fitted"] += 1
    assert 0 < outcomes["refused"] < 200
    assert outcomes["fitted"] > 5


@pytest.mark.parametrize(
    "table",
    [
        "A,B,C|x,a,3,1,1,0|,b,1,0,0,1|y,c,2,2,2,1|,d,0,1,1,3|z,e,1,1,1,1|,f,1,0,0,2",  # twins
        "DepV,DepC,Dep|x,a,3,1,0,1|,b,1,0,1,1|y,c,2,2,1,3|,d,0,1,1,2|z,e,1,0,0,0|,f,1,0,2,2",
        "Harmony,Ident|x,a,1,1,0|,b,0,0,1",
        "Ident,Harmony,H|x,a,1,1,0,0|,b,0,0,1,0|,c,0,0,0,1",
        "F,G,H|x,a,1,1,0,1|,b,0,0,1,1",
        "X,Y,Z|x,a,1,1,0,1|,b,0,0,1,1",
        "Max,Distance|x,a,9,1,0.25|,b,1,0,1.5|y,c,1,0,0|,d,2,1,0.1",
    ],
)
def test_real_constraints_stay(table):
    grammar = read(f"Input,Output,Frequency,{table}")
    assert grammar.names == tuple(table.split("|")[0].split(","))


@pytest.mark.parametrize(
    ("title", "table"),
    [
        ("Harmony", "Frequency,Max,Dep,Harmony|x,a,3,1,0,2|,b,1,0,1,3"),
        ("Pen", "Frequency,Max,Dep,Pen|x,a,3,1,0,2|,b,1,0,1,3|y,c,1,1,1,5|,d,1,2,1,7"),
        ("H", "Frequency,Max,Dep,H|x,a,3,1,0,2|,b,1,0,1,3|y,c,1,1,1,5|,d,1,2,1,8"),  # mistyped
        ("Tokens", "Frequency,Tokens,Max|x,a,3,4,0|,b,1,2,1"),
        ("Proportion", "Frequency,Proportion,Max|x,a,3,0.4,0|,b,1,0.3,1"),
        ("Adults", "Frequency,Adults,Max|x,a,3,40,0|,b,1,60,1"),
        ("Hits", "Hits,Max|x,a,3,0|,b,1,1"),
        ("Hits", "Max,Dep,Hits|x,a,0,1,30|,b,1,0,10"),
    ],
)
def test_a_doubtful_column_is_settled_by_an_option(title, table):
    table = f"Input,Output,{table}"
    with pytest.raises(
        OtkError, match=f'--ignore "{title}" .*--frequency "{title}" .*--keep "{title}"'
    ):
        read(table)
    assert title not in read(table, ignore=title).names
    assert title in read(table, keep=title).names
    rival = ["Frequency"] if "Frequency" in table else []
    column = pandas.read_csv("t.csv")[title].tolist()
    assert frequencies(read(table, frequency=title, ignore=rival)) == column


def test_a_title_that_no_table_has_is_refused(faults, cli):
    for option in ("--ignore", "--frequency", "--keep", "--sheet"):
        for command in ("info", "tableau", "solve", "fit"):
            assert f'{option} names "Q"' in cli(command, faults / "train.csv", option, "Q").err


def test_a_row_is_left_out_or_kept_by_its_label():
    table = "Input,Output,Frequency,A|x,mu,,5|,a,3,1|,b,1,0|,sum,2,3"
    assert read(table, ignore=["mu", "sum"]).candidates == ("a", "b")
    assert read(table, keep="sum").candidates == ("mu", "a", "b", "sum")
    assert frequencies(read("Output,Frequency|a,3|total,1|b,1|Total,5")) == [3, 1, 1]


@pytest.mark.parametrize(
    "table",
    [
        *(f"Winner,A|x,a,,1|,b,{sign},0" for sign in ("x", "TRUE", "☞", "✓")),
        "Optimal,A|x,a,FALSE,1|,b,TRUE,0",
        "A|x,a,1|,☞ b,0",
        "A,|x,a,1,|,b,0,☞",
    ],
)
def test_signs_for_the_winner(table):
    assert read(f"Input,Output,{table}").data == otk.Data([("x", "b")])


@pytest.mark.parametrize(
    "table",
    ["Winner,A|x,a,x,1|,b,✓,0", "Frequency,A,Lapse|x,a,1,0,x|,b,0,1,", "N,A|x,a,x,1|,b,7,0"],
)
def test_unclear_signs_are_refused(table):
    with pytest.raises(OtkError, match="not a number"):
        read(f"Input,Output,{table}")


@pytest.mark.parametrize(
    ("table", "framework"),
    [
        ("Weights,,,3,2|Input,Output,Frequency,A,B|x,a,1,1,|,b,,,1", "hg"),
        (",,weights,3,2|Input,Output,Frequency,A,B|x,a,1,1,|,b,2,,1", "maxent"),
        ("Input,Output,Frequency,A,B|x,a,1,1,|,b,,,1|Ranking values,,,3,2", "ot"),
        ("Input,Output,Frequency,A,B,H|,,,3,2|x,a,1,-1,,-3|,b,,,-1,-2", "hg"),
        (",,,A,B|,,,A,B|,,,-3,-2|x,a,1,1,|,b,2,,1|Log likelihood,,,-2.3", "maxent"),
    ],
)
def test_a_row_of_weights_gives_the_values(table, framework):
    grammar = read(table)
    assert (grammar.values, grammar.framework) == ({"A": 3, "B": 2}, framework)
    assert grammar.marks.tolist() == [[1, 0], [0, 1]]


def test_a_data_frame_is_a_table(faults):
    path = faults / "harmony-columns.csv"
    frame = pandas.read_csv(path)
    assert otk.read(frame) == otk.read(frame.set_index("Output")) == otk.read(path)
    assert otk.read(pandas.DataFrame({"word": ["a", "b"]})) == otk.Data(["a", "b"])


def test_one_of_several_sheets_must_be_chosen():
    book = openpyxl.Workbook()
    book.active.append(["Author", "Me"])
    for name, count in ("Old", 1), ("New data", 5):
        sheet = book.create_sheet(name)
        for row in ["Input", "Output", "Frequency", "A", "Proportion"], ["x", "a", count, 0, 1]:
            sheet.append(row)
        sheet.append(["wug", "b", 0, 1, "#DIV/0!"])
    book.save("t.xlsx")
    with pytest.raises(OtkError, match=r'"Old", "New data"; .* --sheet "Old"'):
        otk.read("t.xlsx")
    assert frequencies(otk.read("t.xlsx", sheet="New data", ignore="Proportion")) == [5]


def test_a_strict_workbook(faults):
    usual = re.compile(rb"http://schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006/")
    with zipfile.ZipFile(faults / "otworkplace.xlsx") as old, zipfile.ZipFile("t.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, usual.sub(rb"http://purl.oclc.org/ooxml/\1/", old.read(name)))
    assert otk.read("t.xlsx") == otk.read(faults / "otworkplace.xlsx")
