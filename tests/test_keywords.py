"""Public functions name their keywords, and these keep to the options as declared."""

import inspect
from dataclasses import dataclass
from typing import TypedDict, Unpack

import pytest

import otk
from otk.api.keywords import keywords
from otk.options import Options, option, whole

FUNCTIONS = [name for name in otk.__all__ if inspect.isfunction(getattr(otk, name))]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_keyword_has_a_name_and_a_type(name):
    for parameter in inspect.signature(getattr(otk, name)).parameters.values():
        assert parameter.kind != parameter.VAR_KEYWORD
        assert parameter.annotation is not parameter.empty


def test_help_has_each_keywords_default_and_meaning():
    assert "method: str = 'rcd'" in str(inspect.signature(otk.solve))
    assert "seconds: Stop a search" in otk.solve.__doc__


def test_an_unknown_keyword_is_refused_with_the_nearest():
    with pytest.raises(otk.OtkError, match='no setting "arguements"; the nearest are "arguments"'):
        otk.draw("unread.txt", arguements=True)


@pytest.mark.parametrize("names", [[], ["runs", "seed"]])
def test_keywords_cannot_drift_from_their_options(names):
    @dataclass(frozen=True)
    class Running(Options):
        runs: int = option(1, "", whole(1, 9))

    def job(**options: Unpack[TypedDict("Keys", dict.fromkeys(names, int))]): ...

    with pytest.raises(TypeError, match="differ in"):
        keywords(Running)(job)
