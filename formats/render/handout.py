"""One document with a solution's ranking, its Hasse diagram, its arguments and its tableaux."""

from collections.abc import Sequence

from otk.analysis.solve.solution import Solution
from otk.formats.render.documents import laid_out
from otk.formats.render.table import Block, Piece
from otk.results import is_detail


def pieces(solution: Solution, tableaux: Sequence[Block]) -> list[Piece]:
    found = laid_out(part for part in solution.for_paper() if not is_detail(part))
    if solution.strata:
        from otk.formats.render.plots.rankings import hasse_illustration  # it loads matplotlib

        found.insert(2, hasse_illustration(solution))  # after the verdict and the ranking
    return [*found, *solution.provisos(), *tableaux]
