import csv
from dataclasses import replace

import brute
import numpy as np
import pytest

import otk
from otk.analysis.typology import walk
from otk.model.bounding import unbounded
from otk.model.evaluation import winners

TWINS = {"ot": brute.ot_languages, "hg": brute.hg_languages}


@pytest.mark.parametrize(
    ("framework", "count", "patience"), [("ot", 150, 10**6), ("ot", 100, -1), ("hg", 30, 10**6)]
)
def test_languages_equal_brute_force(framework, count, patience, monkeypatch):
    monkeypatch.setattr(walk, "_PATIENCE", patience)  # without any, the search takes over
    monkeypatch.setattr(walk, "_CELLS", 40)
    for seed in range(count):
        grammar = brute.random_grammar(seed, constraints=5 if framework == "ot" else 4)
        expected = TWINS[framework](grammar)
        found = otk.typology(grammar, framework=framework)
        assert [tuple(language.winners) for language in found.languages] == sorted(expected)
        for language in found.languages:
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


@pytest.mark.parametrize("shape", [(1, 1), (30, 3), (1300, 7)])
def test_unbounded_rows_equal_the_definition(shape):
    marks = np.random.default_rng(0).integers(-1, 4, shape) / 2
    expected = [
        i for i, row in enumerate(marks) if not ((marks <= row).all(1) & (marks < row).any(1)).any()
    ]
    assert unbounded(marks).tolist() == expected


@pytest.mark.parametrize(
    ("trochaic", "counts"), [(False, (4013, 2830, 2059)), (True, (5607, 3008, 3788))]
)
def test_the_metrical_typologies(trochaic, counts):
    found = otk.typology(otk.grammars.metrical(trochaic))
    contenders = sum(map(len, found.ties.values()))
    assert (len(found.languages), len(found.overt_languages), contenders) == counts
    for language in found.languages[::1000]:
        assert [tuple(winners(language.grammar, t)) for t in range(62)] == language.winners
        solution = otk.solve(found.grammar, found.overt_languages[language.overt], analyses=1000)
        assert len(solution.analyses) == sum(x.overt == language.overt for x in found.languages)


def test_a_wide_tableau_does_not_explode():
    tableau = otk.Tableau("x", map(str, range(40)), np.eye(40))
    assert len(otk.typology(otk.Grammar(map(str, range(40)), [tableau])).languages) == 40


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
