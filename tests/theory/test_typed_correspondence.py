"""Typed inputs and candidates with morphemes, indices and copies, and the names that GEN gives."""

import random
from contextlib import suppress

import pytest

import otk
from otk.model.data import Datum
from otk.model.lookup import Index
from otk.theory.transcriptions import read_input
from otk.theory.units import IN, WAS

CLASSES = {"V": "a i e u", "C": "p t k m s l", "high": "i u", "low": "a", "nasal": "m"}
FAITH = ["Max", "Dep", "Ident", "Linearity", "Uniformity", "Integrity"]
COPYING = ["Max", "Dep", "Max-BR", "Dep-BR", "Ident-BR", "Anchor-L-BR", "Contiguity-BR"]


def theory(library=FAITH, **keys):
    return otk.Theory(classes=CLASSES, library=library, **keys)


def marks(input, candidate, library=FAITH, **keys):
    grammar = theory(library, candidates={input: [candidate]}, **keys).grammar()
    return {n: m for n, m in zip(grammar.names, grammar.marks[0].tolist(), strict=True) if m}


def test_an_input_has_morphemes_classes_and_stress():
    inventory = theory(inputs=["pa{2}-pa"], morphemes={"own": "pa{2}"}).inventory
    row = read_input("RED-pa₂=ˈpa", inventory)
    assert [(u.input, u.morpheme, IN + "own" in u.labels) for u in row] == [
        ("RED", 1, False),
        *[("p", 2, True), ("a", 2, True), ("p", 3, False), ("a", 3, False)],
    ]
    assert [WAS + "main" in unit.labels for unit in row] == [False] * 4 + [True]


@pytest.mark.parametrize(
    ("input", "candidate", "expected"),
    [
        ("ampa", "am{2,3}a", {"Ident": 1, "Uniformity": 1}),
        ("ampa", "am₂,₃ a>0", {"Ident": 1, "Uniformity": 1, "Max": 1}),
        ("ask", "ak{3}s{2}", {"Linearity": 1}),
        ("ask", "a s>k k>s", {"Ident": 2}),
        ("um-sulat", "su{1}m{2}ulat", {"Linearity": 2}),
        ("te", "ta{2}i{2}", {"Ident": 2, "Integrity": 1}),
    ],
)
def test_indices_give_the_correspondents(input, candidate, expected):
    assert marks(input, candidate) == expected


def test_gen_and_boundaries_settle_an_alignment():
    assert marks("ask", "aks", gen={"swap": "C"}) == {"Linearity": 1}
    assert marks("ta-i", "te", gen={"fuse": "a i -> e"}) == {"Ident": 2, "Uniformity": 1}
    root = {"morphemes": {"root": "pat"}, "library": ["Max(root)"]}
    assert marks("pat-ta", "pa-ta", **root) == {"Max(root)": 1}
    assert marks("pat-ta", "pat-a", **root) == {}
    moving = {"morphemes": {"affix": "um"}, "gen": {"move": "affix"}}
    assert marks("um-sulat", "sumulat", **moving) == {"Linearity": 2}


@pytest.mark.parametrize(
    ("input", "candidate"),
    [("RED-takum", "tak~takum"), ("RED-takum", "tak-takum"), ("takum-RED", "takum~tak")],
)
def test_a_copy_is_compared_with_its_base(input, candidate):
    assert marks(input, candidate, ["Max", "Dep", "Max-BR"]) == {"Max-BR": 2}


def test_an_empty_reduplicant_copies_nothing():
    assert marks("RED-tak", "~tak", [*FAITH, "Max-BR", "Dep-BR", "Contiguity"]) == {"Max-BR": 3}


@pytest.mark.parametrize(
    ("input", "candidate", "cause"),
    [
        ("um-sulat", "su.mu.lat", "may be a reordering"),
        ("ask", "aks", "may be a reordering"),
        ("ta-i", "te", "may be a coalescence"),
        ("ta-i", "t ai>e", r"te\{2,3\}"),
        ("ask", "ak{4}s", "from 1 to 3"),
        ("RED-ta", "tata", "does not show its reduplicant"),
        ("ta", "ta~ta", "one morpheme RED"),
    ],
)
def test_what_is_in_doubt_is_refused(input, candidate, cause):
    with pytest.raises(otk.OtkError, match=cause):
        marks(input, candidate)


@pytest.mark.parametrize("candidate", ["*pat", "paØ", "pat’", "pat35"])
def test_an_undeclared_sign_is_no_consonant(candidate):
    with pytest.raises(otk.OtkError, match="may not be a segment"):
        otk.Theory(candidates={"pat": [candidate]}, library=["Dep"]).grammar()


def test_two_spellings_of_one_candidate_are_refused():
    with pytest.raises(otk.OtkError, match="the same candidate"):
        theory(candidates={"ta": ["ta", "ta{2}"]}, gen={"syllables": "V"}).grammar()


def test_stress_may_follow_the_onset():
    library = ["Parse", "Onset", "Trochaic", "Iambic"]
    for typed, usual in ("(pˈa.ta)", "(ˈpa.ta)"), ("(pa.tˈa)", "(pa.ˈta)"):
        assert marks("pata", typed, library) == marks("pata", usual, library)


@pytest.mark.parametrize(
    ("form", "count"), [("ama", 2), ("am-a", 2), ("am{2,3}a", 1), ("am₂,₃-a", 1), ("am-pa", 1)]
)
def test_an_attested_form_matches_with_or_without_its_marks(form, count):
    grammar = theory(inputs=["am-pa"], gen={"fuse": "m p -> m", "delete": "p"}).grammar()
    assert len(Index(grammar.tableaux).parses(Datum("am-pa", form), False, False)) == count


EDITS = {"delete": "t a", "insert": "a", "max_insertions": 1, "change": ["t>s"]}
AFFIX = {"morphemes": {"affix": "at"}}


@pytest.mark.parametrize(
    ("inputs", "library", "keys"),
    [
        (["at-ta", "tsa"], FAITH, {"gen": {"swap": "X", **EDITS}}),
        (["ta-it", "aia"], FAITH, {"gen": {"fuse": ["a i -> e", "i t -> t"], **EDITS}}),
        (["at-ta"], [*FAITH, "Align-L(affix)"], {"gen": {"move": "affix", **EDITS}, **AFFIX}),
        (["ta-at"], ["Max(affix)", "Dep", "Onset"], {"gen": {"syllables": "V", **EDITS}, **AFFIX}),
        (["RED-tat", "ta-RED", "t-RED-a"], COPYING, {"gen": {"copy": "RED", **EDITS}}),
        (["RED-tapa"], [*COPYING, "NoCoda"], {"gen": {"copy": "RED", "syllables": "V"}}),
        (["RED-ta"], COPYING, {"gen": {"copy": "RED", "move": "R"}, "morphemes": {"R": "RED"}}),
        (
            ["ˈa.ta-i"],
            [*FAITH, "Ident-Stress", "Parse"],
            {"gen": {"swap": "X", "syllables": "V", "stress": "feet"}},
        ),
    ],
)
@pytest.mark.slow
def test_a_name_typed_back_has_the_same_marks(inputs, library, keys):
    made = theory(library, inputs=inputs, **keys).grammar()
    names = {tableau.input: list(tableau.candidates) for tableau in made.tableaux}
    assert theory(library, candidates=names, **keys).grammar().tableaux == made.tableaux


def test_names_have_indices_only_where_they_are_needed():
    def names(input, **keys):
        return theory(inputs=[input], **keys).grammar().tableaux[0].candidates

    assert names("aski", gen={"swap": "C"}) == ("aski", r"aksi \-> ak₃s₂i")
    assert r"sumi \-> s-um-i" in names("um-si", gen={"move": "M"}, morphemes={"M": "um"})
    copied = names("RED-taka", gen={"copy": "RED"})
    assert {r"taktaka \-> tak~taka", r"tataka \-> ta₂~taka"} <= {*copied}


@pytest.mark.slow
def test_any_candidate_is_read_or_explained():
    rng, read = random.Random(1), 0
    pieces = [*"ttaaak-~.ˈ₁₂, >0", "{1}", "{2,3}", "{9}", "{", " a>0 "]
    for _ in range(400):
        input = rng.choice(["tak", "RED-ta", "t-a-RED", "ta-", "RED", "ta{2}-k"])
        with suppress(otk.OtkError):
            text = "".join(rng.choices(pieces, k=rng.randint(0, 6)))
            marks(input, text, [*FAITH, "Max-BR"], gen=rng.choice([{}, {"swap": "X"}]))
            read += 1
    assert 20 < read < 380


@pytest.mark.parametrize("twice", [["impa", "im-pa"], ["inpa", "i{1}npa"]])
def test_one_candidate_in_two_spellings_is_refused(twice):
    theory = otk.Theory(candidates={"in-pa": twice}, library=["Ident"])
    with pytest.raises(otk.OtkError, match="are one candidate"):
        theory.grammar()


def test_an_attested_form_needs_no_feet():
    forms = ["pa.(ˈta.ka)", "(pa.ˈta).ka", "(ˈpa.ta).ka"]
    theory = otk.Theory(candidates={"pataka": forms}, library=["Trochaic"])
    words = otk.evaluate(theory, otk.Data(["pa.ˈta.ka"]), noise=0).language.words
    assert [word.parses for word in words] == [(0, 1)]
