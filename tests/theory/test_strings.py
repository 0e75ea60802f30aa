"""Phonotactic grammars, against a twin that counts with regular expressions and lists all."""

import json
import pickle
import re
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import logsumexp

import otk
from otk.errors import OtkError
from otk.statistics.maxent.freedom import rank

CONSTRAINTS = {  # a pattern, and its twin
    "*Any": ("X", "."),
    "*CC": ("C C", "[pst][pst]"),
    "*VV": ("V V", "[ai][ai]"),
    "*C#": ("C #", "[pst]$"),
    "*#V": ("# V", "^[ai]"),
    "*ti": ("t i", "ti"),
}
STRINGS = ["".join(s) for n in range(1, 5) for s in product("pstai", repeat=n)]


def theory(length=(1, 4), **keys):
    usual = {
        "classes": {"C": "p s t", "V": "a i"},
        "strings": {"of": "X", "length": list(length)},
        "constraints": {name: pattern for name, (pattern, _) in CONSTRAINTS.items()},
    }
    return otk.Theory(usual | keys)


def counted(words):
    twins = [f"(?={twin})" for _, twin in CONSTRAINTS.values()]
    return np.array([[len(re.findall(twin, word)) for twin in twins] for word in words], float)


@pytest.fixture(scope="module")
def words():
    odds = np.exp(-counted(STRINGS) @ [0.8, 1.5, 1, 0.7, 1.2, 0.9])
    counts = np.random.default_rng(1).multinomial(600, odds / odds.sum())
    return {word: int(count) for word, count in zip(STRINGS, counts, strict=True) if count}


@pytest.mark.parametrize("sigma", [None, 0.5])
def test_the_fit_is_that_of_brute_force(words, sigma):
    every, heard, counts = counted(STRINGS), counted(words), np.array([*words.values()])

    def cost(w):
        return counts @ (heard @ w + logsumexp(-every @ w)) + (w @ w / 2 / sigma**2 if sigma else 0)

    best = minimize(cost, np.ones(6), method="BFGS", jac="3-point")
    fit = otk.fit(theory(), otk.Data(words), sigma=sigma)
    assert fit.grammar.rankings == pytest.approx(best.x, abs=1e-4)
    assert fit.penalty - fit.log_likelihood == pytest.approx(best.fun)
    chances = np.exp(-every @ best.x - logsumexp(-every @ best.x))
    information = counts.sum() * np.cov(every.T, aweights=chances, ddof=0)
    errors = np.linalg.inv(information + np.eye(6) * (sigma**-2 if sigma else 0)).diagonal() ** 0.5
    assert [fit.standard_errors[name] for name in CONSTRAINTS] == pytest.approx(errors, rel=1e-3)


def test_each_string_has_its_own_row_and_marks():
    grammar = theory((0, 3)).grammar()
    plain = [name.replace(" ", "").replace("∅", "") for name in grammar.candidates]
    assert sorted(plain) == sorted(["", *(s for s in STRINGS if len(s) < 4)])
    assert (grammar.marks == counted(plain)).all()
    places = [grammar.strings.place(datum) for datum in otk.Data(grammar.candidates)]
    assert places == list(range(len(plain)))


def test_spaces_tell_a_cluster_from_one_symbol():
    own = theory(classes={"C": "t s ts"}, constraints={"*CC": "C C"}).grammar()
    found = [own.candidates[own.strings.place(d)] for d in otk.Data(["t s", "ts", "tst", "t  ts"])]
    assert found == ["t s", "ts", "ts t", "t ts"]


def test_longer_words_have_marks_in_another_process_too():
    grammar = pickle.loads(pickle.dumps(theory().grammar()))
    new = ["stititsaa", "aipst"]
    assert (grammar.strings.marks(new, grammar.names) == counted(new)).all()


@pytest.mark.parametrize(
    ("datum", "message"),
    [
        ("patapa", r"not among the theory's strings.*length = \[1, 6\]"),
        ("pax", "cannot be split into symbols"),
        ("pa 12", "ends in a number"),
        (("pat", "pa"), "has no inputs"),
    ],
)
def test_a_word_that_cannot_be_fitted_is_refused(datum, message):
    with pytest.raises(OtkError, match=message):
        otk.fit(theory(), otk.Data(["pa", datum]))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"length": (1, 100)}, "limit is 2,000,000; use a length of at most 8"),
        ({"length": (3,)}, "the least and the most"),
        ({"inputs": ["pa"]}, "no inputs and no GEN"),
        ({"strings": 3}, "write { of"),
    ],
)
def test_bad_strings_are_refused(keys, message):
    with pytest.raises(OtkError, match=message):
        theory(**keys)


def test_a_saved_grammar_has_the_weights_and_not_the_strings(words, tmp_path):
    path = tmp_path / "fitted.json"
    result = otk.learn(theory(), otk.Data(words), learner="fit", output=path)
    assert len(json.loads(path.read_text("utf-8"))["grammar"]["tableaux"][0]["candidates"]) == 1
    assert otk.read(path).values == result.values
    with pytest.raises(OtkError, match="name the theory"):
        otk.evaluate(path, otk.Data(words))


def test_a_word_beyond_the_length_has_a_harmony_and_no_probability(words):
    fitted = otk.fit(theory(), otk.Data(words)).grammar
    new = ["pa", "t i s", "stititsaa"]
    scores = otk.evaluate(theory(), otk.Data(new), initial=fitted.without_strings()).to_dict()
    by_word = {score["output"]: score for score in scores["scores"]}
    harmonies = -counted([word.replace(" ", "") for word in new]) @ fitted.rankings
    chances = np.exp(harmonies - logsumexp(-counted(STRINGS) @ fitted.rankings))
    assert [by_word[word]["harmony"] for word in new] == pytest.approx(harmonies)
    assert [by_word[word]["probability"] for word in new[:2]] == pytest.approx(chances[:2])
    assert by_word["stititsaa"]["probability"] is None


def test_errors_by_speaker_are_those_of_the_same_tableau_typed_out(words):
    rows = [
        replace(datum, speaker=f"s{k % 40}")
        for k, datum in enumerate(otk.Data({" ".join(word): n for word, n in words.items()}))
    ]
    grammar = theory().grammar()
    pooled, whole = (otk.fit(g, otk.Data(rows)) for g in (grammar, replace(grammar, strings=None)))
    assert pooled.standard_errors == pytest.approx(whole.standard_errors, rel=1e-5)


def test_the_rank_of_very_many_rows_counts_a_single_odd_one():
    rows = np.random.default_rng(1).normal(size=(30_000, 4)) * [1, 1, 0, 0]
    rows[-1, 2] = 1
    assert rank(rows) == 3
