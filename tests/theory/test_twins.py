"""The matcher, GEN and the exact search beside their naive twins, on seeded random patterns."""

import random
from collections import Counter
from itertools import pairwise

import naive_theory as naive
import pytest

import otk
from otk.theory.alignment import Aligner
from otk.theory.gen import Gen
from otk.theory.matching import Matcher
from otk.theory.patterns import parse
from otk.theory.units import Unit

ALL = naive.SEGMENTAL | naive.METRICAL


def theory(inputs, constraints, **gen):
    return otk.Theory(classes=naive.CLASSES, inputs=inputs, constraints=constraints, gen=gen)


@pytest.mark.slow
def test_the_matcher_finds_the_twins_stretches():
    rng = random.Random(1)
    edits = {"change": "d>t", "delete": "X", "insert": "i", "max_insertions": 1}
    rich = theory(["adita"], {}, **edits, syllables="V", stray=True, stress="feet")
    metrical = theory(["aatiad"], {}, stress="feet")
    pools, fitting = [each.batches()[0].rows for each in (rich, metrical)], 0
    for _ in range(600):
        pattern = naive.random_pattern(rng, ALL, "#().", repeats=True)
        tier, pool = rng.choice([None, None, "V"]), rng.choice(pools)
        rows = pool.take(rng.sample(range(len(pool)), 5))
        matcher = Matcher(parse(naive.spelled(pattern), rich.inventory, tier))
        expected = [len(naive.stretches(pattern, rows.row(r), tier)) for r in range(5)]
        assert matcher.count(rows).tolist() == expected, (naive.spelled(pattern), tier)
        assert Counter(r for r, *_ in matcher.stretches(rows)) == Counter(dict(enumerate(expected)))
        state, marks = matcher.start(), 0
        for unit in rows.row(0):
            state, earned = matcher.advance(state, unit)
            marks += earned
        assert marks + matcher.finish(state).bit_count() == expected[0], naive.spelled(pattern)
        fitting += any(expected)
    assert fitting > 200


def every_candidate(word, changes, insert, cap, stray, never):
    for pairs in naive.edited(word, changes, naive.SYMBOLS, insert, cap):
        if any(not one[0] and not after[1] for one, after in pairwise(pairs)):
            continue  # the same candidate as with the deletion first
        for row in naive.syllabified(pairs, stray):
            if not naive.stretches(never, row):
                yield row


@pytest.mark.parametrize("seed", range(12))
def test_gen_lists_the_twins_candidates(seed):
    rng = random.Random(seed)
    word, stray = "".join(rng.choices(naive.SYMBOLS, k=3)), seed % 2 == 0
    never = naive.random_pattern(rng, naive.SEGMENTAL, "#.", repeats=True)
    edits = {"change": "d>t", "delete": "X", "insert": "i t", "max_insertions": 1}
    made = theory(
        [word], {"A": "# X>0"}, **edits, syllables="V", stray=stray, never=naive.spelled(never)
    )
    (batch,) = made.batches()
    twins = every_candidate(word, {"d": "t"}, "it", 1, stray, never)
    expected = Counter(tuple(Unit(*unit) for unit in row) for row in twins)
    assert Counter(map(batch.rows.row, range(len(batch.rows)))) == expected
    assert len(set(batch.names)) == len(batch.names)


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.slow
def test_the_search_finds_just_the_candidates_that_none_bounds(seed):
    rng = random.Random(seed)
    word, stray = "".join(rng.choices(naive.SYMBOLS, k=2)), seed % 3 == 0
    never = rng.choice([[("C", ALL["C"])] * 2, [("#", None), ("C*", ALL["C"]), ("#", None)]])
    patterns = [[(text, ALL[text])] for text in ("X>0", "0>X")]
    while len(patterns) < 6:
        pattern = naive.random_pattern(rng, naive.SEGMENTAL, "#.", repeats=False)
        if naive.stretches(pattern, next(naive.syllabified(list(zip(word, word)), True))):  # noqa: B905
            patterns.append(pattern)  # so that there is something to repair
    constraints = {f"C{k}": naive.spelled(pattern) for k, pattern in enumerate(patterns)}
    edits = {"change": "d>t", "delete": "X", "insert": "i t", "never": naive.spelled(never)}
    made = theory([word], constraints, **edits, syllables="V", stray=stray)
    (batch,) = made.batches()

    def look(row):
        return tuple((output, labels) for _, output, labels, *_ in row if output)

    marks = map(tuple, batch.marks(made.constraints).tolist())
    found = {(look(batch.rows.row(r)), own) for r, own in enumerate(marks)}
    # What has more than two insertions has more marks on Dep, so it bounds none of the twin's.
    capped = {
        (look(row), tuple(len(naive.stretches(pattern, row)) for pattern in patterns))
        for row in every_candidate(word, {"d": "t"}, "it", 2, stray, never)
    }
    profiles = {own for _, own in capped}
    free = {
        own
        for own in profiles
        if not any(other != own and all(map(int.__le__, other, own)) for other in profiles)
    }
    assert {each for each in found if each[1][1] <= 2} == {c for c in capped if c[1] in free}


def test_the_aligner_finds_the_twins_shortest_alignments():
    rng, anything = random.Random(3), {s: set("ati") - {s} for s in "ati"}
    for _ in range(40):
        word, form = (tuple(rng.choices("ati", k=rng.randint(0, 3))) for _ in range(2))
        rows = naive.edited(word, anything, "ati", "ati", max(len(form) - len(word), 0) + 1)
        edits = {r: sum(a != b for a, b in r) for r in rows if tuple(b for _, b in r if b) == form}
        found = Aligner(Gen()).shortest(
            tuple(Unit(s, s) for s in word), tuple(Unit(s, s) for s in form)
        )
        expected = [row for row, count in edits.items() if count == min(edits.values())]
        assert sorted(tuple(unit[:2] for unit in row) for row in found) == sorted(expected)


@pytest.mark.slow
def test_the_pattern_parser_accepts_or_explains_anything():
    rng = random.Random(2)
    made = theory(["adita"], {}, delete="C", stress="feet")
    rows = made.batches()[0].rows.take(range(0, 200, 20))
    pieces = [*"[]{}()#.>0?*+-,'X aV", " ", " ", " ", "...", "voice", "main", "é", "\u0301", "\\"]
    accepted = 0
    for _ in range(4000):
        text = "".join(rng.choices(pieces, k=rng.randint(0, 8)))
        try:
            pattern = parse(text, made.inventory)
        except otk.OtkError as error:
            assert error.cause.startswith(("at character", "at the end", "a pattern must"))
        else:
            accepted += Matcher(pattern).count(rows).min() >= 0
    assert 100 < accepted < 3000
    for text in ("[" * 200, "{" * 100 + "a" + "}" * 100, "a " * 500):
        with pytest.raises(otk.OtkError):
            parse(text, made.inventory)


def test_a_pattern_that_would_defeat_backtracking_is_counted_on_a_long_word():
    made = theory([], {"A": "a* " * 30 + "t", "B": "a ... " * 10 + "a"})
    marks = made.replacing(candidates={"a": ["a" * 100]}).grammar().marks
    assert marks.tolist() == [[0, 90 * 91 / 2]]  # the stretches of 11 to 100 symbols
