"""GEN's moves, swaps, fusions and copies, and syllable weight, against results worked by hand."""

import re
from itertools import combinations, permutations

import pytest

import otk
from otk.theory.units import COPY, OPENS_SYLLABLE, Rows

CLASSES = {"V": "a i u e", "C": "p t k m n s l"}


def rows_of(input, gen, **keys):
    theory = otk.Theory(classes=CLASSES, inputs=[input], library=["Max"], gen=gen, **keys)
    (batch,) = theory.batches()
    rows = [batch.rows.row(k) for k in range(len(batch.rows))]
    assert len(set(rows)) == len(set(batch.names)) == len(rows)
    return rows


def form(row):
    return "".join("." * (OPENS_SYLLABLE in u.labels) + u.output for u in row).lstrip(".")


def forms(input, gen, **keys):
    return sorted(map(form, rows_of(input, gen, **keys)))


def winner(input, ranking, **keys):
    theory = otk.Theory(inputs=[input], **keys)
    (batch,) = theory.batches()
    names = [constraint.name for constraint in theory.constraints]
    marks = batch.marks(theory.constraints)[:, [names.index(n) for n in ranking.split()]].tolist()
    (best,) = (k for k, own in enumerate(marks) if own == min(marks))
    return batch.rows.row(best)


def test_swaps_are_all_orders_in_which_no_segment_goes_far():
    orders = (p for p in permutations(range(6)) if all(abs(a - b) < 2 for a, b in enumerate(p)))
    assert forms("patkis", {"swap": "X"}) == sorted("".join("patkis"[k] for k in p) for p in orders)
    assert forms("aptta", {"swap": "C"}) == ["aptta", "atpta"]


def test_a_fused_segment_has_both_correspondents():
    faithful, fused = rows_of("ampa", {"fuse": ["m {p t} -> m"]})
    assert form(faithful) == "ampa"
    assert [(u.output, u.sources, u.fused) for u in fused] == [
        ("a", (1,), ()),
        ("m", (2, 3), ("p",)),
        ("a", (4,), ()),
    ]


def test_a_morpheme_moves_in_one_piece_and_never_past_what_is_deleted():
    keys = {"morphemes": {"affix": "um"}}
    assert forms("um-sal", {"move": "affix"}, **keys) == ["salum", "sauml", "sumal", "umsal"]
    assert forms("um-sa", {"move": "affix", "delete": "s"}, **keys) == sorted(
        ["umsa", "suma", "saum", "uma", "aum"]
    )


def test_a_copy_is_any_subsequence_of_the_output_with_changes():
    bases = ["ta", "a", "ka", "ita", "tia", "tai", "ia", "ai", "ika", "kia", "kai"]
    expected = {
        (base, places, copy)
        for base in bases
        for size in range(1, len(base) + 1)
        for places in combinations(range(1, len(base) + 1), size)
        for same in ["".join(base[place - 1] for place in places)]
        for copy in (same, same.replace("t", "k"))
    }
    gen = {"copy": "RED", "delete": "t", "change": "t>k", "insert": "i", "max_insertions": 1}
    assert expected == {
        (
            form(u for u in row if COPY not in u.labels),
            tuple(u.sources[0] for u in row if COPY in u.labels),
            form(u for u in row if COPY in u.labels),
        )
        for row in rows_of("RED-ta", gen)
    }


@pytest.mark.parametrize(
    ("input", "output"),
    [("um-sulat", "su.mu.lat"), ("um-aral", "u.ma.ral"), ("um-gradwet", "gru.mad.wet")],
)
def test_tagalog_infixation(input, output):
    keys = {
        "library": ["NoCoda", "Align-L(affix)", "Onset"],
        "classes": {"V": "a e u", "C": "s l t m r g d w"},
        "morphemes": {"affix": "um"},
        "gen": {"move": "affix", "syllables": "V", "never": ["[{m d} onset] onset"]},
    }
    assert form(winner(input, "NoCoda Align-L(affix) Onset", **keys)) == output


@pytest.mark.parametrize(
    ("ranking", "output"),
    [
        ("Max Max-BR NoCoda", "ta.kun.ta.kun"),
        ("Max NoCoda Max-BR", "ta.ku.ta.kun"),
        ("NoCoda Max-BR Max", "ta.ku.ta.ku"),
    ],
)
def test_reduplication(ranking, output):
    never = ["onset onset", "coda coda", ". nucleus"]
    gen = {"copy": "RED", "delete": "C", "syllables": "V", "never": never}
    row = winner("RED-takun", ranking, classes=CLASSES, library=ranking.split(), gen=gen)
    assert form(row) == output


@pytest.mark.parametrize(("heavy", "spelled"), [("coda", "C$"), (["i", "coda coda"], "i|CC$")])
def test_weight_is_the_same_whether_made_or_typed(heavy, spelled):
    gen = {"syllables": "V", "delete": "t", "stray": True}
    rows = rows_of("pintak", gen, heavy=heavy)
    assert sorted(map(form, rows)) == forms("pintak", gen)
    for row in rows:
        parsed = [u for u in row if "parsed" in u.labels]
        weights = ["heavy" in u.labels for u in parsed]
        shapes = re.sub("[pntk]", "C", form(parsed)).split(".")
        assert weights == [bool(re.search(spelled, shape)) for shape in shapes for _ in shape]
        assert weights == ["light" not in u.labels for u in parsed]
    bare = [tuple(u._replace(labels=u.labels - {"heavy", "light"}) for u in row) for row in rows]
    weighed = otk.Theory(classes=CLASSES, heavy=heavy).gen.weighed(Rows.of(bare))
    assert [weighed.row(k) for k in range(len(rows))] == rows


@pytest.mark.parametrize(
    ("input", "gen", "key"),
    [
        ("RED-" + "pataki" * 4, {"copy": "RED", "delete": "p"}, "copy"),
        ("pataki" * 8, {"swap": "X", "delete": "p"}, "swap"),
        ("pataki" * 8, {"swap": "p a", "delete": "X"}, "delete"),
        ("pataki" * 2, {"insert": "V", "max_insertions": 6, "delete": "C"}, "insert"),
        ("pataki" * 6, {"syllables": "V", "stress": "feet"}, "stress"),
    ],
)
def test_too_large_a_gen_is_blamed_on_its_key(input, gen, key):
    with pytest.raises(otk.OtkError, match=rf'"{key}" in \[gen\]: GEN makes'):
        rows_of(input, gen)


@pytest.mark.parametrize(
    ("gen", "keys", "message"),
    [
        ({"fuse": "m p"}, {}, "two neighbours and one symbol"),
        ({"fuse": "m p -> C"}, {}, "two neighbours and one symbol"),
        ({"fuse": ["m p -> m", "m C -> n"]}, {}, "fuses in two ways"),
        ({"move": "affix"}, {}, "no class of morphemes"),
        ({"copy": True}, {}, 'copy = "RED"'),
        ({"swap": "C", "insert": "i"}, {}, "max_insertions"),
        ({"syllables": "V"}, {"heavy": "coda #"}, "inside a syllable"),
        ({"stress": "grid"}, {"heavy": "coda"}, 'add syllables = "V"'),
    ],
)
def test_refusals(gen, keys, message):
    with pytest.raises(otk.OtkError, match=message):
        rows_of("ampa", gen, **keys)


@pytest.mark.parametrize(
    ("word", "stressed"),
    [("dominus", "ˈdo.mi.nus"), ("amiːkus", "a.ˈmiː.kus"), ("magister", "ma.ˈgis.ter")],
)
def test_latin_stress_comes_from_words_of_segments(word, stressed):
    ranking = ["Onset", "*Complex", "Nonfinal", "FootBin", "Trochaic", "WSP", "AFR", "Parse"]
    theory = otk.Theory(
        classes={"V": "a e i o u iː", "C": "d m n s k g t r", "long": "iː"},
        inputs=[word],
        heavy=["long", "coda"],
        library=ranking,
        ranking=" >> ".join(ranking),
        gen={"syllables": "V", "stress": "feet"},
    )
    (tableau,) = theory.grammar().tableaux
    best = min(zip(tableau.marks.tolist(), tableau.candidates, strict=True))[1]
    assert best.split()[0] == stressed


def test_a_typed_closed_syllable_is_heavy():
    theory = otk.Theory(
        classes={"V": "a aː", "C": "p t n"},
        heavy=["aː", "coda"],
        library=["WSP(heavy)", "FootBin(light)"],
        candidates={"pantata": ["(ˈpan).ta.ta", "pan.(ˈta.ta)", "pan.(ˈta).ta"]},
    )
    assert theory.grammar().marks.tolist() == [[0, 0], [1, 0], [1, 1]]
