import numpy as np
import pytest
from scipy.special import softmax

import otk


@pytest.mark.parametrize("options", [{}, {"negative": True}, {"mu": 0.5}])
def test_a_full_wide_table_is_fitted_to_its_peak(options):
    rng = np.random.default_rng(0)
    marks, counts = rng.integers(0, 4, (8, 3, 1200)), rng.integers(0, 20, (8, 3))
    tableaux = [otk.Tableau(str(t), "abc", own) for t, own in enumerate(marks)]
    rows = [(str(t), "abc"[c], int(count)) for (t, c), count in np.ndenumerate(counts)]
    grammar = otk.Grammar([f"C{k}" for k in range(1200)], tableaux)
    fit = otk.fit(grammar, otk.Data(rows), sigma=10, **options)
    weights = fit.grammar.rankings
    surplus = counts - counts.sum(axis=1, keepdims=True) * softmax(-marks @ weights, axis=1)
    slope = np.tensordot(surplus, marks) + (weights - options.get("mu", 0)) / 10**2
    assert fit.converged and slope.min() > -1e-5 and abs(slope[weights != 0]).max() < 1e-5


def test_a_prior_too_weak_to_count_does_no_harm():
    marks = np.random.default_rng(0).integers(0, 4, (2, 1200))
    grammar = otk.Grammar([f"C{k}" for k in range(1200)], [otk.Tableau("in", "ab", marks)])
    fit = otk.fit(grammar, otk.Data({"a": 7, "b": 3}), sigma=1e12)
    assert fit.probabilities == pytest.approx([0.7, 0.3], abs=1e-5)
