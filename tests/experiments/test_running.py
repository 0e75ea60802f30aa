import csv
import hashlib
import json
import tracemalloc

import pytest

import otk
from otk import distributions, grammars
from otk.api.designs import design_of
from otk.experiments import record, trials
from otk.experiments.design import SETTINGS
from otk.experiments.running import Computing, carry_out

QUICK = {"iterations": 300, "runs": 3, "seed": 7}


@pytest.fixture
def run(files, tmp_path):
    def run(name="runs.csv", **options):
        otk.experiment(*files, output=tmp_path / name, **(QUICK | options))
        return tmp_path / name

    return run


@pytest.fixture
def no_runs(monkeypatch):
    monkeypatch.setattr(trials, "perform", lambda *_: pytest.fail("a run has started"))


def test_one_row_per_language_combination_and_run(files):
    rows = otk.experiment(*files, framework=["ot", "hg"], plasticity=[0.1, 1], **QUICK)
    assert list(zip(rows.language, rows.framework, rows.plasticity, rows.run, strict=True)) == [
        (language, framework, plasticity, run)
        for language in ("l1", "l2", "l10")
        for framework in ("ot", "hg")
        for plasticity in (0.1, 1)
        for run in (1, 2, 3)
    ]
    assert rows.seed.is_unique and set(SETTINGS) < set(rows.columns)


@pytest.mark.parametrize(
    "lists",
    [
        {"framework": ["ot", "hg"], "update": ["symmetric-all", "magri"], "initial": [0, "5; A=9"]},
        {"learner": ["gla", "restart", "random", "fit"], "order": ["random", "shuffled"]},
    ],
)
@pytest.mark.slow
def test_learn_repeats_every_row(files, run, cli, lists):
    rows = list(csv.DictReader(run(runs=1, **lists).open()))
    switches = ("true", "false")  # all at their defaults
    assert len(rows) == (21 if "learner" in lists else 24)  # fit hears no order, so it runs once
    for row in rows:
        given = [name for name in (*SETTINGS, "seed") if row[name] and row[name] not in switches]
        options = [f"--{name.replace('_', '-')}={row[name]}" for name in given]
        again = cli("learn", files[0], files[1] / f"{row['language']}.txt", *options, "--json").json
        assert again["values"] == {name: float(row[f"value_{name}"]) for name in "ABCDE"}
        assert json.dumps(again["success"]) == row["success"]
        assert row["wrong_words"] == "; ".join(wrong["expected"] for wrong in again["wrong"])
        for count in ("errors", "changes", "first_correct", "last_error") * (
            row["learner"] != "fit"
        ):
            assert row[count] == ("" if again[count] is None else str(again[count]))


def test_rows_depend_on_the_seed_but_not_on_the_workers(run):
    one = run("one.csv", jobs=1, iterations=[100_000, 10]).read_bytes()
    assert run("five.csv", jobs=5, iterations=[100_000, 10]).read_bytes() == one
    assert run("other.csv", seed=8, iterations=[100_000, 10]).read_bytes() != one


def test_a_larger_grid_repeats_the_rows_of_a_smaller(files):
    small = otk.experiment(files[0], files[1] / "l2.txt", parser="eip", **QUICK)
    large = otk.experiment(*files, parser=["rip", "eip"], **QUICK | {"runs": 5})
    assert len(small.drop(columns="row").merge(large)) == 3


def test_several_seeds_are_the_runs_own(files):
    assert list(otk.experiment(*files, seed=[4, 9], iterations=10).seed) == [4, 9] * 3


def test_repeated_values_run_once(files):
    assert len(otk.experiment(*files, parser=["rip", "RIP"], noise=[None, 2], **QUICK)) == 9


@pytest.mark.slow
def test_carries_on_from_any_cut(run):
    path = run(runs=1)
    whole = path.read_bytes()
    for size in [0, *range(whole.index(b"\n") + 1, len(whole), 23), len(whole) - 1]:
        path.write_bytes(whole[:size])
        assert run(runs=1).read_bytes() == whole


def test_carries_on_with_its_own_seed_and_only_the_missing_runs(run, monkeypatch):
    path = run(seed=None)
    whole = path.read_bytes()
    lines = whole.splitlines(keepends=True)
    path.write_bytes(b"".join(lines[i] for i in (0, 9, 2, 1, 5, 4, 8, 7)))
    done, perform = [], trials.perform
    monkeypatch.setattr(
        trials, "perform", lambda d, n, *more: done.extend(n) or perform(d, n, *more)
    )
    assert run(seed=None).read_bytes() == whole
    assert sorted(done) == [2, 5]


@pytest.mark.parametrize(
    ("change", "named"), [({"noise": 1}, "settings"), ({"seed": 8}, "seed"), ({"runs": 4}, "runs")]
)
def test_refuses_another_experiments_file(run, change, named):
    path = run()
    before = path.read_bytes(), record.beside(path).read_bytes()
    with pytest.raises(otk.OtkError, match=f"differs in its {named}"):
        run(**change)
    assert (path.read_bytes(), record.beside(path).read_bytes()) == before


def test_refuses_changed_inputs_but_not_another_layout(files, run):
    run()
    otk.write(grammars.pater2008(), files[0], to="praat-binary")
    run()
    otk.write(otk.Data([("1", "1b")]), files[1] / "l2.txt")
    with pytest.raises(otk.OtkError, match="differs in its languages"):
        run()
    otk.write(grammars.pater2008().with_values({"A": 1}), files[0])
    with pytest.raises(otk.OtkError, match="differs in its grammar"):
        run()


@pytest.mark.parametrize("name", ["runs.csv", "runs.csv.json"])
def test_leaves_a_strangers_file_alone(run, tmp_path, name):
    (tmp_path / name).write_text("[1]")
    with pytest.raises(otk.OtkError, match="--output"):
        run()
    assert (tmp_path / name).read_text() == "[1]"


@pytest.mark.slow
def test_refuses_doubled_foreign_and_damaged_rows(run):
    path = run()
    lines = path.read_bytes().splitlines(keepends=True)
    foreign = run("other.csv", seed=8).read_bytes().splitlines(keepends=True)[3]
    for bad in (lines[1], foreign, lines[3][:-30] + lines[4], b"hello\n"):
        path.write_bytes(content := b"".join([*lines[:3], bad, lines[5][:9]]))
        with pytest.raises(otk.OtkError, match=r"runs.csv:4: this row"):
            run()
        assert path.read_bytes() == content


def test_the_record_says_which_version_made_which_rows(run, monkeypatch):
    path, ours = run(), record.versions()
    whole = path.read_bytes()
    lines = whole.splitlines(keepends=True)
    for number, kept in ("98", [0, 1, 2, 3, 7]), ("99", [0, 1, 3, 4, 5, 7]):
        monkeypatch.setattr(record, "versions", lambda number=number: {"otk": number})
        path.write_bytes(b"".join(lines[i] for i in kept))
        assert run().read_bytes() == whole
    saved = record.read(path)
    assert saved["versions"] == {"otk": "99"}
    assert [(maker["versions"], maker["rows"]) for maker in saved["earlier"]] == [
        (ours, [[1, 1], [3, 3], [7, 7]]),
        ({"otk": "98"}, [[4, 5]]),
    ]


def test_a_record_from_the_future_is_left_alone(run):
    path = run()
    record.write(path, {"format": 4, "rows": 9})
    with pytest.raises(otk.OtkError, match="newer otk"):
        run()
    assert otk.report(path).learners


def test_stops_if_the_file_is_edited_meanwhile(run, tmp_path):
    def edit(done, total):
        if done >= 4:
            (tmp_path / "runs.csv").write_text("mine")

    with pytest.raises(otk.OtkError, match="another program"):
        run(progress=edit)
    assert (tmp_path / "runs.csv").read_text() == "mine"


def test_record_has_versions_and_hashes(files, run):
    saved = json.loads(record.beside(run()).read_text())
    assert (saved["format"], saved["versions"]["otk"]) == (3, otk.__version__)
    inputs = [files[0], *files[1].iterdir()]
    assert saved["sha256"] == {str(f): hashlib.sha256(f.read_bytes()).hexdigest() for f in inputs}


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"framework": ["ot", "hg"], "parser": ["rip", "erc"]}, "erc is not defined for hg"),
        ({"learner": ["gla", "fit"], "framework": "ot"}, "batch MaxEnt"),
        ({"plasticity": [0.1, -1]}, "plasticity must be"),
        ({"initial": [1, "Z=2"]}, "matches no constraint"),
        ({"plastic": 1}, '"plasticity"'),
        ({"parser": []}, "empty"),
        ({"fixed_rankings": "false"}, "true or false"),
        ({"parser": None}, "unknown parser"),
        ({"sigma": 10}, "--learner fit"),
        ({"criterion": 90}, "criterion must be"),
        ({"runs": True}, "runs must be"),
        ({"runs": 0}, "runs must be"),
        ({"runs": 9_000_000}, "limit"),
        ({"noise": range(200), "chews": range(1, 200)}, "limit"),
        ({"jobs": 0}, "jobs must be"),
        ({"seed": [1, 2]}, "2 seeds"),
    ],
)
def test_bad_settings_are_refused_before_any_run(run, tmp_path, no_runs, options, reason):
    with pytest.raises(otk.OtkError, match=reason):
        run(**options)
    assert not list(tmp_path.glob("*runs*"))


def test_bad_languages_are_refused_before_any_run(files, run, tmp_path, no_runs):
    with pytest.raises(otk.OtkError, match='two languages are called "l1"'):
        otk.experiment(files[0], [files[1], files[1] / "l1.txt"])
    otk.write(otk.Data([("1", "9z")]), files[1] / "last.txt")
    with pytest.raises(otk.OtkError, match=r"last.txt:\d+: .9z. matches no candidate"):
        run()
    assert not list(tmp_path.glob("*runs*"))


def test_the_folder_may_hold_the_grammar_and_the_results(files):
    folder = files[1]
    grammar = files[0].rename(folder / "grammar.txt")
    for name in ".DS_Store", "desktop.ini", "Thumbs.db":
        (folder / name).write_bytes(b"\0")
    for _ in range(2):
        assert len(otk.experiment(grammar, folder, output=folder / "runs.csv", **QUICK)) == 9


def test_odd_names_stay_text_and_come_back(tmp_path):
    tableau = otk.Tableau("x", ["=ta", "b"], [[1, 0], [0, 0]])
    grammar = otk.Grammar(["+ATR", 'a,"b"\nc'], [tableau])
    names = ["007", "=1+1", "NA", 'ŋ, "x"']
    languages = dict.fromkeys(names, otk.Data(["=ta"]))
    for _ in range(2):
        rows = otk.experiment(
            grammar, languages, output=tmp_path / "r.csv", initial="+ATR=1", **QUICK
        )
    assert list(rows.language.unique()) == names and set(rows.wrong_words) == {"=ta"}
    assert set(rows.initial) == {"+ATR=1"}
    cells = [cell for row in csv.reader((tmp_path / "r.csv").open()) for cell in row]
    assert not [cell for cell in cells if cell.startswith(("=", "+"))]
    assert [name for name, *_ in otk.report(tmp_path / "r.csv").hardest()] == names


def test_free_variation_has_no_verdict():
    rows = otk.experiment(grammars.nocoda(), otk.Data([("pat", "pa"), ("pat", "pat")]), **QUICK)
    assert rows.success.isna().all() and rows.words_wrong.isna().all() and rows.errors.all()
    assert otk.report(rows).learners[0].mean is None


def test_a_typology_as_the_languages():
    rows = otk.experiment(grammars.polish(), otk.typology(grammars.polish()), runs=1, plasticity=1)
    assert len(rows) == 3 and rows.success.all()  # stress on each of three syllables


@pytest.mark.slow
def test_rows_are_not_kept_in_memory(tmp_path, monkeypatch):
    design = design_of(grammars.nocoda(), distributions.nocoda(), {"runs": 1000, "seed": 1})
    otk.experiment(grammars.nocoda(), distributions.nocoda(), **QUICK)  # load what runs need
    monkeypatch.setattr(trials, "perform", lambda _, n, *__: [(n[0], [bytes(20_000) + b"\n"])])
    monkeypatch.setattr("otk.experiments.running.LONG", 1e9)  # so no process takes over
    tracemalloc.start()
    carry_out(design, tmp_path / "runs.csv", Computing(jobs=2))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < (tmp_path / "runs.csv").stat().st_size / 20
