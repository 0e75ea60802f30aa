"""Theories beside Praat's grammars, other people's tableaux, and published typologies."""

import csv

import numpy as np
import pytest
from parselmouth.praat import call

import otk
from otk import grammars
from otk.notation import symbols


def praats(tmp_path, *command):
    call(call(*command), "Save as binary file", str(tmp_path / "praat"))
    return otk.read(tmp_path / "praat")


def cells(grammar):
    return {
        (symbols(t.input), symbols(candidate)): marks
        for t in grammar.tableaux
        for candidate, marks in zip(t.candidates, t.marks.tolist(), strict=True)
    }


@pytest.mark.parametrize(
    ("foot", "more", "nonfinality", "secondary"),
    [
        ("FtNonfinal", True, "Nonfinal", False),
        ("Trochaic", True, "MainNonfinal", True),
        ("Trochaic", False, "HeadNonfinal", True),
    ],
)
def test_praats_metrics_options(foot, more, nonfinality, secondary, tmp_path):
    options = (foot, more, more, more, nonfinality, secondary, more, False)
    theirs = praats(tmp_path, "Create metrics grammar", "equal", *options)
    gen = {"stress": "feet", "hear_secondary": secondary}
    ours = grammars.theory("metrical-options").replacing(gen=gen).grammar()
    assert ours.keeping([ours.positions[name] for name in theirs.names]) == theirs


@pytest.mark.parametrize(("size", "count"), [("Five", 5), ("Nine", 9)])
def test_praats_tongue_root_grammar(size, count, tmp_path):
    theirs = praats(tmp_path, "Create tongue-root grammar", size, "Equal")
    ours = grammars.theory("tongue-root").grammar().keeping(range(count))
    assert cells(ours) == cells(theirs) and len(cells(ours)) == 144
    assert ours.a_priori == theirs.fixed_rankings


def respelled(text):
    """Turn Praat's `(cV1C.cV)` into `(J1 L)`, and its `cvc1.cv` into `C1 L`."""
    letters = {"cvc": "C", "cv:": "H", "cv": "L", "cV%sV": "H", "cV%sc": "K", "cV%sC": "J"}
    for theirs, ours in (letters | {"cV": "L", ".": " "}).items():
        for stress in ("1", "2", "") if "%" in theirs else [""]:
            text = text.replace(theirs.replace("%s", stress), ours + stress)
    return text


@pytest.mark.slow
def test_praats_grammar_with_codas_in_all_its_rows(tmp_path):
    options = ("FtNonfinal", True, True, True, "Nonfinal", True, True, True)
    theirs = praats(tmp_path, "Create metrics grammar", "equal", *options)
    more = ["FtBimor(light, heavy)", "FtBisyl", "Peripheral", "*Clash", "*Lapse"]
    theory = grammars.theory("metrical-codas")
    ours = theory.adding({name.split("(")[0]: {"library": name} for name in more}).grammar()
    columns = [ours.positions[symbols(name)] for name in theirs.names]
    assert (len(theirs.candidates), len(columns)) == (335_480, 19)
    for mine, other in zip(ours.tableaux, theirs.tableaux, strict=True):
        input, *candidates = respelled("\n".join((other.input, *other.candidates))).split("\n")
        assert (input, sorted(candidates)) == (mine.input, sorted(mine.candidates))
        rows = {candidate: row for row, candidate in enumerate(mine.candidates)}
        assert np.array_equal(mine.marks[[rows[c] for c in candidates]][:, columns], other.marks)


PRICKETTS = {
    "FtBin": "FootBin",
    "Trochee": "Trochaic",
    "FootNonFin": "FtNonfinal",
    "NonFinal": "Nonfinal",
    "WordFootLeft": "WFL",
    "WordFootRight": "WFR",
    "MainLeft": "Main-L",
    "MainRight": "Main-R",
    "AllFeetLeft": "AFL",
    "AllFeetRight": "AFR",
}


@pytest.mark.parametrize(
    ("file", "rows"),
    [
        ("field/hidden-csv/prickett_ts1.csv", 15344),
        ("theories/prickett_TSRevNonfin_short.csv", 216),
    ],
)
def test_pricketts_marks(file, rows, shared):
    header, *lines = csv.reader((shared / file).read_text("utf-8").splitlines())
    theirs = {line[3].strip("[]"): list(map(float, line[4:])) for line in lines if line[4:]}
    own = {"mainStressLeft": "X ... main", "mainStressRight": "main ... X"}
    own["Non-final Main"] = "main #"
    constraints = {
        name: own.get(name) or {"library": PRICKETTS.get(name, name)} for name in header[4:]
    }
    made = grammars.theory("metrical").replacing(constraints=constraints).grammar()
    ours = {candidate.split("/")[1]: marks for (_, candidate), marks in cells(made).items()}
    assert len(theirs) == rows and all(ours[form] == marks for form, marks in theirs.items())


def test_albrights_final_clusters(shared):
    theory = otk.Theory(
        classes={"obs": "t d k g", "voice": "d g a"},
        constraints={
            "Ident(voi)": {"library": "Ident(voice)"},
            "*D#": "[obs +voice] #",
            "*D": "[obs +voice]",
            "*DD#": "[obs +voice] [obs +voice] #",
            "Agree": {"library": "Agree(voice, obs)"},
        },
    )
    check = otk.marks(theory, shared / "theories/albright_final_clusters.tsv")
    whole = [d for d in check.differences if d.input.isalpha()]
    assert not whole and check.compared == 24 * 5
    assert check.only_in_table == ("Ident(voi)/LexCat",) and len(check.unread) == 9


def test_the_suites_paka(shared):
    theirs = otk.read(shared / "suite/PAKAGrammar.txt")
    assert cells(grammars.theory("paka").grammar()) == cells(theirs)


def count(theory, framework="ot"):
    return len(otk.typology(theory.grammar(), framework=framework).languages)


@pytest.mark.parametrize("longest", [3, 5])
@pytest.mark.slow
def test_cv_theory_has_12_languages_in_ot_and_23_in_hg(longest):
    cv = grammars.theory("cv").replacing(inputs=[{"of": "X", "length": [1, longest]}])
    assert (count(cv), count(cv, "hg")) == (12, 23)


def test_ngx_has_12_languages_ngo_15_and_paka_24():
    ngx = grammars.theory("ngx")
    ngo = ngx.replacing(gen={"stress": "feet", "main": False})
    assert (count(ngx), count(ngo), count(grammars.theory("paka"))) == (12, 15, 24)


def test_gordon_has_79_languages_each_way_and_152_in_all():
    both = grammars.theory("gordon").adding({"AlignMain-R": {"library": "AlignMain-R"}}).grammar()
    found = [
        {tuple(row) for row in otk.typology(both.keeping([*range(10), last])).table.tolist()}
        for last in (10, 11)
    ]
    assert [*map(len, found), len(found[0] | found[1])] == [79, 79, 152]
    assert len(np.unique(otk.typology(both).table, axis=0)) == 302
