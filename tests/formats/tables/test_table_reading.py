"""Tables as people and programs really save them: the same result, or a message with the cause."""

import datetime
import random
import zipfile

import openpyxl
import pytest

import otk
from otk import Data, OtkError
from otk.formats.tables import workbook
from otk.model.language import match

OTSOFT = "|||*Coda|Max\n|||*Cod|Max\npat|pa|0.75||1\n|pat|0.25|1|\nta|ta|2||\n|a|||1.5\n"
TITLED = "Input|Output|Frequency|*Coda|Max\n" + OTSOFT.split("\n", 2)[2]


@pytest.fixture
def read(tmp_path):
    def read(text, separator="\t", encoding="utf-8"):
        (tmp_path / "t.txt").write_bytes(text.replace("|", separator).encode(encoding))
        return otk.read(tmp_path / "t.txt")

    return read


def assert_clean(grammar):
    assert grammar.names == ("*Coda", "Max")
    assert [(t.input, t.candidates, t.marks.tolist()) for t in grammar.tableaux] == [
        ("pat", ("pa", "pat"), [[0, 1], [1, 0]]),
        ("ta", ("ta", "a"), [[0, 0], [0, 1.5]]),
    ]
    assert grammar.data == Data([("pat", "pa", 0.75), ("pat", "pat", 0.25), ("ta", "ta", 2)])


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


HABITS = {
    "clean": str,
    "Windows line ends": lambda text: text.replace("\n", "\r\n"),
    "old Mac line ends": lambda text: text.replace("\n", "\r"),
    "byte order mark": lambda text: "\ufeff" + text,
    "padded": lambda text: text.replace("|", " | "),
    "quoted": each_line(lambda line: '"' + line.replace("|", '"|"') + '"'),
    "quoted and padded": each_line(lambda line: '"' + line.replace("|", '" | "') + '"'),
    "empty rows": each_line(lambda line: line + "\n\n||||"),
    "short rows": each_line(lambda line: line.rstrip("|")),
    "empty columns at the right": each_line(lambda line: line + "||"),
    "empty column at the left": each_line(lambda line: "|" + line),
    "title": lambda text: "Codas, 2nd try||||\nDate|2020\n\n" + text,
    "groups": lambda text: "|||Constraints|\n" + text,
    "Excel's hint": lambda text: "sep=|\n" + text,
    "repeated input": lambda text: text.replace("\n|pat", "\npat|pat").replace("\n|a", "\nta|a"),
    "input on its own row": lambda text: text.replace("\nta|ta", "\nta\n|ta"),
    "repeated header": lambda text: text.replace("\nta|", f"\n{text.splitlines()[0]}\nta|"),
    "stars": lambda text: text.replace("||1\n", "||*!\n"),
    "percentages": lambda text: text.replace("0.75", "75%").replace("0.25", "25 %"),
    "exponents": lambda text: text.replace("0.75", "7.5E-01"),
    "notes": lambda text: text.replace("Max\n", "Max|Notes\n").replace("||1\n", "||1|usual\n"),
    "totals": lambda text: text + "Total||3|1|2.5\n",
    "subtotals": lambda text: text.replace("\nta|ta", "\n|Sum|1|1|1\nta|ta"),
    "dashes": lambda text: text.replace("||1\n", "|-|1\n"),
    "negated": lambda text: text.replace("|1", "|-1"),
    "trailer": lambda text: text + "[end of tableaux]\n[minimal weight]|1||2|3\n",
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.slow
def test_habits_change_nothing(habit, read):
    for table in (OTSOFT, TITLED):
        for separator in "\t,;":
            assert_clean(read(HABITS[habit](table), separator))
        for separator in "\t;":
            assert_clean(read(HABITS[habit](table).replace(".", ","), separator))


def test_excels_unicode_text(read):
    assert_clean(read(OTSOFT, encoding="utf-16"))


@pytest.mark.parametrize(
    "titles", ["In|Out|N", "UR|SR|p", "INPUT|cand.|", "Wort|Form|Anzahl", "||"]
)
def test_titles_vary(titles, read):
    assert_clean(read(TITLED.replace("Input|Output|Frequency", titles), ","))


def test_titled_columns_may_come_in_any_order(read):
    def reordered(order):
        return each_line(lambda line: "|".join(line.split("|")[c] for c in order))(TITLED)

    for order in ([3, 4, 2, 1, 0], [0, 1, 3, 4, 2], [1, 0, 2, 3, 4]):
        assert_clean(read(reordered(order), ","))


def test_row_numbers_from_r_are_no_constraint(read):
    lines = [f"{n or ''}|{line}" for n, line in enumerate(TITLED.splitlines())]
    assert_clean(read("\n".join(lines), ","))


def test_a_header_for_each_tableau(read):
    assert_clean(read("pat||*Coda|Max\npa|0.75||*\npat|0.25|*\nta||*Coda|Max\nta|2\na|||1.5", ","))


def test_frequencies_may_be_left_out(read):
    grammar = read("Input|Candidate|*Coda|Max\npat|pa||1\n|pat|1|\n")
    assert (grammar.marks.tolist(), grammar.data) == ([[0, 1], [1, 0]], None)


def test_a_quotation_mark_may_be_a_letter(read):
    assert read('|||C\nta|"ta|1|1\n|ta"||2\n|"a||3\n').candidates == ('"ta', 'ta"', '"a')
    assert read('|||C\nta|"ta|1|1\n|ta"||2\n').candidates == ('"ta', 'ta"')


def test_a_frequency_stays_with_its_row_when_names_repeat(read):
    grammar = read("|||C\na|x|0|1\n|x|3|2\n|y|0|3\n|y|0|4\n")
    assert grammar.candidates == ("x", "x (2)", "y", "y")
    assert [(word.parses, word.weight) for word in match(grammar).words] == [((1,), 3)]


def test_one_input_may_head_several_tableaux(read):
    for body in ("a|x|1|1\n|y|0|2\na|x|0|1\n|y|1|2\n", "a|x|1|1\na|y|0|2\na|x|0|1\na|y|1|2\n"):
        grammar = read("|||C\n|||C\n" + body)
        assert len(grammar.tableaux) == 2
        assert [word.parses for word in match(grammar).words] == [(0,), (3,)]


def test_an_accent_is_the_same_however_it_was_typed(read):
    assert len(read("In|Out|Freq|C\né|x|1|0\ne\u0301|y|0|1\n").tableaux) == 1


def test_a_tidy_table_may_be_sorted_by_another_column(read):
    grammar = read("Input|Output|Frequency|C\na|x|1|0\nb|z|1|0\na|y|0|1\nb|w|0|2\n", ",")
    assert [t.candidates for t in grammar.tableaux] == [("x", "y"), ("z", "w")]
    assert grammar.marks.ravel().tolist() == [0, 1, 0, 2]


@pytest.mark.parametrize(
    "table",
    [
        "input|output|hidden|probability|C\na|x|h|0.5|1\na|x|i|0.5|2\na|y|j|0|3\n",
        "UR|SR|p|HR|C\na\n|x|0.5\n|||h|1\n|||i|2\n|y|0\n|||j|3\n",
        "UR|SR|p|HR|C\na|x|0.5|h|1\n|||i|2\n|y|0|j|3\n",
        "Input|Output|Hidden|Target_p|H|p|C\n||||||2\na|x|h|.5|||-1\na|x|i|.5|||-2\na|y|j|0|||-3",
    ],
)
def test_the_frequency_of_an_overt_form_is_counted_once(table, read):
    grammar = read(table, ",")
    assert grammar.candidates == ("x \\-> h", "x \\-> i", "y \\-> j")
    assert grammar.marks.ravel().tolist() == [1, 2, 3]
    assert grammar.data == Data([("a", "x", 0.5)])


def test_data_alone(read):
    assert read("input|output|count\na|x|2\n|y|1\n") == Data([("a", "x", 2), ("a", "y", 1)])
    assert read("Word|Frequency\nx|2\n", ",").rows == (otk.Datum(None, "x", 2),)


def test_forms_with_commas_are_no_table(read):
    assert [row.output for row in read("ta,ta\n,pa.ta\nka\n")] == ["ta,ta", ",pa.ta", "ka"]


@pytest.mark.parametrize(
    ("table", "separator", "message"),
    [
        (
            OTSOFT.replace("|1|", "|l|"),
            "\t",
            r':4: "l" under "\*Coda" \(column 4\) is not a number',
        ),
        (OTSOFT.replace("||1\n", "|x|y\n"), "\t", 'Line 3: "x" under'),
        (OTSOFT.replace("0.75", "nan"), "\t", ':3: "nan" under the frequencies'),
        (OTSOFT.replace("0.75", "1e999"), "\t", ':3: "1e999"'),
        (OTSOFT.replace("0.75", "*"), "\t", r':3: "\*" under the frequencies'),
        (OTSOFT.replace("0.75", "-1"), "\t", ":3: .* must be 0 or more"),
        (OTSOFT.replace("0.75", "1,500"), "\t", ":3: .* could be 1500 or a fraction"),
        ("|||C\na|x|1.500|1\n", ";", ":2: .* could be 1500 or a fraction"),
        (TITLED.replace("0.75", "0,75"), ",", ":2: column 6 has no title"),
        (OTSOFT + "Total||3|7|2.5\n", "\t", ':7: .*--ignore "Total"'),
        (OTSOFT + "|Total|3|7|2.5\n", "\t", ':7: .*--ignore "Total" .* --keep "Total"'),
        (OTSOFT + "|Gesamt|3|1|2.5\n", "\t", ":7: .*looks like totals"),
        (OTSOFT + "|||2|1\n", "\t", ":7: .*label the row Weights"),
        (OTSOFT.replace("pat|pa", "|||2|1\n|||3|3\npat|pa"), "\t", ":4: .*second row of weights"),
        (OTSOFT.replace("pat|pa", "|||2|NA\npat|pa"), "\t", ':3: the weight "NA"'),
        ("|Input|Output|Max\n30|x|a|1\n10|x|b|0\n", ",", ":2: column 1 has no title"),
        (OTSOFT + "|w||3|2\n", "\t", ":7: .*looks like totals or weights"),
        (OTSOFT + "|Mean|9|9|9\n", "\t", ":7: .*looks like totals or weights"),
        (OTSOFT + "Source: my notes\n", "\t", ":7: .* has no candidates"),
        (OTSOFT.replace("pat|pa", "|pa"), "\t", "Line 3: .* has no input"),
        (OTSOFT.replace("|||*", "||*"), "\t", "frequencies or violations"),
        (TITLED.replace("Frequency", "Hiatus"), ",", "frequencies or violations"),
        (TITLED.replace("*Coda", ""), ",", ":3: column 4 has no title"),
        (TITLED.replace("*Coda", "Max"), ",", '2 constraints are called "Max"'),
        (TITLED.split("\n", 1)[1], ",", "no header"),
        (TITLED.split("\n")[0], ",", "no rows below"),
        (TITLED, " ", "separated by tabs or commas"),
        ("input|output|hidden|p|C\na|x|1|1|1\na|x|2|0|2\n", "\t", ":3: .* but 1 on line 2"),
        ("UR|SR|p|HR|C\na\n|x|1\n|||h|1\n|y|0\n", ",", ':5: "y" has no parses'),
        ("|A|B\nA||1\nB\n", "\t", "a priori rankings"),
        ("Constraint|Mu|Sigma\nA|0|10\n", ",", "table of priors"),
    ],
)
def test_a_fault_is_named_with_its_line(table, separator, message, read):
    with pytest.raises(OtkError, match=message):
        read(table, separator)


@pytest.mark.slow
def test_damaged_tables_never_crash(read):
    rng = random.Random(1)
    pieces = ["", "|", "\n", '"', "'", "*", "-", "1", ",", "\0", "Input", "Hidden", "|||", "Notes"]
    refused = 0
    for _ in range(600):
        text = rng.choice([OTSOFT, TITLED, "UR|SR|p|HR|C\na\n|x|1\n|||h|1\n|||i|2\n"])
        for _ in range(rng.randint(1, 4)):
            place = rng.randrange(len(text) + 1)
            text = text[:place] + rng.choice(pieces) + text[place + rng.randint(0, 9) :]
        try:
            read(text, rng.choice("\t,;"))
        except OtkError:
            refused += 1
    assert 0 < refused < 600


def save_workbook(path, **changes):
    book = openpyxl.Workbook()
    book.active["A1"] = "A cover sheet"
    sheet = book.create_sheet("Codas")
    sheet.append([None, "A title"])
    for line in OTSOFT.splitlines():
        cells = [float(cell) if cell[:1].isdigit() else cell or None for cell in line.split("|")]
        sheet.append([None, *cells])
    sheet.merge_cells("B4:B5")
    for place, value in changes.items():
        sheet[place] = value
    book.save(path)
    return path


def test_a_workbook_made_by_hand(tmp_path):
    assert_clean(otk.read(save_workbook(tmp_path / "t.xlsx")))


def test_a_formula_gives_its_saved_result(tmp_path):
    with (
        zipfile.ZipFile(save_workbook(tmp_path / "a.xlsx", D6="=1+1")) as old,
        zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new,
    ):
        for name in old.namelist():
            part = old.read(name).replace(b"<v></v>", b"<v/>")
            new.writestr(name, part.replace(b"<v/>", b"<v>2</v>"))
    assert_clean(otk.read(tmp_path / "b.xlsx"))


@pytest.mark.parametrize(
    ("value", "message"),
    [("=1+1", "no saved result"), ("#NAME?", "turned cell C5"), (datetime.date(2020, 3, 1), "C5")],
)
def test_cells_that_a_spreadsheet_has_spoiled(value, message, tmp_path):
    with pytest.raises(OtkError, match=f":5: .*{message}"):
        otk.read(save_workbook(tmp_path / "t.xlsx", C5=value))


def test_workbooks_that_cannot_be_read(tmp_path, monkeypatch):
    path = save_workbook(tmp_path / "t.xlsx")
    whole = path.read_bytes()
    monkeypatch.setattr(workbook, "MAX_UNPACKED", 1000)
    for raw, cause in ((whole, "limit"), (whole[:999], "damaged"), (b"\xd0\xcf\x11\xe0", "old")):
        path.write_bytes(raw)
        with pytest.raises(OtkError, match=cause):
            otk.read(path)


@pytest.mark.parametrize(
    ("name", "constraints", "tableaux", "candidates", "tokens"),
    [
        ("otsoft/hayes_finnish.txt", 11, 25, 57, 5702),
        ("otsoft/hayes_ilokano_hiatus.txt", 10, 3, 23, 3),
        ("otsoft/zhao_tiny.txt", 4, 3, 8, 3),
        ("otsoft/mayer_hungarian_wug.txt", 10, 1703, 3406, 1703),
        ("othelp/milenkovic_zec1999.txt", 12, 6, 24, 6),
        ("maxent-grammar-tool/gouskova_russian.txt", 8, 26, 52, 26),
        ("maxent-grammar-tool/lee_japanese.txt", 3, 3, 7, 3000),
        ("maxent-ot/mayer_sample_blank_cells.csv", 2, 2, 4, 3),
        ("hgr/staubs_hidden.txt", 3, 2, 8, 2),
        ("hidden-csv/lee_hz111.csv", 12, 6, 4538, 6),
        ("hidden-csv/prickett_ts1.csv", 12, 62, 15344, 62),
        ("other/spot_kinyambo.txt", 4, 4, 18, 0),
        ("other/yang_antepenult.csv", 9, 5, 30, 5),
    ],
)
@pytest.mark.slow
def test_other_peoples_files(name, constraints, tableaux, candidates, tokens, shared, tmp_path):
    grammar = otk.read(shared / "field" / name)
    assert (len(grammar.tableaux), *grammar.marks.shape) == (tableaux, candidates, constraints)
    assert sum(row.weight for row in grammar.data or ()) == pytest.approx(tokens)
    otk.write(grammar, tmp_path / "copy.csv")
    copy = otk.read(tmp_path / "copy.csv")
    assert (copy.names, copy.tableaux, copy.data) == (grammar.names, grammar.tableaux, grammar.data)


@pytest.mark.slow
def test_pricketts_file_is_the_first_of_the_124_languages(shared):
    table = otk.read(shared / "field/hidden-csv/prickett_ts1.csv")
    praat = otk.read(shared / "tesar-smolensky/grammar.txt")
    language = otk.read(shared / "tesar-smolensky/languages/ts001.txt")
    assert sorted(table.marks.tolist()) == sorted(praat.marks.tolist())
    assert {row.output for row in table.data} == {row.output for row in language}
