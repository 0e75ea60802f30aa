import csv
import re
from dataclasses import replace
from functools import partial
from itertools import permutations
from math import factorial

import brute
import numpy as np
import pytest

import otk
from otk.analysis.limits import Clock
from otk.analysis.typology import walk
from otk.model.bounding import unbounded
from otk.model.optima import winners

TWINS = {"ot": brute.ot_languages, "hg": brute.hg_languages}


@pytest.mark.parametrize(
    ("framework", "count", "patience"), [("ot", 150, 10**6), ("ot", 100, -1), ("hg", 30, 10**6)]
)
@pytest.mark.slow
def test_languages_equal_brute_force(framework, count, patience, monkeypatch):
    monkeypatch.setattr(walk, "_PATIENCE", patience)  # without any, the search takes over
    monkeypatch.setattr(walk, "_CELLS", 40)
    for seed in range(count):
        grammar = brute.random_grammar(seed, constraints=5 if framework == "ot" else 4)
        expected = TWINS[framework](grammar)
        found = otk.typology(grammar, framework=framework)
        assert [tuple(language.winners) for language in found.languages] == sorted(expected)
        volumes = brute.volumes(grammar)
        for language in found.languages:
            assert language.rankings == volumes[tuple(language.winners)]
            own = language.grammar
            assert [tuple(winners(own, t)) for t in range(len(own.tableaux))] == language.winners
            assert all(own.rankings[high] > own.rankings[low] for high, low in own.fixed_rankings)
            heard = {d.output for d in found.overt_languages[language.overt]}
            assert heard == {d.output.split(" \\->")[0] for d in language.data}
        overt = {
            tuple(frozenset(grammar.candidates[c].split(" \\->")[0] for c in tied) for tied in each)
            for each in expected
        }
        assert len(found.overt_languages) == len(overt)


@pytest.mark.parametrize(("framework", "count"), [("ot", 150), ("hg", 30)])
@pytest.mark.slow
def test_bounded_candidates_are_those_of_no_language(framework, count):
    for seed in range(count):
        grammar = brute.random_grammar(seed, tableaux=2, candidates=6)
        possible = {c for each in TWINS[framework](grammar) for tied in each for c in tied}
        losers = otk.bounded(grammar, framework=framework)
        assert {loser.number for loser in losers} == set(range(len(grammar.marks))) - possible
        for loser in losers:
            rows = [grammar.candidates.index(c) for c in (loser.candidate, *loser.by)]
            few = otk.Tableau("", map(str, rows), grammar.marks[rows])
            fixed = grammar.fixed_rankings if loser.fixed else ()
            alone = otk.Grammar(grammar.names, [few], fixed_rankings=fixed)
            assert not any(0 in tied for (tied,) in TWINS[framework](alone))
        pruned = otk.without_bounded(grammar, framework=framework)
        assert pruned.candidates == tuple(grammar.candidates[c] for c in sorted(possible))


def test_an_attested_candidate_is_not_removed():
    tableau = otk.Tableau("x", "abc", [[0], [1], [2]])
    data = otk.Data([("x", "a", 3), ("x", "b", 1), ("x", "c", 0)])
    pruned = otk.without_bounded(otk.Grammar(["C"], [tableau], data=data))
    assert pruned.candidates == ("a", "b")
    assert [(datum.output, datum.weight) for datum in pruned.data] == [("a", 3), ("b", 1)]


@pytest.mark.parametrize("shape", [(1, 1), (30, 3), (1300, 7), (70, 1), (4, 5000)])
def test_unbounded_rows_equal_the_definition(shape):
    marks = np.random.default_rng(0).integers(-1, 4, shape) / 2
    expected = [
        i for i, row in enumerate(marks) if not ((marks <= row).all(1) & (marks < row).any(1)).any()
    ]
    assert unbounded(marks).tolist() == expected


@pytest.mark.parametrize(
    ("trochaic", "counts"), [(False, (4013, 2830, 2059)), (True, (5607, 3008, 3788))]
)
@pytest.mark.slow
def test_the_metrical_typologies(trochaic, counts):
    found = otk.typology(otk.grammars.metrical(trochaic))
    contenders = sum(map(len, found.ties.values()))
    assert (len(found.languages), len(found.overt_languages), contenders) == counts
    assert sum(language.rankings for language in found.languages) == factorial(12)
    for language in found.languages[::1000]:
        assert [tuple(winners(language.grammar, t)) for t in range(62)] == language.winners
        solution = otk.solve(found.grammar, found.overt_languages[language.overt], analyses=1000)
        assert len(solution.analyses) == sum(x.overt == language.overt for x in found.languages)


def test_a_wide_tableau_does_not_explode():
    tableau = otk.Tableau("x", map(str, range(40)), np.eye(40))
    found = otk.typology(otk.Grammar(map(str, range(40)), [tableau]))
    assert len(found.languages) == 40
    hurried = replace(
        found,
        find_volumes=partial(walk.Walk(found.grammar).volumes, Clock(0.01)),
    )
    assert hurried.languages[0].rankings is None
    assert "could not be counted" in next(hurried.parts())


def test_volumes_are_exact_beyond_64_bits():
    tableau = otk.Tableau("x", "ab", [[1] * 10 + [0] * 20, [0] * 10 + [1] * 20])
    grammar = otk.Grammar(map(str, range(30)), [tableau])
    assert otk.typology(grammar).volumes == [factorial(30) // 3 * 2, factorial(30) // 3]
    assert sum(otk.typology(grammar, fixed="0 >> 1 >> 29").volumes) == factorial(30) // 6


@pytest.mark.parametrize("overt", [False, True])
def test_t_orders_equal_the_definition(overt):
    for seed in range(60):
        grammar = brute.random_grammar(seed, tableaux=4)
        found = otk.typology(grammar, overt=overt)

        def output(tied, forms=grammar.candidates):
            heard = sorted({forms[c].split(" \\->")[0] for c in tied})
            return " ~ ".join(heard if overt else [forms[c] for c in tied])

        languages = [
            set(zip(found.inputs, map(output, each), strict=True))
            for each in brute.ot_languages(grammar)
        ]
        expected = [
            (*one, *other)
            for one, other in permutations(set().union(*languages), 2)
            if all(other in language for language in languages if one in language)
        ]
        assert sorted(found.t_order) == sorted(expected)

        groups, links = found.order.reduced()
        step = np.zeros((len(groups),) * 2, bool)
        for link in links:
            step[link] = True
        reach = np.linalg.matrix_power(step | np.eye(len(groups), dtype=bool), len(groups))
        drawn = [(*a, *b) for i, j in np.argwhere(reach) for a in groups[i] for b in groups[j]]
        assert {each for each in drawn if each[:2] != each[2:]} == set(expected)
        assert not (step & (step @ step @ reach)).any()


def test_limits():
    each = np.eye(60)
    tableaux = [otk.Tableau(str(t), "ab", each[2 * t : 2 * t + 2]) for t in range(30)]
    grammar = otk.Grammar(map(str, range(60)), tableaux)
    with pytest.raises(otk.OtkError, match="more than 100 languages; raise --limit"):
        otk.typology(grammar, limit=100)
    with pytest.raises(otk.OtkError, match="--seconds"):
        otk.typology(grammar, seconds=0.01)
    assert len(otk.typology(replace(grammar, tableaux=tableaux[:3]), limit=8).languages) == 8


def test_frames_and_notebooks():
    tableau = otk.Tableau("x", "abc", [[0, 1], [0, 1], [1, 0]])
    found = otk.typology(otk.Grammar("AB", [tableau]))
    assert found.to_frame().to_numpy().tolist() == [
        ["lang1", "lang1", "A >> B", "a ~ b"],
        ["lang2", "lang2", "B >> A", "c"],
    ]
    assert found.to_frame("grid").to_dict("list") == {
        "language": ["lang1", "lang2"],
        "rankings": [1, 1],
        "x": ["a ~ b", "c"],
    }
    assert "lang2" in found._repr_html_()


def test_the_124_languages_are_in_the_typology(shared):
    found = otk.typology(otk.read(shared / "tesar-smolensky/grammar.txt"))
    possible = {frozenset(d.output for d in data) for data in found.overt_languages.values()}
    for file in (shared / "tesar-smolensky/languages").iterdir():
        assert frozenset(datum.output for datum in otk.read(file)) in possible


def test_other_programs_typologies(shared):
    assert len(otk.typology(otk.read(shared / "field/otsoft/hayes_ilokano_hiatus.txt")).table) == 12
    grammar = otk.read(shared / "field/othelp/milenkovic_zec1999.txt")
    answer = shared / "field/othelp/milenkovic_zec1999.answer-typology.csv"
    rows = list(csv.reader(answer.read_text().splitlines()))[1:]
    for framework, count in (("ot", 75), ("hg", 83)):
        found = otk.typology(grammar, framework=framework).languages
        assert len(found) == count
        assert sorted(x.outputs for x in found) == sorted(
            row[1:-1] for row in rows if framework.upper() in row[-1]
        )


def test_otsofts_t_order(shared):
    text = (shared / "field/otsoft/hayes_ilokano_hiatus.answer-typology.txt").read_text("latin-1")
    theirs = re.findall(r"^/(\S+)/ +\[(\S+)\] +/(\S+)/ +\[(\S+)\]", text, re.M)
    assert len(theirs) == 15
    assert list(otk.typology(shared / "field/otsoft/hayes_ilokano_hiatus.txt").t_order) == theirs


def test_the_volumes_of_paka(shared):
    header, *rows = csv.reader((shared / "suite/paka24.tsv").read_text().splitlines(), "excel-tab")
    found = otk.typology(shared / "suite/PAKAGrammar.txt")
    columns = [[title.replace("+", "") for title in header].index(name) for name in found.inputs]
    expected = sorted(([row[c] for c in columns], int(row[1])) for row in rows)
    assert len(expected) == 24
    assert sorted((each.outputs, each.rankings) for each in found.languages) == expected


def test_candidates_that_are_spelled_alike_are_one_pair_of_a_t_order():
    marks = [[0, 1], [1, 0]]
    grammar = otk.Grammar("AB", [otk.Tableau("x", "aa", marks), otk.Tableau("y", "bc", marks)])
    assert otk.typology(grammar).t_order == (("y", "b", "x", "a"), ("y", "c", "x", "a"))


def test_removing_bounded_candidates_keeps_frequencies_as_shares():
    tableau = otk.Tableau("i", ["a", "b", "c"], [[1, 0], [0, 1], [1, 1]])
    data = otk.Data([("i", "a", 60), ("i", "b", 40)], shares=True)
    pruned = otk.without_bounded(otk.Grammar("AB", [tableau], data=data))
    assert pruned.candidates == ("a", "b") and pruned.data.shares
