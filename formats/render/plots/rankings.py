"""Hasse diagrams and t-orders. A disjunction is never drawn as if one side were required."""

import logging
from typing import Unpack

from matplotlib.figure import Figure

from otk.analysis.solve.solution import Solution
from otk.analysis.typology.languages import Typology
from otk.errors import OtkError
from otk.files import AnyPath
from otk.formats.render.plots.canvas import Look
from otk.formats.render.plots.diagrams import Diagram, Link, illustration, show
from otk.formats.render.table import Illustration
from otk.results import counted

_log = logging.getLogger("otk")


def hasse(
    solution: Solution,
    path: AnyPath | None = None,
    *,
    disjunctions: bool = True,
    **look: Unpack[Look],
) -> Figure:
    """Draw every constraint, and the rankings that every grammar for the data must have.

    A disjunction is an "or", with dashed lines to the constraints of which one must dominate, and
    arrows to those dominated. `path` may end in .png, .svg, .pdf, .tex (TikZ) or .dot.
    """
    diagram = _hasse(solution, disjunctions)
    remedy = "use fewer constraints" if all(diagram.nodes) else "leave out the disjunctions"
    return show(diagram, path, look, remedy)


def hasse_illustration(solution: Solution) -> Illustration:
    return illustration(_hasse(solution, True), "use --table and otk tableau for the other parts")


def _hasse(solution: Solution, disjunctions: bool) -> Diagram:
    if not (isinstance(solution, Solution) and solution.strata):
        raise OtkError("a Hasse diagram needs data that some ranking generates, under OT.")
    node = solution.problem.grammar.positions
    plain = [argument for argument in solution.required if len(argument.above) == 1]
    choices = [argument for argument in solution.required if len(argument.above) > 1]
    drawn = choices if disjunctions else []
    links = [Link(node[each.above[0]], node[low]) for each in plain for low in each.below]
    junctions = list(enumerate(drawn, len(node)))
    links += [Link(n, node[low], True, True) for n, each in junctions for low in each.below]
    links += [Link(node[high], n, True) for n, each in junctions for high in each.above]
    diagram = Diagram([*([name] for name in node), *[[]] * len(drawn)], links, capitals=True)
    if choices and not drawn:
        _log.info(f"The diagram leaves out {counted(len(choices), 'disjunction')}.")
    if len(solution.analyses) > 1 or not solution.complete:
        _log.info("The words can be parsed in several ways; the diagram has what all of them need.")
    return diagram


def t_order(typology: Typology, path: AnyPath | None = None, **look: Unpack[Look]) -> Figure:
    """Draw an arrow from each input-output pair to those that it implies.

    Pairs that imply each other stand together, and an arrow that follows from others is left out.
    `path` may end in .png, .svg, .pdf, .tex (TikZ) or .dot.
    """
    if not isinstance(typology, Typology):
        raise OtkError("a t-order is drawn from a typology; make one with otk.typology.")
    groups, links = typology.order.reduced()
    nodes = [[f"{input} → {output}" for input, output in group] for group in groups]
    diagram = Diagram(nodes, [Link(*link, arrow=True) for link in links])
    return show(diagram, path, look, "use fewer inputs")
