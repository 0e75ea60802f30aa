"""The first iterations beside those of the Hidden Structure Suite itself."""

import shutil
from pathlib import Path

import numpy as np
import paka
import pytest

import otk
from otk.api.loading import load


@pytest.fixture
def suite(shared, monkeypatch):
    jar = shared.parent / "peers" / "suite.jar"
    if not (shutil.which("java") and jar.exists()):
        pytest.skip("Java or the Suite is absent")
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "benchmarks")
    import suite_edl

    return lambda *problem, **options: suite_edl.agreement(jar, *problem, **options)


@pytest.mark.parametrize("language", [1, 52, 124])
@pytest.mark.slow
def test_a_metrical_language(suite, shared, language):
    folder = shared / "tesar-smolensky"
    grammar, data = load(folder / "grammar.txt", folder / "languages" / f"ts{language:03}.txt")
    assert_alike(suite(grammar, data, iterations=2, runs=1, ours=60))


@pytest.mark.slow
def test_a_lexicon(suite):
    grammar = otk.grammars.theory("paka").grammar()
    problem = load(grammar, paka.languages(grammar)[9], lexicon=paka.LEXICON)
    assert_alike(suite(*problem, iterations=3, runs=3, ours=60))


def assert_alike(scores):
    """The Suite has no seed, so the bounds are wide. Its scores should be near standard normal."""
    assert 0.5 < np.sqrt((scores**2).mean()) < 1.8
