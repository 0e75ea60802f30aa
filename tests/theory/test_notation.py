"""Theory files as users write them. Every expected mark was worked out from the definitions."""

import logging
import unicodedata

import pytest

import otk

FIRST = """
[classes]
voice = "b d z a e"
obs = "p t s b d z"
[candidates]
bad = ["bad", "bat", "pat", "ba", "bade"]
patz = ["patz", "pats", "padz", "patez"]
[constraints]
"*Voiced#" = "[obs +voice] #"
Agree = ["[obs +voice] [obs -voice]", "[obs -voice] [obs +voice]"]
Ident = ["+voice>-voice", "-voice>+voice"]
Max = "X>0"
Dep = "0>X"
"""
CLASSES = {"V": "a i", "C": "p t b d", "voice": "b d a i", "labial": "p b"}


@pytest.fixture(autouse=True)
def notes(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("otk"), "propagate", True)
    caplog.set_level(logging.INFO, "otk")
    return caplog


def rows(grammar):
    return dict(zip(grammar.candidates, grammar.marks.astype(int).tolist(), strict=True))


def made(**keys):
    return otk.Theory(**{"classes": CLASSES, **keys}).grammar()


def test_typed_candidates_are_marked():
    grammar = otk.Theory.from_text(FIRST).grammar()
    assert rows(grammar) == {
        "bad": [1, 0, 0, 0, 0],
        "bat": [0, 0, 1, 0, 0],
        "pat": [0, 0, 2, 0, 0],
        "ba": [0, 0, 0, 1, 0],
        "bade": [0, 0, 0, 0, 1],
        "patz": [1, 1, 0, 0, 0],
        "pats": [0, 0, 1, 0, 0],
        "padz": [1, 0, 1, 0, 0],
        "patez": [1, 0, 0, 0, 1],
    }
    assert [c.faithfulness for c in grammar.constraints] == [False, False, True, True, True]


@pytest.mark.parametrize(
    ("pattern", "input", "candidate", "marks"),
    [
        ("t t", "attta", "attta", 2),
        ("# C* V", "ptai", "ptai", 1),
        ("V C? V", "aitatti", "aitatti", 2),
        ("V ... V", "atiba", "atiba", 3),
        ("{p t} #", "at", "at", 1),
        ("-[C +voice]", "bat", "bat", 2),
        ("V V", "ati", "a t>0 i", 1),
        ("V X>0 V", "ati", "ai", 1),
        ("V>0 #", "ata", "at", 1),
        ("[C +labial]>0", "pat", "a", 1),
        ("C 0>V C", "apt", "apit", 1),
        ("changed", "bad", "dap", 2),
        ("[+voice>-voice onset]", "badab", "pa.tap", 2),
        ("coda . onset", "aptat", "ap.tat", 1),
        (". .", "pata", "pa.ta", 0),
        ("-parsed", "ptat", "<p>ta<t>", 2),
        ("( X X )", "ai", "(a1)(i2)", 0),
        ("( X ... X )", "ai", "(a1)(i2)", 1),
        ("( ... (", "ai", "(a1)(i2)", 1),
        ("( . nucleus", "ata", "(ˈa.ta)", 1),
        ("[V stressed]", "pataba", "ˌpataˈba", 2),
        ("[onset main]", "pataba", "ˌpa.taˈba", 1),
        ("t p", "at-pa", "at-pa", 1),
        ({"count": "a i", "tier": "V"}, "patti", "patti", 1),
        ({"count": "V>0 #", "tier": "V"}, "pat", "pt", 1),
        ({"count": ["a", "a a"], "tier": "V"}, "pata", "pata", 3),
        (["a a", {"count": "a a", "tier": "V"}], "pataa", "pataa", 3),
        ({"library": "*Clash"}, "pataba", "ˌpa.ˈta.ba", 1),
        ({"library": "AFR"}, "pataba", "(ˈpa)(ˌta)ba", 3),
        ({"library": "Max(V)"}, "pata", "p", 2),
        ({"library": "*Complex"}, "ptbapt", "ptbapt", 2),
    ],
)
def test_a_pattern_marks_each_stretch_that_fits(pattern, input, candidate, marks):
    assert made(candidates={input: candidate}, constraints={"A": pattern}).marks == [[marks]]


def test_a_spelled_out_candidate_shows_its_alignment_only_beside_its_twin():
    theory = otk.Theory.from_text(FIRST)
    one = theory.replacing(candidates={"patz": ["p a t>0 z>s"]})
    two = theory.replacing(candidates={"patz": ["p a t>0 z>s", "p a t>s z>0"]})
    assert rows(one.grammar()) == {"pas": [0, 0, 1, 1, 0]}
    assert two.grammar().tableaux[0].overt_forms == ("pas", "pas")
    assert two.grammar().marks[:, 2].tolist() == [1, 0]


def test_changes_combine():
    def outputs(change):
        return set(made(inputs="b", gen={"change": change}, library="Ident").candidates)

    assert outputs("voice") == {"b", "p"}
    assert outputs(["voice", "labial"]) == {"b", "p", "d", "t"}
    assert outputs(["b>d", "d>t"]) == {"b", "d", "t"}
    assert outputs(["b>d", "voice"]) == {"b", "p", "d", "t"}


def test_features_alone_tell_symbols_apart_and_classes_can_be_made_of_others(notes):
    classes = {"stop": "b", "D": "[+voice -V]"}
    keys = {"inputs": "b", "gen": {"change": "voice"}, "constraints": {"*D": "D"}}
    assert rows(made(features=CLASSES, classes=classes, **keys)) == {"b": [1], "p": [0]}
    assert "No class tells" not in notes.text
    vague = made(classes={"voice": "b d", "C": "p t b d"}, **keys | {"constraints": {"A": "b"}})
    assert vague.candidates == ("b", "p", "t") and "No class tells p from t" in notes.text


def test_edits_combine_with_stress():
    gen = {"stress": "grid", "change": "H>L", "delete": "L", "never": "stressed stressed"}
    grammar = otk.Theory(symbols="L H", inputs="HL", gen=gen, library=["WSP", "Ident", "Max"])
    assert rows(grammar.grammar()) == {
        "[H1 L]": [0, 0, 0],
        "[H1]": [0, 0, 1],
        "[L1 L]": [0, 1, 0],
        "[L1]": [0, 1, 1],
        "[H L1]": [1, 0, 0],
        "[L L1]": [0, 1, 0],
    }


def test_gen_parses_typed_candidates_that_show_no_prosody_and_never_bans_some(notes):
    keys = {"library": ["Onset", "NoCoda"], "gen": {"syllables": "V", "never": "onset onset"}}
    parsed = made(candidates={"pat": ["pati", "pta"]}, **keys)
    assert rows(parsed) == {"pa.ti": [0, 0], "pat.i": [1, 1]}
    assert made(candidates={"pat": ["pat.i", "pta"]}, **keys).candidates == ("pat.i",)
    assert notes.text.count("GEN rules out these typed candidates: pta.") == 2


def test_feet_are_built_over_generated_syllables():
    gen = {"syllables": "V", "stress": "feet", "never": "coda"}
    grammar = made(inputs="pataba", gen=gen, library=["Parse", "AFL", "Iambic", "*Clash"])
    abstract = otk.Theory(symbols="L", inputs="LLL", gen={"stress": "feet"}, library=grammar.names)
    assert grammar.marks.tolist() == abstract.grammar().marks.tolist()
    assert grammar.candidates[1] == "ˈpa.ta.ba \\-> (ˈpa.ta).ba"


def test_values_rankings_faithfulness_and_attested_forms():
    theory = otk.Theory.from_text(FIRST).replacing(
        framework="maxent",
        values={"*": 1, "Max": 3},
        fixed="Max >> Dep, Ident",
        faithfulness=["M*"],
        attested={"bad": {"bat": 9, "bad": 1}, "patz": "pats"},
    )
    grammar = theory.grammar()
    assert (grammar.framework, list(grammar.rankings)) == ("maxent", [1, 1, 1, 3, 1])
    assert grammar.a_priori == ((3, 4), (3, 2))
    assert [c.name for c in grammar.constraints if c.faithfulness] == ["Max"]
    assert grammar.data == otk.Data([("bad", "bat", 9), ("bad", "bad", 1), ("patz", "pats")])
    ranked = otk.Theory.from_text('ranking = "Dep >> Max >> Agree"' + FIRST).grammar()
    assert list(ranked.values)[:3] == ["Dep", "Max", "Agree"]


def test_a_constraint_may_be_a_function():
    theory = otk.Theory.from_text(FIRST).adding({"Long": lambda input, form: len(form) - 2})
    assert theory.grammar().marks[:5, -1].tolist() == [1, 1, 1, 0, 2]
    with pytest.raises(otk.OtkError, match=r'"Bad" .* "bad" and "bad" with ZeroDivisionError'):
        theory.adding({"Bad": lambda input, form: 1 / 0}).grammar()


@pytest.mark.parametrize("classes", ["NFC", "NFD"])
@pytest.mark.parametrize("words", ["NFC", "NFD"])
def test_diacritics_work_composed_or_not(classes, words):
    text = unicodedata.normalize(classes, '[classes]\nnasal = "ã ã́ n"\noral = "a t t͡ʃ tʰ"\n')
    rest = '[candidates]\n"t͡ʃãn" = ["tʰã́n", "t͡ʃãn"]\n[constraints]\nA = "ã"\nB = "nasal"\nC = "t"'
    grammar = otk.Theory.from_text(text + unicodedata.normalize(words, rest)).grammar()
    assert grammar.marks.tolist() == [[0, 2, 0], [1, 2, 0]]


@pytest.mark.parametrize(
    ("old", "new", "line", "said"),
    [
        ("+voice] #", "+vioce] #", 9, ['"*Voiced#"', "character 6", 'nearest are "voice"']),
        ("+voice] #", "+voice #", 9, ['"*Voiced#"', "character 1", "not closed"]),
        ('"bade"', '"badé"', 6, ['"badé" cannot be split', '"é", after "bad"', 'nearest are "e"']),
        ('"patez"', '"pas"', 7, ["differ in Ident", '"p a t>0 z>s"']),
        ('"patez"', '"p a t>0"', 7, ['spells out the input "pat"']),
        ('"patez"', '"pats"', 7, ["twice"]),
        ('"patez"', '"(patez"', 7, ['no ")"']),
        ('"X>0"', '"d->t"', 12, ['">" alone']),
        ("patz = [", '"/bad/" = "ba"\npatz = [', 7, ["listed twice"]),
        ('"X>0"', '"p|t"', 12, ["{p t}"]),
        ('"X>0"', '"ə"', 12, ["add it to a class"]),
        ("[constraints]", "[GEN]", 8, ['nearest are "gen"']),
        ("\n[classes]", "inputs = [pat, bad]\n[classes]", 1, ['inputs = ["pat", "bad"]']),
        ("\n[classes]", 'inputs = "pat bad"\n[classes]', 1, ["quotes of its own"]),
        ("\n[classes]", "gen.syllables = true\n[classes]", 1, ["name the symbols"]),
        ('"X>0"', "“X>0”", 12, ["curly quotes"]),
        ('"X>0"', "X>0", 12, ['Max = "X>0"']),
        ('"*Voiced#"', "*Voiced#", 9, ['needs quotes: "*Voiced#"']),
        ('"X>0"', '{ library = "Maz" }', 12, ['nearest are "Max"']),
        ('"X>0"', '{ cont = "X" }', 12, ['nearest are "count"']),
        ('"X>0"', '"coda"', 6, ["needs nuclei"]),
        ('"0>X"', '"0>X"\nfixed = "Max >> Dep"', 14, ["above the first [heading]"]),
        ("[constraints]", "[constraint]", 8, ['nearest are "constraints"']),
        ("\n[classes]", "version = 2\n[classes]", 1, ["upgrade"]),
        ("\n[classes]", 'fixed = "Max >> Dip"\n[classes]', 1, ['nearest are "Dep"']),
        ('"0>X"', '"0>X"\n[attested]\nbda = "bat"', 14, ['"bda" is not in [candidates]']),
        ("\n[classes]", "gen = { stray = true }\n[classes]", 1, ['without "syllables"']),
    ],
)
def test_a_slip_is_located_and_explained(old, new, line, said):
    with pytest.raises(otk.OtkError) as refusal:
        otk.Theory.from_text(FIRST.replace(old, new), "t.toml").grammar()
    assert (refusal.value.file, refusal.value.line) == ("t.toml", line)
    assert [piece for piece in said if piece not in str(refusal.value)] == []


def test_an_input_is_the_same_with_and_without_slashes():
    grammar = made(inputs=["/pat/"], gen={"delete": "t"}, library="Max", attested={"pat": "pa"})
    assert [tableau.input for tableau in grammar.tableaux] == ["/pat/"]
    assert [datum.input for datum in grammar.data] == ["/pat/"]


def test_any_value_under_any_key_is_used_or_refused():
    keys = {
        "classes": CLASSES,
        "inputs": ["pa", {"of": "V", "length": [1, 2]}, {"shape": "C V"}],
        "candidates": {"ta": ["ta"]},
        "gen": {"change": "voice", "insert": "i", "max_insertions": 1, "syllables": "V"},
        "constraints": {"A": {"count": "V", "tier": "V", "value": 1}},
        "attested": {"pa": {"pa": 1}},
    }
    keys |= dict.fromkeys(["symbols", "library", "ranking", "fixed", "values", "faithfulness"])

    def variants(value):
        yield from (3, -1.5, True, "", "?", [], [[1]], {}, {"a": {"b": []}})
        for key in value if isinstance(value, dict) else ():
            yield from (value | {key: other} for other in variants(value[key]))
        if isinstance(value, list):
            yield from ([other] for member in value for other in variants(member))

    refused = 0
    for variant in variants(keys):
        try:
            otk.Theory(variant).grammar()
        except otk.OtkError:
            refused += 1
    assert refused > 200


def test_a_gen_past_the_limit_is_refused_with_its_count():
    count = sum(2**n * n * 2 ** (n - 1) for n in range(2, 31))  # words, main stresses, others
    keys = {"inputs": {"of": "X", "length": [2, 30]}, "gen": {"stress": "grid"}, "library": "WSP"}
    with pytest.raises(otk.OtkError, match=f"GEN makes {count:,} candidates"):
        otk.Theory(symbols="L H", **keys).grammar()


def test_idle_and_blind_constraints_are_pointed_out(notes):
    otk.Theory.from_text(FIRST + 'Idle = "z z"\nBlind = "-footed"').grammar()
    assert "mark no candidate: Idle." in notes.text
    assert "No candidate has feet, which these constraints look for: Blind." in notes.text


def test_unlimited_insertion_is_exact_and_a_cap_is_called_approximate(notes):
    cv = otk.grammars.theory("cv")
    assert cv.grammar().pruned and "approximate" not in notes.text
    gen = {"delete": "X", "insert": "C V", "syllables": "V", "never": ["onset onset", "coda coda"]}
    for cap, languages in (1, 24), (2, 22):
        capped = cv.replacing(gen=gen | {"max_insertions": cap}).grammar()
        assert not capped.pruned and len(otk.typology(capped).languages) == languages
    assert "approximate" in notes.text


@pytest.mark.parametrize(
    ("more", "without", "said"),
    [
        ({"A": "V ... V"}, [], '"A" uses ... or'),
        ({"A": lambda input, form: 0}, [], "Python function"),
        ({}, ["Dep*"], "inserting C and V earns no mark"),
    ],
)
def test_what_the_search_cannot_do_needs_a_cap(more, without, said):
    with pytest.raises(otk.OtkError, match=f"{said}.*max_insertions = 2"):
        otk.grammars.theory("cv").adding(more).grammar(without)


def test_the_search_ignores_constraints_that_are_left_out_but_keeps_their_columns():
    cv = otk.grammars.theory("cv").replacing(inputs="CVC")
    assert "CV.CV" in cv.grammar().candidates
    assert rows(cv.adding({"A": "C ... C"}).grammar(["NoCoda", "A"])) == {"CVC": [0, 1, 0, 0, 0, 1]}


def test_a_bounded_attested_form_is_kept_so_that_the_answer_is_true():
    grammar = otk.grammars.theory("cv").replacing(inputs=[], attested={"CV": "CV.CV"}).grammar()
    assert rows(grammar)["CV.CV"] == [0, 0, 0, 1, 1]
    assert not otk.solve(grammar).solvable
