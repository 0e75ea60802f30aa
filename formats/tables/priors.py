"""Gaussian priors for `fit`: rows of a constraint, its mean, and a measure of its spread."""

import math

from otk.choices import Choice
from otk.errors import OtkError
from otk.formats.source import Source
from otk.formats.tables import numbers
from otk.formats.tables.apriori import constraint_at
from otk.formats.tables.recognition import open_grid
from otk.model.grammar import Grammar
from otk.statistics.maxent.likelihood import Prior


class Convention(Choice):
    """What the third column means."""

    MAXENT_OT = "maxent-ot"  # σ, in the penalty (w − μ)² / 2σ²
    MAXENT_TOOL = "maxent-tool"  # σ², in the penalty (w − μ)² / σ²


def read(source: Source, grammar: Grammar, convention: str | None) -> dict[str, Prior]:
    """Without the header Constraint, Mu, Sigma, the `convention` must be given."""
    chosen = Convention.named(convention) if convention else None
    grid, path = open_grid(source), source.name
    rows = [grid.cells(row) for row in range(len(grid.rows))]
    first = next((n for n, row in enumerate(rows) if any(map(numbers.is_number, row[1:]))), None)
    if first is None:
        raise OtkError("has no priors; give rows of a constraint, its mu and its sigma.", path)
    if first > 1 and any(len(row) > 1 for row in rows[: first - 1]):
        first = next(n for n, row in enumerate(rows) if len(row) > 1) + 1  # only titles may precede
    if first and len(rows[first - 1]) == 3:
        mean, spread = (title.lower() for title in rows[first - 1][1:])
        if mean not in ("mu", "μ", "mean"):
            first -= 1  # no header, but a row with a fault, which is named below
        elif spread in ("sigma", "σ", "sd"):
            chosen = chosen or Convention.MAXENT_OT
    rows, lines = rows[first:], grid.lines[first:]
    for cells, line in zip(rows, lines, strict=True):
        if len(cells) != 3:
            raise OtkError("a prior has three cells: constraint, mu and sigma.", path, line)
    names, means, spreads = zip(*rows, strict=True)
    values = numbers.parse(grid, {"mu": means, "sigma": spreads}, lines)
    if chosen is None:
        raise OtkError(
            "its third column could be maxent.ot's sigma or the MaxEnt Grammar Tool's sigma²; "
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
