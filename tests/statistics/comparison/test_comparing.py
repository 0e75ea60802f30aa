"""Criteria, tests and cross-validation against closed forms, naive refits and R's glm."""

import math
from dataclasses import replace

import numpy as np
import pytest
from naive_maxent import log_likelihood, random_problem

import otk
from otk import Data, Grammar, OtkError, Tableau
from otk.model.language import types
from otk.statistics.comparison import folds

GRAMMAR, DATA = random_problem(0, "xyz", [1.0, 0.2, 1.5], tokens=20)
FULL = replace(GRAMMAR, data=DATA)


def recoded(columns):
    """The same tableaux in reverse order, with constraints that are sums of the old ones."""
    tableaux = [
        Tableau(t.input, t.candidates[::-1], t.marks[::-1] @ np.transpose(columns))
        for t in GRAMMAR.tableaux[::-1]
    ]
    return Grammar("PQR"[: len(columns)], tableaux, data=Data(DATA.rows[::-1]))


def test_each_constraint_dropped():
    full, *dropped = models = otk.compare(FULL, drop_each=True).models
    assert [model.dropped for model in models] == [None, "A", "B", "C"]
    for model in dropped:
        fit = otk.fit(FULL, without=model.dropped)
        ratio = 2 * (full.log_likelihood - fit.log_likelihood)
        expected = fit.log_likelihood, fit.aic, fit.bic
        assert (model.log_likelihood, model.aic, model.bic) == pytest.approx(expected)
        assert model.aicc == pytest.approx(fit.aic + 12 / (160 - 3))
        assert (model.chi_squared, model.df) == (pytest.approx(ratio, abs=1e-5), 1)
        # Not from `ratio`: near 0, the root would magnify the difference between two searches.
        assert model.p == pytest.approx(math.erfc(math.sqrt(model.chi_squared / 2)))
        for name in ("aic", "aicc", "bic"):
            odds = getattr(model, f"{name}_weight") / getattr(full, f"{name}_weight")
            assert odds == pytest.approx(math.exp((getattr(full, name) - getattr(model, name)) / 2))
    assert sum(model.bic_weight for model in models) == pytest.approx(1)


@pytest.mark.parametrize(
    ("columns", "options", "df"),
    [
        ([[0, 0, 1]], {}, 2),
        ([[1, 1, 0], [0, 0, 1]], {}, 1),  # two constraints merged
        ([[1, -1, 0]], {}, None),  # that would take a negative weight
        ([[1, -1, 0]], {"negative": True}, 2),
        (np.eye(3), {}, None),
    ],
)
def test_only_nested_models_are_tested(columns, options, df):
    full, other = otk.compare({"full": FULL, "other": recoded(columns)}, **options).models
    assert (full.p, other.df, other.against) == (None, df, df and "full")


def test_a_name_does_not_make_a_model_nested():
    tableaux = [replace(t, marks=t.marks[:, :1] ** 2) for t in GRAMMAR.tableaux]
    assert otk.compare(GRAMMAR, Grammar("A", tableaux), DATA).models[1].p is None


def test_dropping_the_higher_of_a_fixed_ranking_is_not_nested():
    models = otk.compare(FULL, drop_each=True, fixed="A >> B").models
    assert [model.p is None for model in models] == [True, True, False, False]


def test_leaving_one_input_out_is_what_refitting_gives():
    expected = []
    for tableau in GRAMMAR.tableaux:
        test = [row for row in DATA if row.input == tableau.input]
        fit = otk.fit(GRAMMAR, Data(row for row in DATA if row not in test), sigma=2)
        expected.append(log_likelihood(GRAMMAR, test, fit.grammar.rankings))
    for model in otk.compare(FULL, recoded(np.eye(3)), sigma=2, folds=8).models:
        assert sorted(model.folds) == pytest.approx(sorted(expected))
        assert model.held_out_log_likelihood == pytest.approx(sum(expected))


def test_files_in_another_order_get_the_same_folds():
    for by in ("type", "token"):
        one, other = otk.compare(FULL, recoded(np.eye(3)), sigma=2, folds=3, by=by).models
        assert one.folds == pytest.approx(other.folds)


def test_folds_by_type_share_no_input():
    rng = np.random.default_rng(0)
    inputs = [set(map(str, rng.integers(0, 90, rng.integers(1, 3)))) for _ in range(60)]
    counts = rng.integers(1, 9, 60) * 1.0
    dealt = folds.by_kind(counts, np.array(types(inputs)), "type", 5, seed=1)
    own = [set().union(*(inputs[w] for w in np.flatnonzero(fold))) for fold in dealt]
    assert all(own)
    assert sum(map(len, own)) == len(set().union(*inputs))
    assert (dealt.sum(axis=0) == counts).all()


def test_folds_by_token_hold_out_each_token_once():
    dealt = folds.by_token(np.array([50.0, 3, 50]), 10, seed=1)
    assert dealt.sum(axis=0).tolist() == [50, 3, 50]
    assert set(dealt.sum(axis=1)) == {10, 11}


def test_priors_are_cross_validated_unasked():
    comparison = otk.compare(FULL, sigma=[0.01, 5, None])
    assert [model.name for model in comparison.models] == ["sigma 0.01", "sigma 5", "no prior"]
    tight, loose, _ = comparison.models
    assert (len(tight.folds), tight.p) == (8, None)
    assert tight.held_out_log_likelihood < loose.held_out_log_likelihood < loose.log_likelihood


def test_fits_bring_their_own_settings():
    fits = [otk.fit(FULL, priors={"A": (3, 0.1)}), otk.fit(FULL, without="B")]
    assert [model.values for model in otk.compare(fits).models] == [fit.values for fit in fits]


HALVED = Data(replace(row, weight=row.weight / 2) for row in DATA)


@pytest.mark.parametrize(
    ("models", "options", "message"),
    [
        ([FULL], {}, "only one model"),
        ([DATA], {}, "no grammar"),
        ([FULL, replace(FULL, data=HALVED)], {}, "different data"),
        ([FULL, replace(FULL, data=Data(DATA.rows[3:]))], {}, "different data"),
        ([GRAMMAR, DATA, HALVED], {}, "different data"),
        ([FULL], {"folds": 9}, "the data have 8"),
        ([GRAMMAR, HALVED], {"folds": 2, "by": "token"}, "whole numbers"),
        ([FULL], {"framework": "hg,ot", "sigma": 1}, "only to MaxEnt"),
        ([FULL], {"sigma": "1,wide"}, "sigma must be"),
        ([recoded([[1, 0, 0]])], {"drop_each": True}, "only one constraint"),
    ],
)
def test_meaningless_comparisons_are_refused(models, options, message):
    with pytest.raises(OtkError, match=message):
        otk.compare(*models, **options)


@pytest.mark.slow
def test_glm_on_hungarian(shared):
    path = shared / "field/otsoft/mayer_hungarian_wug.txt"
    found = {
        m.dropped: m.chi_squared for m in otk.compare(path, drop_each=True, negative=True).models
    }
    expected = {
        "AGREE(back,nonlocal)": 284.251,
        "AGREE(nonhigh_front,local)": 32.205,
        "USE_FRONT/sibilant__": 4.073,
        "USE_BACK/[C0i:C0]__": 1.467,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=5e-4)
