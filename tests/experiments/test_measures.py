"""Accuracy, test words, curves and ceilings, and the further axes of a grid."""

import json
import re
from pathlib import Path
from statistics import NormalDist

import pandas
import pytest

import otk

STORED = Path(__file__).parents[1] / "stored" / "version1"
CODAS, LANGUAGES = STORED / "codas.csv", STORED / "languages"
FAULTS = STORED.parents[1] / "faults"
DELETING = LANGUAGES / "deleting.csv"
QUICK = {"iterations": 1000, "runs": 2, "seed": 1}
VALUES = ["value_NoCoda", "value_Max", "value_Dep"]
HEADER = "Input,Output,Frequency,NoCoda,Max,Dep\n"

RULES = """
import numpy as np

def jittery(values, loser, parse, noisy, step):
    values += np.sign(loser - parse) * step * np.random.random()
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(name, text):
    Path(name).write_text(text)
    return name


def test_accuracy_is_the_chance_under_the_learners_noise():
    grammar = otk.read(CODAS).with_values({"NoCoda": 102, "Max": 100, "Dep": 200})
    test = otk.Data([("pat", "pat")])
    rows = otk.experiment(grammar, DELETING, test=test, plasticity=1e-9, **QUICK | {"runs": 20})
    chance = NormalDist(0, 2 * 2**0.5).cdf(2)
    assert rows.accuracy.mean() == pytest.approx(chance, abs=0.015)
    assert rows.test_accuracy.mean() == pytest.approx(1 - chance, abs=0.015)
    assert rows.success.all() and rows.data_to_criterion.isna().all()


def test_the_report_calls_accuracy_on_test_words_accuracy(cli):
    shown = cli("experiment", CODAS, DELETING, "--test", DELETING, "--iterations", 30).out
    line = next(iter(otk.report("runs.csv").parts()))
    mean = 100 * pandas.read_csv("runs.csv").test_accuracy.mean()
    said = re.search(r"had an accuracy of ([\d.]+)% on the test words", line)
    assert float(said[1]) == pytest.approx(mean, abs=0.0501) and shown.startswith(line)


def test_what_qualifies_a_verdict_is_in_its_row_and_the_report(cli):
    credit = FAULTS / "credit.csv"
    shown = cli("experiment", credit, "--update", "edcd,magri", "--iterations", 20_000).out
    assert 'In 10 of the 10 runs of "edcd' in shown and "equal values" in shown
    rows = otk.experiment(credit, update=["edcd", "magri"], iterations=20_000, runs=2)
    assert rows.qualifications.tolist() == ["pooled", "pooled", "", ""]
    assert [each.qualifications for each in otk.report(rows).learners] == [{"pooled": 2}, {}]


def test_negative_weights_and_reversed_rankings_are_in_the_rows_too():
    rewarded = otk.experiment(FAULTS / "negative-weight.csv", framework="hg", runs=2, seed=1)
    close = otk.experiment(CODAS, DELETING, fixed="NoCoda >> Dep", gap=1, **QUICK)
    assert {*rewarded.qualifications, *close.qualifications} == {"negative", "reversed"}
    text = next(iter(otk.report(rewarded, close).parts()))
    assert "negative weights" in text and "reverses fixed rankings" in text


def test_measuring_changes_no_run():
    kept = ["seed", "success", "errors", "last_error", "accuracy", *VALUES]
    plain = otk.experiment(CODAS, LANGUAGES, criterion=0, **QUICK)
    more = otk.experiment(CODAS, LANGUAGES, test=DELETING, criterion=0.8, by_word=True, **QUICK)
    assert plain[kept].equals(more[kept]) and plain.criterion.isna().all()


def test_curves_and_the_criterion(cli):
    options = ("--plasticity", "0.01,1", "--iterations", 5000, "--runs", 3, "--seed", 1)
    cli("experiment", CODAS, DELETING, *options, "--hold-out", 0.5, "--by-word")
    rows, report = pandas.read_csv("runs.csv"), otk.report("runs.csv")
    slow, fast = report.learners
    assert (
        slow.data_to_criterion == rows.data_to_criterion[:3].median() > 10 * fast.data_to_criterion
    )
    histories = [json.loads(cell) for cell in rows.history[:3]]
    assert slow.history.accuracy.tolist() == pytest.approx(
        [sum(each) / 3 for each in zip(*(run["accuracy"] for run in histories), strict=True)]
    )
    before = slow.history.accuracy[slow.history.index < slow.data_to_criterion / 2]
    assert before.iloc[0] == pytest.approx(1 / 3, abs=0.03) and before.max() < 0.9
    assert slow.history.test_accuracy.iloc[-1] > 0.9
    pictures = ("--plot", "a.svg", "--curves", "b.svg", "--word-curves", "c.svg")
    assert cli("report", "runs.csv", *pictures, "--show", "by-word", "--table", "w.csv").status == 0
    words = pandas.read_csv("w.csv")
    assert set(words.Word) <= {"pa", "pata"} and words.Accuracy.max() > 0.99
    assert "plasticity=0.01" in Path("a.svg").read_text()
    assert "plasticity=0.01 (test)" in Path("b.svg").read_text()
    assert "(plasticity=1)" in Path("c.svg").read_text()


def test_without_histories_the_curve_is_of_the_criterion():
    report = otk.report(rows := otk.experiment(CODAS, LANGUAGES, **QUICK))
    (line,) = otk.plots.curves(report, labels={"ot eip-rrip": "Ours"}).axes[0].lines
    rows = rows[rows.language != "varying"]
    for seen, percent in line.get_xydata():
        assert percent == pytest.approx(100 * (rows.data_to_criterion <= seen).sum() / len(rows))
    with pytest.raises(otk.OtkError, match="--by-word"):
        otk.plots.curves(report, by_word=True)


def test_a_folder_of_tests_goes_by_name():
    Path("tests").mkdir()
    for name, form in ("deleting", "tu"), ("inserting", "tu"):
        written(
            f"tests/{name}.csv", f"{HEADER}tup,tup,0,1,0,0\ntup,{form},1,0,1,0\ntup,tupi,0,0,0,1\n"
        )
    rows = otk.experiment(CODAS, [DELETING, LANGUAGES / "inserting.csv"], test="tests", **QUICK)
    assert rows.test_accuracy.round().tolist() == [1, 1, 0, 0]
    with pytest.raises(otk.OtkError, match='no test is called "impossible"'):
        otk.experiment(CODAS, LANGUAGES, test="tests")
    with pytest.raises(otk.OtkError, match="only one"):
        otk.experiment(CODAS, DELETING, test="tests", hold_out=0.5)


def test_the_ceiling_and_variable_data(cli):
    shown = cli("experiment", CODAS, LANGUAGES, "--learner", "gla,random", "--iterations", 20_000)
    assert "No grammar generates impossible in ot." in shown.out
    gla, random = cli("report", "runs.csv", "--json").json["learners"]
    assert (gla["ceiling"], gla["unsolvable"]) == (pytest.approx(200 / 3), ["impossible"])
    assert gla["overlap"] > 95 and random["overlap"] <= 75  # one winner covers 3 of 4 at best
    rows = pandas.read_csv("runs.csv").query("learner == 'gla'")
    assert set(rows.cooling) == {0, 0.5} and gla["languages"] == 4  # one learner all the same


def test_a_default_beside_its_value_is_two_learners_if_the_data_vary():
    report = otk.report(otk.experiment(CODAS, LANGUAGES, plasticity=[None, 0.1], **QUICK))
    assert [len(each.runs) for each in report.learners] == [8, 8]


def test_rows_hold_what_each_learner_uses_and_finds(cli):
    data = LANGUAGES / "varying.csv"
    learners = ("--learner", "gla,fit,random,edl", "--parser", "rip", "--sigma", 10)
    assert cli("experiment", CODAS, data, *learners, "--iterations", 50, "--runs", 1).status == 0
    rows = pandas.read_csv("runs.csv", index_col="learner")
    assert rows.parser.dropna().to_dict() == {"gla": "rip"}
    assert rows.sigma.dropna().to_dict() == {"fit": 10} and rows.accuracy.notna().all()
    likelihood = otk.fit(CODAS, data, sigma=10).log_likelihood
    assert rows.log_likelihood.dropna().to_dict() == {"fit": pytest.approx(likelihood)}


def test_a_language_brings_its_own_tableaux_but_not_other_constraints(cli):
    swapped = written("swapped.csv", f"{HEADER}pat,pat,0,1,0,0\npat,pa,1,0,0,1\npat,pati,0,0,1,0\n")
    rows = otk.experiment(CODAS, [DELETING, swapped], **QUICK)
    assert (rows.value_Max < rows.value_Dep).tolist() == [True, True, False, False]
    other = written("other.csv", "Input,Output,Frequency,A,B\npat,pat,0,1,0\npat,pa,1,0,1\n")
    refused = cli("experiment", CODAS, other)
    assert refused.status == 2 and "adds A, B" in refused.err and "--words-only" in refused.err
    assert otk.experiment(CODAS, other, words_only=True, **QUICK).success.all()


def test_grammars_as_an_axis(cli):
    otk.write(otk.read(CODAS, without="Dep"), "lean.txt")
    options = ("--iterations", 1000, "--runs", 2, "--seed", 1, "--json")
    both = cli("experiment", CODAS, DELETING, "--grammar", "lean.txt", *options).json
    assert [(each["label"], each["ceiling"], each["mean"]) for each in both["learners"]] == [
        ("codas", 100, 100),
        ("lean", 0, 0),
    ]
    rows = otk.experiment([CODAS, "lean.txt"], DELETING, output="runs.csv", **QUICK)
    assert rows.value_Dep.isna().tolist() == [False, False, True, True]
    assert rows[VALUES][:2].equals(otk.experiment(CODAS, DELETING, **QUICK)[VALUES])


def test_starting_values_may_be_random_saved_or_ranked(cli):
    starts = ("--initial", f"0..100,{STORED / 'learned.txt'}", "--ranking", "Dep >> Max, NoCoda")
    cli(
        "experiment", CODAS, DELETING, *starts, "--iterations", 1, "--plasticity", 1e-9, "--runs", 2
    )
    values = pandas.read_csv("runs.csv")[VALUES].round(3).to_numpy().tolist()
    assert values[0] != values[1] and values[2:] == [[102.9, 94.4, 102.7]] * 2 + [[10, 10, 20]] * 2


@pytest.mark.slow
def test_a_users_rule_is_repeatable_and_known_by_its_source():
    own = {"update": f"{written('rules.py', RULES)}:jittery", "output": "runs.csv", **QUICK}
    assert otk.experiment(CODAS, DELETING, **own).success.all()
    whole = Path("runs.csv").read_bytes()
    Path("runs.csv").write_bytes(whole[:-20])
    otk.experiment(CODAS, DELETING, **own)
    assert Path("runs.csv").read_bytes() == whole
    assert set(json.loads(Path("runs.csv.json").read_text())["design"]["functions"]) == {
        own["update"]
    }
    written("rules.py", RULES.replace("step *", "2 * step *"))
    with pytest.raises(otk.OtkError, match="differs in its functions"):
        otk.experiment(CODAS, DELETING, **own)
    written("rules.py", "open('ran', 'w')")
    assert otk.report("runs.csv").parts() and otk.report("runs.csv").to_dict()
    with pytest.raises(otk.OtkError, match="another experiment"):
        otk.experiment(CODAS, DELETING, output="runs.csv", **QUICK)
    assert not Path("ran").exists()


def test_generate_takes_a_path_and_data_frames_are_languages(cli):
    languages = otk.generate(CODAS, 5, seed=1, fixed="Dep >> Max")
    assert {next(iter(data)).output for data in languages.values()} == {"pat", "pa"}
    assert "2 languages" in cli("generate", CODAS, "--fixed", "Dep >> Max").out
    assert otk.experiment(CODAS, pandas.read_csv(DELETING), **QUICK).success.all()


def test_variation_that_is_held_out_still_leaves_no_success():
    data = otk.Data([("pat", "pat"), ("pat", "pa"), ("patak", "pata")])
    rows = otk.experiment(CODAS, data, hold_out=0.5, **QUICK | {"runs": 10})
    assert (rows.accuracy > 0.9).any()  # in the runs that heard only patak
    assert rows.success.isna().all() and rows.overlap.notna().all()


def test_held_out_words_cannot_put_a_learner_above_its_ceiling():
    table = "".join(
        f"{w},{w},{kept},1,0,0\n{w},a,{1 - kept},0,1,0\n" for w, kept in (("at", 1), ("ap", 0))
    )
    clash = written("clash.csv", f"{HEADER}{table}ak,ak,1,1,0,0\nak,a,0,0,1,0\n")
    rows = otk.experiment(clash, hold_out=0.3, plasticity=1, **QUICK | {"runs": 12})
    (learner,) = otk.report(rows).learners
    assert 0 < learner.mean == pytest.approx(learner.ceiling) and learner.ceiling < 100
    assert learner.unsolvable == ["clash"]


def test_an_undecided_search_is_named_and_lowers_no_ceiling(monkeypatch):
    monkeypatch.setattr("otk.experiments.trials.SECONDS_TO_DECIDE", -1)
    report = otk.report(
        otk.experiment(CODAS, LANGUAGES, plasticity=1e-9, initial="0; Dep=9", **QUICK)
    )
    (learner,) = report.learners
    assert "inserting" in learner.undecided and "inserting" not in learner.unsolvable
    assert "not known whether" in str(list(report.overview())[-1])


def test_learners_of_variable_data_are_ranked_by_overlap_alone():
    rows = otk.experiment(CODAS, LANGUAGES / "varying.csv", learner=["gla", "random"], **QUICK)
    answer = next(iter(otk.report(rows).parts()))
    assert "of the variable data" in answer and "accuracy" not in answer


def test_variable_languages_do_not_count_against_the_criterion():
    rows = otk.experiment(CODAS, [DELETING, LANGUAGES / "varying.csv"], **QUICK)
    (learner,) = otk.report(rows).learners
    assert (learner.reached, learner.data_to_criterion) == (100, rows.data_to_criterion.median())
    half = rows[:2].assign(data_to_criterion=[70, None])
    assert otk.report(half).learners[0].data_to_criterion == 70


@pytest.mark.slow
def test_a_report_says_what_else_differs_between_its_files(cli):
    otk.experiment(CODAS, DELETING, parser="rip", output="a.csv", **QUICK)
    otk.experiment(CODAS, DELETING, parser="eip", output="b.csv", **QUICK)
    otk.experiment(CODAS, LANGUAGES, without="Dep", test=DELETING, output="c.csv", **QUICK)
    alike, unlike = cli("report", "a.csv", "b.csv"), cli("report", "a.csv", "c.csv")
    assert "differ" not in alike.err and "different languages" not in alike.out
    assert "grammars" in unlike.err and "test words" in unlike.err
    assert "different languages" in unlike.out and "the most" not in unlike.out
    assert "rule for success" in cli("report", "a.csv", STORED / "finished.csv").err


@pytest.mark.parametrize("damage", [{"earlier": [3]}, {"earlier": None}, {"began": []}])
def test_a_damaged_record_gives_no_traceback(damage):
    otk.experiment(CODAS, DELETING, output="a.csv", **QUICK)
    written("a.csv.json", json.dumps(json.loads(Path("a.csv.json").read_text()) | damage))
    assert otk.report("a.csv").learners[0].mean == 100
    with pytest.raises(otk.OtkError, match="not an experiment's record"):
        otk.experiment(CODAS, DELETING, output="a.csv", **QUICK)


def test_languages_of_morphemes_get_a_learner_for_their_lexicons():
    theory = written(
        "voicing.toml",
        'symbols = "r a e"\ninputs = ["rat", "rad", "rate", "rade"]\n'
        'classes = { T = "t d", voice = "d" }\ngen.change = ["voice"]\n'
        'constraints = { "*D#" = "d #", Ident = ["t>d", "d>t"] }\n',
    )
    languages = [
        written(f"{name}.csv", f"form,morphemes\n{bare},wheel\nrad-e,wheel-DAT\nrat-e,advice-DAT\n")
        for name, bare in (("german", "rat"), ("english", "rad"))
    ]
    rows = otk.experiment(theory, languages, runs=2, seed=1)
    assert set(rows.learner) == {"edl"} and rows.success.all() and rows.solvable.all()
    assert (rows.value_Ident > rows["value_*D#"]).tolist() == [True, True, False, False]
    with pytest.raises(otk.OtkError, match="--learner edl"):
        otk.experiment(theory, languages, learner=["gla", "edl"])


@pytest.mark.slow
def test_a_report_ranks_by_neither_variable_test_words_accuracy_nor_unlike_rules(faults):
    tested = {"test": otk.Data([("pat", "pat", 7), ("pat", "pa", 3)]), "iterations": 100, "jobs": 1}
    rows = otk.experiment(faults / "coda.csv", faults / "coda-clean.csv", runs=2, **tested)
    assert rows.test_overlap.between(0.69, 0.9).all()
    assert "of the variable test words" in next(otk.report(rows).parts())
    files = faults / "hidden-input.csv", faults / "hidden-input.data.csv"
    rows = otk.experiment(*files, learner=["gla", "fit"], framework="maxent", iterations=9, jobs=1)
    answer = next(otk.report(rows).parts())
    assert "the most" not in answer and "best parse" in answer and "equally often" in answer
