"""Features from the IPA and from charts, variables, and classes that would mislead."""

import openpyxl
import pytest

import otk
from otk import OtkError
from otk.theory.variables import expanded

SOUNDS = (
    "i ɪ e ɛ æ a ə ɨ y ø ɯ u ʊ o ɔ aː ã j w p b t d k g q ʔ h f s z ʃ x ts tʃ dʒ m n ɲ ŋ l r tʰ tː"
)
VOWELS = "i ɪ e ɛ æ a ə ɨ y ø ɯ u ʊ o ɔ aː ã"
# The usual textbook values: binary backness, and palatals as coronals.
TEXTBOOK = {
    "syllabic": VOWELS,
    "sonorant": f"{VOWELS} j w m n ɲ ŋ l r",
    "consonantal": "p b t d k g q f s z ʃ x ts tʃ dʒ m n ɲ ŋ l r tʰ tː",
    "continuant": f"{VOWELS} j w h f s z ʃ x l r",
    "voice": f"{VOWELS} j w b d g z dʒ m n ɲ ŋ l r",
    "high": "i ɪ ɨ y ɯ u ʊ j w k g x ɲ ŋ",
    "low": "æ a aː ã",
    "back": "a ə ɨ ɯ u ʊ o ɔ aː ã w k g q x ŋ",
    "round": "y ø u ʊ o ɔ w",
    "ATR": "i e ɨ y ø ɯ u o",
    "long": "aː tː",
    "nasal": "ã m n ɲ ŋ",
    "delrel": "ts tʃ dʒ",
    "strident": "f s z ʃ ts tʃ dʒ",
    "labial": "w p b f m",
    "coronal": "j t d s z ʃ ts tʃ dʒ n ɲ l r tʰ tː",
    "dorsal": "w k g q x ŋ",
    "sg": "h tʰ",
    "cg": "ʔ",
}
CHART = [["", "voice", "lab"], ["p", "-", "+"], ["b", "+", "+"], ["t", "-", "-"], ["a", "0", "-"]]


def ipa(symbols, **keys):
    return otk.Theory(symbols=symbols, features="ipa", **keys)


def marks(theory):
    return theory.grammar().marks.tolist()


@pytest.mark.parametrize("feature", TEXTBOOK)
@pytest.mark.slow
def test_the_ipa_has_the_textbook_values(feature):
    assert ipa(SOUNDS).inventory.classes[feature] == set(TEXTBOOK[feature].split())


@pytest.mark.parametrize(
    ("symbols", "feature", "pairs"),
    [
        ("i e a o u y ø ɯ k l", "back", "iɯ ea oø uy"),  # Turkish
        ("i e æ ɑ o u y ø", "back", "æɑ oø uy"),  # Finnish, where i and e are neutral
        ("i ɪ e ɛ a ɔ o ʊ u", "ATR", "iɪ eɛ oɔ uʊ"),
        ("p t k b d m n ŋ s l a", "voi", "pb td"),
        ("p t k b d m n ŋ s l a", "nasal", "bm dn"),
        ("i u e a j w", "syllabic", "ij uw"),
        ("p t k m n ŋ a", "place", "pt pk tk mn mŋ nŋ"),
    ],
)
def test_redundant_features_do_not_block_a_flip(symbols, feature, pairs):
    changes = ipa(symbols, gen={"change": feature}).gen.changes
    found = {a + b for a in changes for b in changes[a]}
    assert found == {*pairs.split(), *pairs[::-1].split()}


def test_a_class_overrides_a_feature_under_all_its_names():
    classes = ipa("m N p a", classes={"nas": "{nasal N}", "back": ""}).inventory.classes
    assert classes["nasal"] == classes["nas"] == {"m", "N"}
    assert not classes["back"]


def test_a_group_is_compared_whole():
    theory = ipa(
        "a m n ŋ p t k",
        candidates={"anka": ["anka", "aŋka", "amka", "ampa"]},
        library=["Agree(place, C)", "Ident(place)"],
        constraints={"Same": "[nasal αplace] αplace"},
    )
    assert marks(theory) == [[1, 0, 0], [0, 1, 1], [1, 1, 0], [0, 2, 1]]


def test_variables_range_over_both_values():
    inventory = ipa("i u β").inventory
    assert expanded("[αback -αround] β", inventory) == ["[+back -round] β", "[-back +round] β"]
    assert len(expanded("[αback βhigh] -βhigh", inventory)) == 4


@pytest.mark.parametrize("name", ["chart.txt", "chart.xlsx"])
def test_a_chart_is_read_from_beside_the_theory(name, tmp_path):
    (tmp_path / "chart.txt").write_text("\n".join(map("\t".join, CHART)))
    book = openpyxl.Workbook()
    for row in CHART:
        book.active.append(row)
    book.save(tmp_path / "chart.xlsx")
    (tmp_path / "t.toml").write_text(
        f'features = "{name}"\ninputs = ["tab"]\ngen.change = "voice"\nconstraints.C = "-voice"'
    )
    info = otk.info(tmp_path / "t.toml")
    assert info.chart == {s: {"voice": voice, "lab": lab} for s, voice, lab in CHART[1:]}
    (tableau,) = info.grammar.tableaux
    assert (tableau.candidates, tableau.marks.tolist()) == (("tab", "tap"), [[1], [2]])


def test_a_boundary_is_no_symbol():
    assert otk.Theory(symbols="- a + t").inventory.symbols == ("a", "t")


SHORTHAND = {"voice": "b d", "lab": "p b", "cor": "t d", "V": "a", "T": "t"}


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"classes": SHORTHAND, "gen": {"change": "voice"}}, 'add "d>t t>d"'),
        ({"classes": {"heavy": "aː coda"}}, "heavy = "),
        ({"classes": {"stop": "p t", "obs": "stop s"}}, "{stop s}"),
        ({"classes": {"C": "p -"}}, "no segment"),
        ({"symbols": "ü a", "features": "ipa"}, "y for ü"),
        ({"symbols": "N a", "features": "ipa"}, "has no features"),
        ({"symbols": "n", "features": "ipa", "constraints": {"C": "+place"}}, "αplace"),
        ({"features": [*CHART, ["k", "yes"]]}, '"k" needs'),
        ({"classes": {"V": "a"}, "morphemes": {"V": "a"}}, "name of its own"),
        ({"symbols": "a", "morphemes": {"root": "a-a"}}, "single morphemes"),
    ],
)
def test_what_would_mislead_is_refused(keys, cause):
    with pytest.raises(OtkError) as error:
        otk.Theory(**keys)
    assert cause in str(error.value)


def test_written_pairs_settle_a_doubt():
    theory = otk.Theory(classes=SHORTHAND, gen={"change": ["voice", "d>t t>d"]})
    assert theory.gen.changes == {"b": ("p",), "p": ("b",), "d": ("t",), "t": ("d",)}


@pytest.mark.parametrize(
    ("domain", "expected"),
    [("segment", [1, 0, 0]), ("syllable", [1, 1, 0]), ("morpheme", [1, 1, 0]), ("word", [1, 1, 1])],
)
def test_a_conjunction_marks_domains_where_both_are_violated(domain, expected):
    theory = ipa(
        "a t d",
        candidates={"tad": ["tad"], "dat": ["dat"], "da-tat": ["da.tat"]},
        gen={"syllables": "V"},
        library=["NoCoda"],
        constraints={"*D": "d", "Both": {"conjoin": ["NoCoda", "*D"], "domain": domain}},
    )
    assert [row[-1] for row in marks(theory)] == expected
