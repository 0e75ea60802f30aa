import csv
import math
from dataclasses import replace

import numpy as np
import pytest

import otk

KINDS = "bleeding", "feeding", "counterbleeding", "counterfeeding"
RAISING = """
levels = ["word", "phrase"]
symbols = "r l d ɾ"
classes = { V = "aɪ ʌɪ ə", T = "t f" }
gen.change = ["aɪ>ʌɪ", "t>ɾ", "d>ɾ"]
[constraints]
Raise = "aɪ T"
Flap = "V {t d} V"
IdentLow = "aɪ>ʌɪ"
IdentSon = "{t d}>ɾ"
[attested]
"raɪtə" = "rʌɪɾə"
"raɪdə" = "raɪɾə"
"[laɪ][fə]" = "laɪfə"
"""
# One of two neighbours changes, and the two ways tie.
TYING = """
symbols = "a b"
inputs = ["aa", "aaa"]
gen = { serial = true, change = ["a>b"] }
[constraints]
Twice = "a a"
Ident = "a>b"
"""
CYCLING = """
symbols = "a b"
inputs = ["a"]
gen = { serial = true, change = ["a>b", "b>a"] }
[constraints]
Change = ["a>a", "b>b"]
Ident = "changed"
"""


def chances(evaluation):
    return {(o.input, o.candidate): o.probability for o in evaluation.outputs}


def test_ties_divide_the_chances(theory):
    found = otk.evaluate(theory(TYING), ranking="Twice >> Ident", noise=0)
    assert chances(found) == {("aa", "ab"): 0.5, ("aa", "ba"): 0.5, ("aaa", "aba"): 1}


@pytest.mark.parametrize("framework", ["ot", "hg"])
def test_noise_is_drawn_once_for_a_derivation(theory, framework):
    path = theory(TYING.replace('Twice = "a a"', 'Twice = "a"'))
    values = {"Twice": 101, "Ident": 100}
    found = chances(otk.evaluate(path, initial=values, noise=2, framework=framework, seed=1))
    above = (1 + math.erf(1 / 4)) / 2
    assert {form for input, form in found if input == "aaa"} == {"aaa", "bbb"}
    assert found["aaa", "bbb"] == pytest.approx(above, abs=0.01)


def test_pairwise_probabilities_share_out_ties(theory):
    learned = otk.learn(theory(TYING), otk.Data([("aaa", "aba")]), seed=1).grammar
    found = chances(otk.evaluate(replace(learned, pairs=[[0.5, 0.8], [0.2, 0.5]]), seed=1))
    for form, chance in {"aa": 0.2, "ab": 0.4, "ba": 0.4}.items():
        assert found["aa", form] == pytest.approx(chance, abs=0.01)


def test_an_attested_form_that_never_comes_out_has_no_chance(theory):
    data = otk.Data([("aa", "bb"), ("aaa", "aba")])
    found = otk.evaluate(theory(TYING), data, ranking="Twice >> Ident", noise=0)
    assert (found.accuracy, found.log_likelihood) == (0.5, -math.inf)


def test_a_cycle_stops_evaluation_but_not_learning(theory):
    with pytest.raises(otk.OtkError, match="a → b"):
        otk.evaluate(theory(CYCLING), ranking="Change >> Ident", noise=0)
    assert otk.learn(theory(CYCLING), otk.Data([("a", "a")]), seed=1).success


def test_levels_are_learned_saved_and_evaluated(theory, tmp_path):
    path, saved = theory(RAISING), tmp_path / "learned.json"
    result = otk.learn(path, seed=1, output=saved)
    assert result.success
    assert set(result.pairs["word:Raise"]) == {"word:Flap", "word:IdentLow", "word:IdentSon"}
    assert otk.evaluate(path, initial=saved, seed=1, trials=2000).accuracy > 0.95


def test_evaluation_agrees_with_the_count_of_rankings(shared):
    """With equal values all rankings are equally likely, and tia.tsv has their languages."""
    found = chances(otk.evaluate(shared / "serial/tia.toml", initial=100, noise=2, seed=1))
    with (shared / "serial/tia.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for (input, form), chance in found.items():
        each = ((int(row["rankings"]), row[input].split(" ~ ")) for row in rows)
        count = sum(rankings / len(forms) for rankings, forms in each if form in forms)
        assert chance == pytest.approx(count / 720, abs=0.01)


@pytest.mark.parametrize("options", [{"learner": "gla"}, {"learner": "fit"}])
def test_other_learners_refuse(theory, options):
    with pytest.raises(otk.OtkError, match="--learner edl"):
        otk.learn(theory(RAISING), **options)


def test_maxent_is_refused(theory):
    with pytest.raises(otk.OtkError, match="MaxEnt"):
        otk.evaluate(theory(TYING), framework="maxent")


def test_the_first_update_is_the_suites(shared):
    folder = shared / "serial"
    pairs = otk.learn(
        folder / "tia.toml", folder / "tia-counterfeeding.csv", iterations=1, samples=20000, seed=1
    ).pairs
    with (folder / "tia-first-update.csv").open(encoding="utf-8") as file:
        gaps = [
            pairs[row[""]][low] - float(p)
            for row in csv.DictReader(file)
            for low, p in row.items()
            if low and p
        ]
    assert len(gaps) == 30
    assert np.abs(gaps).max() < 0.02


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", ["tia", "esi"])
@pytest.mark.slow
def test_every_interaction_is_learned(shared, name, kind):
    folder = shared / "serial"
    result = otk.learn(folder / f"{name}.toml", folder / f"{name}-{kind}.csv", seed=1)
    assert result.success
    assert not result.mistakes


def test_an_experiment(theory):
    outcomes = otk.experiment(theory(RAISING), runs=2, seed=1)
    assert list(outcomes["success"]) == [True, True]


@pytest.mark.parametrize("lexicon", [None, {"A": ["at", "ad"], "B": ["at", "ad"], "S": ["a"]}])
def test_underlying_forms_are_learned_through_derivations(theory, tmp_path, lexicon):
    """A final d becomes t in two steps, so only the suffixed form tells the roots apart."""
    path = theory("""
symbols = "a t d D"
inputs = ["at", "ad", "ata", "ada"]
gen = { serial = true, change = ["d>D", "D>t"] }
[constraints]
FinalStop = "d #"
FinalVoice = "{d D} #"
Ident = "changed"
""")
    (data := tmp_path / "data.csv").write_text(
        "morphemes,output\nA,at\nA-S,at-a\nB,at\nB-S,ad-a\n", encoding="utf-8"
    )
    result = otk.learn(path, data, lexicon=lexicon, seed=1)
    assert result.success
    assert result.lexicon == {"A": "at", "B": "ad", "S": "a"}


def test_words_to_test_may_have_new_inputs(theory):
    data, test = otk.Data([("aaa", "aba")]), otk.Data([("aaaaa", "ababa")])
    found = otk.learn(theory(TYING), data, test=test, seed=1).test_accuracy
    assert found == pytest.approx(2 / 3, abs=0.03)  # three first steps tie, and aabaa leads away
