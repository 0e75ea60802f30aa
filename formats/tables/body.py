"""The rows below a header, as tableaux and data."""

import re
from dataclasses import replace
from operator import ne

import numpy as np

from otk.formats.hints import Minus
from otk.formats.source import Contents
from otk.formats.tables import margins, numbers, tableaux, titles
from otk.formats.tables.columns import Columns, Numeric
from otk.formats.tables.grid import POINTERS, Grid, unescape
from otk.formats.tables.header import NO_HEADER, OTSOFT, SOFTSTRESS, SPOT, Header
from otk.model.data import Data, Datum, morphemes_in
from otk.model.framework import Framework
from otk.model.grammar import Constraint, Floats, Grammar
from otk.model.letters import composed
from otk.results import listed


def read(grid: Grid, header: Header) -> Contents:
    """Return a grammar with its data, or just data if no column is a constraint."""
    source = grid.source
    width = max(len(header.titles), *map(len, grid.rows))
    source.check_size(len(grid.rows) // 2, 2 * width)
    rows, lines, apart = margins.split(grid, header, width)
    if not rows:
        raise source.error("the table has a header but no candidates below it.", header.line)
    columns = Columns(grid, header, rows, lines)
    body = _body(columns)
    if "input" in header.forms and columns.numbers:
        runs = tableaux.find(body, header.format not in (OTSOFT, SPOT))
        tableaux.refuse_asides(body, [] if grid.exported else runs)
    else:
        runs = tableaux.of_data(body)
    order = [row for run in runs for row in run.rows]
    starts = np.cumsum([0, *(len(run.rows) for run in runs[:-1])])
    heads = [head for run in runs for head in run.heads]
    frequencies = np.array(body.frequencies)
    valued, weights = margins.weights_in(apart, columns)
    columns.settle(order, starts, np.maximum(frequencies[order], frequencies[heads]), weights)

    kept = columns.having(Numeric.CONSTRAINT)
    table = np.array([frequencies, *(columns.numbers[c] for c in kept)]).T.copy()
    table[np.isnan(table)] = 0
    left_out = [
        f"{columns.titles[c]} ({why})"
        for c, why in sorted(columns.left_out.items())
        if columns.titles[c] and why != "as asked"
    ]
    left_out += margins.account_for(apart, valued, columns, table, [run.rows[0] for run in runs])
    for c in columns.having(Numeric.TABLEAU_FREQUENCY):
        body = _multiplied(body, columns, c, runs)
    content: Grammar | Data
    if kept:
        content = _grammar(
            columns, body._replace(marks=_marks(columns, table[:, 1:], bool(valued))), runs
        )
        if valued and weights.keys() & kept:
            content = _with_weights(content, columns, valued, [weights.get(c, 0) for c in kept])
    else:
        content = _data(columns, body)
    if left_out and header.format != SOFTSTRESS:
        source.note(f"left out {listed(left_out, 12)}.")
    return Contents(header.format if kept else "table of frequencies", content, columns.described())


def _body(columns: Columns) -> tableaux.Body:
    """Its marks, for now, are the columns of whole numbers, which is what most marks are."""
    forms = {kind: _one_spelling(columns.labels(kind)) for kind in ("input", "output")}
    hidden = columns.labels("hidden") if columns.having("hidden") else None
    for cells in (*forms.values(), hidden or []):
        numbers.refuse_spoiled(columns.grid, cells, columns.lines)
    counts, frequencies = columns.labels(Numeric.FREQUENCY), columns.frequencies()
    outputs = forms["output"]
    if not (frequencies.any() or columns.grid.exported):  # a handout points at its winners
        bare = [form.lstrip(POINTERS + " ") or form for form in outputs]
        if 0 < sum(won := list(map(ne, outputs, bare))) < len(won):
            frequencies, counts, outputs = np.array(won, float), ["1" * w for w in won], bare
    every = np.array([*columns.numbers.values()] or [np.zeros(len(counts))])
    every[np.isnan(every)] = 0
    whole = (every == np.floor(every)).all(axis=1)
    marks = (every[whole] if 0 < whole.sum() < len(whole) else every).T
    return tableaux.Body(
        columns.grid.source,
        columns.lines,
        forms["input"],
        outputs,
        hidden,
        counts,
        frequencies.tolist(),
        marks,
    )


def _one_spelling(forms: list[str]) -> list[str]:
    """Spell a form as on its first row, whether its accents were typed as letters or apart."""
    if "".join(forms).isascii():
        return forms
    first: dict[str, str] = {}
    return [first.setdefault(composed(form), form) for form in forms]


def _multiplied(
    body: tableaux.Body, columns: Columns, c: int, runs: list[tableaux.InputRows]
) -> tableaux.Body:
    """Turn probabilities into frequencies, by a column that gives each tableau's frequency."""
    frequencies = np.array(body.frequencies)
    for run in runs:
        rows = list({*run.rows, *run.heads})
        given = {value for value in columns.numbers[c][rows] if not np.isnan(value)}
        if len(given) != 1 and frequencies[rows].any():
            raise columns.unclear(c, f'does not give one frequency for the input "{run.input}"')
        frequencies[rows] *= max(given, default=0)
    return body._replace(frequencies=frequencies.tolist())


def _marks(columns: Columns, marks: Floats, weighted: bool) -> Floats:
    """In HG, violations are often written with a minus, which otherwise marks a reward."""
    source, kept = columns.grid.source, columns.having(Numeric.CONSTRAINT)
    if columns.header.format == SOFTSTRESS:
        return 0.0 - marks
    if source.hints.minus or not marks.max() <= 0 > marks.min():
        return abs(marks) if source.hints.minus == Minus.VIOLATIONS else marks
    if columns.literal.issuperset(kept):
        return marks
    worked = weighted or any(re.search("weighted|exp", what) for what in columns.left_out.values())
    typed = not columns.grid.exported and any(np.isnan(columns.numbers[c]).any() for c in kept)
    if worked or (typed and any(titles.is_standard_constraint(columns.titles[c]) for c in kept)):
        source.note("no mark is above 0, so -1 counts as one violation, as is usual in HG.")
        return abs(marks)
    if not columns.grid.exported:
        raise columns.error(
            "no mark is above 0. Add --minus violations if -1 is one violation, as is usual in HG, "
            "or else --minus rewards."
        )
    source.note("every mark is a reward. If violations are meant, add --minus violations.")
    return marks


def _grammar(columns: Columns, body: tableaux.Body, runs: list[tableaux.InputRows]) -> Grammar:
    source, header, kept = body.source, columns.header, columns.having(Numeric.CONSTRAINT)
    if "input" not in header.forms:
        raise columns.unclear(kept[0], "would be a constraint, but the header has no column Input")
    built, data = tableaux.build(body, runs)
    if glosses := _morphemes(columns):
        data = [replace(datum, morphemes=glosses.get(datum.line, ())) for datum in data]
    names = header.names(columns.grid, kept)
    constraints = [Constraint(name, abbreviation=abbreviation) for name, abbreviation in names]
    framework = Framework.MAXENT if header.format == SOFTSTRESS else Framework.OT
    titled = (columns.titles[c] for c in columns.having(Numeric.FREQUENCY))
    label = next((title for title in titled if re.search(r"(?i)%|percent|\bpct\b", title)), "")
    attested = Data(data, source.name, label=label) if data else None
    return Grammar(constraints, built, framework, data=attested, source=source.name)


def _morphemes(columns: Columns) -> dict[int | None, tuple[str, ...]]:
    cells = zip(columns.lines, columns.labels("morphemes"), strict=True)
    return {line: morphemes_in(unescape(cell)) for line, cell in cells if cell}


def _with_weights(
    grammar: Grammar, columns: Columns, row: margins.Margin, values: list[float]
) -> Grammar:
    framework = grammar.framework if columns.header.format == SOFTSTRESS else row.framework
    if framework is None:
        tableaux = [datum.tableau for datum in grammar.data or ()]
        scored = any(re.search("exp|predicted", what) for what in columns.left_out.values())
        framework = (
            Framework.MAXENT if scored or len(set(tableaux)) < len(tableaux) else Framework.HG
        )
        negated = max(values) <= 0 > min(values)
        values = [abs(value) for value in values] if negated else values
        columns.grid.source.note(
            f"line {row.line} gives the constraints' weights{', negated' if negated else ''}, so "
            f'the framework is {framework}. For another, label the row as in "Weights (ot)".'
        )
    return grammar.with_values(values, framework)


def _data(columns: Columns, body: tableaux.Body) -> Data:
    if body.hidden is not None:
        raise columns.error("the header names no constraints.")
    if not (columns.header.titled or titles.frequency(columns.titles[2]) is not None):
        raise columns.error(NO_HEADER)
    weights = body.frequencies if any(body.counts) else [1.0] * len(body.lines)
    rows, input, glosses = [], None, _morphemes(columns)
    for label, output, weight, line in zip(
        body.inputs, body.outputs, weights, body.lines, strict=True
    ):
        input = unescape(label) if label else input
        if output:
            rows.append(Datum(input, unescape(output), weight, None, line, glosses.get(line, ())))
    return Data(rows, body.source.name)
