"""The Hasse diagram of a solution. A disjunction is never drawn as if one side were required."""

import graphlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import TYPE_CHECKING, Unpack

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch
from matplotlib.path import Path

from otk.errors import OtkError
from otk.files import AnyPath
from otk.formats.render.plots.canvas import Look, drawing
from otk.formats.render.plots.layering import Edge, Point, arrange
from otk.formats.render.table import ems
from otk.formats.render.text import wrap
from otk.notation import symbols

if TYPE_CHECKING:
    from otk.analysis.ercs.arguments import Argument
    from otk.analysis.solve.solution import Solution

MOST_DRAWN = 4  # more disjunctions than this make a tangle, so the rest are only listed
MOST_LISTED = 30

# Lengths in inches.
_EM, _LINE, _GAP, _LANE, _BETWEEN = 0.125, 0.16, 0.3, 0.16, 0.5
_CHOICE = "#0072b2"


def hasse(solution: "Solution", path: AnyPath | None = None, **look: Unpack[Look]) -> Figure:
    """Draw the rankings that every grammar for the data must have."""
    if not solution.strata:
        raise OtkError("a Hasse diagram needs data that some ranking generates, under OT.")
    with drawing(path, look, 1, 1) as canvas:
        _draw(canvas.figure, canvas.axes, solution)
    return canvas.figure


def _draw(figure: Figure, axes: Axes, solution: "Solution") -> None:
    plain = [argument for argument in solution.required if len(argument.above) == 1]
    choices = [argument for argument in solution.required if len(argument.above) > 1]
    drawn = _drawable(plain, choices)
    names = _involved(solution.names, [*plain, *drawn])
    node = {name: place for place, name in enumerate(names)}
    edges = [(node[a.above[0]], node[low]) for a in plain for low in a.below]
    solid = len(edges)
    for junction, choice in enumerate(drawn, len(names)):
        edges += [(junction, node[low]) for low in choice.below]
        edges += [(node[high], junction) for high in choice.above]

    axes.set_position((0, 0, 1, 1))
    axes.set_axis_off()
    width = height = 0.1
    if edges:
        labels = [*(wrap(symbols(name), 24) for name in names), *[["or"]] * len(drawn)]
        width, height = _graph(axes, labels, len(names), edges, solid)
    figure.set_size_inches(width, height)
    room = max(70, int(width / (0.55 * _EM)))
    lines = [line for text in _caption(solution, choices, drawn) for line in wrap(text, room)]
    figure.text(0.5, -0.1 / height, "\n".join(lines), size=8, ha="center", va="top", ma="left")


def _drawable(plain: Sequence["Argument"], choices: Sequence["Argument"]) -> list["Argument"]:
    """Pick the simplest disjunctions, but none that would need a line to run upwards."""
    drawn: list[Argument] = []
    for choice in sorted(choices, key=lambda choice: len(choice.above)):
        order = graphlib.TopologicalSorter[str]()
        for argument in (*plain, *drawn, choice):
            for low in argument.below:
                order.add(low, *argument.above)
        with suppress(graphlib.CycleError):
            order.prepare()
            drawn.append(choice)
        if len(drawn) == MOST_DRAWN:
            break
    return drawn


def _involved(names: Sequence[str], arguments: Sequence["Argument"]) -> list[str]:
    named = {name for argument in arguments for name in (*argument.above, *argument.below)}
    return [name for name in names if name in named]


def _graph(
    axes: Axes, labels: Sequence[Sequence[str]], constraints: int, edges: Sequence[Edge], solid: int
) -> tuple[float, float]:
    """Draw the graph in inches, and return its size.

    The nodes after the first `constraints` are junctions, and the edges after `solid` are dashed.
    """
    widths = [max(map(ems, label)) * _EM + _GAP for label in labels]
    places, routes = arrange(widths, edges, _LANE)
    pitch = _BETWEEN + _LINE * max(map(len, labels))
    for node, (label, (x, layer)) in enumerate(zip(labels, places, strict=True)):
        colour, shape = ("black", "round") if node < constraints else (_CHOICE, "circle")
        box = {"boxstyle": f"{shape},pad=0.3", "fc": "white", "ec": colour, "lw": 0.7}
        text = "\n".join(label)
        axes.text(x, -layer * pitch, text, ha="center", va="center", color=colour, bbox=box)
    for number, (edge, route) in enumerate(zip(edges, routes, strict=True)):
        margins = [_LINE * len(labels[node]) / 2 + 0.04 for node in edge]
        arrow = FancyArrowPatch(
            path=_path(route, pitch, margins),
            arrowstyle="-|>" if edge[1] < constraints else "-",
            mutation_scale=8,
            color="black" if number < solid else _CHOICE,
            linestyle="-" if number < solid else (0, (4, 2)),
            linewidth=0.8,
        )
        axes.add_patch(arrow)
    sides = [x + side * w / 2 for (x, _), w in zip(places, widths, strict=True) for side in (-1, 1)]
    sides += [x + side * _LANE for route in routes for x, _ in route for side in (-1, 1)]
    bottom = -pitch * max(layer for _, layer in places)
    axes.set(xlim=(min(sides), max(sides)), ylim=(bottom - pitch / 2, pitch / 2))
    return max(sides) - min(sides), pitch - bottom


def _path(route: Sequence[Point], pitch: float, margins: Sequence[float]) -> Path:
    """Run straight through the lanes, and aslant only between layers, where there are no boxes."""
    halves = [margins[0], *[(pitch - _BETWEEN) / 2 + 0.04] * (len(route) - 2), margins[1]]
    points = []
    for ((x, layer), half), ((to, next_layer), next_half) in pairwise(
        zip(route, halves, strict=True)
    ):
        points += [(x, -layer * pitch - half), (to, -next_layer * pitch + next_half)]
    return Path(points)


def _caption(
    solution: "Solution", choices: Sequence["Argument"], drawn: Sequence["Argument"]
) -> Iterator[str]:
    several = len(solution.analyses) > 1 or not solution.complete
    if not solution.required:
        yield "No ranking is common to all analyses." if several else "No ranking is required."
    if drawn:
        yield "Dashed: at least one of the constraints joined by an “or” must dominate."
        yield from (f"• {symbols(str(choice))}" for choice in drawn)
    if rest := [choice for choice in choices if choice not in drawn]:
        yield "Required too, but not drawn:"
        yield from (f"• {symbols(str(choice))}" for choice in rest[:MOST_LISTED])
    if more := len(rest[MOST_LISTED:]):
        yield f"• and {more:,} more, which otk solve lists"
    involved = _involved(solution.names, solution.required)
    if involved and (free := [name for name in solution.names if name not in involved]):
        yield f"In no required ranking: {', '.join(map(symbols, free))}."
    if several:
        number = f"{'' if solution.complete else 'at least '}{len(solution.analyses)}"
        yield (
            f"The hidden structure has {number} analyses. All need the rankings shown, "
            "and each may need more of its own."
        )
