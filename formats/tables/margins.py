"""The rows of a table that are no candidates: weights, totals, and those the user leaves out."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from otk.formats.tables import numbers
from otk.formats.tables.columns import Columns, Numeric, argument
from otk.formats.tables.grid import ROW_LABEL, Grid, unescape
from otk.formats.tables.header import Header
from otk.model.framework import Framework
from otk.model.grammar import Floats

_WEIGHTS = re.compile(
    r"(?i)(?:constraint )?(?:w|weights?|(?P<ranking>rankings?(?: values?)?)|values?)"
    rf"(?: \((?P<framework>{'|'.join(Framework)})\))? ?[:=]?"
)
SECOND_TABLE = "a table with other columns starts here; give it a sheet or a file of its own."
_STATISTIC = re.compile(r"(?i)(log.?)?(likelihood|lik|l?l)( ?[:=])?")


@dataclass(frozen=True)
class Margin:
    """A row that is no candidate, with any `label` that it has, and so many candidates `above`."""

    cells: list[str]
    line: int
    label: str
    above: int

    @property
    def holds_weights(self) -> bool:
        return bool(_WEIGHTS.fullmatch(self.label)) or not (self.label or self.above)

    @property
    def framework(self) -> Framework | None:
        found = _WEIGHTS.fullmatch(self.label)
        name = found and (found["framework"] or ("ot" if found["ranking"] else None))
        return Framework.named(name) if name else None


def split(
    grid: Grid, header: Header, width: int
) -> tuple[list[list[str]], list[int], list[Margin]]:
    """Return the candidates' rows, their lines, and the margins. Repeats of the header go."""
    hints, above = grid.source.hints, grid.rows[: header.body]
    input, output = header.forms.get("input"), header.forms["output"]
    hidden = header.forms.get("hidden", output)
    ignored = set(hints.ignore) - set(header.titles)
    margins = [
        _margin(grid.cells(row, width), grid.lines[row], header, 0) for row in header.numeric
    ]
    margins = [margin for margin in margins if margin.holds_weights]  # the others are titles
    body = [
        (row if len(row) == width else row + [""] * (width - len(row)), line)
        for row, line in zip(grid.rows[header.body :], grid.lines[header.body :], strict=True)
        if row not in above
    ]
    inputs = ["" if input is None else row[input].strip() for row, _ in body]
    forms = [row[output].strip() for row, _ in body]
    labels = set(filter(ROW_LABEL.fullmatch, set(forms))) - set(hints.keep)
    labels -= {label for label in labels if grid.exported and label.islower()}
    if header.titles[output] in forms and header.titled:
        row, line = body[forms.index(header.titles[output])]
        if not any(map(numbers.is_mark, row)) and len(list(filter(None, row))) > 3:
            raise grid.source.error(SECOND_TABLE, line)
    listed = (n for n in reversed(range(len(body))) if forms[n] or body[n][0][hidden].strip())
    final = next((n for n in listed if forms[n] not in labels), -1)  # the last candidate
    rows: list[list[str]] = []
    lines: list[int] = []
    current = heading = ""
    for place, (row, line) in enumerate(body):
        own, form = inputs[place], forms[place]
        previous, current = current, own or current
        if form and not (form in labels or ignored or heading):  # as nearly all rows are
            rows.append(row)
            lines.append(line)
            continue
        ends = place >= final or inputs[place + 1] not in ("", current)
        if form in labels and form != current:
            apart = place > final or not rows or (ends and current == previous)
        elif form or row[hidden].strip():
            apart = False
        else:  # but an input may have a row to itself, and a parse may have no name
            parse = hidden != output and rows and not own
            apart = not parse and "".join(row).strip() != own
        margin = _margin(row, line, header, len(rows)) if apart or ignored else None
        if margin and margin.label in ignored and (form or apart or ends):
            hints.met.add(margin.label)
        elif margin and apart:
            margins.append(margin)
        else:
            if heading and input is not None and not own:
                row[input] = heading
            rows.append(row)
            lines.append(line)
            heading = ""
            continue
        if own != margin.label or not (margin.holds_weights or ROW_LABEL.fullmatch(own)):
            heading = own or heading  # its input still heads the candidates below
    hints.met.update(set(hints.keep).intersection(forms))
    return rows, lines, margins


def _margin(row: Sequence[str], line: int, header: Header, above: int) -> Margin:
    """The label is under the candidates, under the inputs, or where it says weights."""
    cells = [cell.strip() for cell in row]
    forms = [cells[header.forms[kind]] for kind in ("output", "input") if kind in header.forms]
    label = next(filter(None, [*forms, *filter(_WEIGHTS.fullmatch, cells)]), "")
    return Margin(cells, line, label, above)


def weights_in(margins: list[Margin], columns: Columns) -> tuple[Margin | None, dict[int, float]]:
    """Return the row of weights, if there is one, and its numbers."""
    rows = [m for m in margins if m.holds_weights and any(m.cells[c] for c in columns.numbers)]
    if not rows:
        return None, {}
    if len(rows) > 1:
        cause = f"this is a second row of weights, after line {rows[0].line}; delete one of them."
        raise columns.grid.source.error(cause, rows[1].line)
    cells = rows[0].cells
    values = numbers.meanings(columns.grid, {*cells, *columns.values})
    found = {c: values[cells[c]] for c in columns.numbers if numbers.is_number(cells[c])}
    return rows[0], {c: value for c, value in found.items() if value is not None}


def account_for(
    margins: list[Margin],
    weights: Margin | None,
    columns: Columns,
    table: Floats,
    starts: list[int],
) -> list[str]:
    """Check that each margin is what it seems, and return those that are left out, in words.

    `table` has the frequency and the marks of each candidate's row.
    """
    places = [columns.frequency, *columns.having(Numeric.CONSTRAINT)]
    values = numbers.meanings(
        columns.grid, {c for m in margins for c in m.cells} | {*columns.values}
    )
    error, left_out = columns.grid.source.error, []
    for margin in margins:
        cells = [
            "" if c is None or margin.cells[c] == margin.label else margin.cells[c] for c in places
        ]
        row = np.array([values[cell] if cell else 0 for cell in cells], float)
        if margin is weights and not row[0]:
            for k in np.flatnonzero(np.isnan(row)):
                raise error(f'the weight "{cells[k][:60]}" is not a number.', margin.line)
        elif any(cells):
            start = starts[max(bisect_left(starts, margin.above) - 1, 0)]
            spans = table[start : margin.above], table[: margin.above]
            test = _adds_up if ROW_LABEL.fullmatch(margin.label) else _is_total
            if not (_STATISTIC.fullmatch(margin.label) or any(test(row, span) for span in spans)):
                raise error(_complaint(margin, columns), margin.line)
            left_out.append(f"line {margin.line} ({margin.label or 'totals'})")
    _check_last_row(columns, table, starts)
    _refuse_footnotes(columns, table, starts)
    return left_out


def _check_last_row(columns: Columns, table: Floats, starts: list[int]) -> None:
    """Refuse a last candidate that holds totals or weights, under an unknown label."""
    outputs, row, above = columns.labels("output"), table[-1], table[:-1]
    subtotals = len(starts) > 1 and outputs[starts[1] - 1] == outputs[-1]
    summed = _is_total(row, above) or (subtotals and _is_total(row, above[starts[-1] :]))
    odd = np.count_nonzero(row % 1) > 1 and len(above) > 3 and not (above[:, 1:] % 1).any()
    weighted = (
        not row[0] and len(row) > 2 and row[1:].all() and (odd or _WEIGHTS.fullmatch(outputs[-1]))
    )
    weighted = weighted and not columns.grid.exported
    if (summed or weighted) and outputs[-1] not in columns.grid.source.hints.keep:
        margin = Margin(columns.rows[-1], columns.lines[-1], outputs[-1], 1)
        raise columns.grid.source.error(_complaint(margin, columns), margin.line)


def _refuse_footnotes(columns: Columns, table: Floats, starts: list[int]) -> None:
    """A remark below the table would be a candidate with no marks, which beats all the others."""
    gaps, source = np.diff(columns.lines), columns.grid.source
    for row in np.flatnonzero((gaps > gaps[:1]) & ~table[1:].any(axis=1)) + 1:
        form = columns.rows[row][columns.header.forms["output"]].strip()
        if (
            row > starts[-1]
            and " " in form
            and table[:, 1:].any()
            and form not in source.hints.keep
        ):
            raise source.error(
                f'"{form[:60]}" looks like a remark, not a candidate; delete it, or else the empty '
                "row above it.",
                columns.lines[row],
            )


def _adds_up(row: Floats, above: Floats) -> bool:
    """Whether each number in the row is its column's sum, weighted sum or mean."""
    sums = above.sum(axis=0), above[:, 0] @ above, above.sum(axis=0) / max(len(above), 1)
    return bool((np.isclose(row, sums, rtol=0.002, atol=0.005).any(axis=0) | (row == 0)).all())


def _is_total(row: Floats, above: Floats) -> bool:
    """Whether a row adds up so many numbers that a candidate would hardly do so by chance."""
    sums, terms = above.sum(axis=0), np.count_nonzero(above, axis=0) * (row != 0)
    if not np.allclose(row[row != 0], sums[row != 0], rtol=1e-4):
        return False
    partial = row[1:].any() and (sums != 0)[row == 0].any()
    if terms[0] > 1 and row[0] > 1 and not partial:
        return bool(terms.sum() > 3)
    return bool((terms > 1).sum() > 1 and terms.sum() > (7 if partial else 5))


def _complaint(margin: Margin, columns: Columns) -> str:
    label = argument(unescape(margin.label))
    if margin.label and margin.cells[columns.header.forms["output"]].strip():
        return (
            f'the row "{margin.label}" looks like totals or weights, not a candidate. Add --ignore '
            f"{label} to leave it out, or --keep {label} if it is a candidate."
        )
    return (
        "this row has numbers but no candidate, and they are neither weights nor totals. Name the "
        "candidate (a null output may be ∅), "
        + (f"or add --ignore {label}." if margin.label else "label the row Weights, or delete it.")
    )
