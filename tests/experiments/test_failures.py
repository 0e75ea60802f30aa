"""Why the runs on a language fail."""

import json

import pytest

import otk
from otk.model.grammar import Tableau

FEET = otk.Grammar(
    ["Trochee", "Iamb", "Nonfinal"],
    [
        Tableau("long", ["010 \\-> 0(10)", "010 \\-> (01)0"], [[0, 1, 1], [1, 0, 0]]),
        Tableau("short", ["10 \\-> (10)", "01 \\-> (01)"], [[0, 1, 1], [1, 0, 1]]),
    ],
).with_values([300, 200, 100])
LANGUAGES = {
    "iambs": otk.Data([("long", "010"), ("short", "01")]),
    "trochees": otk.Data([("long", "010"), ("short", "10")]),
}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Ten data cannot move these values far, so every run ends with trochees."""
    path = tmp_path_factory.mktemp("why") / "runs.csv"
    otk.experiment(FEET, LANGUAGES, iterations=10, runs=3, seed=1, jobs=1, output=path)
    return path


def test_runs_that_end_alike_are_one_group(runs):
    (group,) = otk.report(runs, why="iambs").to_dict()["failures"]
    assert (group["runs"], group["wrong"], group["complete"]) == (3, ["01"], True)
    assert group["parses"] == {"010": "010 \\-> 0(10)", "01": "01 \\-> (01)"}
    assert group["needed"] == {"010": "010 \\-> (01)0", "01": "01 \\-> (01)"}
    assert [(a["demand"], a["runs"]) for a in group["arguments"]] == [("Iamb >> Trochee", 3)]
    assert otk.report(runs, why="trochees").to_dict()["failures"] == []


def test_the_command_answers(cli, runs):
    assert "Iamb >> Trochee" in cli("report", runs, "--why", "iambs").out
    assert json.loads(cli("report", runs, "--why", "iambs", "--json").out)["failures"]


def test_refusals_show_the_way_out(runs):
    with pytest.raises(otk.OtkError, match=r"nearest are.*iambs"):
        otk.report(runs, why="iamb")
    frame = otk.experiment(FEET, LANGUAGES, iterations=10, runs=1, seed=1, jobs=1)
    with pytest.raises(otk.OtkError, match="output="):
        otk.report(frame, why="iambs")


def test_language_52_gets_final_trochees_but_needs_iambs(shared, tmp_path):
    """Jarosz (2013), footnote 10."""
    folder, path = shared / "tesar-smolensky", tmp_path / "runs.csv"
    inputs = folder / "grammar.txt", folder / "languages" / "ts052.txt"
    otk.experiment(*inputs, iterations=20_000, runs=4, seed=1, jobs=1, output=path)
    largest = otk.report(path, why="ts052").to_dict()["failures"][0]
    assert largest["wrong"] == ["[L L1]", "[L H1]"]
    assert largest["parses"]["[L L L1 L]"].endswith("/L L (L1 L)/")
    assert largest["needed"]["[L L L1 L]"].endswith("/L (L L1) L/")
    assert {a["demand"].split()[0] for a in largest["arguments"]} == {"Iambic", "Nonfinal"}
