"""The steps of derivations, against candidates and marks that were worked out by hand."""

import pickle

import numpy as np
import pytest

import otk
from otk.api.loading import load
from otk.model import values
from otk.model.framework import Framework
from otk.model.grammar import overt_form
from otk.serial.theories import grammar_of


def serial(gen, constraints=None, **keys):
    keys = {"symbols": "a b", "inputs": ["ab"], "constraints": constraints or {"A": "X"}} | keys
    return grammar_of(otk.Theory(gen={"serial": True, **gen}, **keys))


def stratal(**keys):
    usual = {
        "levels": ["word", "phrase"],
        "symbols": "a b d t",
        "inputs": ["ad"],
        "gen": {"change": "d>t"},
        "constraints": {"Final": "d #", "Ident": "changed"},
    }
    return grammar_of(otk.Theory(usual | keys))


def first(grammar, input):
    return grammar.derivations.step(grammar.derivations.start(input))


def forms(grammar, input):
    return {form.split("-> ")[-1].strip("/") for form in first(grammar, input).forms}


def outputs(grammar, input):
    return [overt_form(form) for form in grammar.derivations.derive(input).outputs]


def test_a_step_makes_one_edit():
    grammar = serial({"change": ["a>b", "b>c"], "delete": "b", "insert": "c"}, symbols="a b c")
    assert forms(grammar, "ab") == {"ab", "bb", "ac", "a", "cab", "acb", "abc"}


def test_a_step_flips_one_feature():
    grammar = serial({"change": "voice continuant"}, symbols="t d s z", features="ipa", inputs="t")
    assert forms(grammar, "t") == {"t", "d", "s"}


@pytest.mark.parametrize(
    ("pattern", "input", "made"),
    [
        ("a>b b>a", "abab", {"baab", "abba"}),
        ("a>b ... b>a", "abb", {"bab", "bba"}),
        ("a>b*", "aab", {"bab", "abb", "bbb"}),
        ("b 0>a #", "bb", {"bba"}),
        ("a>0 -", "aa-ab", {"aab"}),
        ("a>0 0>a", "ab", set()),
    ],
)
def test_an_operation_applies_in_every_way(pattern, input, made):
    grammar = serial({"operations": {"Do": pattern}}, {"Not": {"operation": "Do"}})
    step = first(grammar, input)
    assert set(step.forms[1:]) == made
    assert step.marks[:, 0].tolist() == [0] + [1] * len(made)


def test_an_operation_sets_a_feature():
    gen = {"operations": {"Spread": "[-sonorant]>αvoice [-sonorant αvoice]"}}
    grammar = serial(gen, symbols="a t d s z", features="ipa", inputs="a")
    assert forms(grammar, "tzads") == {"tzads", "dzads", "tzats"}


def test_an_operation_sees_syllables_and_feet():
    coda = serial({"syllables": "a", "operations": {"Drop": "[b coda]>0"}})
    assert forms(coda, "bab") == {"bab", "ba"}
    weak = serial({"stress": "feet", "operations": {"Reduce": "( X a>b )"}})
    assert forms(weak, "(a1 a) (a2) (a2)") == {"(a1 a) (a2) (a2)", "(a1 b) (a2) (a2)"}


def test_the_first_stress_is_main_and_persists():
    grammar = serial({"stress": "grid"})
    assert forms(grammar, "ab") == {"[a b]", "[a1 b]", "[a b1]"}
    assert forms(grammar, "a1 b") == {"[a1 b]", "[a1 b2]"}


def test_edits_spare_heads_and_the_insides_of_feet():
    grammar = serial({"stress": "feet", "delete": "a", "insert": "b"})
    assert forms(grammar, "(a1 a)") == {"(a1 a)", "(a1)", "b (a1 a)", "(a1 a) b"}


def test_syllables_persist_once_footed():
    grammar = serial({"stress": "feet", "syllables": "a", "delete": "a"})
    assert forms(grammar, "(ˈba.ba)") == {"(ˈba.ba)", "(ˈbab)"}
    assert forms(grammar, "(ˈa).ba") == {"(ˈa).ba", "(ˈa).(ˌba)"}


def test_weight_is_found_afresh_at_each_step():
    constraints = {"WSP": "[heavy -stressed syllable]", "Dep": "[-stressed>stressed syllable]"}
    gen = {"stress": "grid", "syllables": "a", "never": ["onset onset", ". nucleus"]}
    grammar = serial(gen, constraints, heavy=["coda"], ranking="WSP >> Dep", inputs="ba")
    assert outputs(grammar, "bababba") == ["ba.ˈbab.ba"]


def test_an_inserted_segment_stays_outside_every_morpheme():
    constraints = {"Hiatus": "a a", "Stem": "[b stem]", "Dep": "0>X", "Edge": "- b -"}
    grammar = serial({"insert": "b"}, constraints, morphemes={"stem": "a"}, inputs="a-a")
    grammar = grammar.with_values([4, 3, 2, 1])
    *_, (last, _) = grammar.derivations.derive("a-a").steps.values()
    assert (last.input, last.marks[0].tolist()) == ("aba", [0, 0, 0, 1])


@pytest.mark.parametrize("tail", ["", " -"])  # which needs the finished candidate
def test_directional_marks_are_ranked_by_position(tail):
    constraints = {"A": {"count": "a" + tail, "direction": "both"}}
    grammar = serial({"change": "a>b"}, constraints)
    step = first(grammar, "a-b-a")
    assert grammar.names == ("A-LR", "A-RL")
    assert step.forms == ("aba", "bba", "abb")
    assert step.marks.tolist() == [[2, 2], [0, 1], [1, 0]]
    assert [[step.cells(row, k) for k in (0, 1)] for row in range(3)] == [
        ["1,3", "1,3"],
        ["3", "1"],
        ["1", "3"],
    ]


def test_order_counts_every_earlier_reduction():
    constraints = {"A": "a", "B": "b", "AFirst": {"order": ["A", "B"]}}
    grammar = serial({"delete": "a b"}, constraints, ranking="B >> A >> AFirst")
    steps = [step for step, _ in grammar.derivations.derive("abb").steps.values()]
    assert [step.marks[1, 2] for step in steps[:3]] == [0, 1, 2]


def test_ties_branch_and_the_unchanged_form_wins_them():
    grammar = serial({"change": "a>b"}, {"Two": "a a"})
    assert outputs(grammar, "aa") == ["ab", "ba"]
    assert outputs(grammar, "ab") == ["ab"]


def test_a_derivation_that_does_not_end_shows_its_last_forms():
    cycle = serial({"change": ["a>b", "b>a"]}, {"Same": ["a>a", "b>b"]})
    with pytest.raises(otk.OtkError, match="cycle: … → a → b → a"):
        outputs(cycle, "a")
    growth = serial({"insert": "b"}, {"Same": "# a>a", "Edge": "# b>b"})
    with pytest.raises(otk.OtkError, match=r"past 100 symbols.*b{100}a"):
        outputs(growth, "a")


def test_brackets_pass_through_the_levels():
    grammar = stratal(ranking=["word:Final >> Ident", "phrase:Ident >> Final"])
    assert outputs(grammar, "adad") == ["adat"]
    assert outputs(grammar, "[ad]ad") == outputs(grammar, "[[ad]ad]") == ["atad"]
    assert outputs(grammar, "[ad][ad]") == ["atat"]


def test_a_class_of_morphemes_enters_at_its_level():
    morphemes = {"clitic": {"members": "a", "level": "phrase"}, "suffix": "b"}
    grammar = stratal(ranking="Final >> Ident", morphemes=morphemes)
    assert outputs(grammar, "ad-a") == ["ata"]
    assert outputs(grammar, "ad-b") == ["adb"]


def test_levels_search_unlimited_insertion_and_survive_total_deletion():
    constraints = {"Final": "d #", "Dep": "0>X"}
    grammar = stratal(gen={"insert": "a"}, constraints=constraints, ranking="Final >> Dep")
    assert outputs(grammar, "[ad]d") == ["adada"]
    assert outputs(stratal(gen={"delete": "d"}, constraints={"D": "d"}), "d") == ["∅"]


def test_a_plain_name_stands_for_all_levels():
    grammar = stratal(fixed="Final >> Ident")
    assert grammar.fixed_rankings == ((0, 1), (2, 3))
    assert values.assigned(grammar, "0; Fin*=1; phrase:Ident=2") == [1, 0, 1, 2]
    assert values.named(grammar, "word:*") == [0, 1]


def test_a_grammar_stays_serial():
    grammar, _ = load(stratal(), serial=True, without="word:Final", ranking="Final >> Ident")
    grammar = pickle.loads(pickle.dumps(grammar))
    assert grammar.derivations.columns == (range(1), range(1, 3))
    assert outputs(grammar, "[ad]ad") == ["adat"]


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: serial({"insert": "a", "max_insertions": 1}), "needs no cap"),
        (lambda: serial({}, framework="maxent"), "MaxEnt has no meaning"),
        (lambda: serial({}, {"A": {"count": "a", "direction": "LR"}}, framework="hg"), "weighted"),
        (lambda: serial({}, candidates={"a": ["a"]}), "GEN must make"),
        (lambda: serial({"never": "a"}), "has no candidate"),
        (lambda: serial({}, levels=["one", "two"]), "parallel evaluation"),
        (lambda: serial({"operations": {"Do": "a b"}}), "rewrites nothing"),
        (lambda: serial({}, {"A": {"order": ["B", "C"]}}), 'no "B" to reduce'),
        (lambda: stratal(constraints={"A": {"count": "a", "direction": "LR"}}), "serial = true"),
        (lambda: stratal(ranking="word:Final >> phrase:Ident"), "across levels"),
        (lambda: stratal(inputs="[[a]b][a]"), "equally deep"),
        (lambda: stratal(inputs="[[a]b]a"), "too deep"),
        (lambda: stratal(inputs="[a]b]"), "pair up"),
        (lambda: load(stratal()), "no fixed tableaux"),
    ],
)
def test_refusals(attempt, cause):
    with pytest.raises(otk.OtkError, match=cause):
        attempt()


def test_only_the_values_can_be_saved(tmp_path):
    grammar, path = stratal(ranking="Final >> Ident"), tmp_path / "saved.json"
    with pytest.raises(otk.OtkError, match="no fixed tableaux"):
        otk.write(grammar, path)
    otk.write(grammar.without_strings(), path)
    assert load(stratal(), serial=True, initial=path)[0].values == grammar.values


def test_positions_are_never_pooled():
    """Pooled, the foot in the middle of five syllables would tie with those at the edges."""
    gen = {"syllables": "a", "stress": "feet", "main": False}
    both = {"Parse": {"library": "Parse", "direction": "both"}, "Trochee": "stressed )"}
    theory = serial(gen, both, symbols="a", inputs=["aaaaa"]).derivations
    step = theory.step(theory.start("aaaaa"))
    left, right, tied = (
        set(step.winners(np.array(own), Framework.OT)) for own in ([2, 1, 3], [1, 2, 3], [1, 1, 3])
    )
    assert left != right and tied == left | right
