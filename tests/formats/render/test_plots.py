from itertools import combinations, pairwise

import numpy as np
import pytest
from lxml import etree

import otk
from otk import Data, Grammar, OtkError, Tableau, distributions, grammars
from otk.formats.render import plots
from otk.formats.render.plots.layering import arrange, spread
from otk.formats.render.plots.learning import error_rates
from otk.learning.result import History


def words(path):
    return ["".join(text.itertext()) for text in etree.parse(path).iter("{*}text")]


def history(names, data, errors):
    return History(tuple(names), np.array(data), np.array(errors), np.ones((len(data), len(names))))


def solution(names, *ercs):
    """Solve a grammar whose tableaux yield these ERCs, written as in "WeL"."""
    tableaux = [
        Tableau(erc, ["good", "bad"], [[c == "L" for c in erc], [c == "W" for c in erc]])
        for erc in ercs
    ]
    return otk.solve(Grammar(names, tableaux), Data((erc, "good") for erc in ercs))


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("PDF", b"%PDF")])
def test_the_extension_chooses_the_format(suffix, start, tmp_path):
    plots.history(history("AB", [0, 1], [0, 1]), tmp_path / f"h.{suffix}")
    assert (tmp_path / f"h.{suffix}").read_bytes().startswith(start)


def test_what_cannot_be_plotted_is_refused(tmp_path):
    with pytest.raises(OtkError, match=r"use one of \.png, \.svg, \.pdf"):
        plots.check(tmp_path / "h.jpg")
    with pytest.raises(OtkError, match="no history"):
        plots.history(None, tmp_path / "h.png")
    with pytest.raises(OtkError, match="some ranking generates"):
        plots.hasse(solution("AB", "WL", "LW"), tmp_path / "h.png")
    assert not list(tmp_path.iterdir())


def test_names_stay_text(awkward, tmp_path):
    plots.history(history(awkward, [0, 1, 100], [0, 1, 5]), tmp_path / "h.svg")
    plots.hasse(solution(awkward, "W" + "L" * 8), tmp_path / "s.svg")
    assert set(awkward) <= set(words(tmp_path / "h.svg")) & set(words(tmp_path / "s.svg"))


def test_error_rates_pool_short_stretches_and_lose_no_error():
    edges, rates = error_rates(history("A", [0, 1, 2, 20, 100, 101], [0, 1, 2, 10, 18, 19]))
    assert edges.tolist() == [0, 20, 101]
    assert rates.tolist() == [10 / 20, 9 / 81]


def test_a_disjunction_is_drawn_as_one(tmp_path):
    plots.hasse(solution("ABCDE", "WWLee", "eeWLe"), tmp_path / "s.svg")
    shown = words(tmp_path / "s.svg")
    assert {"A", "B", "C", "D", "or", "• (A or B) >> C", "In no required ranking: E."} <= set(shown)


def test_a_disjunction_that_cannot_be_drawn_is_listed(tmp_path):
    plots.hasse(solution("ABCD", "WWLe", "LeWW"), tmp_path / "s.svg")
    shown = words(tmp_path / "s.svg")
    assert shown.count("or") == 1
    assert {"• (A or B) >> C", "• (C or D) >> A", "Required too, but not drawn:"} <= set(shown)


def test_no_required_ranking(tmp_path):
    plots.hasse(solution("AB", "We"), tmp_path / "s.svg")
    assert words(tmp_path / "s.svg") == ["No ranking is required."]


def test_the_plots_of_a_report(tmp_path):
    otk.write(grammars.nocoda(), tmp_path / "g.txt")
    otk.write(distributions.nocoda(), tmp_path / "d.txt")
    runs = otk.experiment(
        tmp_path / "g.txt",
        tmp_path / "d.txt",
        parser=["rip", "eip"],
        runs=2,
        iterations=2000,
        seed=1,
        jobs=1,
    )
    report = otk.report(runs)
    for plot in plots.success, plots.curves:
        plot(report, tmp_path / "r.svg")
        assert {learner.label for learner in report.learners} < set(words(tmp_path / "r.svg"))


def test_spread_moves_things_no_more_than_it_must():
    assert spread([0, 0, 0, 9], [2, 2, 2, 2]).tolist() == [-2, 0, 2, 9]


def test_arrows_point_down_and_pass_between_the_nodes():
    rng = np.random.default_rng(3)
    for _ in range(20):
        widths = rng.uniform(0.5, 2, 10).tolist()
        edges = [pair for pair in combinations(range(10), 2) if rng.random() < 0.25]
        places, routes = arrange(widths, edges, 0.2)
        boxes = list(zip(places, widths, strict=True))
        for (high, low), route in zip(edges, routes, strict=True):
            assert (route[0], route[-1]) == (places[high], places[low])
            assert all(lower[1] == upper[1] + 1 for upper, lower in pairwise(route))
            boxes += [(point, 0.2) for point in route[1:-1]]
        for ((x, layer), width), ((other, its_layer), its_width) in combinations(boxes, 2):
            assert layer != its_layer or abs(x - other) >= (width + its_width) / 2 - 1e-9
