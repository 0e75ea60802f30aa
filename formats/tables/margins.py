"""The rows of a table that are no candidates: weights, totals, and those the user leaves out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from otk.formats.tables import numbers
from otk.formats.tables.columns import Columns, Kind, argument
from otk.formats.tables.grid import ROW_LABEL, Grid, unescape
from otk.formats.tables.header import Header
from otk.model.framework import Framework
from otk.model.grammar import Floats

_WEIGHTS = re.compile(
    r"(?i)(?:constraint )?(?:w|weights?|(?P<ranking>rankings?(?: values?)?)|values?)"
    rf"(?: \((?P<framework>{'|'.join(Framework)})\))? ?[:=]?"
)
_STATISTIC = re.compile(r"(?i)(log.?)?(likelihood|lik|l?l)( ?[:=])?|means?|averages?")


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
        (row + [""] * (width - len(row)), line)
        for row, line in zip(grid.rows[header.body :], grid.lines[header.body :], strict=True)
        if row not in above
    ]
    inputs = ["" if input is None else row[input].strip() for row, _ in body]
    forms = [row[output].strip() for row, _ in body]
    listed = (n for n in reversed(range(len(body))) if forms[n] or body[n][0][hidden].strip())
    final = next((n for n in listed if not ROW_LABEL.fullmatch(forms[n])), -1)  # candidate
    rows: list[list[str]] = []
    lines: list[int] = []
    current = heading = ""
    for place, (row, line) in enumerate(body):
        own, form = inputs[place], forms[place]
        previous, current = current, own or current
        ends = place >= final or inputs[place + 1] not in ("", current)
        if form and ROW_LABEL.fullmatch(form) and form not in hints.keep and form != current:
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
    hints.met.update(set(hints.keep) & {row[output].strip() for row in rows} if hints.keep else ())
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
    places = [columns.frequency, *columns.having(Kind.CONSTRAINT)]
    left_out = []
    for margin in margins:
        cells = [
            "" if c is None or margin.cells[c] == margin.label else margin.cells[c] for c in places
        ]
        values = numbers.meanings(columns.grid, {*cells, *columns.values})
        row = np.array([np.nan if values[cell] is None else values[cell] for cell in cells])
        if not any(cells) or (margin is weights and not (row[0] or np.isnan(row).any())):
            continue
        start = max((start for start in starts if start < margin.above), default=0)
        spans = table[: margin.above], table[start : margin.above]
        labelled = bool(ROW_LABEL.fullmatch(margin.label))
        summed = any(_adds_up(row, span) if labelled else _is_total(row, span) for span in spans)
        if not (
            summed
            or (
                _STATISTIC.fullmatch(margin.label)
                and not margin.cells[columns.header.forms["output"]]
            )
        ):
            raise columns.grid.source.error(_complaint(margin, columns), margin.line)
        left_out.append(f"line {margin.line} (totals)")
    last = columns.labels("output")[-1]
    if last not in columns.grid.source.hints.keep and _is_total(table[-1], table[:-1]):
        margin = Margin([column[-1] for column in columns.cells], columns.lines[-1], last, 1)
        raise columns.grid.source.error(_complaint(margin, columns), margin.line)
    return left_out


def _adds_up(row: Floats, above: Floats) -> bool:
    """Whether each number in the row is its column's sum, perhaps weighted by the frequencies."""
    sums = above.sum(axis=0), above[:, 0] @ above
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
