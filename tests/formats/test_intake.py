"""Choosing among a file's objects, the spelling of names, side files, and the names of outputs."""

import json
from math import log

import pytest

import otk


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("files", "names", "kept", "constraints"),
    [
        (["two-grammars"], "rich", 7, 3),
        (["two-data-sets"], "careful", 9, 2),
        (["two-data-sets"], "2", 9, 2),
        (["two-grammars", "two-data-sets"], "plain,careful", 9, 2),
    ],
)
def test_object(cli, faults, files, names, kept, constraints):
    paths = [faults / f"{name}.Collection" for name in files]
    fit = otk.fit(*paths, object=names)
    best = kept * log(kept / 10) + (10 - kept) * log(1 - kept / 10)
    assert fit.log_likelihood == pytest.approx(best, abs=1e-4)
    assert len(fit.grammar.names) == constraints
    for command in ("fit", "evaluate"):
        assert cli(command, *paths, "--object", names).status == 0


def test_object_refusals(cli, faults):
    said = cli("fit", faults / "two-grammars.Collection").err
    assert "rich" in said
    assert '--object "plain"' in said
    assert (
        '"formal"' in cli("fit", faults / "two-grammars.Collection", "--object", "rich,formal").err
    )
    with pytest.raises(otk.OtkError, match="fits 2 sets"):
        otk.read(faults / "two-data-sets.Collection", object="casual,careful")


def test_line_breaks_in_names(cli, faults):
    path = faults / "two-line-names.Collection"
    assert otk.read(path).names[1] == r"M\s{AX} (stop)"
    assert cli("convert", path, "o.txt", "--to", "otsoft").status == 0


def test_accents_are_composed(faults, tmp_path):
    rows = otk.read(faults / "morphemes-nfd.csv").rows
    assert rows[0].morphemes[0] == rows[1].morphemes[0] == "R\u00e4d"
    (tmp_path / "t.csv").write_text(
        "Input,Output,Frequency,*e\u0301,B\na,b,1,1,0\na,c,0,0,1\n", "utf-8"
    )
    for typed in ("*e\u0301", "*\u00e9"):
        assert otk.read("t.csv", without=typed).names == ("B",)
        assert otk.read("t.csv", initial={typed: 3}).values["*\u00e9"] == 3


def test_priors_by_title(faults, tmp_path):
    (tmp_path / "p.csv").write_text("Sigma,Source,Constraint,Mu\n0.1,me,OCP,8\n")
    grammar = otk.read(faults / "voicing.csv")
    assert otk.read_priors("p.csv", grammar) == otk.read_priors(
        faults / "strong.priors.csv", grammar
    )


def test_lexicon_by_title(faults, tmp_path):
    (tmp_path / "l.csv").write_text("Gloss,Forms,Morpheme\nwheel,rat rad,Rad\n")
    (morpheme,) = otk.read(faults / "morphemes.toml", lexicon="l.csv").lexicon
    assert (morpheme.name, morpheme.forms) == ("Rad", ("rat", "rad"))


@pytest.mark.parametrize("junk", ["", 0, [], {}, "x", [1], True])
@pytest.mark.parametrize("key", ["data", "grammar"])
def test_damaged_json(cli, faults, tmp_path, key, junk):
    document = json.loads((faults / "empty-data.json").read_text()) | {"data": None, key: junk}
    (tmp_path / "d.json").write_text(json.dumps(document))
    assert "is damaged" in cli("solve", "d.json").err


@pytest.mark.parametrize(
    ("command", "name"), [("learn", "h.docx"), ("fit", "w.pdf"), ("learn", "g.tsv")]
)
def test_a_file_is_what_its_extension_says(cli, faults, tmp_path, command, name):
    assert cli(command, faults / "coda.csv", faults / "coda-clean.csv", "--output", name).status
    with pytest.raises(otk.OtkError, match=r"extension|cannot write"):
        otk.convert(faults / "coda.csv", name, to="praat")
    assert not list(tmp_path.iterdir())


def test_encoding_for_otsoft(cli, tmp_path):
    (tmp_path / "t.csv").write_text("Input,Output,Frequency,A,B\né,b,1,1,0\né,c,0,0,1\n", "utf-8")
    assert "--encoding utf-8" in cli("convert", "t.csv", "a.txt", "--to", "otsoft").err
    assert cli("convert", "t.csv", "b.txt", "--to", "otsoft", "--encoding", "utf-8").status == 0
    usual = (tmp_path / "a.txt").read_bytes()
    assert b"\xe9" in usual
    assert (tmp_path / "b.txt").read_bytes() == usual.decode("cp1252").encode()


def test_line_breaks_in_forms(tmp_path):
    (tmp_path / "p").write_text('"ooTextFile"\n"PairDistribution"\n1\n"a\nb" "c\nd" 1\n')
    assert [(row.input, row.output) for row in otk.read("p")] == [("a b", "c d")]


def test_percentages_are_still_no_counts_once_saved():
    otk.write(otk.Data([("a", "b", 100)], shares=True), "d.json")
    assert otk.read("d.json").shares
