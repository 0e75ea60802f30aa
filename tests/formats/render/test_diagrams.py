import shutil
import subprocess
from itertools import combinations, pairwise, permutations

import numpy as np
import pytest
from lxml import etree
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

import otk
from otk import Data, Grammar, OtkError, Tableau, plots
from otk.formats.render.plots import diagrams
from otk.formats.render.plots.layering import arrange, spread


def words(path):
    return sorted("".join(text.itertext()) for text in etree.parse(path).iter("{*}text"))


def solution(names, *ercs):
    """Solve a grammar whose tableaux yield these ERCs, written as in "WeL"."""
    tableaux = [
        Tableau(erc, ["good", "bad"], [[c == "L" for c in erc], [c == "W" for c in erc]])
        for erc in ercs
    ]
    return otk.solve(Grammar(names, tableaux), Data((erc, "good") for erc in ercs))


def test_every_constraint_and_disjunction_is_drawn_in_black_with_no_caption(faults, tmp_path):
    found = otk.solve(faults / "devoicing.csv")
    axes = plots.hasse(found, tmp_path / "s.svg").axes[0]
    assert words(tmp_path / "s.svg") == sorted([*found.names, "or", "or"])
    assert [to_hex(line.get_edgecolor()) for line in axes.patches] == ["#000000"] * 6


def test_disjunctions_can_be_left_out(tmp_path):
    found = solution("ABCDE", "WWLee", "eeWLe")
    plots.hasse(found, tmp_path / "all.dot")
    plots.hasse(found, tmp_path / "plain.dot", disjunctions=False)
    every, plain = (
        {line.strip() for line in (tmp_path / name).read_text().splitlines() if "->" in line}
        for name in ("all.dot", "plain.dot")
    )
    assert plain == {"n0 -> n1 [dir=none];"}
    assert every == {
        "n2 -> n3 [dir=none];",
        "n0 -> n4 [style=dashed, dir=none];",
        "n1 -> n4 [style=dashed, dir=none];",
        "n4 -> n2 [style=dashed];",
    }


def test_the_users_axes_and_labels():
    axes = Figure((4, 3)).subplots()
    figure = plots.hasse(solution("AB", "We"), ax=axes, labels={"A": "Onset"}, title="Mine")
    assert [text.get_text() for text in axes.texts] == ["Not ranked:\nOnset, B"]
    assert (axes.get_title(), figure.get_size_inches().tolist()) == ("Mine", [4, 3])


def test_what_cannot_be_drawn_is_refused(tmp_path, monkeypatch):
    with pytest.raises(OtkError, match="some ranking generates"):
        plots.hasse(solution("AB", "WL", "LW"), tmp_path / "h.png")
    with pytest.raises(OtkError, match="from a typology"):
        plots.t_order(solution("AB", "WL"), tmp_path / "h.png")
    monkeypatch.setattr(diagrams, "MOST_LINES", 2)
    with pytest.raises(OtkError, match=r"leave out the disjunctions, or save as \.dot"):
        plots.hasse(solution("ABC", "WWL"), tmp_path / "h.tex")
    assert not list(tmp_path.iterdir())
    plots.hasse(solution("ABC", "WWL"), tmp_path / "h.dot")


def test_names_stay_text(awkward, tmp_path):
    plots.hasse(solution(awkward, "W" + "L" * 8), tmp_path / "s.svg")
    assert words(tmp_path / "s.svg") == sorted(awkward)


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_reads_names_as_text(awkward, tmp_path):
    names = [*awkward, '"na', "&amp;", r"\N", "ʔə"]
    plots.hasse(solution(names, "WW" + "L" * 11), tmp_path / "s.dot")
    subprocess.run(["dot", "-Tsvg", "-O", tmp_path / "s.dot"], check=True)
    assert words(tmp_path / "s.dot.svg") == sorted([*names, "or"])


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_tikz_compiles_whatever_the_names(awkward, tmp_path):
    plots.hasse(solution([*awkward, "*ʔə}"], "WW" + "L" * 8), tmp_path / "s.tex", title="100%")
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "s.tex"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "s.tex").read_text().count(r"\draw[dashed") == 10


def test_spread_moves_things_no_more_than_it_must():
    assert spread([0, 0, 0, 9], [2, 2, 2, 2]).tolist() == [-2, 0, 2, 9]


@pytest.mark.parametrize("pairs", [combinations, permutations])
def test_edges_pass_between_the_nodes_and_run_down_unless_in_a_cycle(pairs):
    rng = np.random.default_rng(3)
    for _ in range(20):
        widths = rng.uniform(0.5, 2, 14).tolist()
        edges = [pair for pair in pairs(range(10), 2) if rng.random() < 0.25]
        places, routes = arrange(widths, edges, 0.2)
        boxes = list(zip(places, widths, strict=True))
        for (high, low), route in zip(edges, routes, strict=True):
            assert (route[0], route[-1]) == (places[high], places[low])
            steps = {lower[1] - upper[1] for upper, lower in pairwise(route)}
            assert steps == {1} or (steps == {-1} and pairs is permutations)
            boxes += [(point, 0.2) for point in route[1:-1]]
        for ((x, layer), width), ((other, its_layer), its_width) in combinations(boxes, 2):
            assert layer != its_layer or abs(x - other) >= (width + its_width) / 2 - 1e-9


def test_an_undominated_node_stands_just_above_its_children():
    places, _ = arrange([1] * 4, [(0, 1), (1, 2), (3, 2)], 0.2)
    assert [layer for _, layer in places] == [0, 1, 2, 1]
