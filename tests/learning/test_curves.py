"""Accuracy over time and on new words, against closed forms."""

import csv
import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import norm

import otk
from otk.formats.render import plots
from otk.formats.render.plots.learning import error_rates
from otk.learning.measuring import Measuring, data_to_criterion, held_out
from otk.learning.running import run
from otk.model.language import match

# Each input has a contest of its own between two constraints.
MARKS = np.eye(4)
GRAMMAR = otk.Grammar(
    ["=A", "ə,", "C", "D"], [otk.Tableau("x", "ab", MARKS[:2]), otk.Tableau("y", "cd", MARKS[2:])]
)
DATA = otk.Data([("x", "a", 3), ("y", "c", 1)])


CRITERION = Measuring(criterion=0.9)


def needed_by(data, errors, measure):
    """Apply the criterion to a run on one word, whose accuracy at given moments is `measure`d."""
    final = SimpleNamespace(words=1.0, tokens=np.ones(1), along=measure, mean=lambda p, _: p)
    past = otk.History((), data, errors, np.arange(len(data)), prediction=final)
    return data_to_criterion(past, CRITERION, steady=True)


def exact(values):
    return norm.cdf((values[:, 1::2] - values[:, ::2]) / 8**0.5)


@pytest.fixture(scope="module")
def result():
    return otk.learn(GRAMMAR, DATA, iterations=3000, history=30, criterion=0.9, seed=1)


def test_accuracy_over_time_and_by_word(result):
    history = result.history
    assert history.by_word == pytest.approx(exact(history.values), abs=0.045)
    assert history.accuracy == pytest.approx(history.by_word @ [0.75, 0.25])
    assert history.test_accuracy is None and len(history.data) <= 31
    assert len(history.to_frame("by-word")) == 2 * len(history.data)


def test_the_data_to_criterion_are_those_of_the_exact_curve():
    language, ratios = match(GRAMMAR, DATA), []
    for seed in range(20):
        settings = otk.Settings(iterations=3000, plasticity=0.02, seed=seed)
        history = run(GRAMMAR, language, settings, Measuring(history=500)).history
        needed = history.data[np.argmax(exact(history.values) @ [0.5, 0.5] >= 0.9)]
        ratios.append(run(GRAMMAR, language, settings, CRITERION).data_to_criterion / needed)
    assert np.median(ratios) == pytest.approx(1, abs=0.06)
    assert min(ratios) > 0.75 and max(ratios) < 1.3


@pytest.mark.parametrize(
    ("curve", "needed"),
    [([0.5, 1, 1, 0.5, 1], 38), ([0.95, 1, 0.92, 1, 1], 0), ([0, 0.85, 0.95, 1, 1], 15)],
)
def test_the_criterion_must_be_kept(curve, needed):
    def measure(places, draws):
        return np.array(curve)[places]

    found = needed_by(np.arange(5) * 10, None, measure)
    assert found in (needed, needed + (needed > 0))  # it is rounded up


def test_the_learners_own_errors_spare_the_moments_that_are_far_from_the_criterion():
    asked = set()

    def measure(places, draws):
        asked.update(places.tolist())
        return np.full(len(places), 0.85)

    data, errors = np.arange(7) * 150, np.cumsum([0, 90, 80, 60, 0, 0, 0])
    found = needed_by(data, errors, measure)
    assert asked == {3} and found == pytest.approx(500, abs=1)


def test_a_run_that_ends_below_the_criterion_never_met_it():
    assert otk.learn(GRAMMAR, DATA, iterations=20, criterion=0.9).data_to_criterion is None


def test_a_test_file_may_have_tableaux_of_its_own(cli, tmp_path):
    files = {
        "train.csv": "Input,Output,Frequency,A,B\nx,a,1,0,1\n,b,0,1,0\n",
        "test.csv": "Input,Output,Frequency,B,A\ny,c,3,0,1\n,d,0,1,0\nz,e,1,1,0\n,f,0,0,1\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    for learner in "gla", "fit":
        arguments = tmp_path / "train.csv", "--test", tmp_path / "test.csv", "--learner", learner
        found = cli("learn", *arguments, "--json").json
        assert (found["accuracy"], found["test_accuracy"]) == pytest.approx((1, 0.25), abs=0.002)


def test_words_that_are_held_out_are_never_heard():
    result = otk.learn(GRAMMAR, DATA, hold_out=0.5, iterations=10**4, seed=1)
    assert result.accuracy > 0.98 and result.test_accuracy == pytest.approx(0.5, abs=0.01)


def test_an_inputs_variants_are_held_out_together():
    language = match(GRAMMAR, otk.Data(["a", "c", "b", "d", "a"]))
    tests = set()
    for seed in range(20):
        train, test = held_out(GRAMMAR, language, 0.5, seed)
        heard = [
            "".join(part.words[w].output for w, _ in part.tokens) for part in (train, test.language)
        ]
        assert sorted(heard) == ["aba", "cd"]
        tests.add(heard[1])
    assert len(tests) == 2
    with pytest.raises(otk.OtkError, match="only one input"):
        held_out(GRAMMAR, match(GRAMMAR, otk.Data(["a", "b"])), 0.5, 1)


def test_a_saved_history_keeps_every_digit_and_names_stay_text(result, tmp_path):
    otk.write_table(result.history, tmp_path / "h.csv")
    header, *rows = csv.reader((tmp_path / "h.csv").read_text("utf-8-sig").splitlines())
    assert header == ["data", "errors", "'=A", "ə,", "C", "D", "accuracy"]
    assert np.array_equal(np.array(rows, float)[:, 2:6], result.history.values)
    assert list(result.history.to_frame())[2:4] == ["=A", "ə,"]
    assert "<table" in result.history._repr_html_()
    assert pickle.loads(pickle.dumps(result)).history.to_dict() == result.history.to_dict()


def test_the_plot_takes_a_result_or_its_history(result):
    for thing in result, result.history:
        below = plots.history(thing).axes[1]
        assert np.array_equal(below.lines[0].get_ydata(), 100 * result.history.accuracy)
    with pytest.raises(otk.OtkError, match="no history"):
        plots.history(otk.learn(GRAMMAR, DATA, iterations=1))


def test_error_rates_pool_short_stretches_and_lose_no_error():
    data, errors = np.array([[0, 1, 2, 20, 100, 101], [0, 1, 2, 10, 18, 19]])
    edges, rates = error_rates(data, errors)
    assert (edges.tolist(), rates.tolist()) == ([0, 20, 101], [0.5, 9 / 81])
