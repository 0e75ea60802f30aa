import json
import shutil
from pathlib import Path

import pytest

import otk
from otk import distributions, grammars
from otk.api.recorded import targets_of

QUICK = ("--iterations", 200, "--runs", 2, "--jobs", 1)
MINE = """
import pathlib
pathlib.Path("ran").touch()

class Mine:
    def __init__(self, values, rng):
        self.values, self.rng = values, rng

    def hear(self, marks, parses):
        self.values += self.rng.normal(0, 1, len(self.values))
"""


@pytest.fixture
def study(files, cli, monkeypatch):
    """Run an experiment, and move its folder as if to another machine."""
    home = files[0].parent

    def run(*arguments):
        monkeypatch.chdir(home)
        outcome = cli("experiment", *arguments, *QUICK)
        assert outcome.status == 0, outcome.err
        there = home / "elsewhere" / "study"
        there.mkdir(parents=True)
        for each in list(home.iterdir()):
            if each.name != "elsewhere":
                shutil.move(each, there)
        monkeypatch.chdir(there.parent)
        return there

    return run


def test_a_moved_study_gives_the_same_bytes(study, files, cli):
    fixed = " >> ".join(grammars.pater2008().names[:2])
    more = ("--parser", "rip,eip", "--test", files[1], "--history", 3, "--initial", "0..100")
    there = study(*files, *more, "--fixed", fixed)
    outcome = cli("experiment", there / "runs.csv.json")
    assert (outcome.status, "12 rows compared, and none differs" in outcome.out) == (0, True)
    assert Path("runs-repeated.csv").read_bytes() == (there / "runs.csv").read_bytes()
    assert otk.experiment("runs-repeated.csv.json").attrs["agreement"]["agree"]


def test_the_rows_that_differ_are_named(study, files, cli):
    rows = study(*files) / "runs.csv"
    lines = [line.split(",") for line in rows.read_text().splitlines()]
    at = lines[0].index("errors")
    true, lines[3][at] = lines[3][at], "999"
    rows.write_text("".join(",".join(line) + "\n" for line in lines))
    outcome = cli("experiment", f"{rows}.json", "--json")
    found = json.loads(outcome.out)["agreement"]
    assert (outcome.status, found["agree"], found["columns"]) == (1, False, {"errors": 1})
    assert found["cells"] == [["3", "l2", "errors", "999", true]]
    assert "in 1 of 6 rows" in cli("experiment", f"{rows}.json").out


def test_rows_that_are_absent_are_not_said_to_agree(study, files):
    rows = study(*files) / "runs.csv"
    rows.write_text("".join(rows.read_text().splitlines(keepends=True)[:3]))
    found = otk.experiment(f"{rows}.json").attrs["agreement"]
    assert (found["agree"], found["compared"], found["differing"]) == (None, 2, 0)
    rows.unlink()
    assert otk.experiment(f"{rows}.json").attrs["agreement"]["agree"] is None


def test_files_are_known_by_their_hashes(study, files, cli):
    there = study(*files)
    shutil.move(there / "languages" / "l1.txt", there)
    assert cli("experiment", there / "runs.csv.json").status == 0
    shutil.copy(there / "languages" / "l2.txt", there / "l1.txt")
    assert "l1.txt: is not the file that" in cli("experiment", there / "runs.csv.json").err
    (there / "l1.txt").unlink()
    assert 'needs the file "languages/l1.txt"' in cli("experiment", there / "runs.csv.json").err


def test_a_record_runs_only_the_code_that_the_user_names(study, files, cli):
    (files[0].parent / "mine.py").write_text(MINE)
    there = study(*files, "--learner", "gla,mine.py:Mine")
    shutil.copy(there / "mine.py", ".")
    outcome = cli("experiment", there / "runs.csv.json")
    assert outcome.status and "add --learner FILE.py:NAME" in outcome.err
    assert len(targets_of(there / "runs.csv")) == 3
    assert not Path("ran").exists()
    outcome = cli("experiment", there / "runs.csv.json", "--learner", f"{there}/mine.py:Mine")
    assert "12 rows compared, and none differs" in outcome.out
    Path("edited.py").write_text(MINE.replace("(0, 1,", "(0, 2,"))
    outcome = cli("experiment", there / "runs.csv.json", "--learner", "edited.py:Mine")
    assert "was not made with this code" in outcome.err


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["--noise", 1], "leave out noise"),
        (["study/languages"], "leave out languages"),
        (["--output", "study/runs.csv"], "holds the rows to compare with"),
    ],
)
def test_a_record_is_not_altered(study, files, cli, more, message):
    outcome = cli("experiment", study(*files) / "runs.csv.json", *more)
    assert outcome.status and message in outcome.err


def test_a_damaged_recipe_is_refused(study, files):
    path = study(*files) / "runs.csv.json"
    record = json.loads(path.read_text())
    for learners, message in ([3], "is damaged"), ([{"iterations": 9}], "with other settings"):
        path.write_text(json.dumps(record | {"recipe": record["recipe"] | {"learners": learners}}))
        with pytest.raises(otk.OtkError, match=message):
            otk.experiment(path)


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_record_is_refused_with_its_seed(version):
    path = Path(__file__).parents[1] / "stored" / f"version{version}" / "finished.csv.json"
    (seed,) = json.loads(path.read_text())["design"]["seed"]
    with pytest.raises(otk.OtkError, match=f"with --seed {seed} and a new --output"):
        otk.experiment(path)


def test_what_was_given_in_memory_is_in_the_record(tmp_path):
    grammar, path = grammars.pater2008(), tmp_path / "runs.csv"
    languages = distributions.generate(grammar, 2, seed=1)
    first = otk.experiment(grammar, languages, iterations=100, runs=1, output=path)
    assert otk.experiment(f"{path}.json").equals(first)
    (target,) = targets_of(path, name := list(languages)[1])
    assert [word.output for word in target.language.words] == [d.output for d in languages[name]]
    with pytest.raises(otk.OtkError, match='no language "random3"'):
        targets_of(path, "random3")


def test_a_typology_gives_its_volumes_and_is_worked_out_again(study, tmp_path, cli):
    """Of the six rankings, each of the three constraints is lowest in two."""
    table = "input,candidate,NoCoda,Max,Dep\npat,pat,1,0,0\npat,pa,0,1,0\npat,pata,0,0,1\n"
    (tmp_path / "codas.csv").write_text(table)
    there = study("codas.csv", "--typology")
    rows = otk.experiment(there / "runs.csv.json")
    assert rows.attrs["agreement"]["agree"] and list(rows.rankings) == [2] * 6
    assert len(targets_of(there / "runs.csv", "lang2")) == 1


def test_frequencies_and_chains_are_repeated(study, files, cli):
    inputs = [tableau.input for tableau in grammars.pater2008().tableaux]
    rows = "".join(f"{input},{count}\n" for count, input in enumerate(inputs, 1))
    (files[1] / "counts.csv").write_text(f"input,frequency\n{rows}")
    there = study(*files, "--frequencies", f"default,{files[1]}/counts.csv", "--generations", 2)
    assert "24 rows compared, and none differs" in cli("experiment", there / "runs.csv.json").out
    assert otk.experiment("runs-repeated.csv.json").attrs["agreement"]["agree"]
