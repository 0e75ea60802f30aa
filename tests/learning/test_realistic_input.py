"""Frequencies, speech errors, speaking, ages and overgeneration, against closed forms."""

import math
from statistics import NormalDist

import numpy as np
import pytest

import otk

CODAS = """Input,Output,Frequency,NoCoda,Max,Dep,Onset
pat,pat,1,1,,,
,pa,,,1,,
,pata,,,,1,
a,a,1,,,,1
,ta,,,,1,
"""
VOICING = """Input,Output,Frequency,*Voice,Ident
pa,pa,1,,
,ba,,1,1
ba,ba,,1,
,pa,,,1
"""


@pytest.fixture
def file(tmp_path):
    def written(text, name="grammar.csv"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return written


def weights(language):
    return {word.output: word.weight for word in language.words}


def test_variants_share_their_inputs_frequency(file):
    grammar = file(CODAS.replace(",pa,,", ",pa,3,"))
    table = file("Input,Frequency\n/pat/,80\na,5\n", "common.csv")
    result = otk.learn(grammar, frequencies=table, iterations=10, seed=1)
    assert weights(result.language) == {"pat": 20, "pa": 60, "a": 5}


def test_frequencies_give_the_run_that_such_data_would(file):
    given = otk.learn(file(CODAS), frequencies=file("pat,9\na,1\n", "f.csv"), iterations=99, seed=1)
    typed = otk.learn(file(CODAS.replace("pat,pat,1", "pat,pat,9")), iterations=99, seed=1)
    assert (given.values, given.accuracy) == (typed.values, typed.accuracy)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("pat,1\n", "no frequency for"),
        ("pat,1\na,1\npot,2\n", 'no tableau has the input "pot"'),
        ("pat,1\na,1\npat,2\n", "exactly one frequency"),
        ("pat,-1\na,1\n", "0 or more"),
        ("pat,1\na,often\n", "often"),
        ("pat,1,2\na,1,2\n", "two cells"),
        ("pat,0\na,0\n", "every word the frequency 0"),
    ],
)
def test_bad_frequencies_are_refused(file, table, cause):
    with pytest.raises(otk.OtkError, match=cause):
        otk.learn(file(CODAS), frequencies=file(table, "f.csv"), iterations=1)


def test_an_experiment_knows_its_frequencies_by_their_content(file, tmp_path):
    grammar, table = file(CODAS), file("pat,9\na,1\n", "f.csv")
    options = {"frequencies": [None, table], "speech_errors": [0, 0.1], "iterations": 50}
    options |= {"runs": 1, "seed": 1, "jobs": 1, "output": tmp_path / "rows.csv"}
    rows = otk.experiment(grammar, **options)
    assert len(rows[["frequencies", "speech_errors"]].drop_duplicates()) == 4
    assert set(rows.cooling) == {0}  # so noisy and clean runs take the same steps
    file("pat,1\na,9\n", "f.csv")
    with pytest.raises(otk.OtkError):
        otk.experiment(grammar, **options)


def test_a_fit_matches_the_errors_and_is_judged_without_them(file):
    result = otk.learn(file(CODAS), learner="fit", speech_errors=0.2, negative=True)
    heard = {"pat": 0.8, "pa": 0.1, "pata": 0.1, "a": 0.8, "ta": 0.2}
    assert weights(result.heard) == pytest.approx(heard)
    assert weights(result.spoken()) == pytest.approx(heard, abs=1e-3)
    assert weights(result.spoken(noise=False)) == pytest.approx({"pat": 1, "a": 1})
    assert result.success
    assert result.accuracy == pytest.approx(0.8, abs=1e-3)


def test_a_perfect_grammar_errs_at_the_rate_of_speech_errors(file):
    options = {"initial": "Max=200; Dep=200", "plasticity": 1e-9, "iterations": 40_000, "seed": 1}
    result = otk.learn(file(CODAS), speech_errors=0.1, **options)
    assert result.errors == pytest.approx(4000, abs=4 * math.sqrt(40_000 * 0.1 * 0.9))
    assert (result.success, result.accuracy) == (True, 1)


def test_edl_is_tested_on_the_clean_language(file):
    result = otk.learn(file(CODAS), learner="edl", speech_errors=0.001, seed=1)
    assert result.success


def test_a_noisy_speaker_keeps_the_frequencies_of_inputs(file):
    options = {"initial": "Max=102; Dep=200", "plasticity": 1e-9, "iterations": 1, "seed": 1}
    result = otk.learn(file(CODAS), frequencies=file("pat,90\na,10\n", "f.csv"), **options)
    said, kept = weights(result.spoken()), NormalDist(0, 2 * 2**0.5).cdf(2)
    assert said == pytest.approx({"pat": 90 * kept, "pa": 90 * (1 - kept), "a": 10}, abs=1.6)
    assert said["pat"] + said["pa"] == pytest.approx(90)
    assert weights(result.spoken(noise=False)) == pytest.approx({"pat": 90, "a": 10})


def test_overgeneration_counts_the_inputs_that_were_never_heard(file):
    options = {"initial": "Ident=102", "plasticity": 1e-9, "iterations": 1, "seed": 1}
    result = otk.learn(file(VOICING), **options)
    assert result.accuracy == 1
    assert result.overgeneration == pytest.approx(NormalDist(0, 8**0.5).cdf(2) / 2, abs=0.005)


def test_ages_follow_the_drift_of_the_values(file):
    grammar = file("Input,Output,Frequency,A,B,C,D\nx,x,9,1,,,\n,y,,,1,,\nu,u,1,,,1,\n,v,,,,,1\n")
    # A gap grows by two steps for each error, so the data needed are an integral over the gap.
    noise = NormalDist(0, 8**0.5)
    gaps = np.linspace(0, noise.inv_cdf(0.9), 1000)
    needed = np.mean([1 / (2 * 0.002 * noise.cdf(-gap)) for gap in gaps]) * gaps[-1]
    result = otk.learn(grammar, plasticity=0.002, iterations=100_000, seed=1)
    assert result.ages == pytest.approx((needed / 0.9, needed / 0.1), rel=0.25)
    assert otk.learn(grammar, plasticity=0.002, iterations=10_000, seed=1).ages[1] is None
