"""Generations, against Markov chains that are worked out here."""

import json
import subprocess
import sys
import time

import numpy as np
import pytest
from scipy.stats import binomtest, norm

import otk

CHAINS = 200
# A >> B says a, and B >> A says b. The input y tells a learner nothing.
X = otk.Tableau("x", ["a", "b"], [[0, 1], [1, 0]])
TWO = otk.Grammar(["A", "B"], [X, otk.Tableau("y", ["c"], [[0, 0]])]).with_values([0, 1])
LANGUAGES = {form: otk.Data([("x", form, 1), ("y", "c", 3)]) for form in "ab"}
QUICK = {"plasticity": 1, "criterion": 0, "jobs": 1, "seed": 1}


def assert_likely(events, chance):
    assert binomtest(int(events.sum()), len(events), chance).pvalue > 1e-4, (events.mean(), chance)


@pytest.mark.slow
def test_a_language_lasts_while_its_telling_input_gets_through_the_bottleneck():
    rows = otk.experiment(
        TWO, LANGUAGES, runs=CHAINS // 2, generations=4, iterations=5, noise=0, **QUICK
    )
    assert rows[rows.language == "b"].faithful.all()
    ours = rows[rows.language == "a"]
    for generation, own in ours.groupby("generation"):
        assert_likely(own.faithful, (1 - 0.75**5) ** generation)
    teachers = ours.groupby("run").end_language.shift(fill_value="a")
    assert list(ours.success) == list(ours.end_language == teachers)
    assert list(ours.faithful) == list(ours.end_language == "a")


@pytest.mark.slow
def test_chains_agree_with_the_markov_chain_of_single_generations():
    options = {"iterations": 5, "noise": 0, "speech_errors": 0.3, **QUICK}
    singles = otk.experiment(TWO, LANGUAGES, runs=3 * CHAINS, **options | {"seed": 2})
    a, b = singles.groupby("language").success.mean()
    step = np.array([[a, 1 - a], [1 - b, b]])
    assert step.min() > 0.1
    rows = otk.experiment(TWO, LANGUAGES, runs=CHAINS // 2, generations=4, **options)
    for (founder, generation), own in rows.groupby(["language", "generation"]):
        chances = np.linalg.matrix_power(step, generation)["ab".index(founder)]
        assert_likely(own.end_language == "a", chances[0])


@pytest.mark.slow
def test_under_noise_chains_agree_with_the_markov_chain_of_grammars():
    """A teacher speaks with its noise, so a chain's state is the lead of A over B."""
    leads = np.arange(-7, 6, 2)  # it starts at -1, and each of three errors moves it by 2
    says_a = norm.cdf(leads / (2 * np.sqrt(2)))

    def learned(a):
        up, down = a * (1 - says_a), (1 - a) * says_a
        datum = np.diag(1 - up - down) + np.diag(up[:-1], 1) + np.diag(down[1:], -1)
        return np.linalg.matrix_power(datum, 3)[3]

    grammar, founder = otk.Grammar(["A", "B"], [X]).with_values([0, 1]), otk.Data([("x", "a")])
    rows = otk.experiment(
        grammar, {"a": founder}, runs=CHAINS, generations=3, iterations=3, noise=2, **QUICK
    )
    state = learned(1)
    for _, own in rows.groupby("generation"):
        assert_likely(own.faithful, state[leads > 0].sum())
        state = state @ np.array([learned(a) for a in says_a])
    (other,) = set(rows.end_language) - {"a"}
    assert other.startswith("other-")


def test_the_first_generation_is_the_ordinary_run(files):
    options = {"runs": 2, "iterations": 200, "seed": 4, "jobs": 1}
    plain, chains = (otk.experiment(*files, generations=n, **options) for n in (None, 3))
    assert list(chains.generation) == [1, 2, 3] * 6 and "generation" not in plain
    first = chains[chains.generation == 1].reset_index(drop=True)
    shared = plain.columns.drop("row")
    assert first[shared].astype(str).equals(plain[shared].astype(str))
    assert list(first.faithful) == list(plain.success)


def test_variation_is_handed_on():
    founder = otk.Data([("x", "a", 3), ("x", "b", 1)])
    options = {"runs": 3, "generations": 3, "iterations": 20_000, "seed": 1, "jobs": 1}
    rows = otk.experiment(TWO, founder, **options)
    assert rows.faithful.isna().all() and (rows.overlap > 0.9).all()
    says_a = norm.cdf((rows.value_A - rows.value_B) / (2 * np.sqrt(2)))
    assert says_a == pytest.approx([0.75] * 9, abs=0.08)


@pytest.mark.slow
def test_chains_resume_after_kill_9_to_the_same_rows_whatever_the_jobs(files, tmp_path):
    path, whole = tmp_path / "runs.csv", tmp_path / "whole.csv"
    options = {"runs": 12, "generations": 5, "iterations": 300, "seed": 3}
    otk.experiment(*files, output=whole, jobs=1, **options)
    flags = [f"--{name}={value}" for name, value in (options | {"output": path, "jobs": 2}).items()]
    program = [sys.executable, "-c", "from otk.scripts.main import main; main()", "experiment"]
    with subprocess.Popen([*program, *map(str, files), *flags]) as process:
        while not path.exists() or path.read_bytes().count(b"\n") < 10:
            assert process.poll() is None
            time.sleep(0.002)
        process.kill()
    assert path.stat().st_size < whole.stat().st_size
    otk.experiment(*files, output=path, jobs=3, **options)
    assert path.read_bytes() == whole.read_bytes()

    # A kill can also fall between the rows of a chain, or within one.
    lines = whole.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(lines[:-2]) + lines[-2][:30])
    otk.experiment(*files, output=path, jobs=1, **options)
    assert path.read_bytes() == whole.read_bytes()


@pytest.mark.parametrize(
    ("options", "way_out"),
    [({"order": "file"}, "--order shuffled"), ({"hold_out": 0.5}, "leave out --hold-out")],
)
def test_what_cannot_be_handed_on_is_refused(options, way_out):
    with pytest.raises(otk.OtkError, match=way_out):
        otk.experiment(TWO, LANGUAGES, generations=2, **options)


def test_rows_have_volumes_ages_and_overgeneration():
    options = {"runs": 1, "iterations": 300, "noise": 0, "by_word": True, **QUICK}
    rows = otk.experiment(TWO, otk.typology(TWO), **options)
    assert list(rows.rankings) == [1, 1] and list(rows.overgeneration) == [0, 0]
    ages = {word: age for cell in rows.ages for _, word, age in json.loads(cell)}
    assert ages["a"] > 0 and ages["b"] == ages["c"] == 0  # it starts out saying b
