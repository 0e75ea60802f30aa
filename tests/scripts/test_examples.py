import pytest

import otk
from otk import grammars
from otk.model.language import match
from otk.theory.library import library

WITH_DATA = ["nocoda", "polish", "pater2008", "lang55", "lang3"]


def test_lists_without_writing(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    listed = cli("examples")
    assert all(name in listed.out for name in [*WITH_DATA, "metrical-trochaic"])
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_writes_grammars_with_data_that_match(cli, tmp_path):
    assert cli("examples", "--write", tmp_path / "new").status == 0
    assert len(list((tmp_path / "new").glob("*.txt"))) == 12
    assert {path.stem for path in (tmp_path / "new").glob("*.toml")} == {*grammars.theory_files()}
    assert otk.read(tmp_path / "new/metrical.toml") == grammars.metrical()
    for name in WITH_DATA:
        grammar, data = (otk.read(tmp_path / f"new/{name}.{k}.txt") for k in ("grammar", "data"))
        assert len(match(grammar, data).words) == len(grammar.tableaux)
    assert otk.read(tmp_path / "new/metrical.grammar.txt") == grammars.metrical()


def test_never_overwrites_a_file_that_differs(cli, tmp_path):
    assert cli("examples", "nocoda", "--write", tmp_path).status == 0
    assert cli("examples", "nocoda", "--write", tmp_path).status == 0
    (tmp_path / "nocoda.data.txt").write_text("mine")
    refused = cli("examples", "polish", "nocoda", "--write", tmp_path)
    assert refused.status == 2 and "nocoda.data.txt" in refused.err
    assert (tmp_path / "nocoda.data.txt").read_text() == "mine"
    assert not (tmp_path / "polish.grammar.txt").exists()


def test_lists_each_standard_constraint_with_its_pattern_and_source(cli):
    assert all(entry.name in cli("examples").out for entry in library()[::10])
    (line,) = cli("examples", "nocoda", "onset").out.splitlines()[-1:]
    assert all(part in line for part in ("NoCoda", "coda .", "Prince & Smolensky 1993"))


def test_unknown_name(cli):
    refused = cli("examples", "finnish")
    assert refused.status == 2 and "polish" in refused.err


def test_in_python(tmp_path):
    assert list(otk.examples("Polish").to_frame()["example"]) == ["polish"]
    assert sorted(otk.examples("polish", write=tmp_path).files) == sorted(tmp_path.iterdir())
    assert otk.read(tmp_path / "polish.grammar.txt") == grammars.polish()


def test_an_example_is_used_by_name_as_its_files_are(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("examples", "polish", "devoicing", "--write", ".")
    files, run = ("polish.grammar.txt", "polish.data.txt"), {"seed": 1, "iterations": 100}
    assert otk.learn("example:polish", **run).values == otk.learn(*files, **run).values
    assert cli("marks", "example:devoicing").out == cli("marks", "devoicing.toml").out
    assert cli("experiment", "example:polish", "--runs", 2, "--iterations", 100).status == 0
    assert cli("experiment", "runs.csv.json", "--output", "again.csv").status == 0
    refused = cli("solve", "example:polsh")
    assert refused.status == 2 and "polish" in refused.err


@pytest.mark.slow
def test_a_serial_theory_is_repeated_by_name_but_not_from_memory(tmp_path):
    rows = otk.experiment("example:raising", runs=1, seed=1, output=tmp_path / "a.csv")
    again = otk.experiment(tmp_path / "a.csv.json", output=tmp_path / "b.csv")
    assert again.seed.tolist() == rows.seed.tolist() and again.accuracy.equals(rows.accuracy)
    otk.experiment(otk.read("example:raising"), runs=1, output=tmp_path / "c.csv")
    with pytest.raises(otk.OtkError, match="serial theory that was in no file"):
        otk.experiment(tmp_path / "c.csv.json", output=tmp_path / "d.csv")
