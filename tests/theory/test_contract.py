"""Theories that combine the notation in ways that the built-in ones do not.

Each candidate is counted again from its name alone, with regular expressions over its letters, and
each GEN is listed again with itertools.
"""

import re
from itertools import product

import pytest

import otk


def rows(text):
    grammar = otk.Theory.from_text(text).grammar()
    return {
        t.input: dict(zip(t.candidates, t.marks.tolist(), strict=True)) for t in grammar.tableaux
    }


def stretches(regex, text):
    ends = range(len(text) + 1)
    return sum(bool(re.fullmatch(regex, text[i:j])) for i in ends for j in ends if i < j)


def words(*slots):
    return set(map("".join, product(*slots)))


def differ(input, form, among=None):
    return sum(a != b and (not among or a in among) for a, b in zip(input, form, strict=True))


def test_a_flip_on_a_tier_with_optional_and_repeated_units():
    found = rows("""
        inputs = [{ shape = "V t V C V" }]
        [classes]
        V = "i u"
        C = "t k"
        back = "u"
        dorsal = "k"
        [gen]
        change = ["back"]
        [constraints]
        Agree = { count = ["+back -back", "-back +back"], tier = "V" }
        Span = "u C? i* t"
        Far = "i ... u"
        First = "# +back>-back"
    """)
    assert set(found) == words("iu", "t", "iu", "tk", "iu")
    for input, marks in found.items():
        assert marks == {
            form: [
                stretches("iu|ui", form[::2]),
                stretches("u[tk]?i*t", form),
                stretches("i.*u", form),
                input[0] + form[0] == "ui",
            ]
            for form in words("iu", "t", "iu", input[3], "iu")
        }


def test_changes_combine_and_never_rules_some_out():
    found = rows("""
        symbols = "a"
        inputs = ["anpad"]
        [classes]
        nasal = "m n"
        labial = "m p b"
        voice = "m n b d"
        obs = "p t b d"
        [gen]
        change = ["voice", "n>m"]
        never = ["m b"]
        [constraints]
        Place = "[nasal -labial] labial"
        "*NC" = "nasal [obs -voice]"
        Final = "[obs +voice] #"
        Ident = ["+voice>-voice", "-voice>+voice", "n>m"]
    """)
    assert found["anpad"] == {
        form: ["n" in form, "p" in form, form[-1] == "d", differ("anpad", form)]
        for form in words("a", "nm", "pb", "a", "td")
        if "mb" not in form
    }


def test_positional_faithfulness_over_generated_syllables():
    found = rows("""
        inputs = ["badba"]
        [classes]
        V = "a"
        voice = "b d"
        labial = "p b"
        obs = "p t b d"
        [gen]
        change = "voice"
        syllables = "V"
        [constraints]
        IdOnset = "[+voice>-voice onset]"
        VoicedCoda = "[coda +voice]"
        Contact = "coda . onset"
        Complex = ". onset onset"
    """)
    parses = [
        f"{word[:cut]}.{word[cut:]}"
        for word in words("bp", "a", "dt", "bp", "a")
        for cut in (2, 3, 4)
    ]
    assert set(found["badba"]) == set(parses)
    for form, marks in found["badba"].items():
        first, coda, onset, _ = re.split("[a.]", form)
        devoiced, voiced = stretches("[pt]", first + onset), stretches("[bd]", coda)
        assert marks == [devoiced, voiced, bool(coda and onset), len(onset) == 2]


def test_only_patterns_with_a_deletion_see_deleted_units():
    found = rows("""
        inputs = ["apkta"]
        [classes]
        V = "a"
        C = "p t k"
        [gen]
        delete = "C"
        [constraints]
        Cluster = "C C"
        Hiatus = "V V"
        Max = "C>0"
        MaxBeforeV = "C>0 V"
    """)
    assert found["apkta"] == {
        form: [stretches("[ptk]{2}", form), form == "aa", 5 - len(form), "t" not in form]
        for form in words("a", ["p", ""], ["k", ""], ["t", ""], "a")
    }


def test_stray_segments():
    found = rows("""
        symbols = "p a k t"
        inputs = ["pakt"]
        [gen]
        syllables = "a"
        stray = true
        [constraints]
        Parse = "-parsed"
        Coda = "coda"
        Onset = ". nucleus"
    """)
    assert sorted(found["pakt"].values()) == sorted(
        [[4, 0, 0], *([2 - coda + bare, coda, bare] for coda in range(3) for bare in range(2))]
    )
    assert all(marks[0] == form.count("<") for form, marks in found["pakt"].items())


@pytest.mark.parametrize("main", [True, False])
def test_a_grid_with_weight(main):
    found = rows(f"""
        inputs = [{{ of = "syl", length = [3, 4] }}]
        [classes]
        syl = "L H"
        [gen]
        stress = "grid"
        main = {str(main).lower()}
        [constraints]
        WSP = "[H -stressed]"
        Left = "X ... stressed"
        Lapse = "-stressed -stressed -stressed*"
        Rightmost = "main ... stressed"
    """)
    assert len(found) == 8 + 16
    for input, marks in found.items():
        n = len(input.split())
        assert len(marks) == (n * 2 ** (n - 1) if main else 2**n)
        for form, own in marks.items():
            grid = "".join(s[1:] or "0" for s in form.strip("[]").split())
            assert own == [
                len(re.findall("H(?![12])", form)),
                stretches("..*[12]", grid),
                stretches("00+", grid),
                stretches("1.*2", grid),
            ]


def test_feet_with_no_main_stress_and_a_ban():
    found = rows("""
        symbols = "o"
        inputs = [{ of = "X", length = [2, 5] }]
        [gen]
        stress = "feet"
        main = false
        never = ["( X )", "# -footed* #"]
        [constraints]
        Parse = "-footed"
        Iamb = "( stressed"
        Adjacent = ") ("
        AFR = ") ... X"
    """)
    assert [len(marks) for marks in found.values()] == [2, 4, 10, 20]  # a(n-1) + 2a(n-2), less 1
    for marks in found.values():
        for form, own in marks.items():
            full = re.sub("[ /]", "", form.split(">")[1])
            after = sum(full[k:].count("o") for k, sign in enumerate(full) if sign == ")")
            parse = full.count("o") - 2 * full.count("(")
            assert own == [parse, full.count("(o2"), full.count(")("), after]


def test_unlimited_insertion_with_no_syllables():
    found = rows("""
        inputs = ["ptk"]
        [classes]
        C = "p t k"
        V = "ə"
        [gen]
        insert = "ə"
        [constraints]
        CC = "C C"
        Final = "C #"
        Dep = "0>X"
    """)
    assert found["ptk"] == {
        form: [stretches("[ptk]{2}", form), form[-1] == "k", form.count("ə")]
        for form in words(["p", "pə"], ["t", "tə"], ["k", "kə"])
    }


def test_typed_candidates_with_long_symbols_and_a_spelled_alignment():
    found = rows("""
        [classes]
        V = "a aː"
        long = "aː"
        C = "t s ts z p"
        [candidates]
        "paːtz" = ["paːtz", "patz", "p aː t>0 z>s", "paːtaz"]
        tsa = ["tsa", "a"]
        [constraints]
        Short = "+long>-long"
        MaxT = "t>0"
        Max = "C>0"
        Dep = "C 0>V C"
        CC = "C C"
    """)
    assert found == {
        "paːtz": {
            "paːtz": [0, 0, 0, 0, 1],
            "patz": [1, 0, 0, 0, 1],
            "paːs": [0, 1, 1, 0, 0],
            "paːtaz": [0, 0, 0, 1, 0],
        },
        "tsa": {"tsa": [0, 0, 0, 0, 0], "a": [0, 0, 1, 0, 0]},
    }


def test_a_change_under_stress_on_segments():
    found = rows("""
        inputs = ["pata"]
        [classes]
        V = "a ə"
        C = "p t"
        [gen]
        change = "a>ə"
        syllables = "V"
        stress = "grid"
        never = ["coda"]
        [constraints]
        Reduce = "[a -stressed]"
        IdStressed = "[a>ə stressed]"
        Clash = { count = "stressed stressed", tier = "nucleus" }
    """)
    assert len(found["pata"]) == 4 * 4
    for form, marks in found["pata"].items():
        clash = stretches("[ˈˌ]", form) == 2
        assert marks == [stretches(r"\..a", f".{form}"), stretches("[ˈˌ].ə", form), clash]


def test_typed_feet():
    found = rows("""
        symbols = "L H"
        [candidates]
        "L L H" = ["(L1 L) H", "L (L H1)", "(L2) (L1) (H2)"]
        [constraints]
        FtBimor = ["( L )", "( H X )", "( L H )"]
        MainNonfinal = "mainfoot #"
        Peripheral = "X -footed X"
        MainLeft = "X ... main"
    """)
    assert list(found["L L H"].values()) == [[0, 0, 0, 0], [1, 1, 0, 2], [2, 0, 0, 1]]


def test_deletion_with_a_change_and_any_symbol_of_a_class_as_input():
    found = rows("""
        inputs = [{ shape = "V N" }]
        [classes]
        V = "a ã"
        N = "n m"
        nasal = "ã n m"
        [gen]
        change = "a>ã"
        delete = "N"
        [constraints]
        Oral = "[V -nasal] N"
        MaxNasal = "[V -nasal] N>0"
        Dep = "-nasal>+nasal"
    """)
    assert found["an"] == {"an": [1, 0, 0], "a": [0, 1, 0], "ãn": [0, 0, 1], "ã": [0, 0, 1]}
    assert found["ãm"] == {"ãm": [0, 0, 0], "ã": [0, 0, 0]}
