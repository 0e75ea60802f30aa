"""Gaussian priors for `fit`: rows of a constraint, its mean, and a measure of its spread."""

import math

from otk.choices import Choice
from otk.errors import OtkError
from otk.formats.source import Source
from otk.formats.tables import numbers
from otk.formats.tables.apriori import constraint_at
from otk.formats.tables.recognition import open_grid
from otk.model.grammar import Grammar
from otk.results import listed
from otk.statistics.maxent.likelihood import Prior

_SIGMAS = ("sigma", "σ", "sd")
_TITLES = {
    **dict.fromkeys(("constraint", "constraints", "name"), "constraint"),
    **dict.fromkeys(("mu", "μ", "mean"), "mu"),
    **dict.fromkeys((*_SIGMAS, "sigma2", "sigma^2", "sigma²", "σ²", "σ2", "variance"), "sigma"),
}


class Convention(Choice):
    """What the spread means."""

    MAXENT_OT = "maxent-ot"  # σ, in the penalty (w − μ)² / 2σ²
    MAXENT_TOOL = "maxent-tool"  # σ², in the penalty (w − μ)² / σ²


def read(source: Source, grammar: Grammar, convention: str | None) -> dict[str, Prior]:
    """Without the header Constraint, Mu, Sigma, the `convention` must be given."""
    chosen = Convention.named(convention) if convention else None
    grid, path = open_grid(source), source.name
    rows = [grid.cells(row) for row in range(len(grid.rows))]
    first = next(
        (n for n, row in enumerate(rows) if row[1:] and any(map(numbers.is_number, row))), None
    )
    if first is None:
        raise OtkError("has no priors; give rows of a constraint, its mu and its sigma.", path)
    if first > 1 and any(len(row) > 1 for row in rows[: first - 1]):
        first = next(n for n, row in enumerate(rows) if len(row) > 1) + 1  # only titles may precede
    titles = [_TITLES.get(title.lower()) for title in rows[first - 1]] if first else []
    if titles.count("mu") == 1:
        columns = _columns(source, rows[first - 1], titles, grid.lines[first - 1])
        if rows[first - 1][columns[2]].lower() in _SIGMAS:
            chosen = chosen or Convention.MAXENT_OT
        width = len(titles)
    else:
        first -= len(titles) == 3  # no header, but a row with a fault, which is named below
        columns, width = [0, 1, 2], 3
    rows, lines = rows[first:], grid.lines[first:]
    for cells, line in zip(rows, lines, strict=True):
        if not max(columns) < len(cells) <= width:
            raise OtkError("a prior has three cells: constraint, mu and sigma.", path, line)
    rows = [[cells[k] for k in columns] for cells in rows]
    names, means, spreads = zip(*rows, strict=True)
    values = numbers.parse(grid, {"mu": means, "sigma": spreads}, lines)
    if chosen is None:
        raise OtkError(
            "its spread could be maxent.ot's sigma or the MaxEnt Grammar Tool's sigma²; "
            "say which with --convention maxent-ot or --convention maxent-tool.",
            path,
        )
    priors: dict[str, Prior] = {}
    for row, (cell, mu, spread) in enumerate(zip(names, *values.values(), strict=True), first):
        name = grammar.names[constraint_at(grammar, grid, row, cell)]
        if name in priors or spread <= 0:
            cause = f'"{name}" needs exactly one prior, with a sigma above 0.'
            raise OtkError(cause, path, grid.lines[row])
        sigma = spread if chosen == Convention.MAXENT_OT else math.sqrt(spread / 2)
        priors[name] = Prior(float(mu), float(sigma))
    return priors


def _columns(source: Source, cells: list[str], titles: list[str | None], line: int) -> list[int]:
    """Find the constraint, mu and sigma. Among just three columns, a title may be unknown."""
    unknown = [k for k, title in enumerate(titles) if title is None]
    columns = []
    for role in ("constraint", "mu", "sigma"):
        found = [k for k, title in enumerate(titles) if title == role]
        if not found and len(titles) == 3 and unknown:
            found = [unknown.pop(0)]
        if len(found) != 1:
            raise source.error("needs one column each titled Constraint, Mu and Sigma.", line)
        columns += found
    if others := [cells[k] for k in unknown if cells[k]]:
        source.note(f"priors have no use for {listed(others, 20)}, which otk left out.")
    return columns
