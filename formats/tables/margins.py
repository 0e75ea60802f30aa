"""The rows of a table that are no candidates: weights, totals, and those the user leaves out."""

import re
from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from otk.formats.tables import numbers
from otk.formats.tables.columns import ASKED, CONSTRAINT, FREQUENCY, Columns
from otk.formats.tables.grid import ROW_LABEL, Grid
from otk.formats.tables.header import Header
from otk.model.framework import Framework
from otk.model.grammar import Floats

WEIGHTS = re.compile(
    r"(?i)(?:constraint )?(?:w|weights?|(?P<ranking>rankings?(?: values?)?)|values?)"
    rf"(?: \((?P<framework>{'|'.join(Framework)})\))? ?[:=]?"
)
_STATISTIC = re.compile(r"(?i)(log.?)?(likelihood|lik|l?l)( ?[:=])?")


class Margin(NamedTuple):
    """A row that is no candidate, with any `label` that it has, and so many candidates `above`."""

    cells: list[str]
    line: int
    label: str
    above: int

    @property
    def holds_weights(self) -> bool:
        return bool(WEIGHTS.fullmatch(self.label)) or not (self.label or self.above)


def split(
    grid: Grid, header: Header, width: int
) -> tuple[list[list[str]], list[int], list[Margin]]:
    """Return the candidates' rows, their lines, and the margins. Repeats of the header go."""
    hints, above = grid.source.hints, grid.rows[: header.body]
    input, output = header.forms.get("input"), header.forms["output"]
    hidden, ignored = header.forms.get("hidden", output), set(hints.ignore) - set(header.titles)
    top = [_margin(grid.cells(row, width), grid.lines[row], header, 0) for row in header.numeric]
    hints.met.update(ignored.intersection(f"line {margin.line}" for margin in top))
    margins = [m for m in top if m.holds_weights and f"line {m.line}" not in ignored]
    body = [row if len(row) == width else row + [""] * (width - len(row)) for row in grid.rows]
    inputs = ["" if input is None else row[input].strip() for row in body] + ["\0"]
    forms = [row[output].strip() for row in body]
    labels = set(filter(ROW_LABEL.fullmatch, forms)) - set(hints.keep)
    special = labels | {"", *(cell.strip() for row in above for cell in row[output : output + 1])}
    final = len(body) - 1  # the last candidate
    while final and (forms[final] in labels or not body[final][hidden].strip() + forms[final]):
        final -= 1
    rows, lines, current, heading = list[list[str]](), list[int](), "", ""
    for place in range(header.body, len(body)):
        row, line, own, form = body[place], grid.lines[place], inputs[place], forms[place]
        if form in special or ignored or heading:  # as few rows are
            if grid.rows[place] in above:
                continue
            margin, first = _margin(row, line, header, len(rows)), own not in ("", current)
            ends = place >= final or inputs[place + 1] not in ("", own or current)
            if form in labels and form != (own or current) and f"line {line}" not in hints.keep:
                apart = place > final or not rows or (ends and not first)
            else:  # but an input may have a row to itself, and a parse may have no name
                parse = row[hidden].strip() or (hidden != output and rows and not own)
                apart = not (form or parse) and "".join(row).strip() != own
            names = {f"line {line}", *([margin.label] if form or apart or ends else [])}
            if asked := names & ignored:
                hints.met.update(asked)
                margin = margin._replace(cells=[""] * width, label=ASKED)
            elif form == header.titles[output] != "" and _is_header(row):
                cause = "a table with other columns starts here; give it a sheet of its own."
                raise grid.source.error(cause, line)
            if asked or apart:
                margins.append(margin)
                heading = own if form and own else heading  # it still heads the candidates below
                continue
            if heading and input is not None and not own:
                row[input] = heading
            heading = ""
        rows.append(row)
        lines.append(line)
        current = own or current
    if hints.keep:
        hints.met.update(set(hints.keep).intersection([*forms, *(f"line {n}" for n in lines)]))
    return rows, lines, margins


def _is_header(row: list[str]) -> bool:
    return sum(map(bool, row)) > 3 and not any(map(numbers.is_mark, row))


def _margin(row: list[str], line: int, header: Header, above: int) -> Margin:
    """The label is under the candidates, under the inputs, or where it says weights."""
    cells = ["" if c.strip() == t else c.strip() for c, t in zip(row, header.titles, strict=False)]
    cells += map(str.strip, row[len(cells) :])
    forms = [cells[header.forms[kind]] for kind in ("output", "input") if kind in header.forms]
    label = next(filter(None, [*forms, *filter(WEIGHTS.fullmatch, cells)]), "")
    return Margin(cells, line, label, above)


def account_for(
    margins: list[Margin], columns: Columns, table: Floats, starts: list[int]
) -> tuple[tuple[Margin, Floats] | None, list[str]]:
    """Return the row of weights with its numbers, and in words the margins that are left out.

    `table` has the frequency and the marks of each candidate's row.
    """
    places = [next(iter(columns.having(FREQUENCY)), None), *columns.having(CONSTRAINT)]
    values = numbers.meanings(
        columns.grid, {c for m in margins for c in m.cells} | {*columns.values}
    )
    weights, left_out, ask = None, [], columns.doubts.row
    for margin in margins:
        line, label = margin.line, margin.label
        name = "" if columns.header.called(label, 0) else label  # that would name a column
        cells = ["" if c is None or margin.cells[c] == label else margin.cells[c] for c in places]
        row = np.array([values[cell] if cell else 0 for cell in cells], float)
        start = starts[max(bisect_left(starts, margin.above) - 1, 0)]
        spans = table[start : margin.above], table[: margin.above]
        test = _adds_up if ROW_LABEL.fullmatch(label) else _is_total
        candidate = bool(margin.cells[columns.header.forms["output"]])
        if margin.holds_weights and any(cells[1:]) and not row[0]:
            if np.isnan(row).any():
                ask(line, f'the weight "{cells[np.isnan(row).argmax()][:60]}" is not a number')
            elif weights:
                ask(line, f"this is a second row of weights, after line {weights[0].line}")
            else:
                weights = margin, row[1:]
        elif not any(cells) and label != ASKED and not candidate:
            continue
        elif _STATISTIC.fullmatch(label) or label == ASKED or any(test(row, s) for s in spans):
            left_out.append(f"line {line} ({label or 'totals'})")
        elif candidate:
            ask(line, f'the row "{label}" looks like totals or weights', name, True)
        else:
            cause = "this row has numbers but no candidate; name it, or label the row Weights"
            ask(line, cause, name if ROW_LABEL.fullmatch(label) else "")
    _check_last_rows(columns, table, starts)
    return weights, left_out


def _check_last_rows(columns: Columns, table: Floats, starts: list[int]) -> None:
    """Ask about totals or weights under an unknown label, and about a remark below the table."""
    output, keep = columns.header.forms["output"], columns.grid.source.hints.keep
    for n in range(max(starts[-1] + 1, len(table) - 5), len(table)):
        form, line, row, above = (
            columns.rows[n][output].strip(),
            columns.lines[n],
            table[n],
            table[:n],
        )
        if form in keep or f"line {line}" in keep:
            continue
        gap = line - columns.lines[n - 1] > columns.lines[1] - columns.lines[0]
        if gap and " " in form and not row.any() and table[:, 1:].any():  # it would beat the others
            columns.doubts.row(line, f'"{form[:60]}" looks like a remark', "", True)
        elif n == len(table) - 1:
            odd = np.count_nonzero(row % 1) > 1 and n > 3 and not (above[:, 1:] % 1).any()
            weighted = len(row) > 2 and not row[0] and row[1:].all()
            if _is_total(row, above) or (weighted and (odd or WEIGHTS.fullmatch(form))):
                columns.doubts.row(
                    line, f'the row "{form}" looks like totals or weights', form, True
                )


def _adds_up(row: Floats, above: Floats) -> bool:
    """Whether each number in the row is its column's sum, weighted sum or mean."""
    sums = above.sum(axis=0), above[:, 0] @ above, above.sum(axis=0) / max(len(above), 1)
    close = np.isclose(row, sums, rtol=0.002, atol=0.005).any(axis=0)
    return bool(len(above) > 1 and row.any() and (close | (row == 0)).all())


def _is_total(row: Floats, above: Floats) -> bool:
    """Whether a row adds up so many numbers that a candidate would hardly do so by chance."""
    sums = above.sum(axis=0)
    if not np.allclose(row[row != 0], sums[row != 0], rtol=1e-4):
        return False
    terms = np.count_nonzero(above, axis=0) * (row != 0)
    partial = row[1:].any() and (sums != 0)[row == 0].any()
    if terms[0] > 1 and row[0] > 1 and not partial:
        return bool(terms.sum() > 3)
    return bool((terms > 1).sum() > 1 and terms.sum() > (7 if partial else 5))
