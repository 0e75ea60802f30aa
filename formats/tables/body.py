"""The rows below a header, as tableaux and data."""

import re
from dataclasses import replace
from itertools import pairwise
from operator import ne
from typing import Any

import numpy as np

from otk.formats.hints import Minus
from otk.formats.source import Contents
from otk.formats.tables import guard, margins, numbers, tableaux, trials
from otk.formats.tables.columns import ASKED, CONSTRAINT, FREQUENCY, OF_TABLEAU, Columns
from otk.formats.tables.doubts import Doubts
from otk.formats.tables.grid import POINTERS, Grid, unescape
from otk.formats.tables.header import NO_HEADER, OTSOFT, REWARDS, SOFTSTRESS, SPOT, Header
from otk.model.data import MISSING, Data, Datum, morphemes_in
from otk.model.framework import Framework
from otk.model.grammar import Constraint, Floats, Grammar
from otk.model.titles import is_literal, names_shares, role
from otk.results import listed


def read(grid: Grid, header: Header) -> Contents:
    """Return a grammar with its data, or just data if no column is a constraint."""
    source, doubts = grid.source, Doubts(grid.source)
    width = max(len(header.titles), *map(len, grid.rows))
    source.check_size(len(grid.rows) // 2, 2 * width)
    rows, lines, apart = margins.split(grid, header, width)
    if not rows:
        raise source.error("the table has a header but no candidates below it.", header.line)
    columns = Columns(grid, header, rows, lines, doubts)
    body = _body(columns)
    runs = tableaux.find(body, header.format not in (OTSOFT, SPOT), bool(columns.numbers))
    order = [row for run in runs for row in run.rows]
    heads = [head for run in runs for head in run.heads]
    starts = np.cumsum([0, *(len(run.rows) for run in runs[:-1])])
    counts = np.array(body.frequencies)
    weighted = {c for m in apart if m.holds_weights for c in columns.numbers if m.cells[c]}
    columns.settle(order, starts, np.maximum(counts[order], counts[heads]), weighted)
    kept = columns.having(CONSTRAINT)
    table = np.array([counts, *(columns.numbers[c] for c in kept)]).T
    weights, totals = margins.account_for(apart, columns, table, [run.rows[0] for run in runs])
    for c in columns.having(OF_TABLEAU):
        body = _multiplied(body, columns, c, runs) if c in columns.numbers else body
    if kept:
        body = body._replace(marks=_marks(columns, table[:, 1:], bool(weighted)))
        _check_inputs(columns, body, runs)
    doubts.ask()

    content: Grammar | Data
    shares = any(names_shares(columns.titles[c]) for c in columns.having(FREQUENCY))
    if kept:
        built, data = tableaux.build(body, runs)
        names = [Constraint(name, abbreviation=short) for name, short in header.names(grid, kept)]
        framework = Framework.MAXENT if header.format == SOFTSTRESS else Framework.OT
        attested = Data(_annotated(data, columns), source.name, shares=shares) if data else None
        content = Grammar(names, built, framework, data=attested, source=source.name)
        content = _with_weights(content, columns, *weights) if weights else content
    else:
        content = Data(_annotated(_data(columns, body), columns), source.name, shares=shares)
    left_out = [
        f"{columns.titles[c] or f'column {c + 1}'} ({why})"
        for c, why in sorted(columns.left_out.items())
        if (why != ASKED if columns.titles[c] else why == ASKED) and header.format != SOFTSTRESS
    ]
    if left_out + totals:
        source.note(f"left out {listed(left_out + totals, 12)}.")
    return Contents(header.format if kept else "table of frequencies", content, columns.described())


def _body(columns: Columns) -> tableaux.Body:
    """Its marks, for now, are the columns of whole numbers, which is what most marks are."""
    inputs, outputs = columns.labels("input"), columns.labels("output")
    hidden = columns.labels("hidden") if columns.having("hidden") else None
    for cells in inputs, outputs, hidden or []:
        numbers.refuse_spoiled(columns.grid, cells, columns.lines)
    if not columns.having("input") and columns.numbers:
        inputs[0] = "''"  # a list of words is one tableau, whose input is empty
    counts, frequencies = columns.labels(FREQUENCY), columns.frequencies()
    if columns.having("rating"):
        rated = np.array([r is not None for r in _ratings(columns)], float)
        if not columns.having(FREQUENCY):  # as among data, each row then counts once
            frequencies, counts = rated, ["1" * int(r) for r in rated]
        elif lost := np.count_nonzero(rated[frequencies == 0]):
            columns.grid.source.note(
                f"ratings belong to attested forms, which leaves out {lost}; to use them all, "
                f"add --ignore {columns.name(columns.having(FREQUENCY)[0])}."
            )
    bare = [form.lstrip(POINTERS + " ") or form for form in outputs]
    if 0 < sum(won := list(map(ne, outputs, bare))) < len(won):  # a handout points at its winners
        outputs = bare
        if not frequencies.any():
            frequencies, counts = np.array(won, float), ["1" * w for w in won]
        for row in np.flatnonzero(won & (frequencies == 0))[:1]:
            cause = f'"{bare[row]}" is marked as a winner, but has no frequency.'
            raise columns.grid.source.error(
                f"{cause} Give it one, or remove the sign.", columns.lines[row]
            )
    every = columns.numbers
    whole = [c for c in every if not any((columns.values[x] or 0) % 1 for x in columns.distinct[c])]
    marks = np.array([every[c] for c in whole or every] or [frequencies * 0]).T
    return tableaux.Body(
        columns.doubts, columns.lines, inputs, outputs, hidden, counts, frequencies.tolist(), marks
    )


def _check_inputs(columns: Columns, body: tableaux.Body, runs: list[tableaux.InputRows]) -> None:
    """Ask about what would join tableaux, or cut one in two."""
    output, inputs = columns.header.forms["output"], columns.having("input")
    for c, why in columns.left_out.items() if not inputs else ():
        cells = {row[c].strip() for row in columns.rows}
        repeats = c < output or len(set(body.outputs)) < len(body.outputs)
        if why in (guard.REMARK, guard.NUMBERING) and repeats and 1 < len(cells) < len(body.lines):
            name = columns.name(c)
            cause = f'no column is titled Input. Add --columns "input={name[1:]} if that holds the'
            columns.doubts.add(columns.header.line, f"{cause} inputs, or else --ignore {name}.")
    named = "input" in columns.grid.source.hints.roles or not columns.header.titled
    lone = len(runs) > 1 and all(len(run.rows) == 1 for run in runs)
    if inputs and lone and not named and role(columns.titles[inputs[0]]) != "input":
        forms, first = columns.name(output)[1:], columns.name(inputs[0])[1:]
        columns.doubts.add(
            columns.header.line,
            f'each row would be a tableau of its own. Add --columns "output={forms} for one list '
            f'of words, or --columns "input={first} if that column holds inputs.',
        )
    if inputs and inputs[0] not in columns.kept:
        for above, run in pairwise(runs):
            if len(above.rows) == 1 and re.fullmatch(
                r"/.+/ ['‘“].+['’”]", f"{above.input} {run.input}"
            ):
                cause = f"{run.input} would start a new tableau. If it is a gloss, empty its cell"
                columns.doubts.add(run.line, f"{cause}; or add --keep {columns.name(inputs[0])}.")


def _multiplied(
    body: tableaux.Body, columns: Columns, c: int, runs: list[tableaux.InputRows]
) -> tableaux.Body:
    """Turn probabilities into frequencies, by a column that gives each tableau's frequency."""
    frequencies = np.array(body.frequencies)
    for run in runs:
        rows = list({*run.rows, *run.heads})
        given = {columns.numbers[c][row] for row in rows if columns.rows[row][c].strip()}
        if len(given) != 1 and frequencies[rows].any():
            columns.doubt(c, f'does not give one frequency for the input "{run.input}"')
            break
        frequencies[rows] *= max(given, default=0)
    return body._replace(frequencies=frequencies.tolist())


def _marks(columns: Columns, marks: Floats, weighted: bool) -> Floats:
    """In HG, violations are often written with a minus, which otherwise marks a reward."""
    source, kept = columns.grid.source, columns.having(CONSTRAINT)
    titles = [columns.titles[c] for c in kept]
    if columns.header.format == SOFTSTRESS:
        return 0.0 - marks
    if source.hints.minus or not marks.max() <= 0 > marks.min():
        return abs(marks) if source.hints.minus == Minus.VIOLATIONS else marks
    if any(title.endswith(REWARDS) for title in titles) or all(map(is_literal, titles)):
        return marks
    blanks = any(not cell.strip() for c in kept for cell in columns.distinct[c])
    worked = weighted or guard.HARMONY in columns.left_out.values()
    if worked or (blanks and any(map(guard.is_standard, titles))):
        source.note("no mark is above 0, so -1 counts as one violation, as is usual in HG.")
        return abs(marks)
    cause = "no mark is above 0. Add --minus violations if -1 is one violation, as is usual in HG"
    columns.doubts.add(columns.header.line, f"{cause}, or else --minus rewards.")
    return marks


def _ratings(columns: Columns) -> list[float | None]:
    return trials.ratings(columns.grid, columns.labels("rating"), columns.lines)


def _annotated(data: list[Datum], columns: Columns) -> list[Datum]:
    """Give each datum the morphemes, speaker, group and rating that its row has."""
    facts: dict[str, list[Any]] = {}
    if columns.having("morphemes"):
        facts["morphemes"] = [morphemes_in(unescape(c)) for c in columns.labels("morphemes")]
    if columns.having("rating"):
        facts["rating"] = _ratings(columns)
    for kind in filter(columns.having, ("speaker", "group")):
        facts[kind] = list(map(unescape, trials.filled_down(columns.labels(kind))))
        for row in (row for row, name in enumerate(facts[kind]) if name in MISSING):
            unused = columns.name(columns.having(kind)[0])
            cause = f"this row names no {kind}. Fill it in, or add --ignore {unused}."
            raise columns.grid.source.error(cause, columns.lines[row])
    if {"speaker", "group"} <= facts.keys():
        title = columns.titles[columns.having("group")[0]]
        trials.check_groups(columns.doubts, columns.lines, facts["speaker"], facts["group"], title)
        columns.doubts.ask()
    if not facts:
        return data
    rows = {line: n for n, line in enumerate(columns.lines)}
    return [replace(d, **{k: facts[k][rows[d.line or 0]] for k in facts}) for d in data]


def _with_weights(
    grammar: Grammar, columns: Columns, row: margins.Margin, values: Floats
) -> Grammar:
    label = margins.WEIGHTS.fullmatch(row.label)
    if columns.header.format == SOFTSTRESS:
        return grammar.with_values(values.tolist())
    if name := label and (label["framework"] or (label["ranking"] and "ot")):
        return grammar.with_values(values.tolist(), Framework.named(name))
    tableaux = [datum.tableau for datum in grammar.data or ()]
    chances = guard.RESULT in columns.left_out.values() or not columns.having("input")
    framework = Framework.MAXENT if chances or len(set(tableaux)) < len(tableaux) else Framework.HG
    negated = bool(values.max() <= 0 > values.min())
    columns.grid.source.note(
        f"line {row.line} gives the constraints' weights{', negated' * negated}, so "
        f'the framework is {framework}. For another, label the row as in "Weights (ot)".'
    )
    return grammar.with_values((abs(values) if negated else values).tolist(), framework)


def _data(columns: Columns, body: tableaux.Body) -> list[Datum]:
    source, header = columns.grid.source, columns.header
    if body.hidden is not None:
        raise source.error("the header names no constraints.", header.line)
    if not (header.titled or role(columns.titles[2]) == FREQUENCY):
        raise source.error(NO_HEADER, header.line)
    weights = body.frequencies if any(body.counts) else [1.0] * len(body.lines)
    rows, input, inputs = [], None, bool(columns.having("input"))
    for label, output, weight, line in zip(
        body.inputs, body.outputs, weights, body.lines, strict=True
    ):
        input = unescape(label) if label and inputs else input
        if output:
            rows.append(Datum(input, unescape(output), weight, None, line))
    return rows
