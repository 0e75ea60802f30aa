import json
import logging
import math
from dataclasses import asdict

import numpy as np
import pytest

import otk
from otk.learning.learners import LEARNERS
from otk.model.language import match

GRAMMAR = otk.Grammar(
    ["*Coda", "NoCoda", "Max-C", "Max-V"], [otk.Tableau("in", "ab", [[0, 0, 1, 0], [1, 1, 0, 0]])]
)


def resolved(**options):
    return otk.Settings(**options).resolved(GRAMMAR, match(GRAMMAR, otk.Data([("in", "a", 1.5)])))


def start(**options):
    return otk.Settings(**options).own(GRAMMAR, match(GRAMMAR, otk.Data(["a"]))).values


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"plasticity": 0}, "plasticity must be"),
        ({"noise": -1}, "noise must be"),
        ({"noise": math.nan}, "noise must be"),
        ({"iterations": 1.5}, "whole number"),
        ({"seed": -1}, "seed must be"),
        ({"fixed_rankings": "false"}, "true or false"),
        ({"parser": None}, "unknown parser"),
        ({"chews": True}, "whole number"),
        ({"parser": "guess"}, "unknown parser"),
        ({"parser": "erc", "framework": "hg"}, "not defined for hg"),
        ({"initial": "high"}, "initial value"),
        ({"initial": "Dep=0"}, "matches no constraint"),
        ({"order": "file"}, "whole frequencies"),
    ],
)
def test_nonsense_is_refused(options, message):
    with pytest.raises(otk.OtkError, match=message):
        resolved(**options)


def test_praats_spellings_are_accepted():
    settings = resolved(framework="HarmonicGrammar", update="Weighted all up, high down (2012)")
    assert (settings.framework, settings.update) == ("hg", "magri")


def test_maxent_has_no_noise_unless_asked():
    assert [resolved(framework=name).noise for name in ("ot", "maxent")] == [2, 0]
    assert resolved(framework="maxent", noise=1).noise == 1


@pytest.mark.parametrize(
    ("initial", "values"),
    [
        (None, [100, 100, 100, 100]),
        (10, [10, 10, 10, 10]),
        ("50; Max*=0; Max-V=1", [50, 50, 0, 1]),
        ({"*Coda": 7}, [7, 100, 100, 100]),
    ],
)
def test_initial_values_by_name_and_pattern(initial, values):
    assert start(initial=initial) == values


def test_numpy_numbers_are_numbers():
    settings = resolved(iterations=np.int64(100), noise=np.float32(1), seed=np.uint8(3))
    assert json.loads(json.dumps(settings.to_dict()))["iterations"] == 100
    assert otk.evaluate(GRAMMAR, trials=np.int64(100), noise=0).trials == 100


def test_random_starting_values_follow_the_seed():
    one, again, other = (start(initial="0..50; Max-V=70", seed=seed) for seed in (1, 1, 2))
    assert one == again != other
    assert len(set(one)) == 4 and max(one[:3]) < 50 and one[3] == 70


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_repeats_its_run_from_its_own_record(learner, caplog):
    given = {"iterations": 50} if "iterations" in LEARNERS[learner].shared else {}
    with caplog.at_level(logging.INFO, "otk"):
        result = otk.learn(GRAMMAR, otk.Data(["a"]), learner=learner, initial="0..9", **given)
        record = json.loads(json.dumps(result.to_dict()))
        for settings in asdict(result.settings), record["settings"]:
            assert otk.learn(GRAMMAR, otk.Data(["a"]), **settings).values == result.values
    assert "no use" not in caplog.text
    assert all(record["settings"][name] is None for name in result.settings.unused)
    assert result.statistics.keys() == LEARNERS[learner].statistics.keys()


def test_a_setting_that_does_nothing_is_never_passed_over(caplog):
    with caplog.at_level(logging.INFO, "otk"):
        otk.learn(GRAMMAR, otk.Data(["a"]), learner="random", parser="rip", iterations=9)
    assert "no use for --parser" in caplog.text
    with pytest.raises(otk.OtkError, match="--learner fit"):
        otk.learn(GRAMMAR, otk.Data(["a"]), sigma=10)
    with pytest.raises(otk.OtkError, match='nearest are "plasticity"'):
        otk.learn(GRAMMAR, otk.Data(["a"]), plasticty=1)


def test_the_plasticity_falls_only_for_variable_data_and_only_unless_it_is_given():
    def schedule(rows, grammar=GRAMMAR, **options):
        settings = otk.Settings(**options).resolved(grammar, match(grammar, otk.Data(rows)))
        return settings.plasticity, settings.cooling

    assert schedule(["a"]) == (0.1, 0)
    assert schedule(["a", "b"]) == (0.1, 0.5)
    assert schedule(["a", "b"], plasticity=0.5) == (0.5, 0)
    assert schedule(["a", "b"], stages=1) == (0.1, 0)
    copies = otk.Grammar("AB", [otk.Tableau(name, "ab", np.eye(2)) for name in ("x", "y")])
    assert schedule([("x", "a"), ("y", "b")], copies) == (0.1, 0.5)
    assert schedule([("x", "a"), ("y", "a")], copies) == (0.1, 0)
