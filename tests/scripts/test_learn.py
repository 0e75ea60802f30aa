import csv
import shlex
import signal
import subprocess
import sys
import time

import parselmouth
import pytest
from parselmouth.praat import call

import otk

NOCODA = "nocoda.grammar.txt", "nocoda.data.txt"
LANG3 = "lang3.grammar.txt", "lang3.data.txt"


@pytest.fixture(autouse=True)
def examples(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("examples", "nocoda", "polish", "--write", ".")


def table(tmp_path, *frequencies):
    rows = [f"pat,pa,{frequencies[0]},0,1", f"pat,pat,{frequencies[1]},1,0", "pat,pt,0,1,1"]
    (tmp_path / "t.csv").write_text("\n".join(["Input,Output,Frequency,NoCoda,Max", *rows]))
    return "t.csv"


def test_the_printed_command_repeats_the_run(cli):
    options = "--initial 90 --initial Pars*=95 --chews 2 --stages 2 --order shuffled --leak 0.001"
    options += " --fixed Parse>>NoCoda --encoding utf-8 --match substring --criterion 0.8"
    first = cli("learn", *NOCODA, *options.split(), "--no-fixed-rankings", "--iterations", 5000)
    command = shlex.split(first.out.splitlines()[-1].partition(": ")[2])
    assert {"--seed", "--fixed", "--encoding", "--match"} < set(command) and "Success" in first.out
    assert cli(*command[1:]).out == first.out


def test_the_printed_command_repeats_a_failed_run_too(cli):
    options = "--framework maxent --initial 3 --iterations 1 --plasticity 0.001 --without WSP"
    first = cli("learn", "example:lang3", *options.split())
    command = shlex.split(first.out.splitlines()[-1].partition(": ")[2])
    assert "To see what the data require" in first.out and cli(*command[1:]).out == first.out


def test_praat_shows_the_learned_winners_at_once(cli):
    cli("examples", "lang3", "--write", ".")
    result = cli("learn", *LANG3, "--learner", "restart", "--output", "out.txt", "--json").json
    assert result["success"] is True
    praat = parselmouth.read("out.txt")
    winners = [call(praat, "Get candidate", t, call(praat, "Get winner", t)) for t in range(1, 63)]
    assert {w.partition(" \\-> ")[0] for w in winners} == {d.output for d in otk.read(LANG3[1])}


def test_a_failure_shows_the_word_and_whether_a_grammar_exists(cli, tmp_path):
    unlucky = cli("learn", table(tmp_path, 0, 1), "--initial", "Max=0", "--iterations", 1)
    assert unlucky.status == 0 and "the learner is at fault" in unlucky.out
    (tmp_path / "bounded.txt").write_text("pt\n")
    hopeless = cli("learn", "t.csv", "bounded.txt", "--iterations", 100, "--json").json
    assert (hopeless["success"], hopeless["solvable"]) == (False, False)
    assert hopeless["wrong"][0]["expected"] == hopeless["wrong"][0]["parse"] == "pt"


def test_variation_gives_frequencies_in_place_of_success(cli, tmp_path):
    result = cli(
        "learn", table(tmp_path, 30, 70), "--plasticity", 0.001, "--seed", 1, "--json"
    ).json
    assert result["success"] is None
    assert [row["observed"] for row in result["frequencies"]] == [0.3, 0.7]
    assert [row["predicted"] for row in result["frequencies"]] == pytest.approx(
        [0.3, 0.7], abs=0.03
    )


def test_recording_changes_nothing(cli, tmp_path):
    base = "learn", "polish.grammar.txt", "polish.data.txt", "--seed", 5, "--json"
    watched = cli(*base, "--history", "h.csv", "--plot", "h.svg", "--trace", 2).json
    assert "Error 2" in watched.pop("trace") and watched == cli(*base).json
    last = list(csv.DictReader((tmp_path / "h.csv").read_text("utf-8-sig").splitlines()))[-1]
    assert {name: float(last[name]) for name in watched["values"]} == watched["values"]
    assert "<svg" in (tmp_path / "h.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (NOCODA[::-1], "swapped"),
        (NOCODA[:1], "no data"),
        ((NOCODA[0], "polish.data.txt"), "polish.data.txt:"),
        ((*NOCODA, "--plasticity", "nan"), "plasticity must be"),
        ((*NOCODA, "--noise", "-1"), "noise must be"),
        ((*NOCODA, "--parser", "erc", "--framework", "hg"), "not defined for hg"),
        ((*NOCODA, "--sigma", "1"), "--learner fit"),
        ((*NOCODA, "--stages", "40"), "fewer stages"),
        ((*NOCODA, "--initial", "Nothing=1"), "matches no constraint"),
        ((*NOCODA, "--history", "kept.txt"), "same name"),
        ((*NOCODA, "--learner", "fit", "--history", "h.csv"), "no history"),
        ((*NOCODA, "--learner", "fit", "--trace", "1"), "no trace"),
        ((*NOCODA, "--test", NOCODA[1], "--hold-out", "0.5"), "only one"),
        ((*NOCODA, "--test", NOCODA[0]), "no attested forms"),
        ((*NOCODA, "--criterion", "90"), "criterion must be"),
        ((*NOCODA, "--plot", "plot.gif"), ".png"),
        ((*NOCODA, "--output", NOCODA[0]), "an input"),
    ],
)
@pytest.mark.slow
def test_bad_input_gets_its_cause_and_changes_no_file(cli, tmp_path, arguments, cause):
    (tmp_path / "kept.txt").write_text("precious")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    outcome = cli("learn", *("--output", "kept.txt") * ("--output" not in arguments), *arguments)
    assert (outcome.status, outcome.out) == (2, "") and cause in outcome.err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
@pytest.mark.slow
def test_a_long_run_shows_progress_and_stops_at_ctrl_c(tmp_path):
    program = "import signal; signal.signal(2, signal.default_int_handler)\n"
    program += "from otk.scripts.main import main; main()"
    arguments = ["learn", *NOCODA, "--iterations", str(10**12), "--output", "out.txt"]
    with subprocess.Popen(
        [sys.executable, "-c", program, *arguments], stderr=subprocess.PIPE
    ) as run:
        assert any(b"Learning: " in line for line in run.stderr)
        time.sleep(0.1)
        run.send_signal(signal.SIGINT)
        assert b"Traceback" not in run.stderr.read()
    assert run.returncode == 130 and not (tmp_path / "out.txt").exists()


def test_options_for_reading_apply_to_the_test_words_too(cli, tmp_path):
    rows = "Input,Output,Frequency,A,B,C,Junk", "x,a,1,0,1,0,7", ",b,0,1,0,2,3"
    (tmp_path / "t.csv").write_text("\n".join(rows))
    (tmp_path / "words.txt").write_text("b\n")
    for test, right in ("words.txt", 0), ("t.csv", 1):
        options = "--ignore", "Junk", "--without", "C", "--test", test, "--json"
        result = cli("learn", "t.csv", *options).json
        assert list(result["values"]) == ["A", "B"]
        assert result["test_accuracy"] == pytest.approx(right, abs=0.001)


@pytest.mark.parametrize("framework", ["maxent", "exponential-maxent"])
def test_variable_weights_start_low_and_the_run_still_repeats(cli, tmp_path, framework):
    path = table(tmp_path, 30, 70)
    first = cli("learn", path, "--framework", framework, "--iterations", 10_000, "--seed", 1).out
    command = shlex.split(first.splitlines()[-1].partition(": ")[2])
    assert cli(*command[1:]).out == first
    result = cli(*command[1:], "--json").json
    assert result["settings"]["initial"] == (10 if framework == "maxent" else 0)
    assert result["frequencies"][0]["predicted"] == pytest.approx(0.3, abs=0.05)
    assert max(otk.learn(path, framework=framework, iterations=1, initial=100).values.values()) > 90


@pytest.mark.slow
def test_negative_weights_and_fixed_rankings_are_in_the_verdict(cli, tmp_path):
    path = table(tmp_path, 0, 1)
    weighted = cli("learn", path, "--framework", "hg", "--initial", 0, "--iterations", 999)
    assert "Negative weights reward violations of NoCoda." in weighted.out
    fixed = "learn", path, "--fixed", "NoCoda >> Max", "--iterations", 999
    values = cli(*fixed, "--json").json["values"]
    assert values["NoCoda"] - values["Max"] == pytest.approx(20, abs=0.3)
    assert "Noise reverses" in cli(*fixed, "--gap", 2).out
