"""What users stored with earlier releases opens whole."""

import csv
import json
import shutil
from pathlib import Path

import pytest

import otk

STORED = Path(__file__).parents[1] / "stored" / "version1"
BEGUN = ("experiment", "codas.csv", "languages", "--iterations", 2000)
FINISHED = (*BEGUN, "--learner", "gla,restart,random,fit", "--parser", "rip,eip", "--runs", 3)
UNFINISHED = (*BEGUN, "--framework", "ot,hg", "--initial", "100; Max=90", "--runs", 2)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED.parent, tmp_path / "stored") / STORED.name)


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def assert_holds(now, then):
    """Keys may have been added since."""
    if isinstance(then, dict | list):
        assert isinstance(then, dict) or len(now) == len(then)
        for key in then if isinstance(then, dict) else range(len(then)):
            assert_holds(now[key], then[key])
    else:
        assert now == (pytest.approx(then, rel=1e-12) if isinstance(then, float) else then)


@pytest.mark.parametrize("version", [".", "../version2"])
@pytest.mark.parametrize("name", ["finished", "unfinished"])
@pytest.mark.slow
def test_the_report_gives_the_same_figures(cli, monkeypatch, version, name):
    monkeypatch.chdir(version)
    now = cli("report", f"{name}.csv", "--json", "--plot", "a.svg", "--curves", "b.svg").json
    assert_holds(now, json.loads(Path(f"{name}.report.json").read_text()))
    assert now == otk.report(f"{name}.csv").to_dict()


def test_repeating_the_finished_experiment_changes_nothing(cli):
    assert cli(*FINISHED, "--seed", 7, "--output", "finished.csv", "--json").json["rows"] == 72
    lists = {"learner": ["gla", "restart", "random", "fit"], "parser": ["rip", "eip"]}
    same = {"iterations": 2000, "runs": 3, "output": "finished.csv"}
    assert len(otk.experiment("codas.csv", "languages", **lists, **same)) == 72
    assert cli(*FINISHED, "--seed", 8, "--output", "finished.csv").status == 2
    assert cli(*FINISHED, "--starts", 3, "--output", "finished.csv").status == 2
    for name in "finished.csv", "finished.csv.json":
        assert Path(name).read_bytes() == (STORED / name).read_bytes()


def test_the_unfinished_experiment_carries_on_as_it_began(cli):
    before = rows_of("unfinished.csv")[:9]
    shown = cli(*UNFINISHED, "--seed", 11, "--output", "unfinished.csv")
    assert shown.status == 0 and "9 of its runs were made by other versions" in shown.err
    after = rows_of("unfinished.csv")
    assert [{name: row[name] for name in before[0]} for row in after[:9]] == before
    assert [bool(row["accuracy"]) for row in after] == [False] * 9 + [True] * 7
    assert {(row["plasticity"], row["stages"]) for row in after} == {("0.1", "1")}
    record = json.loads(Path("unfinished.csv.json").read_text())
    (maker,) = record["earlier"]
    assert (record["format"], maker["format"], maker["rows"]) == (3, 1, [[1, 9]])
    # Seven rows are no measure of all the languages.
    assert {each["accuracy"] for each in otk.report("unfinished.csv").to_dict()["learners"]} == {
        None
    }

    whole = Path("unfinished.csv").read_bytes()
    Path("unfinished.csv").write_bytes(whole[:-300])
    assert cli(*UNFINISHED, "--output", "unfinished.csv").status == 0
    assert Path("unfinished.csv").read_bytes() == whole
    assert json.loads(Path("unfinished.csv.json").read_text()) == record


@pytest.mark.slow
def test_old_rows_lose_only_the_settings_that_their_learner_never_used(cli):
    before = rows_of("finished.csv")
    lines = Path("finished.csv").read_bytes().splitlines(keepends=True)
    Path("finished.csv").write_bytes(b"".join(lines[:19]))
    assert cli(*FINISHED, "--output", "finished.csv").status == 0
    after = rows_of("finished.csv")
    assert [row["seed"] for row in after] == [row["seed"] for row in before]
    for old, new in zip(before[:18], after, strict=False):
        unused = otk.Settings(learner=old["learner"]).unused
        assert {n: new[n] for n in old} == {n: "" if n in unused else old[n] for n in old}
    assert {row["starts"] for row in after if row["learner"] == "fit"} == {"1"}
    assert [each.mean for each in otk.report("finished.csv").learners] == pytest.approx(
        [200 / 3] * 6
    )


def assert_same_runs(now, then):
    """Accuracies are sampled, and so is the moment at which they reach the criterion."""
    assert len(now) == len(then)
    for new, old in zip(now, then, strict=True):
        for name, cell in old.items():
            if cell and name in ("accuracy", "overlap"):
                assert float(new[name]) == pytest.approx(float(cell), abs=0.04)
            elif cell and name == "data_to_criterion":
                assert float(new[name]) == pytest.approx(float(cell), rel=0.3)
            else:
                assert new[name] == cell, (old["row"], name)


def test_an_experiment_of_the_second_release_ends_as_that_release_ended_it(cli, monkeypatch):
    monkeypatch.chdir("../version2")
    before = rows_of("unfinished.csv")[:9]
    shown = cli(*BEGUN, "--framework", "ot,hg,maxent", "--runs", 2, "--output", "unfinished.csv")
    assert "defaults of the release that began it" in shown.err and "mixed" not in shown.err
    after = rows_of("unfinished.csv")
    assert [{name: row[name] for name in before[0]} for row in after[:8]] == before[:8]
    assert_same_runs(after, rows_of("unfinished.whole.csv"))
    record = json.loads(Path("unfinished.csv.json").read_text())
    assert (record["format"], record["began"], record["earlier"][0]["format"]) == (3, 2, 2)


def test_an_experiment_of_the_second_release_repeats(monkeypatch):
    monkeypatch.chdir("../version2")
    lists = {"framework": ["ot", "hg"], "learner": ["gla", "restart"], "criterion": 0.9}
    same = {"iterations": 2000, "runs": 2, "seed": 7, **lists}
    whole, before = Path("finished.csv").read_bytes(), rows_of("finished.csv")
    assert len(otk.experiment("codas.csv", "languages", output="finished.csv", **same)) == 32
    assert Path("finished.csv").read_bytes() == whole
    Path("finished.csv").write_bytes(whole.splitlines(keepends=True)[0])
    otk.experiment("codas.csv", "languages", output="finished.csv", **same)
    assert_same_runs(rows_of("finished.csv"), before)
    # A new experiment has today's defaults, and the same seeds.
    new = otk.experiment("codas.csv", "languages", **same)
    assert new.seed.tolist() == [int(row["seed"]) for row in before]
    assert set(new.initial[new.framework == "hg"]) == {10}


def test_the_learned_grammar_and_the_tables_open():
    learned = otk.read("learned.txt")
    assert learned.values == pytest.approx({"NoCoda": 102.9, "Dep": 102.7, "Max": 94.4})
    for table in map(otk.read, ("table.csv", "table.xlsx")):
        assert (table.names, table.tableaux) == (learned.names, learned.tableaux)
        attested = [(datum.output, datum.weight) for datum in table.data if datum.weight]
        assert attested == [("pat", 3), ("pa", 1), ("patak", 3), ("pata", 1)]


def test_a_report_says_what_the_second_release_measured_otherwise(cli):
    options = {"iterations": 100, "runs": 2, "hold_out": 0.5, "output": "held.csv"}
    otk.experiment("codas.csv", "languages/deleting.csv", **options)
    assert "criterion" in cli("report", "held.csv", "../version2/finished.csv").err
    record = json.loads(Path("held.csv.json").read_text()) | {"format": 2, "began": 2}
    Path("held.csv.json").write_text(json.dumps(record))
    Path("held.csv").write_bytes(Path("held.csv").read_bytes()[:-9])
    otk.experiment("codas.csv", "languages/deleting.csv", **options)
    assert "the test figures are mixed" in cli("report", "held.csv").err
