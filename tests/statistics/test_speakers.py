"""Errors and tests that are clustered by speaker, against plain formulas and simulation."""

import json
import math
import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit, logsumexp

import otk
from otk.model.data import Datum
from otk.statistics.comparison import folds

SIMULATION = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "speakers.py"))
GRAMMAR, CONTRASTS, experiment = (
    SIMULATION[name] for name in ("GRAMMAR", "CONTRASTS", "experiment")
)


def text(result):
    return "\n".join(part for part in result.parts() if isinstance(part, str))


def changed(data, **how):
    return otk.Data([replace(d, **{k: f(d) for k, f in how.items()}) for d in data])


def naive(data, weights):
    """Bell and McCaffrey's covariance and df for a logistic regression, response by response."""
    rows = [d for d in data for _ in range(int(d.weight))]
    x = CONTRASTS[[int(d.input) for d in rows]]
    p = expit(x @ weights)
    root = np.sqrt(p * (1 - p))
    x, residuals = x * root[:, None], (np.array([d.output == "a" for d in rows]) - p) / root
    bread = np.linalg.inv(x.T @ x)
    rest, pulls, forms = np.eye(len(x)) - x @ bread @ x.T, [], []
    for speaker in {d.speaker for d in rows}:
        own = np.array([d.speaker == speaker for d in rows])
        sizes, axes = np.linalg.eigh(rest[own][:, own])
        adjusted = axes / np.sqrt(sizes) @ axes.T @ x[own] @ bread
        pulls.append(residuals[own] @ adjusted)
        forms.append(rest[:, own] @ adjusted)
    grams = [g @ g.T for g in np.transpose(forms, (2, 0, 1))]
    return np.sqrt(np.square(pulls).sum(axis=0)), [g.trace() ** 2 / (g**2).sum() for g in grams]


def test_errors_and_intervals_match_a_naive_sandwich():
    data = experiment(7, 0)
    fit = otk.fit(GRAMMAR, data, negative=True)
    for name, error, df in zip(GRAMMAR.names, *naive(data, fit.grammar.rankings), strict=True):
        assert (fit.standard_errors[name], fit.df[name]) == pytest.approx((error, df), rel=1e-5)
        assert fit.intervals[name] == pytest.approx(
            stats.t.interval(0.95, df, fit.values[name], error), rel=1e-4
        )
    assert "7 speakers are too few" in text(fit)


def test_hidden_structure_matches_numerical_derivatives():
    rng = np.random.default_rng(0)
    marks = rng.integers(0, 3, (8, 3, 2))
    grammar = otk.Grammar("AB", [otk.Tableau(str(t), "aab", m) for t, m in enumerate(marks)])

    def logs(weights):
        harmonies = -marks @ weights
        harmonies -= logsumexp(harmonies, axis=1, keepdims=True)
        return np.column_stack([logsumexp(harmonies[:, :2], axis=1), harmonies[:, 2]])

    counts = np.array([rng.multinomial(5, np.exp(logs(rng.normal(1, 0.5, 2)))) for _ in range(200)])
    rows = [Datum(str(t), "ab"[o], n, speaker=str(s)) for (s, t, o), n in np.ndenumerate(counts)]
    fit, steps = otk.fit(grammar, otk.Data(rows)), 1e-4 * np.eye(2)

    def scores(w):
        return np.array([(counts * (logs(w + h) - logs(w - h))).sum((1, 2)) for h in steps]) / 2e-4

    peak = fit.grammar.rankings
    bread = np.linalg.inv([(scores(peak + h) - scores(peak - h)).sum(1) / 2e-4 for h in steps])
    expected = np.linalg.norm(bread @ scores(peak), axis=1)
    assert [fit.standard_errors[name] for name in "AB"] == pytest.approx(expected, rel=0.01)


def test_repeating_every_response_adds_no_evidence():
    data = experiment(30, 1)
    both = data, changed(data, weight=lambda d: 10 * d.weight)
    one, ten = (otk.fit(GRAMMAR, each, negative=True) for each in both)
    assert ten.standard_errors == pytest.approx(one.standard_errors, rel=1e-4)
    result = json.loads(json.dumps(one.to_dict(), allow_nan=False))
    assert (result["speakers"], result["aic"], result["bic"]) == (30, None, None)
    assert "clustered by speaker" in text(one) and "too few" not in text(one).lower()
    one, ten = (otk.compare(GRAMMAR, data=d, drop_each=True, folds=2) for d in both)
    assert [m.p for m in ten.models[1:]] == pytest.approx([m.p for m in one.models[1:]], rel=1e-2)
    assert "AIC favour" not in text(one) and "BIC favour" not in text(one)
    assert json.loads(json.dumps(one.to_dict(), allow_nan=False))["speakers"] == 30


@pytest.mark.slow
def test_a_quick_simulation():
    rates = SIMULATION["rates"](25, 30, named=True, negative=True)
    assert np.mean([rate for name, rate in rates.items() if "covered" in name]) >= 0.88
    assert rates["without Idle significant"] <= 0.2 and rates["by group significant"] <= 0.2
    assert rates["without A significant"] == 1


def test_one_speaker_is_not_clustered():
    fit, plain = (otk.fit(GRAMMAR, experiment(1, 3, named)) for named in (True, False))
    assert fit.speakers is plain.speakers is None
    assert fit.standard_errors == plain.standard_errors
    assert "only one speaker" in text(fit) and "speaker" not in text(plain)


@pytest.mark.parametrize("sigma", [None, 10])
def test_a_weight_that_one_speaker_decides_has_no_error(sigma):
    tableaux = [otk.Tableau(t, "ab", [[0, 0], m]) for t, m in zip("xy", np.eye(2), strict=True)]
    rows = [Datum("y", "a", 9, speaker="0"), Datum("y", "b", 2, speaker="0")]
    rows += [
        Datum("x", o, n, speaker=str(s)) for s in range(5) for o, n in (("a", 3 + s), ("b", 2))
    ]
    fit = otk.fit(otk.Grammar("XY", tableaux), otk.Data(rows), sigma=sigma)
    assert fit.reasons == {"Y": ("rests on one speaker",)}


def test_folds_keep_speakers_together():
    data = experiment(4, 2)
    result = otk.compare(GRAMMAR, data=data, negative=True)
    assert result.by == "speaker"
    for model, key in zip(result.models, (lambda d: "", lambda d: d.group), strict=True):
        expected = []
        for speaker in {d.speaker for d in data}:
            own = [d for d in data if d.speaker == speaker]
            rest = [d for d in data if d.speaker != speaker and key(d) == key(own[0])]
            weights = otk.fit(GRAMMAR, otk.Data(rest), negative=True).grammar.rankings
            odds = [CONTRASTS[int(d.input)] @ weights * (1 if d.output == "a" else -1) for d in own]
            expected.append([d.weight for d in own] @ np.log(expit(odds)))
        assert sorted(model.folds) == pytest.approx(sorted(expected), abs=1e-2)
    with pytest.raises(otk.OtkError, match="no speakers"):
        otk.compare(GRAMMAR, data=experiment(4, 2, named=False), by="speaker")


def test_folds_spread_each_group():
    for seed in range(10):
        dealt = folds.by_kind(np.ones(9), np.arange(9), "speaker", 3, seed, list("xxxyyyyyy"))
        assert dealt[:, :3].sum(axis=1).tolist() == [1, 1, 1]


def test_groups_without_speakers_get_the_ordinary_test():
    data = experiment(9, 4, named=False)
    shared, apart = otk.compare(GRAMMAR, data=data).models
    fits = [otk.fit(GRAMMAR, otk.Data([d for d in data if d.group == g])) for g in "xy"]
    ratio = 2 * (sum(fit.log_likelihood for fit in fits) - shared.log_likelihood)
    assert (apart.chi_squared, apart.p) == pytest.approx((ratio, stats.chi2.sf(ratio, 4)), rel=1e-4)
    assert apart.values["A (y)"] == pytest.approx(fits[1].values["A"], abs=1e-4)


def test_groups_that_differ_are_told_apart():
    flipped = {("y", "a"): "b", ("y", "b"): "a"}
    data = changed(experiment(30, 5), output=lambda d: flipped.get((d.group, d.output), d.output))
    assert "the groups need different weights" in text(otk.compare(GRAMMAR, data=data, folds=2))


def test_groups_of_one_speaker_get_no_test():
    result = otk.compare(GRAMMAR, data=changed(experiment(3, 6), group=lambda d: d.speaker))
    assert result.models[1].p is None and math.isnan(result.models[1].aic)
    assert "Too few speakers for a test" in text(result)


def test_models_must_have_the_same_speakers():
    fits = [otk.fit(GRAMMAR, experiment(3, 0, named)) for named in (True, False)]
    with pytest.raises(otk.OtkError, match="differ in their speakers"):
        otk.compare(fits)
