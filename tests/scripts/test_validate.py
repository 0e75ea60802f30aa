import json
import sys
from dataclasses import replace
from importlib.util import find_spec

import pytest

import otk
from otk.crosscheck import validation
from otk.crosscheck.praat import PraatStopped
from otk.learning.run import Run

pytestmark = pytest.mark.skipif(not find_spec("parselmouth"), reason="Parselmouth is not installed")
QUICK = ("--framework", "hg", "--update", "symmetric-all", "--runs", 20, "--iterations", 20)
QUICK += ("--seed", 1)


@pytest.fixture
def files(tmp_path):
    otk.write(otk.grammars.polish(), tmp_path / "grammar.txt")
    otk.write(otk.distributions.polish(), tmp_path / "data.txt")
    return tmp_path / "grammar.txt", tmp_path / "data.txt"


def verdicts(document):
    return {check["name"]: check["verdict"] for check in document["checks"]}


@pytest.mark.slow
def test_by_default_every_framework_and_rule_is_covered(cli, files):
    result = cli("validate", *files, "--runs", 20, "--iterations", 20, "--seed", 1)
    assert result.status == 0
    assert result.out.count(" agree ") == 5
    for words in ("7 × 12", "6 of 6 learners", "highest-down rules raise", "at most 0.1%"):
        assert words in result.out
    assert "copy" not in result.out


@pytest.mark.slow
def test_a_fault_in_the_learner_gives_status_1(cli, files, monkeypatch):
    build = Run.__init__

    def leaky(run, grammar, language, settings, *rest):
        build(run, grammar, language, replace(settings, leak=0.1), *rest)

    monkeypatch.setattr(Run, "__init__", leaky)
    result = cli("validate", *files, *QUICK, "--json")
    assert result.status == 1
    assert list(verdicts(json.loads(result.out)).values()) == ["agree"] * 2 + ["disagree"] * 2


@pytest.mark.slow
def test_a_file_that_praat_misreads_is_a_disagreement(cli, files):
    files[1].write_text(files[1].read_text("utf-8").replace("weight = 1", "weight = 0,75"), "utf-8")
    result = cli("validate", *files, *QUICK)
    assert result.status == 1
    assert "otk reads 0.75, Praat 0" in result.out


def test_a_check_that_was_not_run_is_not_passed(cli, files, monkeypatch):
    def hang(*_):
        raise PraatStopped("Praat gave no answer in 60 s")

    monkeypatch.setattr(validation, "check_steps", hang)
    result = cli("validate", *files, *QUICK, "--json")
    document = json.loads(result.out)
    assert (result.status, document["passed"]) == (2, False)
    assert list(verdicts(document).values()) == ["agree"] * 2 + ["not run"] * 2


@pytest.mark.slow
def test_runs_that_all_differ_on_purpose_are_not_passed(cli, files):
    options = ("--update", "Weighted all up, highest down", "--initial", 1)
    document = cli("validate", *files, *QUICK[:2], *QUICK[4:], *options, "--json").json
    assert (verdicts(document)["runs"], document["passed"]) == ("not compared", False)
    assert document["differences"]


@pytest.mark.slow
def test_a_table_is_handed_over_as_a_copy_and_the_verdict_says_so(cli, tmp_path):
    table = replace(otk.grammars.nocoda(), data=otk.distributions.nocoda())
    otk.write(table, tmp_path / "table.csv")
    document = cli("validate", tmp_path / "table.csv", *QUICK, "--json").json
    assert document["passed"]
    assert document["checks"][0]["summary"].count("converted copy") == 2
    assert "not checked" in document["notes"][0]
    assert "keeps to the datum's input" in document["differences"][0]  # "pa" is in "pat"


@pytest.mark.slow
def test_a_collection_is_read_by_praat_itself(cli, tmp_path):
    both = replace(otk.grammars.pater2008(), data=otk.distributions.pater2008())
    otk.write(both, tmp_path / "both", "praat-binary")
    document = cli("validate", tmp_path / "both", *QUICK, "--json").json
    assert (document["passed"], document["notes"]) == (True, [])


def test_without_data_a_language_is_made_up(cli, files):
    document = cli("validate", files[0], *QUICK, "--json").json
    assert document["passed"]
    assert "no data" in document["notes"][0]


@pytest.mark.slow
def test_names_stay_text():
    odd = ["\"'x'\" ! $", "a\nBest output = 9: ", "\\sw [bold]"]
    grammar = otk.Grammar(odd, [otk.Tableau(odd[1], odd, [[0, 1, 0], [1, 0, 0], [0, 0, 2]])])
    options = {"framework": "ot", "update": "edcd", "runs": 20, "iterations": 8, "seed": 1}
    assert otk.validate(grammar, otk.Data(odd[:1]), **options).passed


def test_fractional_marks_cannot_be_validated():
    grammar = otk.Grammar("A", [otk.Tableau("in", "ab", [[0], [0.5]])])
    with pytest.raises(otk.OtkError, match=r"cannot be validated.* 0\.5 violations"):
        otk.validate(grammar)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--update", "jou"), "Praat does not have jou"),
        (("--framework", "ot,stratal"), "unknown framework"),
        (("--runs", 3), "runs must be"),
        (("--timeout", 0), "timeout must be"),
        (("--noise", -1), "noise must be"),
    ],
)
def test_bad_options(cli, files, options, message):
    result = cli("validate", *files, *options)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


@pytest.mark.parametrize("update", ["symmetric-all", "symmetric-one"])
@pytest.mark.slow
def test_chewing_agrees(cli, files, update):
    options = ("--framework", "ot", "--chews", 10, "--iterations", 200, "--seed", 1)
    runs = cli("validate", *files, *options, "--update", update, "--json").json["checks"][3]
    assert (runs["verdict"], runs["agreed"] >= 2) == ("agree", True)  # RIP differs on purpose


@pytest.mark.slow
def test_options_that_alter_the_grammar_are_handed_over_in_a_copy(cli, files):
    names = otk.read(files[0]).names
    options = ("--fixed", f"{names[0]} >> {names[1]}", "--without", names[2])
    document = cli("validate", *files, *QUICK, *options, "--json").json
    assert document["passed"]
    assert "3 constraints, 4 candidates (converted copy)" in document["checks"][0]["summary"]


@pytest.mark.parametrize("broken", [False, True])
def test_without_parselmouth_there_is_one_message(cli, files, monkeypatch, tmp_path, broken):
    if broken:
        (tmp_path / "parselmouth.py").write_text("raise ImportError('no such library')")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    else:
        monkeypatch.setitem(sys.modules, "parselmouth", None)
    result = cli("validate", *files)
    assert (result.status, result.out) == (2, "")
    assert "pip install praat-parselmouth" in result.err


def test_swapped_files(cli, files):
    result = cli("validate", *files[::-1])
    assert result.status == 2
    assert "swapped" in result.err
