"""A user's own learner, and the manual's examples of one."""

import json
import pickle
import re
from pathlib import Path

import numpy as np
import pytest

import otk
from otk import distributions, grammars

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "extending.md").read_text("utf-8")
FILES = dict(re.findall(r'```python title="(\w+\.py)"\n(.*?)```', MANUAL, re.S))
FILES |= {path.name: path.read_text("utf-8") for path in DOCS.glob("examples/*.py")}
PERCEPTRON = "perceptron.py:Perceptron"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)


def polish():
    return grammars.polish(), distributions.polish()


def table():
    Path("t.csv").write_text(
        "input,output,frequency,A,B\na,x,3,1,0\na,y,0,0,1\nb,z,0,2,0\nb,w,1,0,3\n"
    )
    return "t.csv"


@otk.learner
class Counter:
    """Counts the data of each of the two inputs."""

    def __init__(self, values, rng):
        self.values = values * 0

    def hear(self, marks, parses):
        (row,) = parses
        assert marks[row].tolist() == [[1, 0], [0, 3]][row]
        self.values[row] += 1


@pytest.mark.parametrize(("order", "margin"), [("file", 0), ("shuffled", 0), ("random", 400)])
@pytest.mark.slow
def test_it_hears_words_by_frequency_and_is_recorded_at_each_moment(order, margin):
    result = otk.learn(table(), learner=Counter, iterations=68_000, order=order, history=20, seed=1)
    assert result.values["A"] == pytest.approx(51_000, abs=margin)
    assert result.history.values.sum(axis=1).tolist() == result.history.data.tolist()


def test_watching_does_not_change_a_run():
    run = {"learner": PERCEPTRON, "framework": "hg", "iterations": 600, "seed": 3}
    plain, watched = (otk.learn(*polish(), **run, **k) for k in ({}, {"history": 9}))
    assert plain.success and plain.values == watched.values


def test_it_is_given_the_settings_that_it_names():
    @otk.learner(frameworks=["hg"], noise=0.5)
    class Asking:
        def __init__(self, values, rng, noise, plasticity):
            self.values = [noise, plasticity]

        def hear(self, marks, parses): ...

    result = otk.learn(table(), learner=Asking, framework="hg", plasticity=3, iterations=1)
    assert result.values == {"A": 0.5, "B": 3}
    with pytest.raises(otk.OtkError, match="--framework hg"):
        otk.learn(table(), learner=Asking, framework="ot")


@pytest.mark.parametrize(
    ("old", "new", "line", "says"),
    [
        ("penalties.argmin()\n", "1 / 0\n", 11, "datum 1 with ZeroDivisionError"),
        ("= values, rng", "= values, rgn", 7, "start with NameError"),
        ("loser = penalties.argmin()", "marks[0] = 0", 11, "read-only"),
        ("loser = penalties.argmin()", "self.values *= float('nan'); return", 9, "finite"),
        ("values, rng):", "values, rng, rate):", 9, "rate"),
    ],
)
def test_a_fault_gives_its_file_and_line(old, new, line, says):
    Path("perceptron.py").write_text(FILES["perceptron.py"].replace(old, new))
    with pytest.raises(otk.OtkError, match=says) as caught:
        otk.learn(*polish(), learner=PERCEPTRON, iterations=5)
    assert (Path(caught.value.file).name, caught.value.line) == ("perceptron.py", line)


def test_the_digest_follows_helpers_and_constants():
    def digest(file, name, old="", new=""):
        Path(file).write_text(FILES[file].replace(old, new))
        return otk.Settings(learner=f"{file}:{name}").learner.digest

    tesar, jarosz = ("tesar.py", "InconsistencyDetection"), ("jarosz.py", "MeanParse")
    assert digest(*tesar) == digest(*tesar, "import otk", "import otk\nUNUSED = 1")
    assert digest(*tesar) != digest(*tesar, "rows[0]", "rows[-1]")
    assert digest(*jarosz) != digest(*jarosz, "= 100 ", "= 50 ")


def test_a_worker_needs_no_file():
    settings = otk.Settings(learner=PERCEPTRON)
    assert settings.unused
    packed = pickle.dumps(settings.learner)
    Path("perceptron.py").unlink()
    result = otk.learn(*polish(), learner=pickle.loads(packed), framework="hg", iterations=500)
    assert result.to_dict()["digests"] == {"learner": settings.learner.digest}


def test_an_experiment_records_the_source_and_refuses_an_edited_one():
    asked = {"learner": PERCEPTRON, "framework": "hg", "iterations": [50, 300], "runs": 2}
    asked |= {"seed": 1, "history": 4, "output": "rows.csv"}
    otk.experiment(*polish(), **asked)
    functions = json.loads(Path("rows.csv.json").read_text())["design"]["functions"]
    assert functions == {PERCEPTRON: otk.Settings(learner=PERCEPTRON).learner.digest}
    Path("perceptron.py").write_text(FILES["perceptron.py"].replace("0.5", "0.25"))
    with pytest.raises(otk.OtkError):
        otk.experiment(*polish(), **asked)


def test_inconsistency_detection_learns_a_language_that_defeats_rip():
    inputs = grammars.metrical(trochaic=True), distributions.lang55()
    learner = "tesar.py:InconsistencyDetection"
    result = otk.learn(*inputs, learner=learner, iterations=1000, seed=1)
    assert result.success and result.settings.noise == 0


def test_the_mean_of_parses_ranks_as_ot_does():
    kind = otk.Settings(learner="jarosz.py:MeanParse").learner.function
    rng = np.random.default_rng(1)
    for tableau in grammars.metrical().tableaux:
        values = rng.permutation(12).astype(float)
        ranked = tableau.marks[:, np.argsort(-values)].tolist()
        assert ranked[kind(values, rng, 0.1, 0).produce(tableau.marks, 1)[0]] == min(ranked)


def test_the_mean_of_parses_learns_a_hidden_footing():
    assert otk.learn(*polish(), learner="jarosz.py:MeanParse", iterations=300, seed=1).success


def test_it_hears_speech_errors():
    Path("t.csv").write_text("input,output,frequency,A,B\na,x,1,1,0\na,y,0,0,3\n")
    result = otk.learn("t.csv", learner=Counter, speech_errors=0.2, iterations=4000, seed=1)
    assert result.values["B"] == pytest.approx(800, abs=110)
