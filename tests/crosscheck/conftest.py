from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pytest

import otk
from otk.crosscheck.case import Case
from otk.crosscheck.options import PRAAT_UPDATES
from otk.crosscheck.praat import Praat
from otk.model.language import match


@pytest.fixture(scope="session")
def praat():
    if not find_spec("parselmouth"):
        pytest.skip("Parselmouth is not installed")
    with Praat() as praat:
        yield praat


@pytest.fixture
def case(praat, tmp_path):
    """Give a grammar and its data to both programs, ready for any one check."""

    def make(grammar, data, frameworks=None, updates=PRAAT_UPDATES):
        frameworks = [otk.Framework.named(name) for name in frameworks or [grammar.framework]]
        language, random = match(grammar, data), np.random.default_rng(1)
        grammar = replace(grammar, data=None)
        case = Case(grammar, language, frameworks, updates, praat, otk.write, tmp_path, random)
        case.hand_over("grammar", case.for_praat)
        praat.seed(1)
        return case

    return make
