"""Constraints on correspondence and morphemes, against a naive twin and counts by hand."""

import random
from collections import Counter

import pytest
from naive_correspondence import Related, faithfulness, morphology

import otk
from otk.errors import OtkError
from otk.theory.units import COPY, IN, Rows, Unit

SYMBOLS, NASAL = "pmna", "mn"
FAITH = list(faithfulness(Related("", "", set(), []), NASAL))
AFFIXES = {1, 3}


def random_candidate(rng, orderly=False, morphemes=3):
    before = "".join(rng.choices(SYMBOLS, k=rng.randint(1, 7)))
    owners = sorted(rng.choices(range(1, morphemes + 1), k=len(before)))
    sources = [{i} for i in range(len(before)) if rng.random() < 0.75]
    for _ in range(rng.randint(0, 2)):
        sources.insert(rng.randint(0, len(sources)), set())
    for _ in range(0 if orderly else rng.randint(0, 3)):
        if sources and rng.random() < 0.5:
            moved = sources.pop(rng.randrange(len(sources)))
            sources.insert(rng.randint(0, len(sources)), moved)
        elif sources:
            rng.choice(sources).add(rng.randrange(len(before)))
    after = "".join(rng.choices(SYMBOLS, k=len(sources)))
    return Related(before, after, {(i, o) for o, own in enumerate(sources) for i in own}, owners)


def row_of(c, indexed=True):
    def origin(i):
        return c.morphemes[i], frozenset({IN + "affix"} if c.morphemes[i] in AFFIXES else ())

    def unit(own, output):
        if not own:
            return Unit("", output)
        first, *rest = own = sorted(own)
        sources = tuple(i + 1 for i in own) * indexed
        fused = tuple(c.before[i] for i in rest), tuple(map(origin, rest))
        return Unit(c.before[first], output, *origin(first)[::-1], sources, *fused)

    row = [(c.inputs(o), symbol) for o, symbol in enumerate(c.after)]
    for i in (i for i in range(len(c.before)) if not c.outputs(i)):
        row.insert(next((k + 1 for k, (own, _) in enumerate(row) if i - 1 in own), 0), ({i}, ""))
    return tuple(unit(*each) for each in row)


def counts(rows, library, patterns=(), **keys):
    theory = otk.Theory(
        symbols=" ".join(SYMBOLS),
        classes={"nasal": " ".join(NASAL)},
        library=library,
        constraints={text: text for text in patterns},
        **{"inputs": ["ma-pa"], "morphemes": {"affix": "ma"}} | keys,
    )
    rows, columns = Rows.of(rows), []
    for constraint in theory.constraints:
        columns.append(constraint.count(rows).tolist())
        explained = Counter(row for row, _, _ in constraint.stretches(rows))
        assert [explained[k] for k in range(len(rows))] == columns[-1], constraint.name
    return [list(own) for own in zip(*columns, strict=True)]


@pytest.mark.parametrize(("orderly", "size"), [(False, 3000), (True, 1000)])
@pytest.mark.slow
def test_the_naive_twin_agrees(orderly, size):
    """Where order is kept, the rows are those of the fast path, with no sources."""
    rng = random.Random(size)
    cases = [random_candidate(rng, orderly) for _ in range(size)]
    expected = [faithfulness(c, NASAL) | morphology(c, AFFIXES) for c in cases]
    names = list(expected[0])
    found = counts([row_of(c, not orderly) for c in cases], names[:-3], names[-3:])
    for case, ours, naive in zip(cases, found, expected, strict=True):
        assert dict(zip(names, ours, strict=True)) == naive, case
    idle = {name for name in names if not any(own[name] for own in expected)}
    assert idle == ({"Linearity", "Uniformity", "Integrity"} if orderly else set())


def test_the_twin_agrees_on_copies_which_faithfulness_to_the_input_does_not_see():
    rng, rows, expected = random.Random(1), [], []
    while len(rows) < 1000:
        copy = random_candidate(rng, morphemes=1)
        if copy.after:
            base = [Unit(s, s, morpheme=2) for s in copy.before]
            sources = (tuple(i + 1 for i in copy.inputs(o)) for o in range(len(copy.after)))
            red = [Unit("", s, frozenset({COPY}), 1, next(sources)) for s in copy.after]
            place = rng.randint(0, len(base))
            rows.append((*base[:place], *red, *base[place:]))
            expected.append([*faithfulness(copy, NASAL).values(), *[0] * len(FAITH)])
    assert counts(rows, [f"{name}-BR" for name in FAITH] + FAITH) == expected


def test_the_twin_agrees_on_bases():
    """/pmna-a/ has the base [pna], so their pairs are those of the input's 1st, 3rd and 4th."""
    rng, places, rows, expected = random.Random(2), {0: 0, 2: 1, 3: 2}, [], []
    while len(rows) < 500:
        c = random_candidate(rng)
        if len(c.before) == 5:
            rows.append(row_of(c._replace(before="pmnaa", morphemes=[1, 1, 1, 1, 2])))
            pairs = {(places[i], o) for i, o in c.pairs if i in places}
            related = Related("pna", c.after, pairs, [1, 1, 1])
            expected.append(list(faithfulness(related, NASAL).values()))
    keys = {"inputs": ["pmna-a"], "morphemes": {"affix": "pmna"}, "bases": {"pmna-a": "pna"}}
    assert counts(rows, [f"{name}-OO" for name in FAITH], **keys) == expected


def marks(input, candidates, library=(), **keys):
    keys = {"classes": {"V": "a i", "C": "p t d m"}, "library": list(library)} | keys
    grammar = otk.Theory(candidates={input: candidates}, **keys).grammar()
    return grammar.marks.tolist()


def test_a_morpheme_meets_the_edge_of_a_syllable_or_a_foot():
    library = ["Align-R(root, syllable)", "Align-L(root, foot)", "Align-R(root, foot)"]
    forms = ["(ˈpa.ta)", "(ˈpat).a", "pat.(ˈa)"]
    found = marks("pat-a", forms, library, morphemes={"root": "pat"})
    assert found == [[1, 0, 1], [0, 0, 0], [0, 1, 1]]


def test_edges_that_fall_together_may_come_in_any_order():
    patterns = {"A": "t - . a", "B": "t . - a", "C": "# - p", "D": "a # -", "E": "t -[C]"}
    assert marks("pat-a", ["pat.a", "pa.ta"], constraints=patterns) == [[1] * 5, [0, 0, 1, 1, 1]]


def test_stress_left_of_the_arrow_is_the_inputs():
    found = marks("pa.ˈti", ["pa.ˈti", "ˈpa.ti", "ˈpat"], ["Ident-Stress", "Max-Stress"])
    assert found == [[0, 0], [2, 1], [1, 1]]


def test_a_vowel_that_the_base_inserts_has_a_correspondent():
    keys = {"bases": {"pt-a": "pit"}, "constraints": {"C": {"count": "i>0", "between": "OO"}}}
    assert marks("pt-a", ["pita", "pta"], ["Dep-OO"], **keys) == [[1, 0], [1, 1]]


def test_a_base_in_doubt_is_refused_until_it_is_spelled_out():
    with pytest.raises(OtkError, match="spell out"):
        marks("pada", ["pada"], ["Ident-OO"], bases={"pada": "pat"})
    assert marks("pada", ["pada"], ["Ident-OO"], bases={"pada": "p a d>t a>0"}) == [[1]]


def test_a_column_counted_by_hand():
    column = {"Tone": {"marks": {"/pat/": {"p a t>0": 2}}}}
    assert marks("pat", ["pat", "p a t>0"], ["Max"], constraints=column) == [[0, 0], [1, 2]]


def test_a_conjunction_takes_constraints_by_name():
    both = {"D": "d", "Both": {"conjoin": ["D", "NoCoda"], "domain": "syllable"}}
    assert marks("pad", ["pad", "pa.da", "pat.da"], constraints=both) == [[1, 1], [1, 0], [1, 0]]


@pytest.mark.parametrize(
    ("keys", "way_out"),
    [
        ({"library": ["Max-OO"]}, r"\[bases\]"),
        ({"library": ["Max-OO"], "bases": {"pit-a": "pit"}}, "no input"),
        ({"library": ["Max"], "bases": {"pat-a": "pat"}}, "Max-OO"),
        ({"library": ["Onset-BR"]}, "only faithfulness"),
        ({"library": ["Align-L"]}, "class of morphemes"),
        ({"library": ["Align-L(V)"]}, r"\[morphemes\]"),
        ({"library": ["WSP"]}, "heavy ="),
        ({"library": ["Max"], "gen": {"never": "t - a"}}, "make it a constraint"),
        ({"constraints": {"A": {"count": "X>0", "between": "RB"}}}, '"BR"'),
        ({"constraints": {"A": {"marks": {"pat-a": {"pita": 1}}}}}, "pata"),
        ({"constraints": {"A": {"conjoin": ["A", "Max"], "domain": "word"}}}, "above"),
    ],
)
def test_refusals_show_the_way_out(keys, way_out):
    with pytest.raises(OtkError, match=way_out):
        marks("pat-a", ["pata"], **keys)
