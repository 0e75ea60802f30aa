"""The child process."""

from dataclasses import replace

import pytest

import otk
from otk.crosscheck.praat import Praat, PraatRefused, PraatStopped


def test_values_travel_exactly(case):
    praat = case(otk.grammars.nocoda(), otk.distributions.nocoda()).praat
    praat.set_values([0.1 + 0.2, -1e-300])
    assert [v.tolist() for v in praat.get_values()] == [[0.1 + 0.2, -1e-300]] * 2


def test_a_seed_repeats_praats_noise(praat):
    def first_gaussian():
        praat.seed(5)
        return praat.run("", "writeInfoLine: randomGauss (0, 1)")[0]

    assert first_gaussian() == first_gaussian() == 0.08405273539820188


def test_an_error_that_praat_only_prints_is_raised(case):
    both = case(otk.grammars.nocoda(), otk.distributions.nocoda())
    both.hand_over("forms", otk.Data(["no such form"], listed=True))
    with pytest.raises(PraatRefused, match="no such form"):
        arguments = (2, "Symmetric all", 0.1, 0, True, 1, 0)
        both.praat.call("grammar forms", "Learn from partial outputs", *arguments)
    assert both.praat.call("grammar", "Get winner", 1) == 1


@pytest.mark.slow
def test_a_hang_ends_at_the_time_out(tmp_path, praat):
    otk.write(replace(otk.grammars.nocoda(), fixed_rankings=[(1, 0)]), tmp_path / "grammar")
    with Praat() as praat:
        praat.load("grammar", tmp_path / "grammar")
        praat.timeout = 0.2
        with pytest.raises(PraatStopped, match=r"no answer in 0\.2 s"):
            # Praat never finishes repairing a fixed ranking with steps of 0.
            praat.call("grammar", "Learn one", "pat", "pat", 0, "Symmetric all", 0, 0, True)
        with pytest.raises(PraatStopped, match="no longer running"):
            praat.version()
