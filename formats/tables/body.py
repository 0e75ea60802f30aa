"""The rows below a header, as tableaux and data."""

import logging
import re
from collections.abc import Sequence
from itertools import compress, zip_longest
from unicodedata import normalize

import numpy as np

from otk.formats.tables import numbers, tableaux
from otk.formats.tables.grid import Grid, unescape
from otk.formats.tables.header import OTSOFT, SOFTSTRESS, SPOT, Header
from otk.model.data import Data, Datum
from otk.model.framework import Framework
from otk.model.grammar import Constraint, Floats, Grammar

_FREQUENCY = "the frequencies"


def read(grid: Grid, header: Header) -> Grammar | Data:
    """Return a grammar with its data, or just data if the header names no constraint."""
    source = grid.source
    columns, lines = _columns(grid, header)

    def labels(column: int | None) -> list[str]:
        return [""] * len(lines) if column is None else list(map(str.strip, columns[column]))

    inputs, outputs = _one_spelling(labels(header.input)), _one_spelling(labels(header.output))
    hidden, counts = labels(header.hidden), labels(header.frequency)
    numeric = {
        f'"{name}" (column {c + 1})': columns[c] for c, (name, _) in header.constraints.items()
    }
    parsed = numbers.parse(grid, {_FREQUENCY: counts, **numeric}, lines, counts=_FREQUENCY)
    frequencies = parsed.pop(_FREQUENCY)
    _refuse_totals(grid, lines[-1], outputs[-1], [frequencies, *parsed.values()])
    if not header.constraints:
        if header.hidden is not None:
            raise source.error("the header names no constraints.", grid.lines[header.body - 1])
        weights = [1.0] * len(lines) if header.frequency is None else frequencies.tolist()
        return _data(grid, inputs, outputs, weights, lines)

    marks = np.column_stack(list(parsed.values()))
    values, framework = [100.0] * marks.shape[1], Framework.OT
    first = 0
    if header.format == SOFTSTRESS:
        framework = Framework.MAXENT
        if not (inputs[0] or outputs[0] or hidden[0]):
            values, first = marks[0].tolist(), 1
        marks = 0.0 - marks
    if marks.max() <= 0 > marks.min():
        logging.getLogger("otk").info(
            f"{source.name}: every mark is a reward, not a violation. If violations are meant, "
            "reverse their signs."
        )
    structures = None if header.hidden is None else hidden
    rows = tableaux.Body(
        source, lines, inputs, outputs, structures, counts, frequencies.tolist(), marks
    )
    built, data = tableaux.build(rows, first, header.format not in (OTSOFT, SPOT))
    constraints = [
        Constraint(name, value, abbreviation=abbreviation)
        for (name, abbreviation), value in zip(header.constraints.values(), values, strict=True)
    ]
    attested = Data(data, source.name) if data else None
    return Grammar(constraints, built, framework, data=attested, source=source.name)


def _columns(grid: Grid, header: Header) -> tuple[list[Sequence[str]], list[int]]:
    """Return the body by columns, and its lines, without any repeats of the header."""
    known = {header.input, header.output, header.hidden, header.frequency} - {None}
    known |= header.ignored | header.constraints.keys()
    width = max(column + 1 for column in known if column is not None)
    above = grid.rows[: header.body]
    kept = [row not in above for row in grid.rows]
    rows, lines = list(compress(grid.rows, kept)), list(compress(grid.lines, kept))
    grid.source.check_size(len(rows) // 2, 2 * max(width, *map(len, rows)))
    columns: list[Sequence[str]] = list(zip_longest(*rows, fillvalue=""))
    columns += [[""] * len(rows)] * (width - len(columns))
    for column, cells in enumerate(columns):
        if column not in known and "".join(cells).strip():
            row = next(row for row, cell in enumerate(cells) if cell.strip())
            hint = ", and quote any cell that holds a comma" if grid.separator == "," else ""
            raise grid.source.error(
                f'"{cells[row].strip()[:60]}" stands in column {column + 1}, which has no title; '
                f"name its constraint, or call the column Notes{hint}.",
                lines[row],
            )
    return columns, lines


def _one_spelling(forms: list[str]) -> list[str]:
    """Spell a form as on its first row, whether its accents were typed as letters or apart."""
    if "".join(forms).isascii():
        return forms
    first: dict[str, str] = {}
    return [first.setdefault(normalize("NFC", form), form) for form in forms]


def _refuse_totals(grid: Grid, line: int, output: str, columns: list[Floats]) -> None:
    if re.fullmatch(r"(grand )?totals?:?", output, re.I):
        last, sums = np.array([(column[-1], column[:-1].sum()) for column in columns]).T
        if last.any() and np.allclose(last[last != 0], sums[last != 0]):
            raise grid.source.error("the last row holds totals, not a candidate; delete it.", line)


def _data(
    grid: Grid, inputs: list[str], outputs: list[str], weights: list[float], lines: list[int]
) -> Data:
    rows, input = [], None
    for label, output, weight, line in zip(inputs, outputs, weights, lines, strict=True):
        if not output:
            raise grid.source.error("this row has no output; add it, or delete the row.", line)
        input = unescape(label) if label else input
        rows.append(Datum(input, unescape(output), weight, line=line))
    return Data(rows, grid.source.name)
