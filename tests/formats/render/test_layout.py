import math

import numpy as np
import pytest

import otk
from otk import Constraint, Data, Grammar, Tableau, distributions, grammars
from otk.formats.render.layout import figures, letter
from otk.model.optima import lw_distance

# The rankings of Jou's (2023) figures 2 and 3.
LANG_55 = "FootBin WSP Main-L WFR WFL Main-R Trochaic AFR AFL Nonfinal Iambic Parse"
LANG_3 = "FootBin WSP Main-L WFL Iambic Parse Main-R Trochaic Nonfinal WFR AFL AFR"


def metrical(ranking, data, **options):
    initial = {name: -place for place, name in enumerate(ranking.split())}
    return otk.draw(grammars.metrical(trochaic=True), data, initial=initial, **options).tables[0]


def small(values, marks, data=None, forms="xyz", **options):
    constraints = map(Constraint, "ABCDE", values)
    grammar = Grammar(constraints, [Tableau("in", forms[: len(marks)], marks)])
    return otk.draw(grammar, data and Data(data), **options).tables[0]


def texts(table):
    return [[cell.text for cell in row] for row in table.rows]


def column(table, title):
    return [cell.text for c in table.columns if c.title == title for cell in c.cells]


def test_jous_figure_2():
    table = metrical(
        LANG_55, distributions.lang55(), input="|L L L|", candidates=4, numbers=True, all=True
    )
    assert [c.title for c in table.columns] == ["", "|L L L|", *LANG_55.split(), "LW"]
    assert [(row[0], row[1].split("> ")[1], " ".join(row[2:])) for row in texts(table)] == [
        ("☞ a.", "/(L1 L) L/", "0 0 0 1 0 1 0 1 0 0 1 1 "),
        ("✓ b.", "/(L L1) L/", "0 0 0 1 0 1 1! 1 0 0 0 1 4"),
        ("✓ c.", "/L (L1 L)/", "0 0 1! 0 1 0 0 0 1 1 1 1 1"),
        ("✓ d.", "/L (L1) L/", "1! 0 1 1 1 1 0 1 1 0 0 2 10"),
    ]


def test_jous_figure_4():
    table = metrical(
        LANG_55, distributions.lang55(), input="|L L L|", comparative=True, all=True, candidates=4
    )
    assert [(row[0], " ".join(row[2:])) for row in texts(table)[1:]] == [
        ("✓ b ~ a.", "e e e e e e L e e e W e 4"),
        ("✓ c ~ a.", "e e L W L W e W L L e e 1"),
        ("✓ d ~ a.", "L e L e L e e e L e W L 10"),
    ]


@pytest.mark.parametrize(("input", "distances"), [("H L L L", "1167"), ("H H L L L", "1177")])
def test_jous_distances_for_lang_3(input, distances):
    table = metrical(LANG_3, distributions.lang3(), input=input, comparative=True)
    assert sorted(column(table, "LW")) == ["", *distances]


def test_lw_distance_at_its_limits():
    values = np.array([1.0, 3, 2])
    assert lw_distance(np.array([-1.0, 1, -1]), values) == 0
    assert lw_distance(np.array([1.0, -1, 0]), values) == 2
    assert lw_distance(np.array([0.0, -1, 0]), values) == math.inf


def test_the_first_star_too_many_is_fatal_and_the_rest_is_shaded():
    table = small([3, 2, 1], [[0, 1, 2], [1, 0, 0], [0, 3, 0]])
    assert texts(table) == [
        ["☞ a.", "x", "", "*", "**"],
        ["b.", "y", "*!", "", ""],
        ["c.", "z", "", "**!*", ""],
    ]
    shaded = [[int(cell.shaded) for cell in row[2:]] for row in table.rows]
    assert shaded == [[0, 0, 1], [0, 1, 1], [0, 0, 1]]


def test_fatal_marks_follow_strict_domination_on_random_tableaux():
    rng = np.random.default_rng(2)
    for _ in range(100):
        marks, values = rng.integers(0, 3, (3, 5)), rng.permutation(5)
        profiles = marks[:, np.argsort(-values)].tolist()
        for profile, row in zip(profiles, texts(small(values, marks, all=True)), strict=True):
            worse = [k for k in range(5) if profile[k] != min(profiles)[k]]
            assert [k for k, text in enumerate(row[2:]) if "!" in text] == worse[:1]
            assert [text.count("*") for text in row[2:]] == profile
            assert ("☞" in row[0]) == (not worse)


def test_unranked_constraints_are_dashed_and_a_crucial_tie_is_noted():
    harmless = small([2, 2, 1], [[0, 0, 1], [0, 1, 0]], all=True)
    assert [c.rule for c in harmless.columns[2:]] == ["dashed", "solid", "solid"]
    assert not harmless.notes
    crucial = small([2, 2, 1], [[1, 0, 0], [0, 2, 0]])
    assert column(crucial, "B") == ["", "*!*"]
    assert "added up" in crucial.notes[0]


def test_rewards_and_fractions_are_numbers():
    assert texts(small([2, 1], [[-1, 0.5], [0, 0]])) == [
        ["☞ a.", "x", "−1", "0.5"],
        ["b.", "y", "0!", ""],
    ]


def test_weights_harmonies_and_probabilities():
    table = small([1.5, 1], [[1, 0], [0, 2]], [("in", "x", 3), ("in", "y", 1)], framework="maxent")
    p = 1 / (1 + math.exp(-0.5))
    assert texts(table) == [
        ["", "weight", "1.5", "1.0", "", "", ""],
        ["☞ a.", "x", "1", "", "−1.5", f"{p:.3f}", "0.750"],
        ["b.", "y", "", "2", "−2.0", f"{1 - p:.3f}", "0.250"],
    ]


def test_the_weights_shown_are_those_that_count():
    assert column(small([1, 0], [[1, 0]], framework="exponential-hg"), "A") == ["2.72", "1"]
    assert column(small([1, -5], [[0, 1]], framework="linear-ot"), "B") == ["0", "1"]


def test_a_comparison_sets_the_observed_form_against_its_rivals():
    table = small([2, 1], [[0, 1], [1, 0], [3, 0]], ["y"], comparative=True, framework="hg")
    assert [row[:4] for row in texts(table)[1:]] == [
        ["✓ b.", "y", "1", "0"],
        ["b ~ ☞ a.", "x", "L", "W"],
        ["b ~ c.", "z", "2W", "e"],
    ]


def test_a_long_tableau_keeps_the_winner_and_the_best_parse():
    options = {"input": "L L L L L L L", "data": distributions.lang3()}
    table = metrical(LANG_55, **options)
    assert len(table.rows) == 10
    assert table.notes[-1].startswith("3,126 of 3,136 candidates left out")
    assert [row[0] for row in texts(metrical(LANG_55, candidates=2, **options))] == ["☞ a.", "✓ b."]
    assert len(metrical(LANG_55, all=True, **options).rows) == 3136


def test_tied_winners_that_are_left_out_are_counted():
    table = small([1], [[0], [0], [0]], candidates=1)
    assert table.notes == ["2 of 3 candidates left out (2 optimal)."]


def test_a_wide_tableau_leaves_out_only_what_decides_nothing(wide):
    cut, whole = (otk.draw(wide, all=all).tables[0] for all in (False, True))
    assert len(whole.columns) == 76
    needed = [c.title for c in whole.columns if not all(cell.shaded for cell in c.cells)]
    assert [c.title for c in cut.columns] == needed
    assert f"{76 - len(needed)} constraints with no say" in cut.notes[-1]


def test_a_hidden_input_is_that_of_the_best_parse():
    tableaux = [Tableau("rad", ["rat", "rad"], [[1], [2]]), Tableau("rat", ["rat"], [[0]])]
    tables = otk.draw(Grammar(["C"], tableaux), Data(["rat"]), annotate=True).tables
    assert [table.rows[0][0].text for table in tables] == ["☞ a.", "☞✓ a."]


def test_a_plain_tableau_has_only_the_hand_stars_and_shading():
    table = small([3, 2, 1], [[0, 0, 1], [1, 0, 0]], [("in", "x")])
    assert [c.title for c in table.columns] == ["", "in", "A", "C"]
    assert texts(table) == [["☞ a.", "x", "", "*"], ["b.", "y", "*!", ""]]
    assert not table.notes
    assert not any(cell.bold for row in table.rows for cell in row)


def test_an_attested_form_that_loses_is_pointed_out():
    table = small([2, 1], [[0, 1], [1, 0]], [("in", "y")])
    assert texts(table) == [["☞ a.", "x", "", "*"], ["✓ b.", "y", "*!", ""]]
    assert table.rows[1][1].bold
    assert table.notes == ["✓ observed.", "The winner a is not observed."]


def test_a_ranking_sets_the_order_and_the_dashes():
    table = small([0, 0, 0], [[1, 1, 0], [0, 0, 1]], ranking="C >> {A, B}")
    assert [(c.title, c.rule) for c in table.columns[2:]] == [
        ("C", "solid"),
        ("A", "dashed"),
        ("B", "solid"),
    ]
    assert texts(table)[1] == ["b.", "y", "*!", "", ""]


@pytest.mark.parametrize("wanted", ["z,x", ["z", "x"], "c, a"])
def test_candidates_are_chosen_and_ordered_by_form_or_letter(wanted):
    table = small([2, 1], [[0, 1], [1, 0], [2, 0]], candidates=wanted)
    assert texts(table) == [["a.", "z", "*!*", ""], ["☞ b.", "x", "", "*"]]
    assert not table.notes


def test_a_choice_that_would_mislead_is_noted():
    marks = [[0, 1, 1], [1, 0, 0]]
    assert not small([3, 2, 1], marks, constraints="A,C").notes
    assert "not in the order" in small([3, 2, 1], marks, constraints="C,A").notes[0]
    assert "count here: A." in small([3, 2, 1], marks, constraints="B,C").notes[0]
    assert "(1 optimal)" in small([3, 2, 1], marks, candidates="y").notes[0]


def test_the_combination_format_has_marks_with_w_and_l():
    table = small([3, 2, 1], [[1, 0, 1], [0, 2, 1], [0, 3, 0]], combination=True)
    assert texts(table) == [
        ["☞ b.", "y", "", "**", "*"],
        ["a.", "x", "*W", "L", "*"],
        ["c.", "z", "", "***W", "L"],
    ]


def test_figures_keep_different_numbers_different():
    assert figures([100, 99.5]) == ["100.0", "99.5"]
    assert figures([1.23456, 7]) == ["1.23", "7.00"]
    assert figures([-1.0001, -1.0002]) == ["−1.0001", "−1.0002"]
    assert [letter(place) for place in (0, 25, 26, 702)] == ["a", "z", "aa", "aaa"]
