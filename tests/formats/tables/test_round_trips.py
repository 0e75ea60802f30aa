"""Seeded random grammars through every table format, and what each format must refuse."""

import csv
import io
import logging
import random
from collections import Counter

import numpy as np
import openpyxl
import pytest

import otk
from otk import Constraint, Data, Datum, Grammar, OtkError, Tableau
from otk.model.grammar import ARROW
from otk.model.language import match

FLAT = ["otsoft", "maxent-tool", "spot", "csv", "xlsx"]
PROBABILITIES = ["hgr", "prickett", "softstress"]
HIDDEN = [*PROBABILITIES, "csv", "xlsx", "csv-values"]
ODD = [
    *["=ta", "+ATR", "-voice", "@", "'=ta", "'ta", "'", "''", '"ta', 'ta"', '"ta"', "a,b", "a;b"],
    *["", " ", " a", "a ", " =a", "#N/A", "1", "007", "1,500", "-1", "*", "**!", "ʔaːŋ", "σ́", "𝔸"],
    *["Input", "Output", "Frequency", "Hidden", "HR", "Notes", "N", "p", "H", "in", "out", "TRUE"],
    *["[L1 L]", "|L L|", "\\a'", "&aacute;", "<b>", "_x000D_", "Total", "[bias]", "Input: x", "mu"],
    *["Harmony", "Z", "Weights", "sum", "☞a", "a [tableau 2]", "'H'", "Count", "tab.prob", "Form"],
]


def random_grammar(seed, odd, hidden=False, twins=False, winners=False):
    """Return a grammar with odd names, and the frequency of each set of parses."""
    rng = random.Random(seed)
    names = rng.sample(odd, rng.randint(1, 5))
    count = rng.randint(1, 4)
    inputs = rng.choices(odd[:2], k=count) if twins else rng.sample(odd, count)
    tableaux, rows, expected, start = [], [], {}, 0
    for t, input in enumerate(inputs):
        forms = rng.sample(odd, rng.randint(2 if twins else 1, 4))
        pairs = [(form, form) for form in forms]
        if hidden:
            pairs = [(f, f + ARROW + h) for f in forms for h in rng.sample(odd, rng.randint(1, 3))]
            rng.shuffle(pairs)
        marks = rng.choices([0, 0, 1, 2, -1, 0.5, 1.125, 1 / 3, 1e-7], k=len(pairs) * len(names))
        tableaux.append(Tableau(input, [c for _, c in pairs], np.reshape(marks, (len(pairs), -1))))
        for form in rng.sample(forms, 1 if winners else rng.randint(0, len(forms))):
            weight = 1 if winners else rng.choice([1, 1500, 0.1 + 0.2, 2.125])
            rows.append(Datum(input, form, weight, t))
            expected[tuple(start + n for n, (f, _) in enumerate(pairs) if f == form)] = weight
        start += len(pairs)
    return Grammar(names, tableaux, data=Data(rows) if rows else None), expected


def again(content, to, folder):
    otk.write(content, folder / "table", to)
    return otk.read(folder / "table")


def check(to, folder, **kind):
    for seed in range(20 if to == "xlsx" else 100):
        odd = [name for name in ODD if "," not in name or to != "prickett"]
        grammar, expected = random_grammar(seed, odd, **kind)
        back = again(grammar, to, folder)
        assert (back.names, back.tableaux) == (grammar.names, grammar.tableaux), seed
        words = match(back).words if back.data else ()
        if to in PROBABILITIES:
            totals = Counter()
            for parses, weight in expected.items():
                totals[grammar.tableau_of(parses[0])] += weight
            shares = {p: w / totals[grammar.tableau_of(p[0])] for p, w in expected.items()}
            expected = pytest.approx(shares)
        assert {word.parses: word.weight for word in words} == expected, seed


@pytest.mark.parametrize("to", dict.fromkeys(FLAT + HIDDEN))
@pytest.mark.slow
def test_plain_tableaux_survive(to, tmp_path):
    check(to, tmp_path)


@pytest.mark.parametrize("to", HIDDEN)
@pytest.mark.slow
def test_hidden_structure_survives(to, tmp_path):
    check(to, tmp_path, hidden=True)


@pytest.mark.parametrize("to", dict.fromkeys(FLAT + HIDDEN))
@pytest.mark.slow
def test_tableaux_with_one_input_stay_apart(to, tmp_path):
    check(to, tmp_path, twins=True)


@pytest.mark.slow
def test_winners_survive_in_ot_help(tmp_path):
    check("othelp", tmp_path, winners=True)


@pytest.mark.parametrize("to", ["csv", "xlsx"])
@pytest.mark.parametrize("inputs", [True, False])
@pytest.mark.slow
def test_data_alone_survive(to, inputs, tmp_path):
    for seed in range(20):
        rng = random.Random(seed)
        data = Data(
            Datum(rng.choice(ODD) if inputs else None, rng.choice(ODD), rng.choice([0, 1, 2.125]))
            for _ in range(rng.randint(1, 4))
        )
        assert again(data, to, tmp_path) == data, seed


@pytest.mark.parametrize("to", HIDDEN)
@pytest.mark.parametrize("parses", [["ta", "ta"], ["ta→(ta)", "ta → t(a)"]])
def test_other_ways_of_writing_parses_survive(to, parses, tmp_path):
    tableau = Tableau("t", [parses[0], "a", parses[1]], [[1], [2], [3]])
    back = again(Grammar(["C"], [tableau], data=Data(["ta"])), to, tmp_path)
    assert back.tableaux == (tableau,)
    assert [word.parses for word in match(back).words] == [(0, 2)]


@pytest.mark.parametrize("to", ["otsoft", "xlsx"])
def test_abbreviations_survive(to, tmp_path):
    constraints = [Constraint("No coda", abbreviation="*Cod"), Constraint("Max")]
    grammar = Grammar(constraints, [Tableau("pat", ["pa"], [[0, 1]])])
    assert again(grammar, to, tmp_path) == grammar


def test_softstress_keeps_weights_and_shows_probabilities(tmp_path):
    grammar = Grammar([Constraint("C", np.log(3))], [Tableau("a", "xy", [[0], [1]])], "maxent")
    assert again(grammar, "softstress", tmp_path) == grammar
    rows = list(csv.reader(io.StringIO((tmp_path / "table").read_text())))
    assert [float(row[5]) for row in rows[2:]] == pytest.approx([0.75, 0.25])
    assert [row[6] for row in rows[2:]] == ["0", "-1"]


FORMULAS = Grammar(["+ATR", "-voice"], [Tableau("=ta", ["@ta", "=1+1"], [[-1, 0], [0, 2]])])


@pytest.mark.parametrize("to", ["otsoft", "csv", "hgr", "prickett", "softstress", "otsoft-apriori"])
def test_no_name_starts_a_formula_in_text(to):
    text = otk.formats.encode(FORMULAS, to).decode()
    cells = text.replace("\t", ",").replace("\r\n", ",").split(",")
    assert "'+ATR" in cells
    assert all(float(cell) < 0 for cell in cells if cell.startswith(tuple("=+-@")))


def test_names_are_plain_text_in_a_workbook(tmp_path):
    otk.write(FORMULAS, tmp_path / "t.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx").active
    cells = [sheet[place] for place in ("D1", "E1", "A3", "B4", "D3")]
    assert [cell.value for cell in cells] == ["+ATR", "-voice", "=ta", "=1+1", -1]
    assert [cell.data_type for cell in cells] == list("ssssn")


def test_the_layouts_are_those_of_the_other_programs():
    tableau = Tableau("pat", ["pa", "pat"], [[0, 1], [1, 0]])
    grammar = Grammar(["*Coda", "Max"], [tableau], data=Data([("pat", "pa", 3)]))
    layouts = {
        "otsoft": "\t\t\t*Coda\tMax|\t\t\t*Coda\tMax|pat\tpa\t3\t0\t1|\tpat\t0\t1\t0|",
        "csv": "Input,Output,Frequency,*Coda,Max|pat,pa,3,0,1|pat,pat,0,1,0|",
        "hgr": "input\toutput\tprobability\t*Coda\tMax|pat\tpa\t1\t0\t1|pat\tpat\t0\t1\t0|",
        "prickett": "UR,SR,p,HR,*Coda,Max|pat|,pa,1|,,,pa,0,1|,pat,0|,,,pat,1,0|",
    }
    for to, layout in layouts.items():
        assert otk.formats.encode(grammar, to).decode() == layout.replace("|", "\r\n")


PARSES = Tableau("a", [f"x{ARROW}1", f"x{ARROW}2", "y"], [[0], [1], [2]])
OTHER = Tableau("b", ["y"], [[0]])


@pytest.mark.parametrize(
    ("to", "tableaux", "data", "reason"),
    [
        ("otsoft", [PARSES], ["x"], "has 2 parses"),
        ("hgr", [PARSES], [f"x{ARROW}1"], "not one whole overt form"),
        ("csv", [PARSES, OTHER], ["y"], "parses in 2 tableaux"),
        ("othelp", [PARSES], [("a", "y", 2)], "one winner"),
        ("othelp", [PARSES], [f"x{ARROW}1", "y"], "one winner"),
        ("prickett", [Tableau("a,b", ["y"], [[0]])], None, "would split 'a,b'"),
        ("otsoft", [Tableau("a\tb", ["y"], [[0]])], None, "tab or a line break"),
        ("csv", [Tableau("a\rb", ["y"], [[0]])], None, "carriage return"),
        ("xlsx", [Tableau("a\x01", ["y"], [[0]])], None, "cannot hold"),
        ("hgr", [Tableau("a", ["x", f"x{ARROW}1"], [[0], [1]])], None, "with and without"),
    ],
)
def test_what_a_table_cannot_keep_is_refused(to, tableaux, data, reason, tmp_path):
    with pytest.raises(OtkError, match=reason):
        otk.write(Grammar(["C"], tableaux, data=data and Data(data)), tmp_path / "t", to)
    assert not list(tmp_path.iterdir())


def test_data_alone_are_no_tableaux():
    with pytest.raises(OtkError, match="needs tableaux"):
        otk.formats.encode(Data(["x"]), "otsoft")


def test_lost_values_are_noted(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("otk"), "handlers", [caplog.handler])
    grammar = Grammar([Constraint("A", 3), "B"], [Tableau("a", "x", [[0, 1]])], "hg", 0, [(0, 1)])
    with caplog.at_level(logging.INFO, "otk"):
        otk.formats.encode(grammar, "otsoft")
    assert all(word in caplog.text for word in ("values", "framework", "fixed rankings"))
