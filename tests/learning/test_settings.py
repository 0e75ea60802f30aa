import math

import pytest

import otk
from otk.model.language import match

GRAMMAR = otk.Grammar(
    ["*Coda", "NoCoda", "Max-C", "Max-V"], [otk.Tableau("in", "ab", [[0, 0, 1, 0], [1, 1, 0, 0]])]
)


def resolved(**options):
    return otk.Settings(**options).resolved(GRAMMAR, match(GRAMMAR, otk.Data([("in", "a", 1.5)])))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"plasticity": 0}, "plasticity must be"),
        ({"noise": -1}, "noise must be"),
        ({"noise": math.nan}, "noise must be"),
        ({"iterations": 1.5}, "whole number"),
        ({"seed": -1}, "seed must be"),
        ({"parser": "guess"}, "unknown parser"),
        ({"parser": "erc", "framework": "hg"}, "distances in a ranking"),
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
    assert resolved(initial=initial).initial_values(GRAMMAR) == values
